import json

import pytest

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.dialogue import Dialogue
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import World
from test.language.worlds import FLAT, names, reasons, resolve, texts


class Talk:
    def __init__(self, id_prefix=None):
        self.dialogue = Dialogue(Interpreter(FLAT), id_prefix)

    def _answer(self, turn):
        return self.dialogue.answer(turn, {words: resolve(words) for words in turn.descriptions})

    def say(self, text, **options):
        return self._answer(self.dialogue.hear(text, **options))

    def correct(self, meant, statement_id=""):
        return self._answer(self.dialogue.correct(meant, statement_id))


@pytest.fixture
def talk():
    return Talk()


def restarted(*answers, world=FLAT):
    return Interpreter(world, [json.loads(json.dumps(answer.lesson)) for answer in answers])


@pytest.mark.parametrize("reply", ["checkers", "the checkers one", "the second", "chekers table"])
def test_a_short_answer_completes_the_statement(talk, reply):
    talk.say("I think Ann and Bert are behind the table")
    answer = talk.say(reply)
    assert [(s.target, s.certainty, s.relation, s.landmark) for s in answer.statements] == [
        (target, "think", "behind", "checkers table") for target in ("Ann", "Bert")
    ]
    assert answer.text == reply


def test_questions_are_put_one_at_a_time(talk):
    talk.say("Ann is by the table and Bert is behind the table")
    first = talk.say("dining")
    assert texts(first) == "Ann is near the dining table."
    assert first.reply.endswith("Which table: dining or checkers?")
    assert texts(talk.say("checkers")) == "Bert is behind the checkers table."


@pytest.mark.parametrize("between", ["neither", "Bert is in the study"])
def test_a_question_lapses(talk, between):
    talk.say("Ann is by the table")
    talk.say(between)
    assert not talk.say("dining").statements


def test_speakers_have_their_own_conversations(talk):
    talk.say("Ann is by the table", speaker="one")
    assert not talk.say("dining", speaker="other").statements
    assert talk.say("dining", speaker="one").statements


def test_a_missing_place_is_asked_for(talk):
    assert talk.say("Ann is").reply == "Where is Ann?"
    assert texts(talk.say("behind the desk")) == "Ann is behind the desk."


def test_a_pronoun_reaches_the_last_utterance_only_for_a_while(talk):
    talk.say("the red one is in the study", now=1000.0)
    assert talk.say("it is going west", now=1005.0).statements[0].object_id == "7"
    assert texts(talk.say("it is going east", now=5000.0)) == "Someone is moving east."


def test_an_ambiguous_pronoun_is_asked_about(talk):
    talk.say("Ann is behind Cora")
    assert talk.say("she is moving").reply == "Which do you mean: Ann or Cora?"
    assert texts(talk.say("Cora")) == "Cora is moving."


@pytest.mark.parametrize(
    ("correction", "meant"),
    [
        ("no, I meant the fern", "Ann is near the fern."),
        ("sorry, Bert", "Bert is near the desk."),
        ("no, behind it", "Ann is behind the desk."),
        ("no, behind the desk", "Ann is behind the desk."),
        ("no, she is in the study", "Ann is inside the study."),
        ("scratch that", ""),
    ],
)
def test_the_operators_own_slip_is_withdrawn_and_teaches_nothing(talk, correction, meant):
    [wrong] = talk.say("Ann is by the desk").statements
    answer = talk.say(correction)
    assert (answer.withdrawn, answer.lesson) == ((wrong.id,), None)
    assert texts(answer) == meant


@pytest.mark.parametrize(
    "said", ["no robots in the study", "no problem", "no, thanks", "sorry, Bert is in the study"]
)
def test_not_every_no_corrects(talk, said):
    talk.say("Ann is by the desk")
    assert not talk.say(said).withdrawn


def test_only_the_wrong_statement_is_withdrawn(talk):
    _, wrong = talk.say("Ann is in the study and Bert is in the library").statements
    answer = talk.say("no, I meant the kitchen")
    assert (texts(answer), answer.withdrawn) == ("Bert is inside the kitchen.", (wrong.id,))


def test_an_older_statement_is_corrected_by_its_id(talk):
    wrong, _ = talk.say("Ann is in the study and Bert is in the library").statements
    talk.say("Cora is moving")
    answer = talk.correct("the kitchen", wrong.id)
    assert (texts(answer), answer.withdrawn) == ("Ann is inside the kitchen.", (wrong.id,))
    assert reasons(talk.correct("", wrong.id)) == ["nothing to correct"]


@pytest.mark.parametrize(
    ("said", "meant", "later", "then"),
    [
        (
            "Ann is by the thingy",
            "the fern",
            "Bert is behind the thingy",
            "Bert is behind the fern.",
        ),
        ("Ann is by the sofa", "the desk", "Bert is at the sofa", "Bert is near the desk."),
        ("the boss is moving", "Ann is moving", "the boss has stopped", "Ann is stopped."),
        (
            "Ann is abaft the desk",
            "Ann is behind the desk",
            "Bert is abaft the fern",
            "Bert is behind the fern.",
        ),
        ("code nine", "nobody is in the study", "Code nine!", "Nobody is inside the study."),
        ("Ann is at the study", "Ann is near the study", "ann is at the study", None),
    ],
)
def test_a_mistake_is_not_made_again(talk, said, meant, later, then):
    talk.say(said)
    correction = talk.correct(meant)
    then = then or texts(correction)
    assert texts(talk.say(later)) == then
    assert texts(restarted(correction).parse(later)) == then


def test_the_later_lesson_holds(talk):
    talk.say("Ann is by the thingy")
    first = talk.say("I meant the fern")
    talk.say("Ann is by the thingy")
    second = talk.say("no, the desk")
    assert texts(restarted(first, second).parse("Ann is by the thingy")) == "Ann is near the desk."


@pytest.mark.parametrize(
    ("said", "meant"),
    [("Ann is in room 5", "room 6"), ("Ann is near the desk", "Ann is behind the desk")],
)
def test_plain_words_cannot_be_retaught(talk, said, meant):
    talk.say(said)
    answer = talk.correct(meant)
    assert answer.statements and answer.lesson is None


def test_lessons_outlive_a_change_of_world(talk):
    talk.say("Ann is at the study")
    lesson = talk.correct("Ann is near the fern and moving")
    talk.say("Ann is by the thingy")
    phrase = talk.correct("the fern")
    world = World(targets=names("Ann"), objects=names("thingy"))
    taught = [answer for answer in (lesson, phrase) if answer.lesson]
    answer = restarted(*taught, world=world).parse("Ann is by the thingy")
    assert texts(answer) == "Ann is near the thingy."


def test_a_lesson_from_a_newer_release_is_refused():
    with pytest.raises(GroundingError, match="newer release"):
        Interpreter(FLAT, [{"version": 2}])


def test_ids_differ_between_runs_unless_a_prefix_is_given():
    def first_id(prefix):
        return Talk(prefix).say("Ann is moving").statements[0].id

    assert first_id(None) != first_id(None)
    assert first_id("bag") == first_id("bag")
