"""The robot's questions, and the short answers that complete a statement."""

from __future__ import annotations

from collections.abc import Sequence

from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.matching import Context, Finding
from grounding_nodes.language.names import NameIndex, NameMatch
from grounding_nodes.language.replies import asks_where
from grounding_nodes.language.search import Reading
from grounding_nodes.language.sentence import Word
from grounding_nodes.language.subjects import Subject
from grounding_nodes.language.words import QUESTION, keys_of

_LONGEST_ANSWER = 8
_YES = frozenset({"yes", "yeah", "yep", "yup", "y", "correct", "right", "exactly", "sure", "ok"})
_NO = frozenset({"no", "nope", "nah", "n", "neither", "none", "negative", "never", "mind"})
_PADDING = frozenset(
    {"the", "one", "i", "mean", "meant", "it", "is", "that", "please", "sorry", "oh", "um", "uh"}
    | {"of", "them", "do", "did"}
)
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_ANSWERED = 0.98


def open_findings(findings: Sequence[Finding]) -> list[Finding]:
    """The findings that the reply asks about. The first is the question that it puts."""
    return [f for f in findings if f.alternatives] or [f for f in findings[-1:] if asks_where(f)]


def complete(interpreter: Interpreter, asked: Reading, text: str) -> Reading | None:
    """What `text` settles: no findings if it declines, and None if it is no answer at all."""
    sentences = interpreter.search.vocabulary.read(text)
    if len(sentences) != 1 or len(sentences[0].words) > _LONGEST_ANSWER:
        return None
    if sentences[0].closing == QUESTION:
        return None
    first, matcher = asked.findings[0], interpreter.search.matcher
    if not first.alternatives:
        return _with_place(interpreter, first, text)
    is_target = bool(first.subject.alternatives)
    names = matcher.targets if is_target else matcher.landmarks
    name = _choice(sentences[0].words, first.alternatives, names)
    if name is None:
        return None
    findings = []
    for finding in asked.findings:
        subject, landmark = finding.subject, finding.landmark
        if finding.alternatives == first.alternatives and _asks_the_same(finding, first):
            if not name:
                continue
            if is_target:
                subject = Subject(name)
            else:
                landmark = NameMatch(name, 1.0, (), "exact")
        findings.append(
            matcher.find(finding.clause, subject, finding.assertion, landmark, _ANSWERED)
        )
    subjects = tuple(dict.fromkeys(finding.subject for finding in findings))
    return Reading(asked.text, [], findings, Context(subjects))


def _asks_the_same(finding: Finding, first: Finding) -> bool:
    """Two tables in one utterance need not be the same table."""
    if first.subject.alternatives:
        return finding.subject is first.subject
    return finding.assertion.landmark is first.assertion.landmark


def _choice(words: Sequence[Word], offered: Sequence[str], names: NameIndex) -> str | None:
    telling = [word for word in words if word.named or word.form not in _PADDING]
    rest = [word for word in telling if word.in_names or word.form not in _YES | _NO]
    if telling and not rest:
        if any(word.form in _NO for word in telling):
            return ""
        return offered[0] if len(offered) == 1 else None
    if len(rest) > 1 and "relation" in rest[0].senses and not rest[0].named:
        rest = rest[1:]
    keys = {word.key for word in rest} or {word.key for word in words if word.form == "one"}
    fitting = [name for name in offered if keys and keys <= set(keys_of(name))]
    if len(fitting) == 1:
        return fitting[0]
    if len(rest) == 1 and _PLACES.get(rest[0].form, len(offered)) < len(offered):
        return offered[_PLACES[rest[0].form]]
    found = names.match(tuple(word.form for word in rest))
    return found.name if found.name in offered or found.method == "exact" else None


def _with_place(interpreter: Interpreter, asked: Finding, text: str) -> Reading | None:
    """ "Where is Roy?" may be answered by "behind the desk", or by "the study"."""
    if interpreter.read(text).has_subject:
        return None
    start = " ".join(token.phrase for token in asked.clause.tokens)
    reading = interpreter.read(f"{start} {text}")
    return reading if reading.claims or any(f.alternatives for f in reading.findings) else None
