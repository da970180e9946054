"""P(T | D): a logistic model of whether neighbours join, and the m best tokenizations under it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from grounding_nodes.language.association import LONGEST_RUN, Counts, Measures
from grounding_nodes.language.sentence import Sentence, Word

NEGLIGIBLE = 1e-3
"""A tokenization this much less likely than the best could not win even against garbage."""

Setting = tuple[str, ...]
"""The classes of the phrases around a gap between two words, which hold in every world."""

_Path = tuple[float, int, "_Path | None"]
"""A log probability, where the open token starts, and the path as it was when that token opened."""
_BY_SCORE = itemgetter(0)


class Tokenization(NamedTuple):
    probability: float
    ends: tuple[int, ...]
    """For each token, the place after its last word."""


class Tokenizer:
    def __init__(self, weights: Mapping[str, float], counts: Counts) -> None:
        def summed(features: Callable[..., Mapping[str, float]]) -> Callable[..., float]:
            """The same classes and word pairs keep coming, so their weights are added up once."""
            return lru_cache(maxsize=50_000)(
                lambda *given: sum(weights.get(f, 0.0) * x for f, x in features(*given).items())
            )

        self._of_setting = summed(setting_features)
        self._of_run = summed(lambda *run: run_features(counts, *run))

    def best(
        self, sentence: Sentence, most: int, negligible: float = NEGLIGIBLE
    ) -> Iterator[Tokenization]:
        """The `most` likeliest tokenizations, best first.

        Whether a word joins depends on the token so far, so the state of the dynamic programme is
        where the open token starts. Each state keeps its best paths, and time is linear in words.
        """
        words = sentence.words
        margin = math.log(negligible) if negligible else -math.inf
        paths: list[_Path] = [(0.0, 0, None)]
        for gap, setting in enumerate(settings(sentence), start=1):
            if not setting:
                paths = [(path[0], gap, path) for path in paths[:most]]
                continue
            fixed = self._of_setting(setting)
            joined: list[_Path] = []
            parted: list[_Path] = []
            for path in paths:
                odds = fixed + self._of_run(*run_at(words, path[1], gap))
                apart = path[0] - math.log1p(math.exp(odds))
                joined.append((apart + odds, path[1], path[2]))
                parted.append((apart, gap, path))
            if len(parted) > most:
                parted = sorted(parted, key=_BY_SCORE, reverse=True)[:most]
            paths = sorted(joined + parted, key=_BY_SCORE, reverse=True)
            while paths[-1][0] < paths[0][0] + margin:
                paths.pop()
        return (_unwind(path, len(words)) for path in paths[:most])


def settings(sentence: Sentence) -> list[Setting]:
    """For each gap, its setting. A gap with punctuation has none, and no token crosses it."""
    words = sentence.words
    starts, tags, crossed = _longest_spans(sentence)
    found: list[Setting] = []
    for gap in range(1, len(words)):
        left, right, start = words[gap - 1], words[gap], starts[gap - 1]
        following = tags[gap + 1] if gap + 1 < len(words) and not words[gap + 1].pause else "$"
        if right.pause:
            found.append(())
        elif start == starts[gap]:
            found.append((tags[gap], following))
        else:
            preceding = tags[start - 1] if start and not words[start].pause else "^"
            names = f"{left.in_names} {right.in_names} {right.continues_name}"
            found.append(
                (preceding, tags[gap - 1], tags[gap], following, names, crossed.get(gap, ""))
            )
    return found


def setting_features(setting: Setting) -> dict[str, float]:
    if len(setting) == 2:  # within a known phrase or a name
        phrase, following = setting
        return dict.fromkeys(("within", f"within {phrase}", f"within {phrase} {following}"), 1.0)
    preceding, before, after, following, names, crossed = setting
    features = (
        "between",
        f"after {before}",
        f"before {after}",
        f"between {before} {after}",
        f"two after {preceding} {before}",
        f"two before {after} {following}",
        f"around {preceding} {following}",
        f"three after {preceding} {before} {after}",
        f"three before {before} {after} {following}",
        f"names {names}",
        f"crossed {crossed}",
    )
    return dict.fromkeys(features, 1.0)


def run_at(words: Sequence[Word], start: int, gap: int) -> tuple[str, str, str]:
    """The symbols of the open token and the next word, and the classes at the two ends."""
    if gap - start == 1:
        symbols = f"{words[start].symbol} {words[gap].symbol}"
    else:
        symbols = " ".join([word.symbol for word in words[max(start, gap - LONGEST_RUN) : gap + 1]])
    return symbols, words[start].tag, words[gap].tag


def run_features(counts: Counts, symbols: str, first_tag: str, next_tag: str) -> dict[str, float]:
    """The association measures relate the whole open token to the next word, so they recurse.

    They span many orders of magnitude, so each is put on a signed log scale.
    """
    *earlier, left, right = symbols.split()
    named = (f"left {left}", f"right {right}", f"pair {left} {right}")
    features = dict.fromkeys((*named, f"run {first_tag} {bool(earlier)} {next_tag}"), 1.0)
    measures = counts.measures(symbols)
    if measures is None:
        return features | {"measure unseen": 1.0}
    return features | {
        f"measure {name}": math.copysign(math.log1p(abs(value)), value) / 4
        for name, value in zip(Measures._fields, measures, strict=True)
    }


def _longest_spans(sentence: Sentence) -> tuple[list[int], list[str], dict[int, str]]:
    """For each word, the start and the tag of its span when the longest is always taken.

    Also the tags of the spans that this passes over, by the gaps that they cross.
    """
    starts: list[int] = []
    tags: list[str] = []
    crossed = {}
    for start, spans in enumerate(sentence.spans):
        if start == len(starts):
            length = spans[-1].end - start if spans else 1
            starts += [start] * length
            tags += [spans[-1].tag if spans else sentence.words[start].tag] * length
        elif spans and spans[-1].end > len(starts):
            crossed[len(starts)] = spans[-1].tag
    return starts, tags, crossed


def _unwind(last: _Path, length: int) -> Tokenization:
    ends = []
    path: _Path | None = last
    while path:
        ends.append(length)
        _, length, path = path
    return Tokenization(math.exp(last[0]), tuple(reversed(ends)))
