"""Every release must open the states of every earlier one. Never write format_1/ again."""

import shutil
from pathlib import Path

import pytest

from grounding_nodes.language.world import load_world
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.learned import current_lexicon
from grounding_nodes.storage.state import ForgetGroup, ForgetWord, State, keyed
from grounding_nodes.storage.trained import current_interpreter
from test.storage.builders import episodes, ignore, plain

STORED = Path(__file__).parent / "format_1"
TAUGHT = list(read_episodes(STORED / "taught.jsonl"))


@pytest.fixture
def state(tmp_path):
    shutil.copy(STORED / "state.sqlite3", tmp_path)
    with State(tmp_path, writable=True) as state:
        yield state


def test_its_evidence_is_all_there(state):
    *kept, word, group = (event for _, event in state.events())
    assert list(map(plain, kept)) == list(map(plain, TAUGHT[:-1]))  # the last was undone
    assert (word, group) == (ForgetWord("oops"), ForgetGroup("noise"))
    lexicon = current_lexicon(state, ignore)
    assert {row.count for row in lexicon.rows() if row.word == "red"} == {2}
    assert not lexicon.knows("oops")


def test_it_knows_what_it_holds_and_takes_more(state):
    assert state.add(keyed(TAUGHT)) == state.add_examples(state.examples()) == 0
    assert state.similar(TAUGHT[2].text, "operator", 1798761600, 1) == [3]
    assert state.add(keyed(episodes(1))) == 1


def test_its_lesson_is_still_understood(state, tmp_path):
    (tmp_path / "world.yaml").write_text("targets: [Roy]\nobjects: [desk, fern]")
    with State(tmp_path / "lessons only", writable=True) as untrained:
        untrained.add_lesson(*state.lessons())
        interpreter = current_interpreter(load_world(tmp_path / "world.yaml"), untrained)
    [statement] = interpreter.parse("Roy is behind the thingy").statements
    assert statement.landmark == "fern"


def test_its_example_can_still_be_trained_on(state):
    from grounding_nodes.language.training import user_corpus

    assert [example["text"] for example in state.examples()] == ["Roy is abaft the desk"]
    assert len(user_corpus(state.examples(), 1)) == 1
