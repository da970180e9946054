"""A conversation: questions and their answers, "he" across utterances, and corrections."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from grounding_nodes import limits
from grounding_nodes.language import replies
from grounding_nodes.language.interpreter import Interpreter, descriptions_in, statement_ids
from grounding_nodes.language.lessons import draw_lesson, without_phrases
from grounding_nodes.language.matching import Context, Finding
from grounding_nodes.language.names import NameMatch
from grounding_nodes.language.phrases import TARGET
from grounding_nodes.language.search import Reading
from grounding_nodes.language.short_answers import chosen, opening_repair
from grounding_nodes.language.statement import Answer, Lesson, Match, Rejection, Statement
from grounding_nodes.language.subjects import Subject

NOTHING_TO_CORRECT = "nothing to correct"
_REMEMBERED_STATEMENTS = 2_000
_REMEMBERED_SPEAKERS = 100


@dataclass(slots=True)
class _Exchange:
    """An utterance as it was read, and the statements of it that still stand."""

    said: str
    reading: Reading
    statements: list[Statement] = field(default_factory=list)


@dataclass(slots=True)
class _Thread:
    """The conversation with one speaker."""

    last: _Exchange | None = None
    """The last utterance that reported anything, or tried to."""
    open: list[Finding] = field(default_factory=list)
    """The findings that wait for an answer."""
    context: Context = Context()


@dataclass(slots=True)
class Turn:
    """An utterance that has been read, and that waits for its descriptions to be resolved."""

    text: str
    speaker: str
    reading: Reading
    said: str = ""
    """The whole of what is meant, where `text` is only an answer or a correction."""
    replaces: Sequence[Statement] = ()
    amends: _Exchange | None = None
    lesson: Lesson | None = None
    remark: str = ""
    """The whole reply, when there is nothing to read."""

    @property
    def descriptions(self) -> tuple[str, ...]:
        return descriptions_in(self.reading)


class Dialogue:
    def __init__(self, interpreter: Interpreter, id_prefix: str | None = None) -> None:
        self.interpreter = interpreter
        self._ids = statement_ids(id_prefix)
        self._threads: OrderedDict[str, _Thread] = OrderedDict()
        self._exchanges: OrderedDict[str, _Exchange] = OrderedDict()
        interpreter.warm_up()

    def hear(self, text: str, speaker: str = "") -> Turn:
        thread = self._thread(speaker)
        turn = None
        if thread.last and len(text) <= limits.UTTERANCE_CHARACTERS:
            turn = self._follow_up(text, speaker, thread)
        return turn or Turn(text, speaker, self.interpreter.read(text, thread.context))

    def correct(self, meant: str, statement_id: str = "", speaker: str = "") -> Turn:
        """Withdraw a statement, or all those of the last utterance, and say what was meant."""
        exchange = self._exchanges.get(statement_id) if statement_id else self._thread(speaker).last
        if exchange is None:
            remark = "I have no such statement." if statement_id else "I have nothing to correct."
            return Turn(meant, speaker, _nothing(), remark=remark)
        wrong = [s for s in exchange.statements if statement_id in ("", s.id)]
        return self._correction(meant, meant, speaker, exchange, wrong)

    def answer(self, turn: Turn, matches: Mapping[str, Match]) -> Answer:
        thread = self._thread(turn.speaker)
        if turn.remark:
            thread.open = []
            answer = Answer(turn.text, reply=turn.remark)
            if not turn.amends:
                answer = replace(answer, rejected=(Rejection(turn.text[:100], NOTHING_TO_CORRECT),))
        else:
            answer = self.interpreter.answer(
                turn.said or turn.text, turn.reading, matches, self._ids
            )
        if turn.amends or turn.said:
            answer = self._amended(turn, answer)
        self._remember(turn, answer, thread)
        return answer

    def _follow_up(self, text: str, speaker: str, thread: _Thread) -> Turn | None:
        assert thread.last
        if not thread.open and not may_open_repair(text):
            return None
        sentences = self.interpreter.search.vocabulary.read(text)
        if not sentences:
            return None
        if thread.open and len(sentences) == 1:
            if turn := self._answer_to_question(text, speaker, thread, sentences[0]):
                return turn
        repair = opening_repair(sentences[0])
        if repair is None:
            return None
        length, emphatic = repair
        words = [word for sentence in sentences for word in sentence.words]
        meant = text[words[length].start :] if length < len(words) else ""
        if not emphatic and (not meant or _has_subject(self.interpreter.read(meant, Context()))):
            return None
        turn = self._correction(text, meant, speaker, thread.last, thread.last.statements)
        is_report = any(finding.assertion.template for finding in turn.reading.findings)
        return turn if is_report or not meant else None

    def _answer_to_question(self, text, speaker, thread, sentence):  # type: ignore[no-untyped-def]
        asked, matcher = thread.open[0], self.interpreter.search.matcher
        if not asked.alternatives:
            return self._answer_to_where(text, speaker, asked)
        is_target = bool(asked.subject.alternatives)
        name = chosen(
            sentence, asked.alternatives, matcher.targets if is_target else matcher.landmarks
        )
        if name is None:
            return None
        if not name:
            return Turn(text, speaker, _nothing(), amends=thread.last, remark="All right, dropped.")
        findings = []
        for finding in thread.open:
            subject, landmark = finding.subject, finding.landmark
            if finding.alternatives == asked.alternatives:
                if is_target:
                    subject = Subject(name)
                else:
                    landmark = NameMatch(name, 1.0, (), "exact")
            findings.append(
                matcher.find(finding.clause, subject, finding.assertion, landmark, 0.98)
            )
        context = Context(tuple(dict.fromkeys(finding.subject for finding in findings)))
        reading = Reading([], findings, context)
        return Turn(text, speaker, reading, said=thread.last.said, amends=thread.last)

    def _answer_to_where(self, text: str, speaker: str, asked: Finding) -> Turn | None:
        if _has_subject(self.interpreter.read(text, Context())):
            return None
        start = " ".join(token.phrase for token in asked.clause.tokens)
        for said in (f"{start} {text}", f"{start} at {text}"):
            reading = self.interpreter.read(said, Context())
            if any(f.alternatives or not f.reason for f in reading.findings):
                return Turn(text, speaker, reading, said=said)
        return None

    def _correction(
        self, text: str, meant: str, speaker: str, exchange: _Exchange, wrong: list[Statement]
    ) -> Turn:
        interpreter = self.interpreter
        is_whole = len(wrong) == len(exchange.statements)
        turn = Turn(text, speaker, _nothing(), meant, list(wrong), exchange)
        if meant.strip():
            context = Context(exchange.reading.context.subjects)
            turn.reading = interpreter.read(meant, context)
            if not _has_subject(turn.reading) or not turn.reading.findings[0].assertion.template:
                before = exchange.said if is_whole else " ".join(s.text for s in wrong)
                turn.said = f"{before.rstrip(' .!')}, I mean {meant}"
                turn.reading = interpreter.read(turn.said, context)
            elif text != meant:  # spoken: of several statements, only the named target's are wrong
                targets = {finding.claim[1:3] for finding in turn.reading.findings}
                turn.replaces = [s for s in wrong if s.claim[1:3] in targets] or list(wrong)
        else:
            turn.remark = "Withdrawn." if wrong else "All right."
        kept = [s.text for s in exchange.statements if s not in turn.replaces]
        turn.lesson = self._lesson(exchange, kept, turn.reading.findings)
        return turn

    def _lesson(self, exchange: _Exchange, kept: list[str], found: list[Finding]) -> Lesson | None:
        interpreter = self.interpreter
        if any(finding.reason for finding in found):
            return None
        meant = " ".join(kept + [interpreter.wording.sentence(finding.claim) for finding in found])
        corrected = interpreter.read(meant, Context()).findings
        heard = exchange.reading.findings
        return draw_lesson(interpreter.world, exchange.said, heard, meant, corrected)

    def _amended(self, turn: Turn, answer: Answer) -> Answer:
        """Keep the statements that the correction repeats, withdraw the rest, and learn."""
        standing = {s.claim for s in turn.replaces} & {s.claim for s in answer.statements}
        withdrawn = [statement for statement in turn.replaces if statement.claim not in standing]
        said = [answer.reply]
        if withdrawn and not turn.remark:
            said.insert(0, replies.about_withdrawal(withdrawn))
        lesson = turn.lesson and self._learn(turn.lesson)
        if lesson:
            said.append(replies.about_lesson(lesson))
        if turn.amends:
            turn.amends.statements = [s for s in turn.amends.statements if s not in withdrawn]
        for statement in withdrawn:
            self._exchanges.pop(statement.id, None)
        return replace(
            answer,
            text=turn.text,
            statements=tuple(s for s in answer.statements if s.claim not in standing),
            reply=" ".join(said),
            withdrawn=tuple(statement.id for statement in withdrawn),
            lesson=lesson,
        )

    def _learn(self, lesson: Lesson) -> Lesson:
        """Learn the phrases if they mend the mistake, and else the whole utterance."""
        interpreter = self.interpreter

        def claims(text: str) -> set[object]:
            return {f.claim for f in interpreter.read(text, Context()).findings if not f.reason}

        if lesson["phrases"]:
            trial = interpreter.with_lesson(lesson)
            mended = trial.read(lesson["said"], Context()).findings
            if {f.claim for f in mended if not f.reason} != claims(lesson["meant"]):
                lesson = without_phrases(lesson)
        interpreter.learn(lesson)
        return lesson

    def _remember(self, turn: Turn, answer: Answer, thread: _Thread) -> None:
        findings = turn.reading.findings
        thread.open = [finding for finding in findings if finding.alternatives] or [
            finding for finding in findings[-1:] if replies.asks_where(finding)
        ]
        subjects = turn.reading.context.subjects if answer.statements else ()
        is_one = len({statement.claim[1:3] for statement in answer.statements}) == len(subjects)
        thread.context = Context(subjects if is_one else (), turn.reading.context.places)
        exchange = turn.amends
        if exchange is None and findings:
            exchange = _Exchange(turn.said or turn.text, turn.reading)
        elif exchange and findings and turn.reading.sentences:
            exchange.said, exchange.reading = turn.said, turn.reading
        if exchange is None:
            return
        exchange.statements += answer.statements
        if (
            turn.amends
            or thread.open
            or any(f.assertion.template or f.clause.mood for f in findings)
        ):
            thread.last = exchange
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


def may_open_repair(text: str) -> bool:
    return True


def _nothing() -> Reading:
    return Reading([], [], Context())


def _has_subject(reading: Reading) -> bool:
    return any(token.label == TARGET for f in reading.findings for token in f.clause.tokens)
