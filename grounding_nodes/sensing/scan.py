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
_WIDEST_SHADOW = math.radians(60)
_NOISE_METRES = 0.01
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

        Objects' shadows cut a wall into pieces as small as objects. Such a piece is hidden at both
        ends, or is straight and goes on past the shadow.
        """
        objects = []
        for members in clusters(self.points, spacing, least_points):
            if (size := diameter(self.points[:, members])) > max_size:
                continue
            beyond = [self._beyond(members, side) for side in (-1, 1)]
            hiding = [points for points in beyond if points is not None]
            if len(hiding) == 2 or (hiding and _goes_on(self.points[:2, members], size, hiding[0])):
                continue
            objects.append(members)
        return objects

    def _beyond(self, members: Indices, side: int) -> Points | None:
        """The (2, n) points that follow one end of a cluster; None if that end is in plain view."""
        count = len(self._beams)
        ends = members[~np.isin((members + side) % count, members)]
        end = (ends if len(ends) else members)[-1 if side > 0 else 0]
        if not self._is_circle and not 0 <= self._beams[end] + side < self._count:
            return self.points[:2, :0]
        following = (end + side * np.arange(1, count)) % count
        apart = side * (self._beams[following] - self._beams[end])
        apart = apart % self._count if self._is_circle else apart
        if not (len(apart) and 0 < apart[0] <= _LOST_BEAMS):
            return None
        own, beside = ranges_of(self.points[:, [end, following[0]]])
        in_reach = (apart > 0) & (apart * abs(self.increment) < _WIDEST_SHADOW)
        return self.points[:2, following[in_reach]] if beside < 1.02 * own else None


def _goes_on(piece: Points, size: float, following: Points) -> bool:
    """Whether a piece is straight, and the first thing that does not hide its line lies on it."""
    centre = piece.mean(axis=1)
    variances, directions = np.linalg.eigh(np.cov(piece, bias=True))
    if variances[0] > (_STRAIGHT * size + _NOISE_METRES) ** 2:
        return False
    away = directions[:, 0] * np.sign(directions[:, 0] @ centre)
    offsets = following.T - centre
    behind = offsets @ away / (0.05 + 0.1 * np.linalg.norm(offsets, axis=1))  # 1 is off the line
    unhidden = behind[behind > -1]
    return bool(unhidden[0] < 1) if len(unhidden) else not following.size
