"""What the listener sees in an object: its values, and how they stand out in its scene."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.kernels import Kernels, heights

_EXTREME_FALL = 3.0  # being nearly the largest counts a third as much, 0.37 deviations short
_MOST_NEIGHBOURS = 100  # keeps the cost linear in very full scenes
_ALONE = 2.0  # standard deviations an axis; no neighbour is farther than this


@dataclass(frozen=True, eq=False)
class Contrast:
    """All groups' axes side by side, so that a scene takes a fixed number of array operations."""

    exponents: Floats
    """(2 * axes, kernels): the factors of x and x² in each kernel's exponent."""
    offsets: Floats
    columns: Integers
    """(groups, most axes): each group's axes, padded with zeros."""
    scales: Floats
    """(groups, most axes, 1): makes a group's distances a mean over its axes; 0 for padding."""
    feature_groups: Integers
    """(features,): the group that each feature comes from."""

    @classmethod
    def of(cls, kernels: Sequence[Kernels]) -> Contrast:
        """From each group's kernels."""
        groups = np.arange(len(kernels))
        axis_groups = groups.repeat([own.centres.shape[1] for own in kernels])
        kernel_groups = groups.repeat([len(own) for own in kernels])
        exponents = np.zeros((2, len(axis_groups), len(kernel_groups)), dtype=np.float32)
        columns = np.zeros((len(kernels), np.bincount(axis_groups).max()), dtype=np.intp)
        scales = np.zeros(columns.shape, dtype=np.float32)
        for group, own in enumerate(kernels):
            axes = np.flatnonzero(axis_groups == group)
            block = np.ix_(axes, np.flatnonzero(kernel_groups == group))
            exponents[0][block], _, exponents[1][block] = own.factors
            columns[group, : len(axes)], scales[group, : len(axes)] = axes, len(axes) ** -0.5
        return cls(
            np.concatenate(exponents),
            np.concatenate([own.factors[1] for own in kernels]),
            columns,
            scales[:, :, None],
            np.concatenate([np.tile(axis_groups, 4), kernel_groups, groups, groups]),
        )

    def __call__(self, points: Floats) -> Floats:
        """Features (scenes, objects, features) of points (scenes, objects, axes)."""
        relative = points - np.add.reduce(points, axis=1, keepdims=True) / points.shape[1]
        both_ways = np.concatenate([points, -points], axis=2) * _EXTREME_FALL
        extremes = both_ways - np.maximum.reduce(both_ways, axis=1, keepdims=True)
        kernels = np.concatenate([points, points * points], axis=2) @ self.exponents + self.offsets
        bumps = heights(np.concatenate([extremes, kernels], axis=2))
        return np.concatenate([points / 2, relative / 2, bumps, self._distances(relative)], axis=2)

    def _distances(self, relative: Floats) -> Floats:
        """In each group, to the nearest other object and to the scene's mean."""
        # Objects last, as numpy is slow along short inner axes.
        grouped = relative.transpose(0, 2, 1).take(self.columns, axis=1) * self.scales
        squares = np.add.reduce(grouped * grouped, axis=2)
        gaps = (grouped[..., :_MOST_NEIGHBOURS] * -2).transpose(0, 1, 3, 2) @ grouped
        gaps += squares[:, :, :_MOST_NEIGHBOURS, None]
        gaps.reshape(*gaps.shape[:2], -1)[:, :, :: gaps.shape[3] + 1] = np.inf  # not to itself
        nearest = np.minimum(np.abs(np.minimum.reduce(gaps, axis=2) + squares), _ALONE**2)
        return np.sqrt(np.concatenate([nearest, squares], axis=1)).transpose(0, 2, 1)
