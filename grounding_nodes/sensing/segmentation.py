"""Cuts a colour image into objects: off the backdrop, then apart where they touch."""

from __future__ import annotations

import math

import cv2
import numpy as np

from grounding_nodes.sensing.backdrop import LUMA_WEIGHT, SQUARE, foreground, weigh
from grounding_nodes.sensing.regions import Image, Region, numbered, regions_of

_PART_EDGE = 10  # weighted levels across three pixels; shading is gentler than this
_SAME_HUE = math.radians(14)
_GREY_CHROMA = 10  # below this a colour's hue is noise
_SAME_COLOUR = 12
_MOST_PARTS = 64
_CONVEX = 0.92  # the share of its hull that a lone disc or box fills, pixel steps allowed for


def segment(rgb: Image, least_area: float) -> list[Region]:
    ycc = cv2.medianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb), 3)
    edges = weigh(cv2.morphologyEx(ycc, cv2.MORPH_GRADIENT, SQUARE))
    return [
        piece
        for blob in regions_of(foreground(ycc, edges), least_area)
        for part in _split_by_colour(blob, ycc[blob.window], edges[blob.window], least_area)
        for piece in _split_at_waists(part, least_area)
    ]


def _split_by_colour(blob: Region, ycc: Image, edges: Image, least_area: float) -> list[Region]:
    count, cores = numbered(blob.mask & (edges < _PART_EDGE))
    if count <= 2:
        return [blob]
    areas = np.bincount(cores.ravel())
    areas[0] = 0
    largest = np.argsort(-areas, kind="stable")[:_MOST_PARTS]
    # An object that is mostly edges has a pattern; its patches are not objects.
    solid = [core for core in largest if areas[core] >= least_area / 2]
    if len(solid) < 2 or areas[solid].sum() < 0.4 * cv2.countNonZero(blob.mask):
        return [blob]
    rim = blob.mask - cv2.erode(blob.mask, SQUARE, iterations=3, borderValue=(0,))
    on_rim = set(np.unique(cores[rim > 0]).tolist())
    colours: list[tuple[float, ...]] = []
    seeds = np.zeros(count, np.uint8)
    for core in solid:
        luma, red, blue, _ = cv2.mean(ycc, (cores == core).view(np.uint8))
        colour = (luma * LUMA_WEIGHT, red - 128, blue - 128)
        alike = [index for index, other in enumerate(colours) if _is_same_paint(colour, other)]
        if alike:
            seeds[core] = alike[0] + 1
        elif core in on_rim or not colours or _chroma(colour) > _chroma(colours[0]):
            # What is left out lies within something more colourful: a highlight, print or label.
            colours.append(colour)
            seeds[core] = len(colours)
    return _share_out(blob, seeds[cores], least_area) if len(colours) > 1 else [blob]


def _chroma(colour: tuple[float, ...]) -> float:
    return math.hypot(*colour[1:])


def _is_same_paint(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    """Whether two weighted colours could be one surface, lit and in shade."""
    if math.dist(one, other) < _SAME_COLOUR:
        return True
    turn = math.atan2(one[2], one[1]) - math.atan2(other[2], other[1])
    # Shade scales luma and chroma alike.
    dull, vivid = sorted(_chroma(colour) / (colour[0] + 1) for colour in (one, other))
    return (
        min(_chroma(one), _chroma(other)) > _GREY_CHROMA
        and abs(math.remainder(turn, math.tau)) < _SAME_HUE
        and dull > 0.75 * vivid
    )


def _split_at_waists(blob: Region, least_area: float) -> list[Region]:
    """Objects of one colour that touch have a waist where they meet."""
    [outline], _ = cv2.findContours(blob.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if cv2.contourArea(outline) >= _CONVEX * cv2.contourArea(cv2.convexHull(outline)):
        return [blob]
    padded = cv2.copyMakeBorder(blob.mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    cv2.drawContours(padded, [outline], 0, (1,), cv2.FILLED, offset=(1, 1))
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, 5)[1:-1, 1:-1]
    for level in np.linspace(0.2, 0.85, 8) * depth.max():
        count, cores = numbered(depth > level)
        if count <= 2:
            continue
        radii = np.zeros(count, np.float32)
        np.maximum.at(radii, cores[cores > 0], depth[cores > 0])
        bulges = (radii >= level + 1) & (np.pi * radii**2 >= least_area)
        if 2 <= bulges.sum() <= _MOST_PARTS:
            seeds = (np.cumsum(bulges) * bulges).astype(np.uint8)
            return _share_out(blob, seeds[cores], least_area)
    return [blob]


def _share_out(blob: Region, seeds: Image, least_area: float) -> list[Region]:
    """Give each of the blob's pixels to the nearest seed. Seeds are numbered from 1."""
    _, nearest = cv2.distanceTransformWithLabels(
        (seeds == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owners = seeds[seeds > 0][nearest - 1] * blob.mask
    return [
        region
        for owner in range(1, int(seeds.max()) + 1)
        for region in regions_of((owners == owner).view(np.uint8), least_area, blob.left, blob.top)
    ]
