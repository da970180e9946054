from random import Random

import pytest

from grounding_nodes.language.grammar import random_world
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import World
from test.language.worlds import interpreter

SENTENCES = [
    "Ann is in front of the filing cabinet",
    "I think Bert is moving toward the library",
    "the dax one is not behind you",
    "nobody is in room 6",
    "ann is by the plant and cora is heading north",
    "there is a robot near the checkers table",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_every_prefix_is_completed_with_sentences_that_are_understood(sentence):
    for length in range(len(sentence) + 1):
        prefix = sentence[:length]
        suggestions = interpreter().suggest(prefix, ["dax"], limit=4)
        assert 0 < len(set(suggestions)) == len(suggestions) <= 4, prefix
        for suggestion in suggestions:
            answer = interpreter().parse(suggestion)
            assert suggestion.startswith(prefix) and answer.statements and not answer.rejected


def test_the_word_being_typed_is_finished_first():
    assert interpreter().suggest("Ann is behind the fil")[0] == "Ann is behind the filing cabinet"


def test_learned_words_are_offered():
    assert interpreter().suggest("the w", ["red", "wug"])[0].startswith("the wug one is ")


@pytest.mark.parametrize("prefix", ["qqq zzz", "\x1b[2J", "a" * 5000, "is Ann in the study? "])
def test_a_hopeless_prefix_gets_nothing(prefix):
    assert interpreter().suggest(prefix) == []


def test_any_size_of_world_has_suggestions():
    assert Interpreter(World()).suggest("some")
    assert len(Interpreter(random_world(Random(0), 1000)).suggest("someone is near ")) == 10
