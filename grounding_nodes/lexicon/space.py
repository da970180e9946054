"""Puts a sensor group's values, whatever their units, where one unit is one standard deviation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Mask

MOST_AXES = 32
"""Wider groups are reduced to this many principal components."""

_FARTHEST = 12.0  # in standard deviations; a sensor's glitch must not overflow a square

Placed = tuple[Floats, "Mask | None"]
"""Points (n, axes), and which of them have the group; None is short for all."""


@dataclass(frozen=True, eq=False)
class Space:
    """Angles become points on a circle, every axis is standardised, and wide groups are reduced."""

    periods: Floats
    """(width,), with 0 for a value that does not wrap."""
    knees: Floats | None
    """(width,): past its knee a value counts by its logarithm; infinite for a linear axis."""
    centre: Floats
    gain: Floats
    """One over each axis's spread; 0 for a constant axis."""
    components: Floats | None

    @property
    def width(self) -> int:
        return len(self.periods)

    @property
    def axes(self) -> int:
        return len(self.centre) if self.components is None else self.components.shape[1]

    @classmethod
    def of(cls, values: Floats, periods: tuple[float, ...] = ()) -> Space:
        """The space of a sample of values (n, width), in which NaN is a missing value."""
        wraps = np.array(periods or [0.0] * values.shape[1])
        knees = np.array([_knee(column) for column in values.T])
        knees[wraps > 0] = np.inf
        bends = knees if np.isfinite(knees).any() else None
        unrolled = _unroll(_bend(values.astype(np.float64), bends), wraps)
        centre, spread = np.array([_centre_and_spread(column) for column in unrolled.T]).T
        angles = np.flatnonzero(wraps)
        spread[angles] = spread[len(wraps) :] = (
            np.hypot(spread[angles], spread[len(wraps) :]) / 2**0.5
        )
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        centre, gain = centre.astype(np.float32), gain.clip(max=1e38).astype(np.float32)
        space = cls(wraps, bends, centre, gain, None)
        if len(centre) <= MOST_AXES:
            return space
        return cls(wraps, bends, centre, gain, _principal_components(space.place(values)))

    def place(self, values: Floats) -> Floats:
        """Values (n, width) as points (n, axes). A missing value is put at the centre."""
        return self.locate(values)[0]

    def locate(self, values: Floats) -> Placed:
        """Also says which rows have any value."""
        with np.errstate(over="ignore", invalid="ignore"):
            bent = _bend(values, self.knees)
            if len(self.centre) > len(self.periods):
                bent = _unroll(bent, self.periods)
            points = (bent - self.centre) * self.gain
        present = None
        if (
            not np.maximum.reduce(np.abs(points), axis=None, initial=0) <= _FARTHEST
        ):  # also when there is a NaN
            points = np.fmax(np.minimum(points, _FARTHEST), -_FARTHEST) * ~np.isnan(points)
            present = np.logical_or.reduce(~np.isnan(values), axis=1)
        points = points.astype(np.float32, copy=False)
        return points if self.components is None else points @ self.components, present


def _knee(column: Floats) -> float:
    """Where a positive value that spans decades, such as a weight, starts to count by ratios."""
    column = column[column > 0] if not (column < 0).any() else column[:0]
    if len(column) < 20:
        return np.inf
    low, middle, high = np.quantile(column.astype(np.float64), [0.1, 0.5, 0.9])
    return float(low) if middle > 4 * low and high > 6 * middle else np.inf


def _bend(values: Floats, knees: Floats | None) -> Floats:
    if knees is None:
        return values
    bent = np.isfinite(knees)
    return np.where(bent, np.arcsinh(values / np.where(bent, knees, 1)), values)


def _unroll(values: Floats, periods: Floats) -> Floats:
    """Each angle's cosine in its place, and its sine in a new column."""
    angles = np.flatnonzero(periods)
    radians = values[:, angles] * (2 * np.pi / periods[angles])
    unrolled = np.concatenate([values, np.sin(radians)], axis=1)
    unrolled[:, angles] = np.cos(radians)
    return unrolled


def _centre_and_spread(column: Floats) -> tuple[float, float]:
    column = column[~np.isnan(column)]
    if not len(column):
        return 0.0, 0.0
    low, high = np.quantile(column, [0.02, 0.98])
    if high > low:  # glitches are pulled in, while a rare but plausible value keeps its weight
        column = column[(column >= low - 3 * (high - low)) & (column <= high + 3 * (high - low))]
    centre, spread = float(column.mean()), float(column.std())
    rounding = 2 * float(np.finfo(np.float32).eps) * abs(centre)
    return centre, spread if spread > rounding else 0.0


def _principal_components(points: Floats) -> Floats:
    """(width, MOST_AXES) by subspace iteration, scaled to give the first axis unit variance."""
    basis = np.random.default_rng(0).standard_normal((points.shape[1], 2 * MOST_AXES))
    for _ in range(3):
        basis = np.linalg.qr(points.T @ (points @ basis.astype(np.float32)))[0]
    _, spreads, turn = np.linalg.svd(points @ basis, full_matrices=False)
    largest = spreads[0] / len(points) ** 0.5
    return (basis @ turn[:MOST_AXES].T / (largest or 1.0)).astype(np.float32)
