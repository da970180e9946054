"""Kernel density estimates of one group, and each word's mutual information with it.

hear-W at a kernel's centre is the ratio of two kernel sums, with and without the word. So the whole
table takes one sparse product, and the information is a quadrature over the centres.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.kernels import Kernels, cluster, nearest
from grounding_nodes.lexicon.meaning import View
from grounding_nodes.lexicon.sample import Readings, Sample

_KERNELS = (14, 36, 56)  # for one axis, two, and more
_CELLS_PER_KERNEL = 4
_TYPICAL_ROWS = 2_000  # some tens for each kernel
_CHUNK = 16_384  # rows whose kernel heights are held at a time
_LEAST_STRATUM = 3
_NEGLIGIBLE = 1e-4  # attention; a tenth of an equal share in the fullest scene
_TINY = 1e-7


class Attended:
    """The objects attended to, in the episodes that have one group."""

    def __init__(self, sample: Sample, readings: Readings) -> None:
        self.group, self.space = readings.name, readings.space
        attention = sample.attention[readings.rows]
        chosen = np.flatnonzero(attention > _NEGLIGIBLE)
        self.points = readings.points if len(chosen) == len(attention) else readings.points[chosen]
        self.episodes, owner = np.unique(
            sample.episode_of[readings.rows[chosen]], return_inverse=True
        )
        shares = attention[chosen] / np.bincount(owner, attention[chosen])[owner]
        self.shares = shares.astype(np.float32)
        self.attention = indicator(owner, len(self.episodes), self.shares).T
        """(episodes, points), summing to 1 for each episode."""
        self.heard = sample.heard[:, self.episodes]
        self.uses = np.diff(self.heard.indptr)
        self.rates = (self.uses / max(len(self.episodes), 1)).astype(np.float32)
        self.pointed = pointed = sample.pointed[self.episodes]
        apart = _LEAST_STRATUM <= pointed.sum() <= len(pointed) - _LEAST_STRATUM
        masks = (pointed, ~pointed) if apart else (np.ones_like(pointed),)
        self.strata = [np.flatnonzero(mask) for mask in masks]
        """People say other things when they point, and of other objects. The two kinds of episode
        are only compared among themselves."""
        # Rare words weigh more in placing the kernels, so that a new lesson gets some.
        self.typical = _draw(self.points, shares * np.sqrt(sample.rarity[self.episodes])[owner])


class Density:
    """One view of what was attended to: the whole group, or the line along `direction`."""

    def __init__(self, attended: Attended, direction: Floats | None = None) -> None:
        self.attended = attended
        self.typical = attended.typical if direction is None else attended.typical @ direction
        count = _KERNELS[min(self.typical.shape[1], len(_KERNELS)) - 1]
        kernels = Kernels.covering(self.typical, count, len(attended.episodes))
        self.view = View(attended.group, attended.space, direction, kernels)
        self._sum_kernels()

    def _sum_kernels(self) -> None:
        kernels, shares = self.view.kernels, self.attended.shares
        episodes = len(self.attended.episodes)
        self.heights = np.zeros((episodes, len(kernels)), dtype=np.float32)
        """(episodes, kernels): each kernel's height, averaged over the objects attended to."""
        mass, squares = np.zeros((2, len(kernels)))
        for part, points in self._chunks():
            heights = kernels(points)
            attention = self.attended.attention[:, part]
            first, last = attention.indices[[0, -1]]
            self.heights[first : last + 1] += attention[first : last + 1] @ heights
            mass += np.bincount(heights.argmax(axis=1), shares[part], len(kernels))
            squares += shares[part] @ np.square(heights)
        self.totals = self.heights.sum(axis=0, dtype=np.float64).astype(np.float32)
        self.mass = (mass / mass.sum()).astype(np.float32)
        """The share of the data that each centre stands for."""
        self.focus = self._focus(squares)
        """How much of a word's dependence shows through uncertain attention: 1 with pointing."""

    def _focus(self, squares: Floats) -> float:
        """The share of the kernels' variance that is left after averaging over a scene's objects.

        `squares` (kernels,) is the attention-weighted sum of each kernel's squared heights.
        """
        vague = self.heights[~self.attended.pointed]
        if not len(vague):
            return 1.0
        within = (squares - np.square(self.heights).sum(axis=0)).clip(0) / len(vague)
        weights = self.mass / np.square(vague.mean(axis=0) + 0.01)
        kept, lost = weights @ vague.var(axis=0), weights @ within
        share = len(vague) / len(self.heights)
        shares = self.attended.shares
        least = float(shares @ shares) / len(self.heights) / 4
        return max(float(1 - share * lost / (kept + lost + _TINY)), least)

    def hear(self, heard: sparse.csr_matrix) -> Floats:
        """hear-W (words, kernels) at the centres, from (words, episodes) of 0 or 1."""
        return (heard @ self.heights) / self.totals

    def baseline(self, heard: sparse.csr_matrix) -> Floats:
        """The hear-W (words, kernels or 1) of words that do not depend on the group."""
        strata = self.attended.strata
        if len(strata) == 1:
            return (np.diff(heard.indptr) / heard.shape[1]).astype(np.float32)[:, None]
        rates = np.hstack([np.asarray(heard[:, stratum].mean(axis=1)) for stratum in strata])
        totals = np.stack([self.heights[stratum].sum(axis=0) for stratum in strata])
        return rates @ totals / self.totals

    def information(self, heard: sparse.csr_matrix, expected: Floats | None = None) -> Floats:
        """I(W; group) in nats for each row of (words, episodes), beyond an expected hear-W."""
        expected = self.baseline(heard) if expected is None else expected
        return divergence(self.hear(heard), expected) @ self.mass

    @cached_property
    def cells(self) -> Floats:
        """(cells, axes): a grid finer than the kernels, on which meanings are fitted."""
        return cluster(self.typical, _CELLS_PER_KERNEL * len(self.view.kernels))

    @cached_property
    def cell_attention(self) -> sparse.csr_matrix:
        """(episodes, cells)"""
        cell = np.concatenate([nearest(points, self.cells) for _, points in self._chunks()])
        return (self.attended.attention @ indicator(cell, len(self.cells))).tocsr()

    def _chunks(self) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, len(self.attended.points), _CHUNK):
            part = slice(start, start + _CHUNK)
            yield part, self.view.project(self.attended.points[part])


def indicator(labels: Integers, count: int, values: Floats | None = None) -> sparse.csr_matrix:
    """(n, count) with a value, or else 1, in each label's column."""
    values = np.ones(len(labels), dtype=np.float32) if values is None else values
    return sparse.csr_matrix((values, labels, np.arange(len(labels) + 1)), (len(labels), count))


def divergence(observed: Floats, expected: Floats) -> Floats:
    """The Kullback-Leibler divergence between two chances of hearing a word, in nats."""
    observed, expected = observed.clip(_TINY, 1 - _TINY), expected.clip(_TINY, 1 - _TINY)
    unheard = 1 - observed
    return observed * np.log(observed / expected) + unheard * np.log(unheard / (1 - expected))


def entropy(rates: Floats) -> Floats:
    return np.log(2) - divergence(rates, np.full(1, 0.5))


def _draw(points: Floats, weights: Floats) -> Floats:
    """A systematic sample of the points, in proportion to their weights."""
    if not len(points):
        return points
    reach = weights.cumsum(dtype=np.float64)
    draws = min(_TYPICAL_ROWS, 4 * len(points))
    steps = (np.arange(draws) + np.random.default_rng(0).random(draws)) / draws
    return points[reach.searchsorted(steps * reach[-1])]
