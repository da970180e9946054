"""The joint best reading of an utterance, over the m likeliest tokenizations of each sentence."""

from __future__ import annotations

import math
from dataclasses import dataclass

from grounding_nodes.language.afterthoughts import drop_superseded, hedge_alternatives
from grounding_nodes.language.asides import drop_asides
from grounding_nodes.language.clauses import split_clauses
from grounding_nodes.language.matching import Context, Finding, Matcher
from grounding_nodes.language.models import Models
from grounding_nodes.language.phrases import TARGET
from grounding_nodes.language.repairs import apply_repairs, drop_sources
from grounding_nodes.language.sentence import Sentence
from grounding_nodes.language.statement import (
    AMBIGUOUS,
    NOT_A_TARGET,
    NOT_AN_OBSERVATION,
    UNCLEAR,
    UNKNOWN_LANDMARK,
    Claim,
)
from grounding_nodes.language.strays import is_stray
from grounding_nodes.language.tagger import Tagger, Token, cut
from grounding_nodes.language.tokenizer import Tokenization, Tokenizer
from grounding_nodes.language.vocabulary import Vocabulary
from grounding_nodes.language.world import World

TOKENIZATIONS = 6
_WORDS_WEIGHED = 120
"""A long sentence gets fewer tokenizations, since each is costly and differs in one spot."""
GARBAGE = 0.03
"""The score of a clause that gives no claim: what a reading must beat to be worth anything."""
THRESHOLD = 0.5
"""A claim less probable than this is rejected."""
_PLAIN_REFUSAL = 0.5
"""The score of a question or a command. It gives no claim, but it is understood."""
_UNKNOWN_NAME = 0.15
"""The score of a well-formed clause about something that the world lacks, or has twice."""
_MISFIT = 0.1
_MOST_DESCRIPTIONS = 32
"""From one utterance. Each costs the grounding node a request."""
_WORTH_WEIGHING = 0.1
"""A tokenization is tried while it could still reach this share of the best joint score."""


@dataclass(slots=True)
class Hypothesis:
    """One way to read a sentence."""

    tokenization: Tokenization
    tokens: list[Token]
    labelling: float
    findings: list[Finding]
    context: Context
    joint: float


@dataclass(slots=True)
class Reading:
    text: str
    """What was read. A lesson or a correction may have put it in the utterance's place."""
    sentences: list[list[Hypothesis]]
    """For each sentence, the hypotheses that were weighed, best first."""
    findings: list[Finding]
    context: Context

    @property
    def claims(self) -> set[Claim]:
        return {finding.claim for finding in self.findings if not finding.reason}

    @property
    def reports(self) -> bool:
        """Whether some clause has a place or an action, be that understood or not."""
        return any(finding.assertion.template for finding in self.findings)

    @property
    def has_subject(self) -> bool:
        return any(token.label == TARGET for f in self.findings for token in f.clause.tokens)

    @property
    def is_whole_report(self) -> bool:
        return self.has_subject and self.reports

    @property
    def descriptions(self) -> tuple[str, ...]:
        """The phrases that the lexicon must resolve before the reading can be answered."""
        phrases = [
            phrase
            for finding in self.findings
            if finding.claim.description and not finding.reason
            for phrase in (finding.claim.description, finding.subject.proviso)
            if phrase
        ]
        return tuple(dict.fromkeys(phrases))[:_MOST_DESCRIPTIONS]


class Search:
    def __init__(
        self, world: World, models: Models, tokenizations: int = TOKENIZATIONS, vectors: bool = True
    ) -> None:
        self.vocabulary = Vocabulary(world)
        self.matcher = Matcher(world, vectors)
        self.tokenizer = Tokenizer(models.joining_weights, models.counts)
        self._tagger = Tagger(models.tagger)
        self._tokenizations = tokenizations

    def read(self, text: str, context: Context) -> Reading:
        sentences, findings = [], []
        for sentence in self.vocabulary.read(text):
            hypotheses = self._weigh(sentence, context)
            sentences.append(hypotheses)
            findings += _with_shares(hypotheses)
            context = hypotheses[0].context
        if len(findings) > 1:
            hedge_alternatives(findings)
            drop_superseded(findings)
        return Reading(text, sentences, findings, context)

    def _weigh(self, sentence: Sentence, context: Context) -> list[Hypothesis]:
        """The other factors are at most 1, so P(T | D) bounds what a tokenization can score."""
        hypotheses: list[Hypothesis] = []
        best = 0.0
        most = max(1, min(self._tokenizations, _WORDS_WEIGHED // len(sentence.words)))
        for tokenization in self.tokenizer.best(sentence, most):
            if tokenization.probability < best * _WORTH_WEIGHING:
                break
            tokens = cut(sentence, tokenization.ends)
            labellings = self._tagger.labellings(tokens, sentence.closing)
            for labelling, labelled in labellings[:most]:
                joint = tokenization.probability * labelling
                if joint >= best * _WORTH_WEIGHING:
                    findings, after, score = self._match(labelled, sentence.closing, context)
                    joint *= score
                    hypotheses.append(
                        Hypothesis(tokenization, labelled, labelling, findings, after, joint)
                    )
                    best = max(best, joint)
        return sorted(hypotheses, key=lambda hypothesis: -hypothesis.joint)

    def _match(
        self, tokens: list[Token], closing: str, context: Context
    ) -> tuple[list[Finding], Context, float]:
        """The findings, the context after them, and the product of the clauses' scores."""
        findings: list[Finding] = []
        score = _MISFIT ** sum([token.is_misfit for token in tokens])
        for clause in split_clauses(drop_asides(drop_sources(apply_repairs(tokens))), closing):
            if clause.tokens:
                found, context = self.matcher.match(clause, context)
                findings += found
                score *= min(map(_score, found))  # a clause's findings share their evidence
        return findings, context, score


def _score(finding: Finding) -> float:
    """P(TDC | L) · P(H | TDC, O)."""
    if finding.clause.mood or finding.assertion.fault == NOT_AN_OBSERVATION:
        return _PLAIN_REFUSAL
    if finding.reason in (UNKNOWN_LANDMARK, AMBIGUOUS, NOT_A_TARGET) or finding.subject.proviso:
        return _UNKNOWN_NAME
    return GARBAGE if finding.reason else max(GARBAGE, finding.probability)


def _with_shares(hypotheses: list[Hypothesis]) -> list[Finding]:
    """The best hypothesis's findings, each weighed by the share of hypotheses that agree."""
    best, *others = hypotheses
    rivals = [(h.joint, {f.claim for f in h.findings if not f.reason}) for h in others]
    total = sum([hypothesis.joint for hypothesis in hypotheses])
    for finding in best.findings:
        finding.probability *= math.sqrt(_least_certain(finding.clause.tokens))
        if rivals and total:
            against = sum(joint for joint, claims in rivals if finding.claim not in claims)
            finding.probability *= 1 - against / total
        if not finding.reason and finding.probability < THRESHOLD:
            finding.reason = UNCLEAR
    return best.findings


def _least_certain(tokens: list[Token]) -> float:
    """Stands in for the labellings that were not weighed. Those that were count in the shares."""
    return min([token.probability for token in tokens if not is_stray(token)], default=0.0)
