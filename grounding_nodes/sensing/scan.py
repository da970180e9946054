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
        self._ranges = ranges[valid]
        self.points: Points = np.array(rays, np.float32) * self._ranges

    def objects(self, spacing: Spacing, least_points: float, max_size: float) -> list[Indices]:
        """The points of each object.

        Objects' shadows cut a wall into pieces as small as objects. Such a piece is hidden at both
        ends, or is straight and goes on past the shadow.
        """
        objects = []
        for members in clusters(self.points, spacing, least_points):
            if (size := diameter(self.points[:, members])) > max_size:
                continue
            ends = zip(self._ends(members), (-1, 1), strict=True)
            hidden = [(end, side) for end, side in ends if self._is_hidden(end, side)]
            if not hidden or (
                len(hidden) == 1
                and not _goes_on(self.points[:2, members], size, self._following(*hidden[0]))
            ):
                objects.append(members)
        return objects

    def _ends(self, members: Indices) -> tuple[int, int]:
        """A cluster's first and last point, allowing for one that lies across the scan's seam."""
        steps = np.diff(members, append=members[0] + len(self._beams))
        last = len(members) - 1
        if self._is_circle and steps.max() > steps[last]:
            last = int(steps.argmax())
        return members[(last + 1) % len(members)], members[last]

    def _is_hidden(self, end: int, side: int) -> bool:
        """Whether a cluster may go on unseen past one end, behind something or out of the scan."""
        if not self._is_circle and not 0 <= self._beams[end] + side < self._count:
            return True
        beside = (end + side) % len(self._beams)
        is_next = 0 < self._beams_apart(end, beside, side) <= _LOST_BEAMS
        return bool(is_next and self._ranges[beside] < 1.02 * self._ranges[end])

    def _following(self, end: int, side: int) -> Points:
        """The (2, n) points that come after one, as far round as a shadow may reach."""
        reach = _WIDEST_SHADOW / abs(self.increment)
        steps = np.arange(1, min(len(self._beams), reach), dtype=np.intp)
        following = (end + side * steps) % len(self._beams)
        apart = self._beams_apart(end, following, side)
        return self.points[:2].take(following[(apart > 0) & (apart < reach)], axis=1)

    def _beams_apart(self, one: int, others: Any, side: int) -> Any:
        apart = side * (self._beams[others] - self._beams[one])
        return apart % self._count if self._is_circle else apart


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
