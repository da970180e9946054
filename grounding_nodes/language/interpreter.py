"""Text in, statements out: the whole pipeline for one world."""

from __future__ import annotations

import copy
import itertools
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from grounding_nodes import limits
from grounding_nodes.language import replies
from grounding_nodes.language.explanation import explain
from grounding_nodes.language.installed import english
from grounding_nodes.language.lessons import Lessons
from grounding_nodes.language.matching import Context, Finding
from grounding_nodes.language.models import Models, default_models
from grounding_nodes.language.search import TOKENIZATIONS, Reading, Search
from grounding_nodes.language.statement import (
    EMPTY,
    NOT_A_TARGET,
    NOT_AN_OBSERVATION,
    TOO_LONG,
    UNCLEAR,
    Answer,
    Claim,
    Lesson,
    Match,
    Rejection,
    Resolver,
    Statement,
)
from grounding_nodes.language.suggestions import Suggester
from grounding_nodes.language.vectors import load_vectors
from grounding_nodes.language.wording import Wording
from grounding_nodes.language.words import split_words
from grounding_nodes.language.world import World

_NO_CONTEXT = Context()
_CEILING = 0.99
"""Even a flawless reading of a sentence is now and then not what was meant."""


class Interpreter:
    """`tokenizations` and `vectors` exist for the ablation; their defaults are the best."""

    def __init__(
        self,
        world: World,
        lessons: Iterable[Lesson] = (),
        models: bytes | None = None,
        *,
        tokenizations: int = TOKENIZATIONS,
        vectors: bool = True,
    ) -> None:
        self._models = Models.from_bytes(models) if models is not None else default_models()
        self.world = world.with_phrases(self._models.phrases)
        self.lessons = Lessons(lessons)
        self._options = (tokenizations, vectors)
        self._ids = statement_ids()
        self._build()

    def _build(self) -> None:
        world = self.world.with_phrases(self.lessons.phrases())
        self.search = Search(world, self._models, *self._options)
        self.wording = Wording(world, self.search.vocabulary.phrasebook)
        self._suggester = Suggester(world, self.search.vocabulary, self.wording, self._understands)

    def warm_up(self) -> None:
        """Load now what the first strange word would otherwise wait for."""
        english()
        load_vectors()
        self.search.matcher.landmarks.vectors  # noqa: B018
        self.parse("someone is movng toward the zzyzx")

    def learn(self, lesson: Lesson) -> None:
        self.lessons.add(lesson)
        if lesson["phrases"]:
            self._build()

    def with_lesson(self, lesson: Lesson) -> Interpreter:
        """A copy that has learned the lesson, to try it out."""
        trial = copy.copy(self)
        trial.lessons = copy.deepcopy(self.lessons)
        trial.learn(lesson)
        return trial

    def parse(self, text: str, resolver: Resolver | None = None) -> Answer:
        """Read one utterance on its own."""
        reading = self.read(text)
        return self.answer(text, reading, _resolve(reading, resolver), self._ids)

    def explain(self, text: str, resolver: Resolver | None = None) -> dict[str, Any]:
        """Every stage and its score, as plain data."""
        reading = self.read(text)
        answer = self.answer(text, reading, _resolve(reading, resolver), self._ids)
        return explain(reading, answer, self._models.counts)

    def suggest(self, prefix: str, descriptions: Sequence[str] = (), limit: int = 10) -> list[str]:
        """Whole sentences that start with `prefix` and that give a statement."""
        return self._suggester.suggest(prefix, descriptions, limit)

    def read(self, text: str, context: Context = _NO_CONTEXT) -> Reading:
        if len(text) > limits.UTTERANCE_CHARACTERS:
            return Reading("", [], [], context)
        meant = self.lessons.meant_by(text)
        if meant is not None:
            reading = self.search.read(meant, context)
            if not any(
                finding.reason for finding in reading.findings
            ):  # the world may have changed
                return reading
        return self.search.read(text, context)

    def answer(
        self, text: str, reading: Reading, matches: Mapping[str, Match], ids: Iterator[str]
    ) -> Answer:
        """Turn findings into statements and rejections, given what the descriptions resolved to."""
        if not reading.findings:
            return _unread(text)
        statements: dict[Claim, Statement] = {}
        rejected: dict[Rejection, Finding] = {}
        remarks = {}
        source = reading.text
        for finding in reading.findings:
            description = finding.claim.description
            if (
                finding.subject.proviso
                and finding.assertion.template
                and not _is_learned(finding, matches)
            ):
                finding.reason = NOT_A_TARGET
            if " " in description and not (finding.reason or self._reads_back(finding.claim)):
                finding.reason = UNCLEAR
            if finding.reason:
                rejected.setdefault(_rejection(finding, source), finding)
            elif finding.claim not in statements:
                match = matches.get(description) if description else None
                statements[finding.claim] = self._statement(finding, match, next(ids))
                if description:
                    remarks[description] = replies.about_description(
                        statements[finding.claim], match
                    )
        said = [replies.read_back(list(statements.values())), *remarks.values()]
        said += self._objections(list(rejected.values()), bool(statements))
        tokens = [token for hypotheses in reading.sentences for token in hypotheses[0].tokens]
        return Answer(
            text,
            tuple(statements.values()),
            tuple(rejected),
            " ".join(filter(None, said)),
            tokens=tuple([(source[t.words[0].start : t.words[-1].end], t.label) for t in tokens]),
        )

    def _statement(self, finding: Finding, match: Match | None, identifier: str) -> Statement:
        claim = finding.claim
        confidence = _CEILING * finding.probability
        statement = Statement(
            identifier,
            claim.certainty,
            claim.target,
            claim.description,
            "",
            *claim[3:],
            confidence=round(confidence, 3),
            text=self.wording.sentence(claim),
        )
        if match:
            statement.candidates = tuple(match.candidates)
        if match and match.object_id:
            statement.object_id = match.object_id
            statement.confidence = round(confidence * (match.probability or 1.0), 3)
            for name in (match.object_id, match.label):
                named = self.search.matcher.targets.exact(tuple(split_words(name)))
                statement.target = statement.target or (named[0] if len(named) == 1 else "")
        return statement

    def _objections(self, findings: Sequence[Finding], has_statements: bool) -> list[str]:
        """At most two reasons, and last the one question that a short answer can settle."""
        asking = next((finding for finding in findings if finding.alternatives), None)
        others = [
            finding
            for finding in findings
            if not finding.alternatives and (finding.assertion.template or not has_statements)
        ]
        chosen = others[:2] + ([asking] if asking else [])
        return list(dict.fromkeys(replies.about_rejection(f, self.wording) for f in chosen))

    def _reads_back(self, claim: Claim) -> bool:
        """Stray words may pass for a description, which then has no canonical sentence."""
        adjectives = map(self.search.vocabulary.phrasebook.senses, claim.description.split())
        if all("adjective" in senses for senses in adjectives):
            return True
        return self.search.read(self.wording.sentence(claim), _NO_CONTEXT).claims == {claim}

    def _understands(self, text: str) -> bool:
        findings = self.read(text).findings
        return bool(findings) and not any(f.reason or f.subject.proviso for f in findings)


def statement_ids(prefix: str | None = None) -> Iterator[str]:
    """Ids that no other run gives, unless it uses the same prefix."""
    prefix = uuid.uuid4().hex[:10] if prefix is None else prefix
    return (f"{prefix}-{number}" for number in itertools.count(1))


def _resolve(reading: Reading, resolver: Resolver | None) -> dict[str, Match]:
    return {phrase: resolver(phrase) for phrase in reading.descriptions} if resolver else {}


def _is_learned(finding: Finding, matches: Mapping[str, Match]) -> bool:
    """ "The dax" is a target if the word fits something in view. "The cat" fits nothing."""
    match = matches.get(finding.subject.proviso)
    return match is not None and bool(match.object_id or match.candidates)


def _rejection(finding: Finding, text: str) -> Rejection:
    tokens = finding.clause.tokens
    clause = text[tokens[0].words[0].start : max([token.words[-1].end for token in tokens])]
    return Rejection(clause, finding.reason, finding.alternatives)


def _unread(text: str) -> Answer:
    longest = limits.UTTERANCE_CHARACTERS
    if len(text) > longest:
        reply = f"That is too long; I read up to {longest:,} characters."
        return Answer(text[:longest], rejected=(Rejection(text[:100], TOO_LONG),), reply=reply)
    reason = NOT_AN_OBSERVATION if split_words(text) else EMPTY
    return Answer(text, rejected=(Rejection(text, reason),), reply=replies.LISTENING)
