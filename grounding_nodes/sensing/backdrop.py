"""Tells objects from floor and walls, in one image and with no model of the place.

The backdrop is whatever takes up much of the image's border: smooth regions, followed inwards
through any gradual change of light, and colours that a textured or tiled surface repeats.
"""

from __future__ import annotations

import cv2
import numpy as np

from grounding_nodes.sensing.regions import Image, numbered

SQUARE = np.ones((3, 3), np.uint8)

# Weighted so, YCrCb's levels are near CIELAB's units with L halved, for a fraction of the cost.
# Luma counts for little because light and shade change little else.
LUMA_WEIGHT = 0.2
_CHANNEL_WEIGHTS = np.array([[LUMA_WEIGHT, 1, 1]])
_BORDER_SHARE = 0.15  # an object that leaves the image covers less of the border than this
_LEAST_EDGE = 3  # weighted levels; light changes less than this between neighbours
_GREATEST_EDGE = 14  # however rough the floor, a step like this is an outline
_LEAST_CONTRAST = 5
_COARSE_CELL = 8  # pixels over which the backdrop's colour is taken to be constant
_PALETTE_BINS = (16, 64, 64)  # each about 3 to 4 weighted levels wide
_SEAM = 5  # pixels
_TINT_BINS = 3  # a coloured floor is this much more vivid where it is better lit


def weigh(differences: Image) -> Image:
    """One number a pixel from its three channels' absolute differences."""
    return cv2.transform(differences, _CHANNEL_WEIGHTS)


def foreground(ycc: Image, edges: Image) -> Image:
    """A mask of what stands out. `edges` is the weighed range of each pixel's neighbourhood."""
    sparse = edges[::4, ::4].ravel()
    noise = int(np.searchsorted(np.bincount(sparse).cumsum(), len(sparse) / 2))  # their median
    surfaces = _smooth_surfaces(edges <= min(max(_LEAST_EDGE, 1.5 * noise + 1), _GREATEST_EDGE))
    stands_out = np.ones(edges.shape, bool)
    if surfaces:
        smooth = np.logical_or.reduce(surfaces)
        smooth &= _has_tint(ycc, _border(ycc)[_border(smooth)])
        stands_out = ~smooth
        contrast = weigh(cv2.absdiff(ycc, _continued(ycc, smooth)))
        stands_out &= contrast > min(max(_LEAST_CONTRAST, 2 * noise), _GREATEST_EDGE)
        stands_out &= ~_is_halo(contrast, stands_out)
    if len(surfaces) > 1:  # the seam between wall and floor looks like neither
        beside = [cv2.dilate(each.view(np.uint8), SQUARE, iterations=_SEAM) for each in surfaces]
        stands_out &= sum(beside) < 2
    unexplained = _border(ycc)[_border(stands_out)]
    least = _BORDER_SHARE * 2 * sum(edges.shape)
    if len(unexplained) >= least:
        stands_out &= ~_in_palette(ycc, unexplained, least)
    return cv2.morphologyEx(stands_out.view(np.uint8), cv2.MORPH_OPEN, SQUARE)


def _is_halo(contrast: Image, stands_out: Image) -> Image:
    """A blurred outline truly lies at half its height, and not where it first can be seen."""
    reach = np.ones((5, 5), np.uint8)
    is_rim = cv2.erode(stands_out.view(np.uint8), reach) == 0
    return is_rim & (contrast < cv2.convertScaleAbs(cv2.dilate(contrast, reach), alpha=0.45))


def _border(image: Image) -> Image:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _smooth_surfaces(is_smooth: Image) -> list[Image]:
    """A mask of each smooth region that has a large share of the border."""
    _, regions = numbered(is_smooth)
    border = _border(regions)
    large = np.flatnonzero(np.bincount(border) >= _BORDER_SHARE * len(border))
    return [regions == region for region in large.tolist() if region]


def _has_tint(ycc: Image, samples: Image) -> Image:
    """Where the chroma is near a sample's. Smoothness alone leaks in through a blurred outline."""
    seen = np.zeros(_PALETTE_BINS[1:], np.float32)
    seen[tuple((samples[:, 1:] // (256 // len(seen))).T)] = 1
    near = cv2.dilate(seen, SQUARE, iterations=_TINT_BINS)
    return cv2.calcBackProject([ycc], [1, 2], near, [0, 256, 0, 256], 1) > 0


def _continued(ycc: Image, known: Image) -> Image:
    """The colour that the known pixels would have if they went on behind everything else."""
    height, width = known.shape
    cells = (-(-width // _COARSE_CELL), -(-height // _COARSE_CELL))
    colours, weights = (
        cv2.resize(image, (2 * cells[0], 2 * cells[1]), interpolation=cv2.INTER_NEAREST)
        for image in (ycc, known.view(np.uint8))
    )
    weighted = cv2.copyTo(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA), weights)  # alpha: the weight
    sums = cv2.resize(weighted.astype(np.float32), cells, interpolation=cv2.INTER_AREA)
    sums += 1e-2 * cv2.blur(sums, (7, 7)) + 1e-5 * np.array(cv2.mean(sums), np.float32)
    coarse = np.rint(255 * sums[..., :3] / np.maximum(sums[..., 3:], 1e-12)).astype(np.uint8)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR)


def _in_palette(ycc: Image, samples: Image, least: float) -> Image:
    """Where the image has a colour that is close to at least `least` of the samples."""
    bins = np.array(_PALETTE_BINS)
    counts = np.zeros(bins + 4, np.float32)
    np.add.at(counts, tuple((samples * bins // 256 + 2).T), 1)
    common = (counts > 0) & (_spread(counts, 2) >= least / 2)
    palette = _spread(common.astype(np.float32), 1)[2:-2, 2:-2, 2:-2] > 0
    cells = [
        channel.astype(np.int32) * size >> 8
        for channel, size in zip(cv2.split(ycc), _PALETTE_BINS, strict=True)
    ]
    return palette.ravel().take((cells[0] * bins[1] + cells[1]) * bins[2] + cells[2])


def _spread(counts: Image, reach: int) -> Image:
    """Sums over each cell's neighbourhood in a 3D histogram whose margins are empty."""
    for axis in range(3):
        counts = np.sum([np.roll(counts, by, axis) for by in range(-reach, reach + 1)], axis=0)
    return counts
