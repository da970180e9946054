"""A word's meaning in a sensor group: the field utter-W, with the alpha and beta behind hear-W."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.kernels import Kernels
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
    reach: float = 0.0
    """How far from its centres values have been seen; 0 for no limit."""

    def project(self, points: Floats) -> Floats:
        return points if self.direction is None else points @ self.direction

    def heights(self, projected: Floats) -> Floats:
        """Kernel heights (n, kernels). Along a line, what holds at an end holds beyond it."""
        if projected.shape[1] == 1:
            projected = np.minimum(np.maximum(projected, self.kernels.lowest), self.kernels.highest)
        return self.kernels(projected)

    def strangeness(self, projected: Floats) -> Floats | float:
        """Logits against values unlike any seen: the first yellow thing is not the greenest."""
        if projected.shape[1] == 1 or not self.reach:
            return 0.0
        return np.maximum(self.kernels.nearest_squares(projected) * (4 / self.reach**2) - 4, 0)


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
        projected = self.view.project(points)
        seen = self.view.heights(projected) @ self.weights
        return seen + (UNSEEN_LOGIT - self.view.strangeness(projected))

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
