"""Finds the objects in a point cloud, by first taking away the floor, walls and table top."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.sensing.clustering import Indices, Points, Spacing, clusters, diameter
from grounding_nodes.sensing.regions import numbered

_SAMPLE = 4_000
_JUDGES = 600  # the points on which guesses at a plane are compared
_GUESSES = 200  # finds a plane with a third of the remaining points 999 times in 1,000
_MOST_PLANES = 8
_LEAST_SHARE = 0.03
_THICKNESS = 0.2  # of the gap, to either side of a plane: 2 cm near the sensor
_TABLE_SHARE = 0.25  # a surface smaller than the largest object must have this much of the cloud
_TABLE_METRES = 0.7
_CLEAR_METRES = 0.15  # farther from a plane than any noise
_POINTS_IN_CELL = 5  # on average, so that a cell is seldom empty by chance
_MOST_CLUSTERED = 60_000  # more points than this are thinned, to bound the time


@dataclass(frozen=True)
class _Plane:
    normal: NDArray[np.float32]
    offset: np.float32
    thickness: float = _THICKNESS

    def heights(self, points: Points, gaps: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each point's distance from the plane, in thicknesses: below 1 it is on the plane."""
        return np.abs(self.normal @ points - self.offset) / (gaps * np.float32(self.thickness))


def objects_among(
    points: Points, spacing: Spacing, least_points: float, max_size: float
) -> list[Indices]:
    """The points of each object."""
    gaps = spacing.gaps(points)
    heights = np.full(len(gaps), np.inf, np.float32)
    for plane in _surfaces(points, gaps, max_size):
        np.minimum(heights, plane.heights(points, gaps), out=heights)
    clear = np.flatnonzero(heights > 1)
    step = len(clear) // _MOST_CLUSTERED + 1
    clear, least_points = clear[::step], max(least_points / step, min(least_points, 5))
    found = clusters(points.take(clear, axis=1), spacing, least_points)
    return [
        members
        for members in (clear[cluster] for cluster in found)
        # What barely rises from a surface is that surface's noise.
        if np.mean(heights[members] > 2) > 0.1
        and diameter(points.take(members, axis=1)) <= max_size
    ]


def _surfaces(points: Points, gaps: NDArray[np.float32], max_size: float) -> Iterator[_Plane]:
    """The large planes, by RANSAC (Fischler and Bolles 1981), seeded alike for every cloud."""
    random = np.random.default_rng(0)
    chosen = np.sort(random.choice(len(gaps), min(len(gaps), _SAMPLE), replace=False))
    sample, gaps = points.take(chosen, axis=1), gaps[chosen]
    least = max(50, _LEAST_SHARE * len(chosen))
    untried, unexplained = np.ones((2, len(chosen)), bool)
    for _ in range(_MOST_PLANES):
        if untried.sum() < least:
            return
        plane = _best_guess(sample[:, untried], gaps[untried], random)
        for _ in range(2):
            on_plane = untried & (plane.heights(sample, gaps) < 1)
            if on_plane.sum() < least:
                return
            plane, axes = _fitted(sample[:, on_plane])
        heights = plane.heights(sample, gaps)
        near = unexplained & (heights < 3)
        untried &= ~near
        # A slice through solid things has as many points beside it as in it.
        is_thin = np.mean(heights[near] < 1) > 0.6
        if is_thin and _is_surface(plane, axes @ sample[:, on_plane], sample, max_size):
            noise = 1.48 * float(np.median(heights[near]))  # its standard deviation
            yield _Plane(plane.normal, plane.offset, _THICKNESS * max(0.5, 3.5 * noise))
            unexplained &= ~near


def _best_guess(points: Points, gaps: NDArray[np.float32], random: np.random.Generator) -> _Plane:
    count = len(gaps)
    triples = random.integers(count, size=(3, _GUESSES))
    # Points that a sensor lists near each other are often on one surface, however small it is.
    triples[1:, ::2] = (triples[0, ::2] + triples[1:, ::2] // 16) % count
    a, b, c = points.T[triples]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(lengths, 1e-12)[:, None]
    offsets = np.where(lengths > 1e-9, (normals * a).sum(axis=1), np.float32(np.inf))
    judges = slice(None, None, count // _JUDGES + 1)
    distances = np.abs(normals @ np.ascontiguousarray(points[:, judges]) - offsets[:, None])
    best = (distances < _THICKNESS * gaps[judges]).sum(axis=1).argmax()
    return _Plane(normals[best], offsets[best])


def _fitted(points: Points) -> tuple[_Plane, NDArray[np.float32]]:
    """The plane of least squares, and its (2, 3) axes, the longer last."""
    directions = np.linalg.eigh(np.cov(points))[1].T.astype(np.float32)
    return _Plane(directions[0], directions[0] @ points.mean(axis=1)), directions[1:]


def _is_surface(plane: _Plane, flat: NDArray[np.float32], sample: Points, max_size: float) -> bool:
    """Whether a plane's (2, n) points are a floor, wall or table, and not objects' faces."""
    low, high = np.percentile(flat, [2, 98], axis=1)
    size = math.hypot(*(high - low))
    places = (flat.T - low) / np.maximum(high - low, 1e-6)
    is_unbroken = np.histogram(places[:, 1], 20, (0, 1))[0].astype(bool).mean() > 0.6
    if size > max_size and is_unbroken and _is_boundary(plane, sample):
        return True
    is_large = size > max_size or (
        size > _TABLE_METRES and flat.shape[1] > _TABLE_SHARE * sample.shape[1]
    )
    return is_large and _is_one_sheet(places)


def _is_boundary(plane: _Plane, sample: Points) -> bool:
    """Whether the rest of the cloud is on the sensor's side. A lidar's floor is only rings."""
    heights = plane.normal @ sample - plane.offset
    for side in (1, -1):
        if side * plane.offset < _CLEAR_METRES:
            before, beyond = (np.mean(sign * heights > _CLEAR_METRES) for sign in (side, -side))
            if before > 0.002 and beyond < 0.1 * before:
                return True
    return False


def _is_one_sheet(places: NDArray[np.float32]) -> bool:
    """Whether (n, 2) points between 0 and 1 hang together and cover much of that square."""
    side = round(math.sqrt(len(places) / _POINTS_IN_CELL))
    cells = (places * side).clip(0, side - 1).astype(int)
    occupied = np.zeros((side, side), np.uint8)
    occupied[cells[:, 0], cells[:, 1]] = 1
    _, patches = numbered(occupied)
    sheet = patches == np.bincount(patches[patches > 0]).argmax()
    span = min(sheet.any(axis=0).mean(), sheet.any(axis=1).mean())
    return bool(span > 0.6 and sheet.mean() > 0.25)
