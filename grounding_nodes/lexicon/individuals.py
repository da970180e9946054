"""When few objects are seen many times, the objects are the sample, and not the episodes.

A word for one robot depends on its colour, size and shape alike, however often it is heard. So in
a group that stays the same for each object, a word must also pass a test among the objects.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.density import indicator
from grounding_nodes.lexicon.kernels import cluster, nearest
from grounding_nodes.lexicon.sample import Readings, Sample

_LASTING = 0.06  # the most of a group's variance that may lie within objects
_SAME = 0.35  # standard deviations an axis, within which two values count as one
_MOST = 256  # objects; with more, the test among episodes is good enough
_CLUMPS = 40  # more than the few objects looked for, so that none share a clump
_ROWS = 20_000  # that are worked on at a time
_SHUFFLES = 1_000
_FEW_LOOKS = 3  # an object attended to this often counts half as much as a familiar one
_MOST_OF = 0.75

# Levels of the test among objects. The first needs about four objects; the others allow fewer.
_BEYOND_DOUBT = 0.003
_TELLING = 0.02
_PLAUSIBLE = 0.06  # the three largest of eight objects come together by chance about this often


@dataclass(frozen=True)
class Standing:
    """How the objects that a word is heard of stand in the lasting groups."""

    objects: int
    lasting: frozenset[str]
    proven: frozenset[str]
    """Groups in which they are too alike for chance."""
    plausible: tuple[str, ...]
    """Groups in which they are alike, and unlike the objects that the word is not heard of."""

    def is_tied(self, group: str) -> bool:
        return group in self.plausible and len(self.plausible) > 1 and not self.proven


@dataclass(frozen=True, eq=False)
class _Lasting:
    means: Floats
    """(objects, axes)"""
    noise: float

    def distances(self) -> Floats:
        """(objects, objects), as a root mean square over the axes."""
        squares = np.square(self.means).sum(axis=1)
        gaps = squares[:, None] + squares - 2 * self.means @ self.means.T
        return np.sqrt(gaps.clip(0) / self.means.shape[1])


class Individuals:
    """The distinct objects of a sample, and the groups that last for each."""

    def __init__(self, sample: Sample, labels: Integers, lasting: dict[str, _Lasting]) -> None:
        self._sample = sample
        self._distances = {name: group.distances() for name, group in lasting.items()}
        self._resolution = {name: max(2 * group.noise, 0.08) for name, group in lasting.items()}
        rows = np.flatnonzero(sample.attention)
        self._attention = sparse.csr_matrix(
            (sample.attention[rows], (sample.episode_of[rows], labels[rows])),
            (len(sample), labels.max() + 1),
        )
        self._exposure = np.asarray(self._attention.sum(axis=0)).ravel()

    @classmethod
    def find(cls, sample: Sample) -> Individuals | None:
        """None when objects do not recur, or are many."""
        for labels, least_groups in _labellings(sample):
            lasting = _lasting_groups(sample, labels)
            if len(lasting) < least_groups or (merged := _merge_alike(lasting)) is None:
                continue
            labels = merged[labels]
            lasting = {
                g.name: _summarise(sample, g, labels) for g in sample.groups if g.name in lasting
            }
            if least_groups == 1 or _are_clumps(lasting):
                return cls(sample, labels, lasting)
        return None

    def standing(self, word: int, merits: Mapping[str, float]) -> Standing:
        """`merits` has the information of each group that the word depends on."""
        uses, exposure = self._uses(word), self._exposure
        rates = uses / (exposure + 1)
        floor = rates[exposure >= 0.5].min(initial=rates.max())
        own = (rates >= floor + 0.4 * (rates.max() - floor)) & (uses >= 0.15 * uses.max())
        unheard = (exposure * uses[own].sum() / exposure[own].sum() - uses) * ~own
        surprise = (uses - exposure * uses.sum() / exposure.sum()) / (exposure + _FEW_LOOKS)
        chances = {g: _chance_of_likeness(gaps, surprise) for g, gaps in self._distances.items()}
        plausible = []
        for group, distances in self._distances.items():
            clumps = (distances[own] <= _SAME) & own
            core = clumps[(clumps @ uses).argmax()]
            lookalikes = (distances[core] <= self._resolution[group]).any(axis=0)
            by_elimination = (
                min(chances.values()) > _TELLING
                and uses[core].sum() >= _MOST_OF * uses[own].sum()
                and unheard[lookalikes].sum() < max(3, 0.4 * uses[own].sum())
            )
            outdone = own.sum() > 1 and merits.get(group, 0) < _MOST_OF * max(merits.values())
            if (chances[group] <= _PLAUSIBLE or by_elimination) and not outdone:
                plausible.append(group)
        proven = frozenset(group for group, chance in chances.items() if chance <= _BEYOND_DOUBT)
        return Standing(int(own.sum()), frozenset(chances), proven, tuple(plausible))

    def _uses(self, word: int) -> Floats:
        """How often a word was meant of each object, by expectation-maximisation."""
        attention = self._attention[self._sample.episodes_with(word)]
        backwards = attention.T.tocsr()
        uses = self._exposure
        for _ in range(1 if attention.nnz == attention.shape[0] else 60):
            rates = uses / (self._exposure + 1e-9)
            uses = rates * (backwards @ (1 / (attention @ rates + 1e-12)))
        return uses


def _chance_of_likeness(distances: Floats, surprise: Floats) -> float:
    """Mantel's test: how often shuffled objects put the word's uses this close together."""
    similarity = np.exp(-2 * np.square(distances).clip(max=15))
    np.fill_diagonal(similarity, 0)
    shuffled = np.random.default_rng(0).permuted(np.tile(surprise, (_SHUFFLES, 1)), axis=1)
    null = ((shuffled @ similarity) * shuffled).sum(axis=1)
    # Noise in the rates makes every shuffle differ, but only the choice of objects is evidence.
    least = 1 / math.comb(len(surprise), int(np.count_nonzero(surprise > 0)))
    return max(float((null >= surprise @ similarity @ surprise - 1e-9).mean()), least)


def _labellings(sample: Sample) -> Iterator[tuple[Integers, int]]:
    """Guesses at which rows are one object, each with the lasting groups that would confirm it.

    Files often number the objects of each scene anew, so the clumps of each group are tried too.
    """
    ids, labels = np.unique(sample.identities, return_inverse=True)
    if 3 * len(ids) <= len(labels):
        yield labels, 1
    for group in sample.groups:
        if len(sample.groups) > 1 and len(group.rows) == len(labels) >= 3 * _CLUMPS:
            centres = cluster(group.points[:: 1 + len(labels) // 1_000], _CLUMPS)
            parts = np.array_split(group.points, 1 + len(labels) // _ROWS)
            yield np.concatenate([nearest(part, centres) for part in parts]), 2


def _lasting_groups(sample: Sample, labels: Integers) -> dict[str, _Lasting]:
    found = {}
    for group in sample.groups:
        summary = _summarise(sample, group, labels)
        if summary.noise**2 < _LASTING * group.points[:_ROWS].var(axis=0).mean():
            found[group.name] = summary
    return found


def _summarise(sample: Sample, group: Readings, labels: Integers) -> _Lasting:
    own = labels[group.rows]
    sizes = np.bincount(own, minlength=labels.max() + 1)
    means = (indicator(own, len(sizes)).T @ group.points) / np.maximum(sizes, 1)[:, None]
    some = slice(None, None, 1 + len(own) // _ROWS)
    squares = np.square(group.points[some] - means[own[some]]).mean(axis=1)
    # By attention, or furniture that nobody speaks of would make position seem to last.
    variance = np.average(squares, weights=sample.attention[group.rows[some]] + 0.01)
    freedom = max(1 - np.count_nonzero(sizes) / len(own), 1e-3)
    return _Lasting(means, float(variance / freedom) ** 0.5)


def _merge_alike(lasting: dict[str, _Lasting]) -> Integers | None:
    """One label for all that no lasting group tells apart, as when a tracker gave new ids."""
    merged = np.full(len(next(iter(lasting.values())).means), -1)
    for label in range(_MOST):
        [left] = np.nonzero(merged < 0)
        if not len(left):
            return merged
        for group in lasting.values():
            gaps = np.square(group.means[left] - group.means[left[0]]).mean(axis=1)
            left = left[gaps <= max(_SAME, 2 * group.noise) ** 2]
        merged[left] = label
    return None


def _are_clumps(lasting: dict[str, _Lasting]) -> bool:
    """Whether gaps part the labels. Slices of a continuum are 3.5 times their spread apart."""
    gaps = np.max([group.distances() / (group.noise + 1e-3) for group in lasting.values()], axis=0)
    np.fill_diagonal(gaps, np.inf)
    return bool(np.median(gaps.min(axis=1)) > 6)
