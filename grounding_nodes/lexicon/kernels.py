"""Some tens of Gaussian kernels, placed where the data is and shared by all words."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers

_SMALLEST_EXPONENT = -30.0  # less would lead to denormal products, tens of times slower
_NARROWEST = 0.2  # standard deviations; finer than people draw the line between two words
_ON_A_LINE = 0.55  # Scott's rule blurs neighbouring kinds, and on one axis detail costs little
_LLOYD_STEPS = 6


@dataclass(frozen=True, eq=False)
class Kernels:
    centres: Floats
    """(kernels, axes)"""
    bandwidths: Floats

    @classmethod
    def alike(cls, centres: Floats, bandwidth: float) -> Kernels:
        return cls(centres, np.full(len(centres), bandwidth, dtype=np.float32))

    @classmethod
    def covering(cls, points: Floats, count: int, samples: int) -> Kernels:
        """At most `count` kernels for points (n, axes) that stand for `samples` observations.

        The bandwidth is Scott's, widened where the centres would otherwise leave gaps.
        """
        centres = cluster(points, count)
        spacing = float(np.sqrt(np.square(gaps(points, centres)).mean()))
        axes = points.shape[1]
        scott = samples ** (-1 / (axes + 4)) * (_ON_A_LINE if axes == 1 else 1)
        return cls.alike(centres, max(scott, _NARROWEST, spacing * min(1.0, (3 / axes) ** 0.25)))

    def __len__(self) -> int:
        return len(self.centres)

    def __call__(self, points: Floats) -> Floats:
        """Each kernel's height (n, kernels) at points (n, axes); 1 at its centre."""
        return heights(self.exponents(points))

    def exponents(self, points: Floats) -> Floats:
        slopes, offsets, curvature = self.factors
        exponents = points.dot(slopes)
        exponents += offsets
        exponents += (points * points).dot(curvature)
        return exponents

    @cached_property
    def lowest(self) -> Floats:
        return self.centres.min(axis=0)

    @cached_property
    def highest(self) -> Floats:
        return self.centres.max(axis=0)

    @cached_property
    def factors(self) -> tuple[Floats, Floats, Floats]:
        """-|x - c|² / 2h², multiplied out: the factors of x, of 1 and of x²."""
        precision = self.bandwidths**-2
        slopes = np.ascontiguousarray(self.centres.T) * precision
        offsets = np.square(self.centres).sum(axis=1) * (-precision / 2)
        return slopes, offsets, np.tile(-precision / 2, (len(slopes), 1))


def heights(exponents: Floats) -> Floats:
    """Overwrites its argument."""
    return np.exp(np.maximum(exponents, _SMALLEST_EXPONENT, out=exponents), out=exponents)


def nearest(points: Floats, centres: Floats) -> Integers:
    """The index of the centre nearest to each point."""
    closeness = points @ centres.T
    closeness -= np.square(centres).sum(axis=1) / 2
    return closeness.argmax(axis=1)


def gaps(points: Floats, centres: Floats) -> Floats:
    """Each point's distance from the nearest centre."""
    return np.linalg.norm(points - centres[nearest(points, centres)], axis=1)


def cluster(points: Floats, count: int) -> Floats:
    """k-means centres from a k-means++ start; fewer than `count` when the points repeat."""
    rng = np.random.default_rng(0)
    chosen = [0]
    distances = np.full(len(points), np.inf)
    for draw in rng.random(count - 1):
        offsets = points - points[chosen[-1]]
        np.minimum(distances, np.einsum("ij,ij->i", offsets, offsets), out=distances)
        reach = distances.cumsum()
        if reach[-1] < 1e-8:
            break
        chosen.append(int(reach.searchsorted(draw * reach[-1])))
    centres = points[chosen]
    for _ in range(_LLOYD_STEPS):
        owner = nearest(points, centres)
        sizes = np.bincount(owner)
        sums = np.stack([np.bincount(owner, column) for column in points.T], axis=1)
        centres = (sums[sizes > 0] / sizes[sizes > 0, None]).astype(np.float32)
    return centres
