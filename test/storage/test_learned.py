from dataclasses import replace

import pytest

from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import refuse
from grounding_nodes.lexicon import fitting
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.learned import Follower, current_lexicon, saved_lexicon
from grounding_nodes.storage.state import State, keyed
from test.storage.builders import as_text, episodes, ignore, teach


@pytest.fixture
def state(tmp_path):
    with State(tmp_path / "state", writable=True) as state:
        state.add(keyed(episodes(150)))
        yield state


def export(state, path):
    path.write_text(as_text(state.episodes()))
    return list(read_episodes(path))


def rows(folder):
    with State(folder) as state:
        return current_lexicon(state, ignore).rows()


def test_a_follower_keeps_step_with_another_writer(state):
    with State(state.folder) as reader:
        follower = Follower(reader)
        assert follower.catch_up(refuse)
        assert not follower.catch_up(refuse)
        state.add(keyed(episodes(10, 150)))
        state.forget_word("dark")
        assert follower.catch_up(refuse)
        assert follower.evidence.snapshot().counts["the"] == 160
        assert "dark" not in follower.evidence.snapshot().counts
        state.undo()
        state.undo()
        assert follower.catch_up(refuse)
        assert follower.evidence.snapshot().counts["the"] == 159
        assert "dark" in follower.evidence.snapshot().counts
        assert follower.revision == state.revision()


def test_the_saved_lexicon_serves_until_the_evidence_changes(state, monkeypatch):
    fits, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda snapshot: fits.append(1) or fit(snapshot))
    first = rows(state.folder)
    state.add_lesson({"text": "no part of the lexicon"})
    assert rows(state.folder) == first
    assert len(fits) == 1
    state.undo()
    state.undo()
    assert current_lexicon(state, refuse).episodes == 149


@pytest.mark.parametrize("fault", ["truncated", "of another release"])
def test_an_unusable_saved_lexicon_is_fitted_again(state, fault):
    before = rows(state.folder)
    if fault == "truncated":
        path = state.folder / "lexicon.model"
        path.write_bytes(path.read_bytes()[:-100])
    else:
        state.save_model("lexicon", b"another layout", state.revision())
    assert saved_lexicon(state) is None
    assert rows(state.folder) == before
    assert saved_lexicon(state)[1] == state.revision()


def test_a_missing_state_has_an_empty_lexicon(tmp_path):
    assert rows(tmp_path / "missing") == []
    assert not (tmp_path / "missing").exists()


def test_an_export_teaches_a_fresh_state_the_same_lexicon(state, tmp_path):
    state.forget_word("Dark")
    state.forget_word("big")
    state.forget_group("shade")
    state.add(keyed(episodes(100, 150)))
    state.undo()
    teach(tmp_path / "fresh", export(state, tmp_path / "export.jsonl"))
    assert rows(tmp_path / "fresh") == rows(state.folder)
    assert any(row.grounded for row in rows(state.folder))


def test_what_is_forgotten_stays_out_of_an_export(state, tmp_path):
    state.forget_word("dark")
    state.forget_group("size")
    export(state, tmp_path / "export.jsonl")
    text = (tmp_path / "export.jsonl").read_text()
    assert [word for word in ("dark", "size", "big", "shade") if word in text] == ["big", "shade"]


def test_exports_passed_round_a_fleet_count_nothing_twice(state, tmp_path):
    state.forget_word("dark")
    state.forget_group("size")
    assert state.add(keyed(episodes(150) + episodes(5))) == 5  # repeats from after the forgetting
    exported = export(state, tmp_path / "a.jsonl")
    assert state.add(keyed(exported)) == 0
    with State(tmp_path / "second", writable=True) as second:
        second.add(keyed(episodes(60, 100)))  # 50 of them from the same file as the first robot's
        assert second.add(keyed(exported)) == 105
        assert state.add(keyed(export(second, tmp_path / "b.jsonl"))) == 10


@pytest.mark.parametrize("forgotten", ["dark", "not", "dark big", "near", "shade", "size"])
def test_an_export_gives_the_same_lexicon_whatever_a_forgetting_leaves(tmp_path, forgotten):
    texts = ["dark", "not dark", "dark big", "big near the dark one", "big"]
    taught = [replace(one, text=texts[n % 5]) for n, one in enumerate(episodes(60))]
    taught += [Episode("big", Scene.of([Percept("0", {"size": [n]})])) for n in range(9)]
    with State(tmp_path / "state", writable=True) as state:
        state.add(keyed(taught))
        (state.forget_group if forgotten in ("shade", "size") else state.forget_word)(forgotten)
        teach(tmp_path / "fresh", export(state, tmp_path / "export.jsonl"))
    assert rows(tmp_path / "fresh") == rows(tmp_path / "state")
