"""A conversation: questions and their answers, "he" across utterances, and corrections."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grounding_nodes import limits
from grounding_nodes.language import questions, replies
from grounding_nodes.language.corrections import Correction, Exchange, work_out
from grounding_nodes.language.interpreter import Interpreter, statement_ids
from grounding_nodes.language.matching import Context
from grounding_nodes.language.repairs import opening_repair
from grounding_nodes.language.search import Reading
from grounding_nodes.language.statement import NOTHING_TO_CORRECT, Answer, Match, Rejection

_REMEMBERED_STATEMENTS = 2_000
_REMEMBERED_SPEAKERS = 100
_ATTENTION = 120.0
"""Seconds of silence after which "he", "no, the fern" or "dining" refers to nothing."""


@dataclass(slots=True)
class Turn:
    """An utterance that has been read, and that waits for its descriptions to be resolved."""

    text: str
    speaker: str
    reading: Reading | None
    """None for a correction of something that was never said."""
    correction: Correction | None = None

    @property
    def descriptions(self) -> tuple[str, ...]:
        return self.reading.descriptions if self.reading else ()


@dataclass(slots=True)
class _Thread:
    """The conversation with one speaker."""

    last: Exchange | None = None
    """The last utterance that reported anything, or tried to."""
    asked: Reading | None = None
    """The findings that wait for an answer."""
    context: Context = field(default_factory=Context)
    heard_at: float = 0.0


class Dialogue:
    """Each turn must be answered before the next is heard. `interpreter` may be replaced."""

    def __init__(self, interpreter: Interpreter, id_prefix: str | None = None) -> None:
        self.interpreter = interpreter
        self._ids = statement_ids(id_prefix)
        self._threads: OrderedDict[str, _Thread] = OrderedDict()
        self._exchanges: OrderedDict[str, Exchange] = OrderedDict()
        interpreter.warm_up()

    def hear(self, text: str, speaker: str = "", now: float = 0.0) -> Turn:
        """Read an utterance. With `now`, in seconds, a long silence starts the talk afresh."""
        thread = self._thread(speaker)
        if abs(now - thread.heard_at) > _ATTENTION:
            thread = self._threads[speaker] = _Thread()
        thread.heard_at = now
        if thread.last and len(text) <= limits.UTTERANCE_CHARACTERS:
            correction = self._answer_to_question(text, thread, thread.last)
            if correction := correction or self._spoken_correction(text, thread.last):
                return Turn(text, speaker, correction.reading, correction)
        return Turn(text, speaker, self.interpreter.read(text, thread.context))

    def correct(self, meant: str, statement_id: str = "", speaker: str = "") -> Turn:
        """Withdraw a statement, or all those of the last utterance, and say what was meant."""
        exchange = self._exchanges.get(statement_id) if statement_id else self._thread(speaker).last
        if exchange is None:
            return Turn(meant, speaker, None)
        if len(meant) > limits.UTTERANCE_CHARACTERS:
            return Turn(meant, speaker, self.interpreter.read(meant))
        wrong = [
            statement for statement in exchange.statements if statement_id in ("", statement.id)
        ]
        correction = work_out(self.interpreter, exchange, wrong, meant, spoken=False)
        return Turn(meant, speaker, correction.reading, correction)

    def answer(self, turn: Turn, matches: Mapping[str, Match]) -> Answer:
        """The response to a turn, given what its descriptions resolved to."""
        if turn.reading is None:
            text = turn.text[: limits.UTTERANCE_CHARACTERS]
            rejection = Rejection(text, NOTHING_TO_CORRECT)
            return Answer(text, rejected=(rejection,), reply=replies.NOTHING_TO_CORRECT)
        answer = self.interpreter.answer(turn.text, turn.reading, matches, self._ids)
        if turn.correction:
            answer = self._corrected(answer, turn.correction)
        self._remember(turn, turn.reading, answer)
        return answer

    def _answer_to_question(self, text: str, thread: _Thread, last: Exchange) -> Correction | None:
        reading = thread.asked and questions.complete(self.interpreter, thread.asked, text)
        return Correction(last, reading) if reading else None

    def _spoken_correction(self, text: str, last: Exchange) -> Correction | None:
        repair = opening_repair(text, self.interpreter.search.vocabulary)
        if repair is None:
            return None
        meant, is_emphatic = repair
        if not is_emphatic and (not meant or self.interpreter.read(meant).is_whole_report):
            return None
        correction = work_out(self.interpreter, last, list(last.statements), meant, spoken=True)
        changes = correction.reading.claims != last.reading.claims or not last.statements
        is_retraction = not meant and last.statements
        return correction if is_retraction or (correction.reading.reports and changes) else None

    def _corrected(self, answer: Answer, correction: Correction) -> Answer:
        """Keep the statements that the correction repeats, withdraw the rest, and learn."""
        exchange = correction.exchange
        repeated = {s.claim for s in correction.replaced} & {s.claim for s in answer.statements}
        withdrawn = [s for s in correction.replaced if s.claim not in repeated]
        exchange.statements = [s for s in exchange.statements if s not in withdrawn]
        for statement in withdrawn:
            self._exchanges.pop(statement.id, None)
        if not correction.reading.findings:
            answer = Answer(answer.text)
        said = [replies.about_withdrawal(withdrawn), answer.reply]
        if correction.lesson:
            self.interpreter.learn(correction.lesson)
            said.append(replies.about_lesson(correction.lesson))
        return replace(
            answer,
            statements=tuple(s for s in answer.statements if s.claim not in repeated),
            reply=" ".join(filter(None, said)) or replies.DROPPED,
            withdrawn=tuple(statement.id for statement in withdrawn),
            lesson=correction.lesson,
        )

    def _remember(self, turn: Turn, reading: Reading, answer: Answer) -> None:
        thread = self._thread(turn.speaker)
        waiting = questions.open_findings(reading.findings)
        thread.asked = replace(reading, findings=waiting) if waiting else None
        thread.context = _safe_context(reading, answer)
        if turn.correction:
            exchange = turn.correction.exchange
            if reading.sentences:
                exchange.text, exchange.reading = reading.text, reading
        elif reading.findings:
            exchange = Exchange(turn.text, reading)
        else:
            return
        exchange.statements += answer.statements
        if turn.correction or reading.reports or reading.has_subject or not thread.last:
            thread.last = exchange  # small talk in between does not hide a report from correction
        for statement in answer.statements:
            self._exchanges[statement.id] = exchange
            if len(self._exchanges) > _REMEMBERED_STATEMENTS:
                self._exchanges.popitem(last=False)

    def _thread(self, speaker: str) -> _Thread:
        if speaker not in self._threads:
            self._threads[speaker] = _Thread()
            if len(self._threads) > _REMEMBERED_SPEAKERS:
                self._threads.popitem(last=False)
        self._threads.move_to_end(speaker)
        return self._threads[speaker]


def _safe_context(reading: Reading, answer: Answer) -> Context:
    """What the next utterance may refer to: all who were just reported on, so "he" may ask."""
    if not answer.statements:
        return Context()
    subjects = [f.subject for f in reading.findings if not f.reason and not f.subject.nobody]
    distinct = {(subject.target, subject.description): subject for subject in subjects}
    return Context(tuple(distinct.values()), reading.context.places)
