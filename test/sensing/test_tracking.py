import itertools

import numpy as np
import pytest

from grounding_nodes.sensing.config import ImageSource
from grounding_nodes.sensing.sensor import Naming
from grounding_nodes.sensing.tracking import Sightings, Tracker, _cheapest_pairs
from test.sensing import scenes
from test.sensing.messages import Rig, image, nearest
from test.sensing.scenes import BLUE, RED, picture


def follow(tracker, time, places, colours=None):
    centres = np.array([(x, y, 0.0) for x, y in places]).reshape(-1, 3)
    groups = {"colour": np.array(colours, float).reshape(-1, 3)} if colours else {}
    sightings = Sightings(centres, np.full(len(places), 0.05), groups)
    return [each.object_id for each in tracker.follow(sightings, 1 + time, "", 1 + time).percepts]


@pytest.fixture
def tracker():
    return Tracker(Naming(), top_speed=1.5)


@pytest.mark.parametrize("seed", range(20))
def test_pairs_cost_no_more_than_any_other_pairing(seed):
    costs = np.random.default_rng(seed).uniform(0, 2.5, (4, 5))
    best = min(
        np.minimum(costs[range(4), columns], 1).sum()
        for columns in itertools.permutations(range(5), 4)
    )
    pairs = _cheapest_pairs(costs)
    assert sum(costs[pair] for pair in pairs) + 4 - len(pairs) == pytest.approx(best)


@pytest.mark.parametrize("rate", [5, 10, 30])
def test_like_objects_keep_their_ids_as_they_cross(tracker, rate):
    for time in np.arange(0, 2, 1 / rate):
        assert follow(tracker, time, [(0.4 * time, 0), (0.8 - 0.4 * time, 0.01)]) == ["a1", "a2"]


@pytest.mark.parametrize("speed", [0.0, 0.3])
@pytest.mark.parametrize(("hidden", "later_id"), [(0.3, "a1"), (1.5, "a1"), (3.0, "a2")])
def test_an_id_outlasts_only_a_short_occlusion(tracker, speed, hidden, later_id):
    for time in np.arange(0, 1 + hidden, 0.1):
        places = [(speed * time, 0)] if time < 1 else []
        assert follow(tracker, time, places) == ["a1"] * len(places)
    assert follow(tracker, 1 + hidden, [(speed * (1 + hidden), 0)]) == [later_id]


def test_a_newcomer_does_not_inherit_an_id(tracker):
    red, blue = (50, 70, 50), (35, 40, -80)
    follow(tracker, 0.0, [(0, 0)], [red])
    follow(tracker, 0.1, [(0, 0)], [red])
    assert follow(tracker, 0.2, [(0, 0), (0.7, 0)], [blue, red]) == ["a2", "a3"]


def test_a_lookalike_elsewhere_is_not_the_one_that_left(tracker):
    for time in np.arange(0, 1.5, 0.1):
        follow(tracker, time, [(0.05 * time, 0)] if time < 0.5 else [])
    assert follow(tracker, 1.5, [(0, 0.25)]) == ["a2"]


def test_a_bounce_or_a_slow_sensor_keeps_the_id(tracker):
    for time, x in [(0, 0.0), (0.1, 0.06), (0.2, 0.12), (0.3, 0.06), (0.4, 0.0), (3.4, 0.0)]:
        assert follow(tracker, time, [(x, 0)]) == ["a1"]


def test_ids_are_not_reused_after_a_reset(tracker):
    follow(tracker, 0, [(0, 0)])
    tracker.reset()
    assert follow(tracker, 0, [(0, 0)]) == ["a2"]


@pytest.mark.parametrize(("step", "screen"), [(4, 30), (2, 30), (4, 55), (10, 55)])
def test_an_object_keeps_its_id_while_it_passes_behind_another(step, screen):
    rig, ids = Rig(ImageSource("/image")), set()
    for frame in range(200 // step):
        discs = [(70 + step * frame, 120, 10, RED), (160, 120, screen, BLUE)]
        percepts = rig.see(image(picture(discs, seed=frame), 1 + frame / 15), 1 + frame / 15)
        ids |= {(each.object_id, each.groups["colour"][2] > 0) for each in percepts}
    assert len(ids) == 2
    assert nearest(percepts, (0.8, 0.5)).groups["speed"] == pytest.approx(
        [15 * step / 320], rel=0.05
    )
    assert nearest(percepts, (0.5, 0.5)).groups["speed"][0] < 0.003


@pytest.mark.parametrize("rate", [2, 30])
def test_the_last_frames_alone_decide_the_groups(rate):
    times = 1 + np.arange(20) / rate
    frames = [image(picture(scenes.circling_discs(6, (320, 240), time)), time) for time in times]

    def groups_after(chosen):
        rig = Rig(ImageSource("/image"))
        for index in chosen:
            percepts = rig.see(frames[index], times[index])
        return [each.groups for each in percepts]

    [seconds] = Rig(ImageSource("/image")).perception.memory().values()
    recent = np.flatnonzero(times >= min(times[-1] - seconds, times[-2]))
    assert groups_after([0, 1, *recent]) == groups_after(recent) == groups_after(range(20))
