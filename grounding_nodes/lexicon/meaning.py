"""A word's meaning in a sensor group: the field utter-W, with the alpha and beta behind hear-W."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.kernels import Kernels, heights
from grounding_nodes.lexicon.space import Space

UNSEEN_LOGIT = -4.0
"""utter-W is near 0 for values unlike any that the word was heard with."""

_LEAST_STRAY = 0.01


@dataclass(frozen=True, eq=False)
class View:
    """A group, or one direction in it, seen through kernels."""

    group: str
    space: Space
    direction: Floats | None
    """(axes, 1), or None for the whole space."""
    kernels: Kernels
    reach: float = np.inf
    """How far from its centres values have been seen."""

    def project(self, points: Floats) -> Floats:
        return points if self.direction is None else points @ self.direction

    def heights(self, projected: Floats) -> Floats:
        """Kernel heights (n, kernels). Along a line, what holds at an end holds beyond it."""
        if projected.shape[1] == 1:
            projected = np.minimum(np.maximum(projected, self.kernels.lowest), self.kernels.highest)
        return self.kernels(projected)

    def logit(self, points: Floats, weights: Floats) -> Floats:
        """A weighted sum of kernels (n,), which falls off steeply beyond the reach.

        The first yellow thing must not count as green for being nearer to that than to red.
        """
        projected = self.project(points)
        if projected.shape[1] == 1:
            return self.heights(projected).dot(weights) + UNSEEN_LOGIT
        exponents = self.kernels.exponents(projected)
        falls = np.maximum.reduce(exponents * self._fall_factors, axis=1)
        return heights(exponents).dot(weights) + np.minimum(falls, UNSEEN_LOGIT)

    @cached_property
    def _fall_factors(self) -> Floats:
        """Turn an exponent into UNSEEN_LOGIT times the squared distance, in reaches."""
        return -2 * UNSEEN_LOGIT * np.square(self.kernels.bandwidths / self.reach)


@dataclass(frozen=True, eq=False)
class Meaning:
    """hear-W(x) = alpha * utter-W(x) + (1 - alpha) * beta."""

    view: View
    weights: Floats
    """(kernels,): the logit of utter-W is a sum of kernels."""
    alpha: float
    beta: float
    stray: float
    """How often the word is said of a referent that it does not fit, against one that it does."""
    gradient: Floats
    """(view axes,): the way in which things are more so, as in "bigger"; 0 if there is none."""

    def logit(self, points: Floats) -> Floats:
        return self.view.logit(points, self.weights)

    def utter(self, points: Floats) -> Floats:
        """utter-W (n,) at points (n, axes) of the group's space."""
        return logistic(self.logit(points))

    def chance(self, utter: Floats) -> Floats:
        """In proportion to the chance that the word is said of a referent that it fits so well.

        The power undoes some of the flattening by the prior.
        """
        return utter**1.5 + (self.stray + _LEAST_STRAY)


def logistic(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
