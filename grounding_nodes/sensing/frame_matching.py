"""Finds the image that each message of detections was made from."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any

from grounding_nodes.sensing.detections import Detections

DETECTOR_SECONDS = 2.0
"""For how long an image is kept for a slow detector."""

_IMAGES_KEPT = 120
_BYTES_KEPT = 150_000_000
_WAIT_SECONDS = 0.25  # an image is larger than its detections, and can take longer to arrive
_DETECTIONS_KEPT = 30
_SAME_STAMP = 1e-4  # seconds; some detectors pass a stamp through a float
_NEAR_STAMP = 0.11  # a neighbouring frame of a 10 Hz camera still shows the object's colour


@dataclass(frozen=True, eq=False)
class Image:
    stamp: float
    arrival: float
    message: Any


@dataclass(frozen=True, eq=False)
class Boxes:
    stamp: float
    arrival: float
    detections: Detections


class FrameMatcher:
    """Images stay undecoded here, so those that the detector skipped cost nothing."""

    def __init__(self) -> None:
        self._images: deque[Image] = deque(maxlen=_IMAGES_KEPT)
        self._waiting: deque[Boxes] = deque(maxlen=_DETECTIONS_KEPT)

    def add_image(self, image: Image) -> None:
        if self._images and image.stamp < self._images[-1].stamp - _NEAR_STAMP:
            self._images.clear()  # time went backwards
        self._images.append(image)
        while len(self._images) > 1 and (
            self._images[0].arrival < image.arrival - DETECTOR_SECONDS
            or len(self._images) * len(image.message.data) > _BYTES_KEPT
        ):
            self._images.popleft()

    def add_boxes(self, boxes: Boxes) -> None:
        self._waiting.append(boxes)

    def ready(self, now: float) -> list[tuple[Boxes, Image | None]]:
        """The detections that need wait no longer, oldest first, each with its image if it came."""
        pairs: list[tuple[Boxes, Image | None]] = []
        while self._waiting:
            boxes = self._waiting[0]
            newest = self._images[-1] if self._images else None
            if newest and not (boxes.stamp and newest.stamp):
                image = newest if now - newest.arrival <= DETECTOR_SECONDS else None
            elif (newest and newest.stamp >= boxes.stamp - _SAME_STAMP) or (
                now - boxes.arrival > _WAIT_SECONDS
            ):
                image = self._nearest(boxes.stamp)
            else:
                break
            pairs.append((self._waiting.popleft(), image))
        return pairs

    def _nearest(self, stamp: float) -> Image | None:
        def apart(image: Image) -> float:
            return abs(image.stamp - stamp)

        nearest = min(reversed(self._images), key=apart, default=None)
        return nearest if nearest and apart(nearest) <= _NEAR_STAMP else None
