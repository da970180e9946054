import numpy as np
import pytest

from grounding_nodes import limits
from grounding_nodes.episode import Episode
from grounding_nodes.lexicon.fitting import fit
from test.lexicon.worlds import alone, evidence_of, groundings, lessons, robots, room, scene


def complaints_of(episodes):
    complaints = []
    return complaints, evidence_of(episodes, complaints.append).snapshot()


@pytest.mark.parametrize(
    ("episode", "cause"),
    [
        (Episode("red", scene()), "no object"),
        (Episode("red", scene({})), "no object"),
        (Episode("red", robots("red"), "7"), "pointed at"),
        (Episode("🔴 \x00!", robots("red")), "no words"),
        (Episode("red " * limits.UTTERANCE_CHARACTERS, robots("red")), "characters"),
    ],
)
def test_an_unusable_episode_teaches_nothing_and_says_why(episode, cause):
    [complaint], snapshot = complaints_of([episode])
    assert cause in complaint
    assert (snapshot.episodes, snapshot.counts) == (1, {})


def test_a_bad_first_message_does_not_fix_the_width():
    complaints, snapshot = complaints_of([alone(["red"], colour=[1.0]), *room(150)])
    assert len(complaints) == 1
    assert ("red", "colour") in groundings(fit(snapshot))


def test_a_stray_width_is_skipped_and_a_lasting_one_is_believed():
    wide, narrow = alone(["red"], colour=[1, 2, 3]), alone(["red"], colour=[1])
    assert complaints_of([wide] * 50 + [narrow] * 3)[1].widths == {"colour": 3}
    assert complaints_of([wide] * 50 + [narrow] * 12)[1].widths == {"colour": 1}


def test_limits_on_words_and_groups(monkeypatch):
    monkeypatch.setattr(limits, "VOCABULARY", 3)
    episodes = [alone([f"w{i}", "w0", "x" * 300], **{f"g{i}": [1]}) for i in range(70)]
    complaints, snapshot = complaints_of(episodes)
    assert snapshot.counts == {"w0": limits.GROUPS, "w1": 1, "w2": 1}
    assert len(snapshot.groups) == limits.GROUPS
    assert len(set(complaints)) == 3


@pytest.mark.parametrize(
    ("given", "expected"),
    [([0, 0], [0.5, 0.5]), ([0.8, 0, 0], [0.8, 0.1, 0.1]), ([3, 1, 0], [0.75, 0.25, 0])],
)
def test_unknown_attention_shares_what_is_left(given, expected):
    in_view = scene(*[{"size": [1]}] * len(given), attention=given)
    [seen] = evidence_of([Episode("big", in_view)]).snapshot().observations
    np.testing.assert_allclose(seen.attention, expected, rtol=1e-5)


def test_a_snapshot_does_not_change():
    evidence = evidence_of(room(100))
    snapshot = evidence.snapshot()
    before = fit(snapshot).to_bytes()
    evidence.forget_word("red")
    evidence.forget_group("size")
    evidence.add(next(room(1)), pytest.fail)
    assert fit(snapshot).to_bytes() == before


def test_memory_is_bounded_and_an_old_lesson_outlives_later_talk():
    episodes = [*room(50), *lessons("purple", 12), *room(2_000, seed=2)]
    snapshot = evidence_of(episodes, capacity=100_000).snapshot()
    assert sum(seen.size for seen in snapshot.observations) <= 100_000
    assert snapshot.counts["red"] == sum("red" in episode.text for episode in episodes)
    assert fit(snapshot).resolve("purple", robots("red", "purple")).object_id == "1"
