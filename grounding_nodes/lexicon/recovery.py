"""Recovers utter-W, alpha and beta from hear-W, for many words of one view at a time.

hear-W runs between two plateaus: where a value is never W, and where it always is. Raw extremes of
a kernel estimate sit where data is thinnest, so the plateaus are fitted together with the field.
"""

from __future__ import annotations

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.density import Density
from grounding_nodes.lexicon.meaning import UNSEEN_LOGIT, Meaning, logistic

_PRIOR_SPREAD = 5.0  # of the logit at any one value: wide enough for a sharp boundary
_STEPS = 14
_LARGEST_STEP = 2.0  # in logits; Fisher scoring overshoots where the field is saturated
_SHARPNESS = 4
_BATCH = 64  # words whose Hessians are held at a time


def recover(density: Density, words: Integers) -> list[Meaning]:
    """The meanings of some of the sample's words."""
    return [
        meaning
        for start in range(0, len(words), _BATCH)
        for meaning in _recover_batch(density, words[start : start + _BATCH])
    ]


def _recover_batch(density: Density, words: Integers) -> list[Meaning]:
    heard = (density.attended.heard[words] @ density.cell_attention).toarray() / density.focus
    seen = np.asarray(density.cell_attention.sum(axis=0)).ravel() / density.focus
    heights = density.cell_heights
    weights, floor, ceiling = _fit_fields(heard, seen, heights, _overlap(density))
    utter = logistic(weights @ heights.T + UNSEEN_LOGIT)
    alpha = ceiling - floor
    beta = np.minimum(floor / np.maximum(1 - alpha, 0.01), 1)
    bystanders = (1 - density.focus) * density.attended.rates[words]
    stray = ((floor - bystanders) / (ceiling - bystanders).clip(1e-9)).clip(0, 1)
    gradients = _gradients(utter, seen, density.cells).astype(np.float32)
    numbers = np.stack([alpha, beta, stray], axis=1).tolist()
    return [
        Meaning(density.view, own, alpha, beta, stray, gradient)
        for own, (alpha, beta, stray), gradient in zip(
            weights.astype(np.float32), numbers, gradients, strict=True
        )
    ]


def _overlap(density: Density) -> Floats:
    """The kernels' heights at each other's centres: the precision of a Gaussian process prior."""
    kernels = density.view.kernels
    return kernels(kernels.centres).astype(np.float64) + 1e-3 * np.eye(len(kernels))


def _fit_fields(
    heard: Floats, seen: Floats, heights: Floats, overlap: Floats
) -> tuple[Floats, Floats, Floats]:
    """Kernel weights (words, kernels) and both plateaus (words,), by penalised Fisher scoring.

    `heard` is (words, cells), `seen` (cells,) and `heights` (cells, kernels).
    """
    precision = overlap / _PRIOR_SPREAD**2
    rate = heard.sum(axis=1, keepdims=True) / seen.sum()
    smoothed = (heard @ heights + rate) @ heights.T / ((seen @ heights + 1) @ heights.T + 1e-9)
    low, high = smoothed.min(axis=1, keepdims=True), smoothed.max(axis=1, keepdims=True)
    utter = (smoothed - low) / (high - low + 1e-12)
    start = 6 * (utter - 0.5) - UNSEEN_LOGIT
    weights = np.linalg.solve(heights.T @ heights + 0.1 * overlap, heights.T @ start.T).T
    for _ in range(_STEPS):
        utter = logistic(weights @ heights.T + UNSEEN_LOGIT)
        floor, ceiling = _plateaus(heard, seen, utter)
        hear = (floor + (ceiling - floor) * utter).clip(1e-9, 1 - 1e-4)
        slope = (ceiling - floor) * utter * (1 - utter)
        leverage = slope / (hear * (1 - hear))
        gradient = (leverage * (heard - seen * hear)) @ heights - weights @ precision
        hessian = (heights.T * (leverage * slope * seen)[:, None, :]) @ heights + precision
        step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
        largest = np.abs(step @ heights.T).max(axis=1, keepdims=True)
        weights += 0.7 * step / np.maximum(largest / _LARGEST_STEP, 1)
    floor, ceiling = _plateaus(heard, seen, logistic(weights @ heights.T + UNSEEN_LOGIT))
    return weights, floor[:, 0], ceiling[:, 0]


def _plateaus(heard: Floats, seen: Floats, utter: Floats) -> tuple[Floats, Floats]:
    """The word's rate (words, 1) where the field is surely 0, and where it is surely 1."""
    never, always = (1 - utter) ** _SHARPNESS + 1e-30, utter**_SHARPNESS + 1e-30
    floor = (never * heard).sum(axis=1) / (never @ seen)
    ceiling = (always * heard).sum(axis=1) / (always @ seen)
    return floor[:, None], np.maximum(ceiling, floor + 1e-9)[:, None]


def _gradients(utter: Floats, seen: Floats, cells: Floats) -> Floats:
    """(words, axes): the unit direction in which each field rises, if a plane explains it well."""
    share = seen / seen.sum()
    offsets = cells - share @ cells
    rises = (utter * share) @ offsets
    directions = rises / (np.linalg.norm(rises, axis=1, keepdims=True) + 1e-12)
    along = directions @ offsets.T
    farthest = along >= along.max(axis=1, keepdims=True) - 0.25
    holds_at_end = (utter * share * farthest).sum(axis=1) > 0.5 * (share * farthest).sum(axis=1)
    return directions * holds_at_end[:, None]
