"""Recovers utter-W, alpha and beta from hear-W, for many words of one view at a time.

hear-W runs between two plateaus: where a value is never W, and where it always is. Raw extremes of
a kernel estimate sit where data is thinnest, so the plateaus are fitted together with the field.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.density import Density
from grounding_nodes.lexicon.kernels import Kernels, cluster, gaps
from grounding_nodes.lexicon.meaning import UNSEEN_LOGIT, Meaning, View, logistic

# The logit of utter-W has a Gaussian process prior: a large smooth part, and a little detail.
_SMOOTH_SPREAD, _DETAIL_SPREAD = 6.0, 0.4
_BROADENING = 3.0
_STEPS = 12
_LARGEST_STEP = 3.0  # in logits; Fisher scoring overshoots where the field is saturated
_STEEPER = 1.22  # the prior flattens a field; uncorrected, the plateaus would part to make up
_LEAST_RUN = 0.7  # a field that is still vague must not throw its plateaus far out
_LEAST_REACH = 0.6  # standard deviations: a change of light, but not another colour
_BATCH = 32  # words whose Hessians are held at a time


def recover(density: Density, words: Integers) -> list[Meaning]:
    """The meanings of some of the sample's words."""
    view, precision = _with_broad_kernels(density)
    heights = view.heights(density.cells).astype(np.float64)
    seen = np.asarray(density.cell_attention.sum(axis=0)).ravel() / density.focus
    meanings = []
    for start in range(0, len(words), _BATCH):
        batch = words[start : start + _BATCH]
        heard = (density.attended.heard[batch] @ density.cell_attention).toarray() / density.focus
        weights = _fit_fields(heard, seen, heights, precision, len(density.view.kernels))
        logits = weights @ heights.T + UNSEEN_LOGIT
        floor, ceiling = (plateau[:, 0] for plateau in _plateaus(heard, seen, logits))
        alpha = ceiling - floor
        beta = np.minimum(floor / np.maximum(1 - alpha, 0.01), 1)
        bystanders = (1 - density.focus) * density.attended.rates[batch]
        stray = ((floor - bystanders) / (ceiling - bystanders).clip(1e-9)).clip(0, 1)
        gradients = _gradients(logistic(logits), seen, density.cells).astype(np.float32)
        meanings += [
            Meaning(view, weights[i].astype(np.float32), alpha, beta, stray, gradients[i])
            for i, (alpha, beta, stray) in enumerate(np.stack([alpha, beta, stray], 1).tolist())
        ]
    return meanings


def _with_broad_kernels(density: Density) -> tuple[View, Floats]:
    """The view with a few broad kernels after its own, and the prior precision of their weights."""
    fine = density.view.kernels
    count = len(fine) if fine.centres.shape[1] > 3 else max(len(fine) // 2, 8)
    broad = Kernels.alike(cluster(fine.centres, count), _BROADENING * float(fine.bandwidths[0]))
    both = Kernels(
        np.concatenate([fine.centres, broad.centres]),
        np.concatenate([fine.bandwidths, broad.bandwidths]),
    )
    precision = np.zeros((len(both), len(both)))
    for part, kernels, spread in (
        (slice(len(fine)), fine, _DETAIL_SPREAD),
        (slice(len(fine), None), broad, _SMOOTH_SPREAD),
    ):
        precision[part, part] = (kernels(kernels.centres) + 1e-3 * np.eye(len(kernels))) / spread**2
    reach = max(_LEAST_REACH, 1.5 * float(np.quantile(gaps(density.typical, fine.centres), 0.98)))
    return replace(density.view, kernels=both, reach=reach), precision


def _fit_fields(
    heard: Floats, seen: Floats, heights: Floats, precision: Floats, fine: int
) -> Floats:
    """Kernel weights (words, kernels), by penalised Fisher scoring from the density estimate.

    `heard` is (words, cells), `seen` (cells,) and `heights` (cells, kernels), `fine` ones first.
    """
    smoother = heights[:, :fine] @ heights[:, :fine].T
    rates = heard.sum(axis=1, keepdims=True) / seen.sum()
    hear = (heard @ smoother + rates) / (seen @ smoother + 1)
    low, high = hear.min(axis=1, keepdims=True), hear.max(axis=1, keepdims=True)
    start = 8 * ((hear - low) / (high - low + 1e-12) - 0.5) - UNSEEN_LOGIT
    weights = np.linalg.solve(heights.T @ heights + precision, heights.T @ start.T).T
    for _ in range(_STEPS):
        logits = weights @ heights.T + UNSEEN_LOGIT
        utter = logistic(logits)
        floor, ceiling = _plateaus(heard, seen, logits)
        hear = (floor + (ceiling - floor) * utter).clip(1e-9, 1 - 1e-4)
        slope = (ceiling - floor) * utter * (1 - utter)
        leverage = slope / (hear * (1 - hear))
        gradient = (leverage * (heard - seen * hear)) @ heights - weights @ precision
        hessian = (heights.T * (leverage * slope * seen)[:, None, :]) @ heights + precision
        step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
        largest = np.abs(step @ heights.T).max(axis=1, keepdims=True)
        weights += 0.7 * step / np.maximum(largest / _LARGEST_STEP, 1)
    return weights


def _plateaus(heard: Floats, seen: Floats, logits: Floats) -> tuple[Floats, Floats]:
    """The word's rate (words, 1) at utter-W = 0 and at 1, on a line through the field's halves."""
    utter, steep = logistic(logits).clip(1e-12, 1 - 1e-12), logistic(_STEEPER * logits)
    halves = (1 - utter, utter)
    low, high = ((half * heard).sum(axis=1) / (half @ seen) for half in halves)
    least, most = ((half * steep) @ seen / (half @ seen) for half in halves)
    slope = (high - low) / np.maximum(most - least, _LEAST_RUN)
    floor, ceiling = (low - slope * least).clip(0, 1), (high + slope * (1 - most)).clip(0, 1)
    return floor[:, None], np.maximum(ceiling, floor + 1e-9)[:, None]


def _gradients(utter: Floats, seen: Floats, cells: Floats) -> Floats:
    """(words, axes): the direction in which each field rises, if it stays high to the end."""
    share = seen / seen.sum()
    offsets = cells - share @ cells
    rises = (utter * share) @ offsets
    directions = rises / (np.linalg.norm(rises, axis=1, keepdims=True) + 1e-12)
    along = directions @ offsets.T
    farthest = share * (along >= along.max(axis=1, keepdims=True) - 0.25)
    return directions * ((utter * farthest).sum(axis=1) > 0.5 * farthest.sum(axis=1))[:, None]
