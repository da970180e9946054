"""The `image` source: objects from segmentation, or from a detector's boxes."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np

from grounding_nodes.errors import Complain
from grounding_nodes.sensing.config import ImageSource
from grounding_nodes.sensing.pixels import Picture, picture_of, to_lab
from grounding_nodes.sensing.segmentation import Region, segment
from grounding_nodes.sensing.sensor import Sensor, View, frame_of, stamp_of
from grounding_nodes.sensing.tracking import Naming, Sightings, Tracker


def camera_sensor(source: ImageSource, naming: Naming, complain: Complain) -> Sensor:
    return SegmentingCamera(source, naming)


class SegmentingCamera:
    def __init__(self, source: ImageSource, naming: Naming) -> None:
        self._source = source
        self._tracker = Tracker(naming, 1.0)

    def reset(self) -> None:
        self._tracker.reset()

    def take(self, topic: str, message: Any, now: float) -> View:
        picture = picture_of(message)
        height, width = picture.shape[:2]
        factor = math.ceil(max(height, width) / 320)
        if factor > 1:
            picture = cv2.resize(
                picture, (width // factor, height // factor), interpolation=cv2.INTER_AREA
            )
        height, width = picture.shape[:2]
        regions = segment(picture, (self._source.min_size * width) ** 2)
        rows = np.array([_measure(region, picture) for region in regions]).reshape(-1, 8)
        centres = np.c_[(rows[:, :2] - (width / 2, height / 2)) / width, np.ones(len(rows))]
        groups = {
            "colour": to_lab(rows[:, 5:]).astype(float),
            "size": rows[:, 2:3] / width,
            "position": rows[:, :2] / (width, height),
            "shape": rows[:, 3:5],
        }
        sightings = Sightings(centres, rows[:, 2] / width, groups)
        return self._tracker.follow(sightings, stamp_of(message), frame_of(message), now)


def _measure(region: Region, picture: Picture) -> list[float]:
    moments = cv2.moments(region.mask, binaryImage=True)
    area = moments["m00"]
    pixels = np.sort(picture[region.window][region.mask > 0], axis=0)
    return [
        region.left + 0.5 + moments["m10"] / area,
        region.top + 0.5 + moments["m01"] / area,
        math.sqrt(area),
        1,
        1,
        *pixels[len(pixels) // 2],
    ]
