"""A recording counts once however it is played, and a real repetition counts each time."""

import random
from dataclasses import replace

import pytest

from grounding_nodes.episode import Scene
from grounding_nodes.live.history import Frame
from grounding_nodes.live.intake import Intake
from grounding_nodes.live.pairing import Pairing, Utterance
from grounding_nodes.storage.state import State
from test.toys import toys

FRAMES, EVERY = 100, 5
UTTERANCES = FRAMES // EVERY


class Run:
    """One life of a grounding node, on a clock of ten frames a second."""

    def __init__(self, state):
        self._pairs = []
        self._pairing = Pairing(self._pairs.append, lambda _: None)
        self._intake = Intake(state, lambda _: None)
        self.now = 1000.0

    def play(self, scenes, stamped=True, slip=0, start=10):
        for number, scene in enumerate(scenes):
            self.now += 0.1
            stamp = start + number / 10 if stamped else 0.0
            self._pairing.see(Frame(stamp, self.now, lambda scene=scene: scene))
            if number % EVERY == 2 + slip:
                self._pairing.hear(Utterance("the red one"), self.now, self.now)
        self._pairing.flush()
        stored = self._intake.store(self._pairs)
        self._pairs.clear()
        return stored


def recording(seed, prefix=""):
    chance = random.Random(seed)
    views = (toys(chance) for _ in range(FRAMES))
    return [Scene.of([replace(p, object_id=prefix + p.object_id) for p in view]) for view in views]


@pytest.fixture
def state(tmp_path):
    with State(tmp_path, writable=True) as state:
        yield state


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize("restarted", [True, False])
@pytest.mark.parametrize("slip", [-1, 0, 1])
def test_a_replay_with_other_ids_and_timing_adds_nothing(state, stamped, restarted, slip):
    run = Run(state)
    assert run.play(recording(0), stamped) == UTTERANCES
    for lap in "abc":
        run = Run(state) if restarted else run
        assert run.play(recording(0, prefix=lap), stamped, slip) == 0


@pytest.mark.parametrize("stamped", [True, False])
def test_a_restarted_simulator_with_other_readings_is_new_evidence(state, stamped):
    run = Run(state)
    assert [run.play(recording(seed), stamped) for seed in range(3)] == [UTTERANCES] * 3


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize("distinct", [1, 3])
def test_repeating_oneself_before_noiseless_sensors_counts_each_time(state, stamped, distinct):
    scenes = (recording(0)[:distinct] * FRAMES)[:FRAMES]
    assert Run(state).play(scenes, stamped) == UTTERANCES


def test_a_recording_cut_short_is_completed(state):
    assert Run(state).play(recording(0)[: FRAMES // 2]) == UTTERANCES // 2
    assert Run(state).play(recording(0, prefix="again")) == UTTERANCES // 2


def test_what_was_undone_does_not_come_back_with_a_replay(state):
    Run(state).play(recording(0))
    state.undo()
    assert Run(state).play(recording(0, prefix="again")) == 0


@pytest.mark.parametrize("heard_before", [0, FRAMES])
def test_a_bag_learned_beside_a_running_node_is_not_counted_when_played_to_it(state, heard_before):
    node = Run(state)
    node.play(recording(1)[:heard_before])
    assert Run(state).play(recording(0), start=500) == UTTERANCES
    assert node.play(recording(0, prefix="again"), slip=1, start=500) == 0
