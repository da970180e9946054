"""Each convention of docs/statements.md, by the canonical text of what is published."""

import pytest

from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import World
from test.language.worlds import FLAT, interpreter, names, reasons, resolve, texts

STUDY = "Ann is inside the study."


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Ann at the study", STUDY),
        ("Ann at the desk", "Ann is near the desk."),
        ("nobody in the study", "Nobody is inside the study."),
        ("the study is clear", "Nobody is inside the study."),
        ("two robots in the study", "Someone is inside the study."),
        ("just behind you", "Someone is behind Otto."),
        ("on your right", "Someone is right of Otto."),
        ("I don't think Ann is in the study", "I think Ann is not inside the study."),
        ("Ann is nowhere near the desk", "Ann is not near the desk."),
        ("Ann and Bert are in the study", f"{STUDY} Bert is inside the study."),
        (
            "Ann is not in the study or the library",
            "Ann is not inside the study. Ann is not inside the library.",
        ),
        (
            "Ann is in the study or the library",
            "I think Ann is inside the study. I think Ann is inside the library.",
        ),
        ("Ann is by the desk in the study", f"Ann is near the desk. {STUDY}"),
        ("Ann is not by the desk in the study", "Ann is not near the desk."),
        (
            "Ann is between the desk and the fern",
            "Ann is between the desk and something else. "
            "Ann is between the fern and something else.",
        ),
        ("Ann is in the study, going west", f"{STUDY} Ann is moving west."),
        ("Ann is in the study. She is going west", f"{STUDY} Ann is moving west."),
        ("Ann is in the study and so is Bert", f"{STUDY} Bert is inside the study."),
        ("Ann is hiding by the desk", "Ann is near the desk."),
        ("Ann is going into the study", "Ann is moving toward the study."),
        ("Ann is coming out of the study", "Ann is moving away from the study."),
        ("Ann is running in the study", "Ann is moving quickly inside the study."),
        ("Ann is by the desk, sorry, the fern", "Ann is near the fern."),
        ("Bert, I mean Ann, is in the study", STUDY),
        ("Ann was in the kitchen but now she is in the study", STUDY),
        ("Bert says Ann is in the study", f"I think {STUDY}"),
        ("um so ANN\u2019S in teh studdy", STUDY),
        ("in the study is Ann", STUDY),
        ("Ann is in room six", "Ann is inside room 6."),
        ("Ann is on baker street", "Ann is inside Baker St."),
        ("Ann is by the cabinet", "Ann is near the filing cabinet."),
        ("Ann is by the plant", "Ann is near the fern."),
        ("Ann is in the corridor", "Ann is inside the hallway."),
        ("Ann is on the sofa", "Ann is near the couch."),
        ("not great, Ann is in the study", STUDY),
        ("not Bert but Ann is in the study", STUDY),
        ("Ann, not Bert, is in the study", STUDY),
        ("no someone is in the study", "Someone is inside the study."),
        ("Otto Ann si int he study", STUDY),
        ("no on is in the study", "Nobody is inside the study."),
        ("Ann is in front off thee desk", "Ann is in front of the desk."),
        ("don't fret, Ann is in the study", STUDY),
        ("not so sure, but Ann is in the study", f"I think {STUDY}"),
        ("Ann is almost in the study", "Ann is near the study."),
        ("Ann is on the desk's left side", "Ann is left of the desk."),
        ("Ann is by the north west corner of the desk", "Ann is northwest of the desk."),
        ("keep an eye on Ann, she is in the study", STUDY),
        (
            "Ann and Bert are in the study and the library respectively",
            f"{STUDY} Bert is inside the library.",
        ),
        (
            "the red and blue ones are in the study",
            "The red one is inside the study. The blue one is inside the study.",
        ),
    ],
)
def test_reads(said, meant):
    assert texts(interpreter().parse(said)) == meant


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("Ann is by the table", "ambiguous"),
        ("Ann is in room 5", "unknown landmark"),
        ("Ann is in the bathroom", "unknown landmark"),
        ("Ann is in the stable", "unknown landmark"),
        ("Ann is in the kitchen cupboard", "unknown landmark"),
        ("Ann is opposite the desk", "unknown relation"),
        ("Is Ann in the study", "not an observation"),
        ("Ann is in the study?", "not an observation"),
        ("go to the study", "not an observation"),
        ("I hope Ann is in the study", "not an observation"),
        ("if Ann is in the study, Bert is in the kitchen", "not an observation"),
        ("Ann was in the study yesterday", "not an observation"),
        ("Ann is looking at the desk", "not an observation"),
        ("good job", "not an observation"),
        ("the cat is in the study", "not a target"),
        ("the desk is in the study", "not a target"),
        ("I am in the study", "not a target"),
        ("he is not in the study", "unclear"),
        ("Ann is not alone in the study", "unclear"),
        ("nobody is hurt in the study", "unclear"),
        ("I don't doubt Ann is in the study", "unclear"),
        ("Ann stopped going to the study", "unclear"),
        ("Ann is behind", "incomplete"),
        ("", "empty"),
        ("\U0001f916 \x00", "empty"),
        ("Ann is in the study " * 1000, "too long"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_rejects(said, reason):
    answer = interpreter().parse(said)
    assert not answer.statements
    assert set(reasons(answer)) == {reason}
    assert answer.reply


def test_the_vectors_find_what_no_list_does():
    assert not Interpreter(FLAT, vectors=False).parse("Ann is on the sofa").statements


def test_an_ambiguous_name_offers_both():
    answer = interpreter().parse("Ann is by the table")
    assert answer.rejected[0].alternatives == ("dining table", "checkers table")
    assert answer.reply == "Which table: dining or checkers?"


def test_a_rejection_quotes_its_own_clause():
    answer = interpreter().parse("Ann is in the study, but Bert is by the Tripod.")
    assert texts(answer) == STUDY
    assert answer.rejected[0].text == "but Bert is by the Tripod"


def test_a_description_resolves_to_an_object_and_its_name():
    [statement] = interpreter().parse("the red one is behind the desk", resolve).statements
    assert (statement.description, statement.object_id, statement.target) == ("red", "7", "Ann")
    assert statement.confidence <= 0.9


@pytest.mark.parametrize("said", ["the dax robot is moving", "the dax is moving", "dax is moving"])
def test_a_learned_word_describes(said):
    [statement] = interpreter().parse(said, resolve).statements
    assert (statement.description, statement.object_id, statement.target) == ("dax", "8", "")


@pytest.mark.parametrize(
    ("word", "candidates", "remark"), [("big", ("7", "8"), "fits 2"), ("green", (), "Nothing")]
)
def test_no_object_is_picked_at_random(word, candidates, remark):
    answer = interpreter().parse(f"the {word} one is not in the study", resolve)
    [statement] = answer.statements
    assert (statement.target, statement.object_id, statement.candidates) == ("", "", candidates)
    assert remark in answer.reply


def test_a_described_thing_is_no_target():
    assert reasons(interpreter().parse("the red box is in the study", resolve)) == ["not a target"]


@pytest.mark.parametrize("said", ["this one is red", "the big blue robot", "the dax one"])
def test_teaching_gets_a_kind_word(said):
    answer = interpreter().parse(said, resolve)
    assert (answer.statements, answer.reply) == ((), "Noted, thank you.")


@pytest.mark.parametrize("name", ["no", "on", "12", "exit"])
def test_an_everyday_word_can_be_a_name(name):
    reader = Interpreter(World(targets=names("Will"), objects=names(name, "desk")))
    for said in (f"Will is near {name}", f"Will is behind the {name}"):
        [statement] = reader.parse(said).statements
        assert (statement.target, statement.landmark) == ("Will", name)
    assert texts(reader.parse("no one is on the desk")) == "Nobody is near the desk."


def test_guesses_lower_the_confidence():
    exact, misspelled, by_meaning = (
        interpreter().parse(f"Ann is by the {name}").statements[0].confidence
        for name in ("couch", "cuoch", "sofa")
    )
    assert 1 > exact > misspelled > by_meaning > 0.5


def test_explanation_has_every_stage():
    [sentence] = interpreter().explain("Ann is in front of the sofa")["sentences"]
    best = sentence["hypotheses"][0]
    assert [token["label"] for token in best["tokens"]] == [
        "target",
        "none",
        "relation",
        "landmark",
    ]
    assert best["clauses"][0]["landmark_method"] == "meaning"
    assert best["joint"] < best["tokenization_probability"] * best["label_probability"] <= 1
    assert len(sentence["associations"][0]) == 1 + 9


@pytest.mark.parametrize(
    "said",
    [
        *(f"Ann is by gate {letter}" for letter in "AEIKNRSUW"),
        "unit A is by gate C",
        "Ann is by the canoe",
        "Ann is by the kiosk",
        "Ann is by the shelf",
        "Ann is in the site office",
        "where did Ann go",
        "Ann is nt near gate C",
        "it is a myth that Ann is by gate C",
        "Ann was by gate C in 2019",
        "Ann is running diagnostics",
    ],
)
def test_nothing_is_bent_to_a_name_or_a_verb_that_it_only_resembles(said):
    world = World(
        targets=names("Ann", "Kit", "Unit B"),
        areas=names("shoe store", "box office"),
        objects=names("gate C", "bike rack"),
    )
    assert not Interpreter(world).parse(said).statements
