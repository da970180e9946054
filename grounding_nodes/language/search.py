"""The joint best reading of an utterance, over the m likeliest tokenizations of each sentence."""

from __future__ import annotations

from dataclasses import dataclass

from grounding_nodes.language.clauses import split_clauses
from grounding_nodes.language.matching import NOT_AN_OBSERVATION, Context, Finding, Matcher
from grounding_nodes.language.models import Models
from grounding_nodes.language.repairs import apply_repairs
from grounding_nodes.language.tagger import Tagger, Token, cut
from grounding_nodes.language.templates import UNCLEAR
from grounding_nodes.language.tokenizer import Tokenization, Tokenizer
from grounding_nodes.language.vocabulary import Sentence, Vocabulary
from grounding_nodes.language.world import World

TOKENIZATIONS = 6
GARBAGE = 0.03
"""The score of a clause that gives no claim: what a reading must beat to be worth anything."""
THRESHOLD = 0.5
"""A claim less probable than this is rejected."""
_PLAIN_REFUSAL = 0.5
"""The score of a question or a command. It gives no claim, but it is understood."""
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
    sentences: list[list[Hypothesis]]
    """For each sentence, the hypotheses that were weighed, best first."""
    findings: list[Finding]
    context: Context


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
        return Reading(sentences, findings, context)

    def _weigh(self, sentence: Sentence, context: Context) -> list[Hypothesis]:
        """The other factors are at most 1, so P(T | D) bounds what a tokenization can score."""
        hypotheses: list[Hypothesis] = []
        best = 0.0
        candidates = self.tokenizer.best(sentence, self.vocabulary.name_pairs, self._tokenizations)
        for tokenization in candidates:
            if tokenization.probability < best * _WORTH_WEIGHING:
                break
            hypotheses.append(self._hypothesis(sentence, tokenization, context))
            best = max(best, hypotheses[-1].joint)
        return sorted(hypotheses, key=lambda hypothesis: -hypothesis.joint)

    def _hypothesis(
        self, sentence: Sentence, tokenization: Tokenization, context: Context
    ) -> Hypothesis:
        tokens = cut(sentence, tokenization.ends)
        labelling = self._tagger.label(tokens, sentence.closing)
        joint = tokenization.probability * labelling
        findings: list[Finding] = []
        for clause in split_clauses(apply_repairs(tokens), sentence.closing):
            if clause.tokens:
                found, context = self.matcher.match(clause, context)
                findings += found
                joint *= _score(found)
        return Hypothesis(tokenization, tokens, labelling, findings, context, joint)


def _score(findings: list[Finding]) -> float:
    """P(TDC | L) · P(H | TDC, O) of one clause. Its subjects share the same evidence."""
    if findings[0].reason == NOT_AN_OBSERVATION and findings[0].clause.mood:
        return _PLAIN_REFUSAL
    return min(
        [
            GARBAGE if f.reason or f.subject.proviso else max(GARBAGE, f.probability)
            for f in findings
        ]
    )


def _with_shares(hypotheses: list[Hypothesis]) -> list[Finding]:
    """The best hypothesis's findings, each weighed by the share of hypotheses that agree."""
    best, *others = hypotheses
    rivals = [(h.joint, {f.claim for f in h.findings if not f.reason}) for h in others]
    total = sum([hypothesis.joint for hypothesis in hypotheses])
    for finding in best.findings:
        if rivals and total:
            against = sum(joint for joint, claims in rivals if finding.claim not in claims)
            finding.probability *= 1 - against / total
        if not finding.reason and finding.probability < THRESHOLD:
            finding.reason = UNCLEAR
    return best.findings
