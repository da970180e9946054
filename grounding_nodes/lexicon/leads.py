"""Directions in a wide group along which single words vary, found in half of the episodes.

Variance alone does not show such a direction, and kernels over all axes drown it. As the words
chose it, it may be tested only on the other half.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats, Integers, Mask

LEAST_AXES = 16  # with fewer, kernels over the whole group see any direction well enough

_RUN = 25  # episodes in a row that go to one half, so that the halves share few scenes
_MOST = 16
_CLEAR = 5.0  # standard deviations above the lean that chance gives


def is_scouting(episodes: Integers) -> Mask:
    return episodes // _RUN % 2 == 0


def find(heard: sparse.csr_matrix, points: Floats) -> tuple[Integers, Floats]:
    """The words with the clearest lean in points (episodes, axes), and their ways (words, axes).

    Each way is scaled to give the points unit variance along it.
    """
    centred = points - points.mean(axis=0)
    uses = np.diff(heard.indptr)
    shifts = heard @ centred
    variances = centred.var(axis=0)
    by_chance = uses * (1 - uses / len(points)) * variances.sum() + 1e-9
    lengths = np.square(shifts).sum(axis=1) / by_chance
    noise = (2 * np.square(variances).sum()) ** 0.5 / (variances.sum() + 1e-9)
    words = np.argsort(-lengths)[:_MOST]
    words = words[lengths[words] > 1 + _CLEAR * noise]
    ways = shifts[words] / ((centred @ shifts[words].T).std(axis=0)[:, None] + 1e-9)
    return words, ways.astype(np.float32)
