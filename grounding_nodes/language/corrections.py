""" "That was wrong; I meant this": which statements go, what replaces them, and what is learned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.lessons import draw_lesson
from grounding_nodes.language.search import Reading
from grounding_nodes.language.statement import Lesson, Statement


@dataclass(slots=True)
class Exchange:
    """An utterance as it was read, and those of its statements that still stand."""

    text: str
    reading: Reading
    statements: list[Statement] = field(default_factory=list)


@dataclass(slots=True)
class Correction:
    exchange: Exchange
    reading: Reading
    """Of what was meant. It has no findings when statements are only withdrawn."""
    replaced: Sequence[Statement] = ()
    lesson: Lesson | None = None


def work_out(
    interpreter: Interpreter, exchange: Exchange, wrong: list[Statement], meant: str, spoken: bool
) -> Correction:
    """`meant` is a whole sentence, or just the part that was wrong, or empty."""
    context = exchange.reading.context._replace(carries=False)
    reading = interpreter.read(meant, context)
    if reading.findings and not reading.is_whole_report:
        is_whole = len(wrong) == len(exchange.statements) == len(exchange.reading.claims)
        before = (
            exchange.text
            if is_whole or not wrong
            else " ".join(statement.text for statement in wrong)
        )
        reading = interpreter.read(f"{before.rstrip(' .!?')}, I mean {meant}", context)
    elif spoken:  # of statements about several targets, only those of the one named are wrong
        named = {(finding.claim.target, finding.claim.description) for finding in reading.findings}
        wrong = [s for s in wrong if (s.target, s.description) in named] or wrong
    correction = Correction(exchange, reading, wrong)
    if not any(finding.reason for finding in reading.findings):
        kept = [statement.text for statement in exchange.statements if statement not in wrong]
        whole = " ".join(kept + [interpreter.wording.sentence(f.claim) for f in reading.findings])
        heard, corrected = exchange.reading.findings, interpreter.read(whole).findings
        lesson = draw_lesson(interpreter.world, exchange.text, heard, whole, corrected, spoken)
        correction.lesson = lesson and _effective(interpreter, lesson)
    return correction


def _effective(interpreter: Interpreter, lesson: Lesson) -> Lesson:
    """The lesson with its phrases if those mend the mistake, and else about the whole text."""
    if not lesson["phrases"]:
        return lesson
    mended = interpreter.with_lesson(lesson).read(lesson["text"]).claims
    return (
        lesson if mended == interpreter.read(lesson["meant"]).claims else lesson | {"phrases": []}
    )
