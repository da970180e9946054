"""P(L | T): a linear-chain CRF that labels tokens, on features that hold in every world."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pycrfsuite

from grounding_nodes.language.phrases import NONE, Senses
from grounding_nodes.language.vocabulary import Sentence, Word

_SKIPPED = frozenset({"adverb", "filler", "unit"})
"""Kinds that say nothing of their neighbours, so that the tagger looks past them."""


@dataclass(slots=True, eq=False)
class Token:
    """A run of words that takes one label."""

    words: list[Word]
    senses: Senses
    """What the words mean if together they are a known phrase."""
    pause: str
    label: str = NONE
    probability: float = 1.0
    """That the token has these bounds and this label."""

    @property
    def phrase(self) -> str:
        return " ".join([word.form for word in self.words])


def cut(sentence: Sentence, ends: Sequence[int]) -> list[Token]:
    tokens = []
    start = 0
    for end in ends:
        senses: Senses = {}
        for span in sentence.spans[start]:
            if span.end == end:
                senses = span.senses
        tokens.append(Token(sentence.words[start:end], senses, sentence.words[start].pause))
        start = end
    return tokens


class Tagger:
    def __init__(self, model: bytes) -> None:
        self._model = model  # CRFsuite reads from this buffer for as long as it is open
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(model)

    def label(self, tokens: list[Token], closing: str) -> float:
        """Give the tokens their likeliest labels, and return the probability of those."""
        labels = self._crf.tag(token_features(tokens, closing))
        for place, (token, label) in enumerate(zip(tokens, labels, strict=True)):
            token.label = label
            token.probability = self._crf.marginal(label, place)
        return self._crf.probability(labels)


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
            row.append(f"w {token.phrase}")
        else:
            row += (f"f {words[0].tag}", f"l {words[-1].tag}", f"h {words[-1].symbol}")
        rows.append(row)
    return rows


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
    return "<part>" if any(word.tag == "<part>" for word in token.words) else "<words>"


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
