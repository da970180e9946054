"""What holds for every world and every text."""

import json
from dataclasses import asdict
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.language_cases import judge, read_cases, world_named
from grounding_nodes.language.dialogue import Dialogue
from grounding_nodes.language.grammar import generate, random_world
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.phrases import built_in_phrases
from grounding_nodes.language.statement import (
    ACTIONS,
    ANY,
    HEADINGS,
    PATH_RELATIONS,
    RELATIONS,
    SPEEDS,
    Claim,
)
from grounding_nodes.language.words import each
from grounding_nodes.language.world import Name, World
from test.language.worlds import FLAT, interpreter, names, resolve

AWKWARD = World(
    robot=Name("you"),
    targets=names("Will", "it", "Red", "7", "The Who", "R2-D2", "Mr. O'Neil, Jr."),
    areas=names("no", "on", "12", "north", "front", "left of", "in", "Yahoo!", "A", "Bora Bora"),
    objects=names("the", "not", "moving van", "is", "Größe", "東京", "3.5", "or"),
)


def random_claim(world, random):
    action = random.choice(["", "", *ACTIONS, *(name.name for name in world.actions)])
    relations = [r for r in RELATIONS if action == "moving" or r not in PATH_RELATIONS]
    relations += [name.name for name in world.relations] + [""] * 5 * bool(action)
    relation = random.choice(relations)
    target = random.choice([ANY, "", *(name.name for name in world.targets)])
    landmarks = [name.name for name in world.landmarks if name.name != target]
    return Claim(
        random.choice(["know", "think"]),
        target,
        "" if target else random.choice(["pale", "small round", "dax", "big wug", "smallest"]),
        random.random() < 0.7,
        action,
        random.choice(["", *SPEEDS, *HEADINGS]) if action == "moving" else "",
        relation,
        random.choice(landmarks) if relation else "",
    )


@pytest.mark.parametrize(
    "world",
    [
        FLAT,
        AWKWARD,
        *map(
            world_named, ["hospital", "farm", "harbour", "warehouse", "town", "school", "airport"]
        ),
        *(random_world(Random(seed), 30) for seed in range(100, 106)),
    ],
)
def test_canonical_text_parses_back(world):
    reader, random = Interpreter(world), Random(0)
    for _ in range(300):
        claim = random_claim(world, random)
        text = reader.wording.sentence(claim)
        assert [(s.claim, s.text) for s in reader.parse(text).statements] == [(claim, text)], text


def test_whatever_is_published_parses_back():
    readers = {}
    for world, example in generate(1500, seed=7):
        reader = readers.get(id(world)) or readers.setdefault(id(world), Interpreter(world))
        for statement in reader.parse(example["text"]).statements:
            again = [other.claim for other in reader.parse(statement.text).statements]
            assert again == [statement.claim], example["text"]


def test_written_sentences_meet_the_targets():
    outcomes = judge(read_cases())
    assert sum(outcome.is_exact for outcome in outcomes) >= 0.95 * len(outcomes)
    assert sum(bool(outcome.wrong) for outcome in outcomes) <= 0.015 * len(outcomes)


PIECES = [
    *(name.name for name in FLAT.landmarks),
    *each("the is in by and or not no sorry he there it table red one moving , . ? ' 's") * 3,
]
SALAD = st.lists(
    st.sampled_from(PIECES) | st.sampled_from(PIECES) | st.sampled_from(sorted(built_in_phrases())),
    max_size=14,
).map(" ".join)


def check(answer):
    assert answer.reply and answer.reply.isprintable()
    for statement in answer.statements:
        assert statement.action or statement.relation
        assert bool(statement.relation) == bool(statement.landmark)
        assert statement.relation in ("", *RELATIONS)
        assert statement.modifier in ("", *SPEEDS, *HEADINGS)
        assert statement.landmark in ["", *(name.name for name in FLAT.landmarks)]
        assert statement.action == "moving" or statement.relation not in PATH_RELATIONS
        assert 0 < statement.confidence < 1
    json.dumps(asdict(answer))


@settings(max_examples=400)
@given(st.text() | SALAD)
def test_any_text_gets_a_sound_answer(text):
    answer = interpreter().parse(text, resolve)
    check(answer)
    assert answer.statements or answer.rejected
    json.dumps(interpreter().explain(text, resolve), allow_nan=False)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.booleans(), st.text(max_size=5) | SALAD), max_size=8))
def test_any_conversation_withdraws_only_what_stands(turns):
    dialogue, standing = Dialogue(Interpreter(FLAT)), set()
    for is_correction, text in [(False, "Ann is by the table, going west"), *turns]:
        turn = dialogue.correct(text) if is_correction else dialogue.hear(text)
        answer = dialogue.answer(turn, {words: resolve(words) for words in turn.descriptions})
        check(answer)
        assert standing.issuperset(answer.withdrawn)
        standing = standing.difference(answer.withdrawn) | {s.id for s in answer.statements}


@pytest.mark.parametrize(
    "piece", ["a", "Ann and ", "Ann by desk ", "no, ", "\u0301", "9", "sorry desk ", "red ", "'"]
)
def test_the_longest_text_is_answered(piece):
    check(interpreter().parse((piece * 10_000)[:10_000]))
