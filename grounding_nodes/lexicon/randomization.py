"""The randomization test: break the pairing of words and values, and recompute the information."""

from __future__ import annotations

import numpy as np
from scipy import sparse, special

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.density import Density

DRAWS = 200
"""Enough for three moments; the tail beyond is fitted."""

_LEAST_BLOCKS = 6
_BATCH_VALUES = 100_000  # small tables are drawn many at a time, within the processor's cache


def block_length(heights: Floats) -> int:
    """Over how many episodes a group's values (episodes, kernels) hang together; 1 if not at all.

    Drift makes sums over blocks vary more than independent episodes would. The answer is the
    shortest block that shows nearly all of that excess.
    """
    sums = heights - heights.mean(axis=0)
    single = float(np.square(sums).sum())
    inflations = [1.0]
    while len(sums) >= 2 * _LEAST_BLOCKS and single > 0:
        sums = sums[0:-1:2] + sums[1::2]
        error = (2 / (3 * len(sums))) ** 0.5  # kernels overlap: about three vary independently
        inflations.append(float(np.square(sums).sum()) / single / (1 + 2 * error))
    if max(inflations) < 1.2:
        return 1
    level = next(i for i, inflation in enumerate(inflations) if inflation >= 0.8 * max(inflations))
    return int(4 * 2**level)


def reordering(episodes: int, block: int, rng: np.random.Generator) -> Integers:
    """A random order that keeps runs of about `block` episodes together."""
    if block == 1:
        return rng.permutation(episodes)
    block = min(block, max(2, episodes // _LEAST_BLOCKS))
    # Uneven blocks, so that an operator who teaches in strict rotation is put out of step.
    cuts = np.cumsum(rng.integers(block // 2 + 1, block * 3 // 2 + 1, 2 * episodes // block + 1))
    starts = np.concatenate([[0], cuts[cuts < episodes]])
    order = rng.permutation(len(starts))
    lengths = np.diff(starts, append=episodes)[order]
    moves = np.repeat(starts[order] - (np.cumsum(lengths) - lengths), lengths)
    return (np.arange(episodes) + moves + rng.integers(episodes)) % episodes


def null_information(
    density: Density, heard: sparse.csr_matrix, block: int, draws: int = DRAWS
) -> Floats:
    """(draws, words): the information of (words, episodes) once the episodes are reordered."""
    rng = np.random.default_rng(0)
    words, episodes = heard.shape
    batch = int(np.clip(_BATCH_VALUES // (words * len(density.mass) + heard.nnz + 1), 1, draws))
    stacked = sparse.vstack([heard] * batch, format="csr")
    baseline = np.tile(density.baseline(heard), (batch, 1))
    order = np.empty(episodes, dtype=heard.indices.dtype)
    null = []
    for _ in range(0, draws, batch):
        for moved in stacked.indices.reshape(batch, -1):
            for stratum in density.attended.strata:
                order[stratum] = stratum[reordering(len(stratum), block, rng)]
            order.take(heard.indices, out=moved)
        null.append(density.information(stacked, baseline).reshape(batch, words))
    return np.concatenate(null)[:draws]


class Null:
    """Each word's null distribution, as the shifted gamma with the moments of its draws."""

    def __init__(self, draws: Floats) -> None:
        draws = draws.astype(np.float64)
        self.mean = draws.mean(axis=0).clip(1e-12)
        # Single precision leaves this much noise in information that is truly zero.
        self.spread = np.maximum(draws.std(axis=0, ddof=1), 1e-7)
        skew = (((draws - self.mean) / self.spread) ** 3).mean(axis=0)
        # A sum of squares is at least as skewed as the unshifted gamma; few draws often hide that.
        self.skew = np.maximum(skew, 2 * self.spread / self.mean).clip(0.1, 20)

    def p_value(self, observed: Floats, words: Integers | slice = slice(None)) -> Floats:
        shape = 4 / self.skew[words] ** 2
        score = (observed - self.mean[words]) / self.spread[words]
        return special.gammaincc(shape, np.maximum(shape + score * np.sqrt(shape), 0))


def discovery_level(p_values: Floats, rate: float) -> float:
    """The p-value up to which tests pass at a false discovery rate (Benjamini and Hochberg)."""
    step = rate / max(p_values.size, 1)
    passing = np.flatnonzero(np.sort(p_values, axis=None) <= step * np.arange(1, p_values.size + 1))
    return step * (int(passing[-1]) + 1 if len(passing) else 1)
