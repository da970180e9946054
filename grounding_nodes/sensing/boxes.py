"""The colour of the object in a detector's box, as against the box's background."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.sensing.pixels import Picture, to_lab
from grounding_nodes.sensing.sensor import Floats

# Where a box is sampled, in box widths and heights from its centre.
_ACROSS = (np.arange(12) + 0.5) / 12 - 0.5
_INSIDE = np.stack(np.meshgrid(_ACROSS, _ACROSS), axis=-1).reshape(-1, 2)
_ALONG_EDGE = np.stack([_ACROSS * 1.2, np.full(len(_ACROSS), 0.6)], axis=-1)
_AROUND = np.concatenate([_ALONG_EDGE, -_ALONG_EDGE, _ALONG_EDGE[:, ::-1], -_ALONG_EDGE[:, ::-1]])
_CENTRALITY = np.exp(-(_INSIDE**2).sum(axis=1) / (2 * 0.35**2)).astype(np.float32)

_SHADE_BLIND = np.array([0.5, 1, 1], np.float32)
_ALIKE = 12.0  # CIELAB distance, with lightness halved
_BACKGROUND_SHARE = 0.1  # of the samples around a box; a tight box lets a few of the object's out
_LEAST_OBJECT = 0.04  # of a box; if less stands out, the object has its background's colour


def look_into(picture: Picture, boxes: Floats) -> tuple[Floats, NDArray[np.uint8]]:
    """For (n, 5) boxes: each object's (n, 3) CIELAB colour, and a coarse mask of it."""
    inside, in_view = _sample(picture, boxes, _INSIDE)
    around, around_in_view = _sample(picture, boxes, _AROUND)
    inside, around = to_lab(inside), to_lab(around)
    seen_around = (_alike(inside, around) & around_in_view[:, None]).sum(axis=2)
    stands_out = in_view & (seen_around <= _BACKGROUND_SHARE * around_in_view.sum(axis=1)[:, None])
    is_distinct = stands_out.mean(axis=1) >= _LEAST_OBJECT
    candidates = np.where(is_distinct[:, None], stands_out, in_view)
    # The commonest colour, since the mean of a red shirt and blue jeans is in neither.
    alike = _alike(inside, inside)
    support = (alike @ (candidates * _CENTRALITY)[..., None])[..., 0] * candidates
    chosen = alike[np.arange(len(boxes)), support.argmax(axis=1)] & candidates
    with np.errstate(invalid="ignore"):  # a box that is wholly out of view gets NaN
        colours = (inside * chosen[..., None]).sum(axis=1) / chosen.sum(axis=1)[:, None]
    return colours, candidates.reshape(-1, len(_ACROSS), len(_ACROSS)).view(np.uint8)


def distance_into(depths: Picture, boxes: Floats) -> Floats:
    """(n,) metres to each box's object, which is nearer than its background; NaN if not seen."""
    inside, in_view = _sample(depths, boxes, _INSIDE)
    ordered = np.sort(np.where(in_view, inside, np.nan), axis=1)
    return ordered[np.arange(len(boxes)), np.isfinite(ordered).sum(axis=1) // 4].astype(float)


def _sample(
    picture: Picture, boxes: Floats, offsets: Floats
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The (boxes, offsets) pixels at each offset of each box, and whether they are in the image."""
    x, y, angle, width, height = boxes.T[..., None]
    right, down = offsets[:, 0] * width, offsets[:, 1] * height
    # vision_msgs turns a box anticlockwise as the image is seen, with y pointing down.
    columns = np.floor(x + right * np.cos(angle) + down * np.sin(angle)).astype(np.int64)
    rows = np.floor(y - right * np.sin(angle) + down * np.cos(angle)).astype(np.int64)
    in_view = (rows >= 0) & (rows < picture.shape[0])
    in_view &= (columns >= 0) & (columns < picture.shape[1])
    return picture[rows * in_view, columns * in_view], in_view


def _alike(these: NDArray[np.float32], those: NDArray[np.float32]) -> NDArray[np.bool_]:
    """(boxes, these, those): which pairs of CIELAB colours are close."""
    these, those = these * _SHADE_BLIND, those * _SHADE_BLIND
    products = these @ those.transpose(0, 2, 1)
    products -= (those**2).sum(axis=2)[:, None] / 2
    return products > ((these**2).sum(axis=2)[..., None] - _ALIKE**2) / 2
