"""Tells objects from floor and walls, in one image and with no model of the place.

The backdrop is whatever takes up much of the image's border: smooth regions, followed inwards
through any gradual change of light, and colours that a textured or tiled surface repeats.
"""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""(height, width, 3) in OpenCV's 8-bit CIELAB, or (height, width) for a mask or a measure."""

SQUARE = np.ones((3, 3), np.uint8)

# L is stored times 2.55. It counts half, because light and shade change little else.
_CHANNEL_WEIGHTS = np.array([[0.5 / 2.55, 1, 1]])
_BORDER_SHARE = 0.15  # an object that leaves the image covers less of the border than this
_LEAST_EDGE = 3  # weighted CIELAB units; light changes less than this between neighbours
_GREATEST_EDGE = 14  # however rough the floor, a step like this is an outline
_LEAST_CONTRAST = 5
_COARSE_CELL = 8  # pixels over which the backdrop's colour is taken to be constant
_PALETTE_BINS = (16, 64, 64)  # each about 3 to 4 weighted units wide


def weigh(differences: Image) -> Image:
    """One number a pixel from its three channels' absolute differences."""
    return cv2.transform(differences, _CHANNEL_WEIGHTS)


def foreground(lab: Image, edges: Image) -> Image:
    """A mask of what stands out. `edges` is the weighed range of each pixel's neighbourhood."""
    sparse = edges[::4, ::4].ravel()
    noise = int(np.searchsorted(np.bincount(sparse).cumsum(), len(sparse) / 2))  # their median
    smooth = _smooth_backdrop(edges <= min(max(_LEAST_EDGE, 1.5 * noise + 1), _GREATEST_EDGE))
    stands_out = ~smooth
    if smooth.any():
        contrast = weigh(cv2.absdiff(lab, _continued(lab, smooth)))
        stands_out &= contrast > min(max(_LEAST_CONTRAST, 2 * noise), _GREATEST_EDGE)
        stands_out &= ~_is_halo(contrast, stands_out)
    unexplained = _border(lab)[_border(stands_out)]
    least = _BORDER_SHARE * 2 * sum(smooth.shape)
    if len(unexplained) >= least:
        stands_out &= ~_in_palette(lab, unexplained, least)
    return cv2.morphologyEx(stands_out.view(np.uint8), cv2.MORPH_OPEN, SQUARE)


def _is_halo(contrast: Image, stands_out: Image) -> Image:
    """A blurred outline truly lies at half its height, and not where it first can be seen."""
    reach = np.ones((5, 5), np.uint8)
    is_rim = cv2.erode(stands_out.view(np.uint8), reach) == 0
    return is_rim & (contrast < cv2.convertScaleAbs(cv2.dilate(contrast, reach), alpha=0.45))


def _border(image: Image) -> Image:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _smooth_backdrop(is_smooth: Image) -> Image:
    _, regions = cv2.connectedComponents(is_smooth.view(np.uint8), connectivity=4)
    border = _border(regions)
    backdrop = np.zeros_like(is_smooth)
    for region in np.flatnonzero(np.bincount(border) >= _BORDER_SHARE * len(border)):
        if region:
            backdrop |= regions == region
    return backdrop


def _continued(lab: Image, known: Image) -> Image:
    """The colour that the known pixels would have if they went on behind everything else."""
    height, width = known.shape
    weighted = cv2.cvtColor(lab, cv2.COLOR_RGB2RGBA)  # a fourth channel of 255, for the weights
    weighted = cv2.copyTo(weighted, known.view(np.uint8))
    cells = (-(-width // _COARSE_CELL), -(-height // _COARSE_CELL))
    sums = cv2.resize(weighted.astype(np.float32), cells, interpolation=cv2.INTER_AREA)
    sums += 1e-2 * cv2.blur(sums, (7, 7)) + 1e-5 * sums.mean(axis=(0, 1))
    coarse = np.rint(255 * sums[..., :3] / sums[..., 3:]).astype(np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR)


def _in_palette(lab: Image, samples: Image, least: float) -> Image:
    """Where the image has a colour that is close to at least `least` of the samples."""
    bins = np.array(_PALETTE_BINS)
    counts = np.zeros(bins + 4, np.float32)
    np.add.at(counts, tuple((samples * bins // 256 + 2).T), 1)
    common = (counts > 0) & (_spread(counts, 2) >= least / 2)
    palette = _spread(common.astype(np.float32), 1)[2:-2, 2:-2, 2:-2] > 0
    cells = [
        channel.astype(np.int32) * size >> 8
        for channel, size in zip(cv2.split(lab), _PALETTE_BINS, strict=True)
    ]
    return palette.ravel().take((cells[0] * bins[1] + cells[1]) * bins[2] + cells[2])


def _spread(counts: Image, reach: int) -> Image:
    """Sums over each cell's neighbourhood in a 3D histogram whose margins are empty."""
    for axis in range(3):
        counts = np.sum([np.roll(counts, by, axis) for by in range(-reach, reach + 1)], axis=0)
    return counts
