"""The `points` source: objects from a LaserScan, a PointCloud2 or a Detection3DArray.

Lengths are in metres, in the message's own frame.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from grounding_nodes import limits
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.cloud import Cloud
from grounding_nodes.sensing.clustering import Indices, Points, Spacing, diameter
from grounding_nodes.sensing.config import PointsSource
from grounding_nodes.sensing.detections import read_detections
from grounding_nodes.sensing.message_parts import frame_of, stamp_of
from grounding_nodes.sensing.pixels import to_lab
from grounding_nodes.sensing.scan import Scan
from grounding_nodes.sensing.sensor import Floats, Naming, View
from grounding_nodes.sensing.surfaces import objects_among
from grounding_nodes.sensing.tracking import SPEED_SECONDS, Sightings, Tracker

_TOP_SPEED = 4.0  # metres a second: someone running
_LEAST_BEAMS = 3
_LEAST_POINTS = 10
_BEAMS_IN_GAP = 3  # lets a surface be seen at a slant of up to 70 degrees
_RING_SPACING = Spacing(0.25, 0.06)  # on a slanting surface, rings 2 degrees apart land far apart
_COLOUR_SAMPLES = 200
_WORLD_FRAMES = ("map", "odom", "world", "earth")  # REP 105: their origin is not the sensor
_WORLD_METRES = 100_000.0  # beyond this, float32 cannot tell centimetres apart


class RangeSensor:
    def __init__(self, source: PointsSource, naming: Naming, complain: Complain) -> None:
        self._source = source
        self._complain = complain
        self._tracker = Tracker(naming, _TOP_SPEED)
        self.memory = {source.topic: SPEED_SECONDS}

    def reset(self) -> None:
        self._tracker.reset()

    def take(self, topic: str, message: Any, now: float) -> View:
        if hasattr(message, "angle_increment") and hasattr(message, "ranges"):
            sightings = self._in_scan(message)
        elif hasattr(message, "point_step"):
            sightings = self._in_cloud(message)
        elif hasattr(message, "detections"):
            sightings = self._in_detections(message)
        else:
            raise GroundingError("a points source needs LaserScan, PointCloud2 or Detection3DArray")
        return self._tracker.follow(sightings, stamp_of(message), frame_of(message), now)

    def _in_scan(self, message: Any) -> Sightings:
        source = self._source
        scan = Scan(message, source.max_range)
        spacing = self._spacing(
            Spacing(growth=max(Spacing.growth, _BEAMS_IN_GAP * abs(scan.increment)))
        )
        objects = scan.objects(spacing, source.min_points or _LEAST_BEAMS, source.max_size)
        return _sightings(*_measure(scan.points, objects))

    def _in_cloud(self, message: Any) -> Sightings:
        source = self._source
        is_world = frame_of(message).rpartition("/")[2] in _WORLD_FRAMES
        cloud = Cloud(message, _WORLD_METRES if is_world else source.max_range)
        usual = _RING_SPACING if cloud.has_rings else Spacing()
        spacing = self._spacing(Spacing(usual.gap, 0.0) if is_world else usual)
        least = source.min_points or _LEAST_POINTS
        objects = objects_among(cloud.points, spacing, least, source.max_size)
        centres, sizes = _measure(cloud.points, objects)
        samples = [cloud.colours(each[:: len(each) // _COLOUR_SAMPLES + 1]) for each in objects]
        medians = [np.median(sample, axis=0) for sample in samples if sample is not None]
        colours = {"colour": to_lab(np.array(medians))} if medians else {}
        return _sightings(centres, sizes, colours)

    def _in_detections(self, message: Any) -> Sightings:
        found = read_detections(message, 3, self._source.min_score, self._complain)
        centres, sizes = found.boxes[:, :3], np.linalg.norm(found.boxes[:, 3:], axis=1)
        # Detectors of poses leave the size at zero.
        groups = {"position": centres, "size": np.where(sizes > 0, sizes, np.nan)[:, None]}
        return Sightings(centres, sizes, groups, found.labels, found.ids)

    def _spacing(self, usual: Spacing) -> Spacing:
        return Spacing(self._source.gap, 0.0) if self._source.gap else usual


def _measure(points: Points, objects: list[Indices]) -> tuple[Floats, Floats]:
    """The (objects, 3) centres and (objects,) diameters."""
    if len(objects) > limits.OBJECTS_IN_SCENE:
        raise GroundingError(
            f"the points form more than {limits.OBJECTS_IN_SCENE:,} objects; raise min_points"
        )
    parts = [points.take(members, axis=1) for members in objects]
    centres = np.array([part.mean(axis=1, dtype=float) for part in parts]).reshape(-1, 3)
    return centres, np.array([diameter(part) for part in parts])


def _sightings(centres: Floats, sizes: Floats, more: dict[str, Floats] | None = None) -> Sightings:
    return Sightings(centres, sizes, {"position": centres, "size": sizes[:, None], **(more or {})})
