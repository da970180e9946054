"""P(L | T): a linear-chain CRF that labels tokens, on features that hold in every world."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import pycrfsuite

from grounding_nodes.language.phrases import (
    ACTION,
    LANDMARK,
    NONE,
    RELATION,
    SUITED,
    TARGET,
    Senses,
)
from grounding_nodes.language.sentence import Sentence, Word

_SURE, _RIVALS = 0.95, 3
_SKIPPED = frozenset({"adverb", "filler", "distance"})
"""Kinds that say nothing of their neighbours, so that the tagger looks past them."""


@dataclass(slots=True, eq=False)
class Token:
    """A run of words that takes one label."""

    words: list[Word]
    phrase: str
    senses: Senses
    """What the words mean if together they are a known phrase."""
    pause: str
    label: str = NONE
    probability: float = 1.0
    """That the token has this label."""

    @property
    def is_misfit(self) -> bool:
        """Whether the label is one that these words cannot have."""
        if self.senses:
            return SUITED[self.label].isdisjoint(self.senses)
        if self.label == NONE:
            return self.words[-1].named in ("place", "target")
        return self.label not in (TARGET, LANDMARK, RELATION, ACTION)


def cut(sentence: Sentence, ends: Sequence[int]) -> list[Token]:
    tokens = []
    start = 0
    for end in ends:
        senses: Senses = {}
        for span in sentence.spans[start]:
            if span.end == end:
                senses = span.senses
        words = sentence.words[start:end]
        tokens.append(Token(words, " ".join([word.form for word in words]), senses, words[0].pause))
        start = end
    return tokens


class Tagger:
    def __init__(self, model: bytes) -> None:
        self._model = model  # CRFsuite reads from this buffer for as long as it is open
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)
        self._labels = self._crf.labels()

    def labellings(self, tokens: list[Token], closing: str) -> list[tuple[float, list[Token]]]:
        """The likeliest labelling with its probability, then its closest rivals.

        CRFsuite gives only the best. The rivals differ from it in one of the least certain tokens.
        """
        crf = self._crf
        labels = crf.tag(token_features(tokens, closing))
        whole = crf.probability(labels)  # no marginal is lower
        for place, (token, label) in enumerate(zip(tokens, labels, strict=True)):
            token.label = label
            token.probability = whole if whole > _SURE else crf.marginal(label, place)
        labellings = [(whole, tokens)]
        doubts = [(t.probability, i) for i, t in enumerate(tokens) if t.probability < _SURE]
        for _, place in sorted(doubts)[:_RIVALS]:
            others = (label for label in self._labels if label != labels[place])
            marginal, label = max((crf.marginal(label, place), label) for label in others)
            rival = tokens.copy()
            rival[place] = replace(tokens[place], label=label, probability=marginal)
            labellings.append((crf.probability([token.label for token in rival]), rival))
        return labellings


def token_features(tokens: Sequence[Token], closing: str) -> list[list[str]]:
    kinds = [list(token.senses) or [_head_of(token)] for token in tokens]
    shapes = ["+".join(kind) for kind in kinds]
    before = _nearest(kinds, range(len(tokens)), [token.pause for token in tokens])
    pauses_after = [token.pause for token in tokens[1:]] + [closing]
    after = _nearest(kinds, range(len(tokens) - 1, -1, -1), pauses_after)
    rows = []
    for place, token in enumerate(tokens):
        shape, words = shapes[place], token.words
        (previous, second_previous), (following, second_following) = before[place], after[place]
        row = [
            f"s {shape}",
            f"p {previous}",
            f"n {following}",
            f"ps {previous} {shape}",
            f"sn {shape} {following}",
            f"pp {second_previous} {previous}",
            f"nn {following} {second_following}",
            f"pn {previous} {following}",
            f"snn {shape} {following} {second_following}",
            f"pps {second_previous} {previous} {shape}",
        ]
        if token.senses:
            row += kinds[place]
            row += _suited_labels(shape)
            row.append(f"w {token.phrase}")
        else:
            row += (f"f {words[0].tag}", f"l {words[-1].tag}", f"h {words[-1].symbol}")
            row.append("unlisted word" if len(words) == 1 else "unlisted words")
        rows.append(row)
    return rows


@lru_cache(maxsize=1_000)
def _suited_labels(shape: str) -> list[str]:
    return [f"can {label}" for label, kinds in SUITED.items() if kinds & set(shape.split("+"))]


def _head_of(token: Token) -> str:
    """The class of a token that is no known phrase: what it names, or else its last word."""
    for word in reversed(token.words):
        if word.named:
            return word.tag
    last = token.words[-1]
    if "noun" in last.senses:
        return "<noun>"
    if len(token.words) == 1:
        return last.tag
    return next((word.tag for word in token.words if word.tag.endswith("part>")), "<words>")


def _nearest(kinds: list[list[str]], order: range, pauses: list[str]) -> dict[int, tuple[str, str]]:
    """For each token, the two telling things that come last before it in `order`."""
    nearest = {}
    first, second = "|", "|"
    for place in order:
        if pauses[place] == "?" or (pauses[place] == "," and first not in ",|"):
            first, second = pauses[place], first
        nearest[place] = first, second
        if not _SKIPPED.issuperset(kinds[place]):
            first, second = "+".join(kinds[place]), first
    return nearest
