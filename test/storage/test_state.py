from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.state import ForgetGroup, ForgetWord, State, default_state, keyed
from test.storage.builders import (
    any_episode,
    as_text,
    episode,
    episodes,
    held,
    ignore,
    plain,
    teach,
)


@pytest.fixture
def state(tmp_path):
    with State(tmp_path / "state", writable=True) as state:
        yield state


def test_the_default_folder_follows_ros_home_and_the_namespace(monkeypatch):
    monkeypatch.delenv("ROS_HOME", raising=False)
    assert default_state() == default_state("/") == Path.home() / ".ros/grounding"
    monkeypatch.setenv("ROS_HOME", "/data/ros")
    assert default_state("/fleet/roy") == Path("/data/ros/grounding/fleet/roy")


def test_a_reader_creates_nothing_and_sees_a_state_made_later(tmp_path):
    folder = tmp_path / "odd ?name #1 %20"
    with State(folder) as reader:
        assert list(reader.events()) == reader.lessons() == reader.examples() == []
        assert reader.load_model("lexicon") is None
        with pytest.raises(GroundingError, match="reading only"):
            reader.forget_word("red")
        assert not folder.exists()
        teach(folder, episodes(2))
        assert reader.revision().position == len(list(reader.events())) == 2


@settings(max_examples=60)
@given(st.lists(any_episode(), max_size=3))
def test_any_episodes_survive_storing_and_exporting(tmp_path_factory, taught):
    folder = tmp_path_factory.mktemp("state")
    assert teach(folder, taught) == len(taught)
    assert held(folder) == [plain(episode) for episode in taught]
    with State(folder) as state:
        assert all(state.similar(e.text, e.speaker, e.stamp, 0) for e in taught)
        (folder / "export.jsonl").write_text(as_text(state.episodes()), encoding="utf-8")
    exported = list(read_episodes(folder / "export.jsonl", ignore))
    assert [plain(episode) for episode in exported] == [plain(episode) for episode in taught]
    assert teach(folder, exported) == 0


def test_a_source_counts_once_but_its_repeated_lines_each_count(state):
    a, b, c = episodes(3)
    assert state.add(keyed([a, b, a])) == 3
    assert state.add(keyed([a, b, a])) == 0
    assert state.add(keyed([a, b, a, c, a])) == 2
    assert held(state.folder) == [plain(episode) for episode in (a, b, a, c, a)]


def test_the_stamp_and_the_speaker_tell_episodes_apart(state):
    for fields in ({}, {"stamp": 1.0}, {"stamp": 2.0}, {"speaker": "Roy"}):
        assert state.add(keyed([episode(0, **fields)])) == 1


def test_events_come_in_order_from_any_position(state):
    state.add(keyed(episodes(100)))
    state.forget_word("dark\0\ud800")
    state.add_lesson({"text": "not evidence"})
    state.forget_group("size")
    assert [position for position, _ in state.events()] == [*range(1, 102), 103]
    assert list(state.events(100)) == [
        (101, ForgetWord("dark\0\ud800")),
        (103, ForgetGroup("size")),
    ]
    assert [position for position, _ in state.events(62, 66)] == [63, 64, 65, 66]


def test_undo_takes_back_one_thing_at_a_time_and_says_which(state):
    state.add(keyed([episode(0, text="red\x1b")]))
    state.forget_word("red")
    state.forget_group("size")
    state.add_lesson({"text": "by the furn"})
    state.add_examples([{"text": "kept"}])
    assert [state.undo() for _ in range(4)] == [
        "the correction of 'by the furn'",
        "the forgetting of the group 'size'",
        "the forgetting of the word 'red'",
        "the utterance 'red\\x1b'",
    ]
    with pytest.raises(GroundingError, match="nothing to undo"):
        state.undo()
    assert list(state.events()) == state.lessons() == []
    assert state.examples() == [{"text": "kept"}]


def test_an_undone_episode_does_not_return_with_its_source(state):
    state.add(keyed(episodes(2)))
    state.undo()
    assert state.add(keyed(episodes(2))) == 0


def test_evidence_and_language_have_revisions_of_their_own(state, tmp_path):
    state.add(keyed(episodes(2)))
    evidence, language = state.revision(), state.language_revision()
    state.add(keyed(episodes(2)))
    state.add_lesson({"text": "one"})
    assert state.language_revision().continues(language)
    assert not language.continues(state.language_revision())
    state.undo()
    assert not state.language_revision().continues(language)
    assert state.revision() == evidence
    state.undo()
    assert not state.revision().continues(evidence)
    teach(tmp_path / "other", episodes(2))
    with State(tmp_path / "other") as other:
        assert not other.revision().continues(evidence)


def test_lessons_and_examples_are_not_counted_twice(state):
    one, two = {"text": "one"}, {"text": "two", "labels": [["two", None]]}
    for lesson in (one, one, two, one):
        state.add_lesson(lesson)
    assert state.lessons() == [one, two, one]
    assert state.add_examples([one, one]) == 2
    assert state.add_examples([one, two, one]) == 1
    assert state.examples() == [one, one, two]


def test_similar_finds_the_same_utterance_nearest_first(state):
    stamps = [10.0, 10.4, None, 12.0]
    state.add(keyed(episode(n, text="red", stamp=stamp) for n, stamp in enumerate(stamps)))
    state.add(keyed([episode(9, text="red", stamp=10.3, speaker="Roy")]))
    state.undo()
    assert state.similar("red", "", 10.3, 0.5) == [2, 1]
    assert state.similar("red", "", None, 0.5) == [3]
    assert state.similar("red", "Roy", 10.3, 0) == [5]
    assert state.similar("blue", "", 10.3, 99) == []
    assert plain(state.episode_at(2)) == plain(episode(1, text="red", stamp=10.4))


def test_a_model_is_whole_or_missing(state):
    state.save_model("tagger", b"weights\n\0", state.revision())
    assert state.load_model("tagger") == (b"weights\n\0", state.revision())
    path = state.folder / "tagger.model"
    whole = path.read_bytes()
    for at in range(len(whole)):
        for spoiled in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(spoiled)
            assert state.load_model("tagger") is None


def test_threads_may_share_a_state(state):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda one: state.add(keyed([one])), episodes(40))) == 40
    assert state.revision().position == 40
