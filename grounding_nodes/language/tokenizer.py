"""P(T | D): a logistic model of whether neighbours join, and the m best tokenizations under it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grounding_nodes.language.association import LONGEST_RUN, Counts, Measures
from grounding_nodes.language.vocabulary import Sentence, Word

NEGLIGIBLE = 1e-3
"""A tokenization this much less likely than the best could not win even against garbage."""


class Tokenization(NamedTuple):
    probability: float
    ends: tuple[int, ...]
    """For each token, the place after its last word."""
    doubts: tuple[float, ...]
    """For each token, the probability of the choices made in and after it."""


_Path = tuple[float, int, float, "_Path | None"]
"""A partial tokenization: its score, where its open token starts, that token's probability so far,
and the path as it stood when the previous token closed."""


class Tokenizer:
    def __init__(self, weights: Mapping[str, float], counts: Counts) -> None:
        self.weights = weights
        self.counts = counts
        self._attractions: dict[str, float] = {}

    def best(
        self,
        sentence: Sentence,
        name_pairs: set[tuple[str, str]],
        most: int,
        negligible: float = NEGLIGIBLE,
    ) -> list[Tokenization]:
        """The `most` likeliest tokenizations, best first.

        Whether a word joins depends on the token so far, so the state of the dynamic programme is
        where the open token starts. Each state keeps its best paths, and time is linear in words.
        """
        words, weight = sentence.words, self.weights.get
        paths: list[_Path] = [(1.0, 0, 1.0, None)]
        for gap, features in enumerate(gap_features(sentence, name_pairs), start=1):
            fixed = sum([weight(feature, 0.0) for feature in features])
            grown: list[_Path] = []
            closed: list[_Path] = []
            top = paths[0][0]  # dividing by it keeps long sentences from underflowing
            for score, start, own, before in paths:
                join = self._joining(fixed, words, start, gap) if features else 0.0
                score /= top
                grown.append((score * join, start, own * join, before))
                closed.append(
                    (score * (1 - join), gap, 1.0, (0.0, start, own * (1 - join), before))
                )
            closed.sort(key=_score, reverse=True)
            grown += closed[:most]
            grown.sort(key=_score, reverse=True)
            floor = grown[0][0] * negligible
            paths = [path for path in grown if path[0] > floor]
        return [_unwind(path, len(words)) for path in paths[:most]]

    def _joining(self, fixed: float, words: Sequence[Word], start: int, gap: int) -> float:
        pair = pair_at(words, start, gap)
        attraction = self._attractions.get(pair)
        if attraction is None:
            scaled = association_features(self.counts.measures(pair))
            attraction = sum(self.weights.get(name, 0.0) * value for name, value in scaled.items())
            if pair in self.counts.runs:
                self._attractions[pair] = attraction
        odds = fixed + attraction + self.weights.get(run_feature(words, start, gap), 0.0)
        return 1 / (1 + math.exp(-max(-30.0, odds)))


def pair_at(words: Sequence[Word], start: int, gap: int) -> str:
    """The open token and the next word: the measures apply to these, and so to longer tokens."""
    if gap - start == 1:
        return f"{words[start].symbol} {words[gap].symbol}"
    return " ".join([word.symbol for word in words[max(start, gap - LONGEST_RUN) : gap + 1]])


def run_feature(words: Sequence[Word], start: int, gap: int) -> str:
    return f"run {words[start].tag} {gap - start > 1} {words[gap].tag}"


def association_features(measures: Measures | None) -> dict[str, float]:
    """The measures span many orders of magnitude, so each is put on a signed log scale."""
    if measures is None:
        return {"measure unseen": 1.0}
    return {
        f"measure {name}": math.copysign(math.log1p(abs(value)), value) / 4
        for name, value in zip(Measures._fields, measures, strict=True)
    }


def gap_features(sentence: Sentence, name_pairs: set[tuple[str, str]]) -> Iterator[list[str]]:
    """For each gap between words, what is known of it whatever the tokenization.

    A gap with punctuation has no features, and no token crosses it.
    """
    words = sentence.words
    pieces, crossed = _longest_pieces(sentence)
    for gap in range(1, len(words)):
        left, right = words[gap - 1], words[gap]
        if right.pause:
            yield []
            continue
        (start, before), (next_start, after) = pieces[gap - 1], pieces[gap]
        following = pieces[gap + 1][1] if gap + 1 < len(words) and not words[gap + 1].pause else "$"
        if start == next_start:
            features = ["within", f"within {before}", f"within {before} {following}"]
        else:
            preceding = pieces[start - 1][1] if start and not words[start].pause else "^"
            features = [
                "between",
                f"after {before}",
                f"before {after}",
                f"between {before} {after}",
                f"two after {preceding} {before}",
                f"two before {after} {following}",
                f"around {preceding} {following}",
                f"names {left.in_names} {right.in_names} {(left.key, right.key) in name_pairs}",
                f"three after {preceding} {before} {after}",
                f"three before {before} {after} {following}",
            ]
            if gap in crossed:
                features.append(f"crossed {crossed[gap]}")
        features += (f"left {left.symbol}", f"right {right.symbol}")
        features.append(f"pair {left.symbol} {right.symbol}")
        yield features


def _longest_pieces(sentence: Sentence) -> tuple[list[tuple[int, str]], dict[int, str]]:
    """For each word, the start and tag of its span when the longest is always taken.

    Also the tags of the spans that this passes over, by the gaps that they cross.
    """
    pieces: list[tuple[int, str]] = []
    crossed = {}
    for start, spans in enumerate(sentence.spans):
        if start < len(pieces):
            if spans and spans[-1].end > len(pieces):
                crossed[len(pieces)] = spans[-1].tag
        elif spans:
            pieces += [(start, spans[-1].tag)] * (spans[-1].end - start)
        else:
            pieces.append((start, sentence.words[start].tag))
    return pieces, crossed


def _score(path: _Path) -> float:
    return path[0]


def _unwind(last: _Path, length: int) -> Tokenization:
    ends, doubts = [], []
    path: _Path | None = last
    while path:
        ends.append(length)
        _, length, own, path = path
        doubts.append(own)
    return Tokenization(math.prod(doubts), tuple(reversed(ends)), tuple(reversed(doubts)))
