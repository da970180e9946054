"""Finds the objects in a LaserScan, and leaves out its walls."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.clustering import (
    Indices,
    Points,
    Spacing,
    clusters,
    diameter,
    ranges_of,
)

MAX_BEAMS = 100_000

_LOST_BEAMS = 6  # a dark or shiny patch of wall swallows a few returns
_STRAIGHT = 0.025  # a line's thickness over its length; a quarter circle has 0.06


class Scan:
    """The returns that are valid by REP 117 and in range."""

    def __init__(self, message: Any, max_range: float) -> None:
        if len(message.ranges) > MAX_BEAMS:
            raise GroundingError(f"the scan has more than {MAX_BEAMS:,} beams")
        ranges = np.asarray(message.ranges, np.float32)
        start, self.increment = float(message.angle_min), float(message.angle_increment)
        if len(ranges) and not (math.isfinite(start) and 0 < abs(self.increment) < math.tau):
            raise GroundingError("the scan's angle_min or angle_increment is not set")
        # Some drivers report "nothing there" as range_max itself.
        farthest = min(max_range, message.range_max) if message.range_max > 0 else max_range
        nearest = message.range_min if message.range_min > 0 else 0
        with np.errstate(over="ignore"):
            valid = (ranges > 0) & (ranges >= np.float32(nearest)) & (ranges < np.float32(farthest))
        self._beams, self._count = np.flatnonzero(valid), len(ranges)
        self._is_circle = (len(ranges) + _LOST_BEAMS) * abs(self.increment) > math.tau
        angles = start + self.increment * self._beams
        rays = [np.cos(angles), np.sin(angles), np.zeros(len(angles))]
        self.points: Points = np.array(rays, np.float32) * ranges[valid]

    def objects(self, spacing: Spacing, least_points: float, max_size: float) -> list[Indices]:
        """The points of each object.

        Objects' shadows cut a wall into pieces as small as objects. But nothing farther is seen
        past the end of such a piece, and it is straight unless it spans a corner.
        """
        found = clusters(self.points, spacing, least_points)
        ranges = ranges_of(self.points)
        objects = []
        for members in found:
            points = self.points[:, members]
            if (size := diameter(points)) > max_size:
                continue
            hidden_ends = sum(self._is_hidden(members, ranges, side) for side in (-1, 1))
            if not hidden_ends or (hidden_ends == 1 and _thickness(points) > _STRAIGHT * size):
                objects.append(members)
        return objects

    def _is_hidden(self, members: Indices, ranges: Any, side: int) -> bool:
        """Whether the cluster may go on unseen, behind something or out of the scan, at one end."""
        ends = members[~np.isin((members + side) % len(ranges), members)]
        end = (ends if len(ends) else members)[-1 if side > 0 else 0]
        if not self._is_circle and not 0 <= self._beams[end] + side < self._count:
            return True
        beside = (end + side) % len(ranges)
        apart = side * (self._beams[beside] - self._beams[end])
        apart = apart % self._count if self._is_circle else apart
        return bool(0 < apart <= _LOST_BEAMS and ranges[beside] < 1.02 * ranges[end])


def _thickness(points: Points) -> float:
    return math.sqrt(max(0, np.linalg.eigvalsh(np.cov(points[:2], bias=True))[0]))
