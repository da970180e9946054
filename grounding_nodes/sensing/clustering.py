"""Gathers points into clusters, wherever they are closer together than a gap."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

Points = NDArray[np.float32]
"""(3, n): a row for each axis, so that each is contiguous."""
Indices = NDArray[np.intp]

_CELLS_IN_GAP = 2  # the points in a cell of half the gap are all within the gap of each other


@dataclass(frozen=True)
class Spacing:
    """How far apart points must be to belong to different objects: more, where beams spread."""

    gap: float = 0.1
    """Metres, near the sensor."""
    growth: float = 0.04
    """Metres for each metre of range: about 2 degrees."""

    def gaps(self, points: Points) -> NDArray[np.float32]:
        return np.maximum(np.float32(self.gap), np.float32(self.growth) * ranges_of(points))

    def evened(self, points: Points) -> NDArray[np.float32]:
        """(4, n) coordinates in which the gap is 1 everywhere.

        Beyond the range at which the gap begins to grow, these are direction and log range.
        """
        gaps = self.gaps(points)
        depth = np.log(gaps / np.float32(self.gap)) / np.float32(self.growth or 1)
        return np.vstack([points / gaps, depth])


def ranges_of(points: Points) -> NDArray[np.float32]:
    return np.sqrt(np.einsum("ij,ij->j", points, points))


def clusters(points: Points, spacing: Spacing, least_points: float) -> list[Indices]:
    """Single-linkage clusters, found among the mean points of small cells for speed."""
    if not points.size:
        return []
    even = spacing.evened(points)
    cell_of = _cells(even)
    counts = np.bincount(cell_of)
    means = np.stack([np.bincount(cell_of, axis) / counts for axis in even], axis=1)
    tree = cKDTree(means, balanced_tree=False, compact_nodes=False)
    first, second = tree.query_pairs(1.0, output_type="ndarray").T
    links = coo_matrix((np.ones(len(first), bool), (first, second)), shape=(len(counts),) * 2)
    _, cluster_of_cell = connected_components(links, directed=False)
    sizes = np.bincount(cluster_of_cell, counts).astype(np.intp)
    # Sixteen bits, where they suffice, let numpy sort by radix.
    labels = cluster_of_cell.astype(np.min_scalar_type(len(sizes)))[cell_of]
    order, ends = np.argsort(labels, kind="stable"), np.cumsum(sizes)
    large = np.flatnonzero(sizes >= least_points)
    return [order[ends[cluster] - sizes[cluster] : ends[cluster]] for cluster in large]


def diameter(points: Points) -> float:
    """The distance from the point farthest from the centre to the point farthest from that."""
    centre = points.sum(axis=1, keepdims=True) / points.shape[1]
    end = points[:, ranges_of(points - centre).argmax(), None]
    return float(ranges_of(points - end).max())


def _cells(even: NDArray[np.float32]) -> Indices:
    """The number of each point's cell, counting the occupied cells from 0."""
    cells = np.floor(even * _CELLS_IN_GAP).astype(np.int64)
    cells -= cells.min(axis=1, keepdims=True)
    extents = (cells.max(axis=1) + 1).tolist()
    if math.prod(extents) >= 2**62:
        return np.unique(cells, axis=1, return_inverse=True)[1].ravel()
    keys = ((cells[0] * extents[1] + cells[1]) * extents[2] + cells[2]) * extents[3] + cells[3]
    return np.unique(keys, return_inverse=True)[1]
