"""The `image` source: objects from segmentation, or from a detector's boxes.

Lengths are in image widths and positions are fractions of the width and height, so that what was
learned holds at any resolution.
"""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np

from grounding_nodes import limits
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.boxes import distance_into, look_into
from grounding_nodes.sensing.config import ImageSource
from grounding_nodes.sensing.detections import Detections, read_detections
from grounding_nodes.sensing.frame_matching import Boxes, FrameMatcher, Image
from grounding_nodes.sensing.message_parts import frame_of, stamp_of
from grounding_nodes.sensing.pixels import Picture, check_image, picture_of, to_lab
from grounding_nodes.sensing.regions import Region
from grounding_nodes.sensing.segmentation import segment
from grounding_nodes.sensing.sensor import Floats, Naming, View
from grounding_nodes.sensing.tracking import SPEED_SECONDS, Sightings, Tracker

_TOP_SPEED = 1.5  # image widths a second
_SPEED_SECONDS = 0.15  # a region's centre is steady to a fraction of a pixel
_WORKING_PIXELS = 320  # on the longer side: enough for objects of the default least size
_LEAST_SIDE_PIXELS = 4.8  # so that a smaller `min_size` raises the working resolution
_SAMPLES = (np.arange(63) + 0.5) / 63  # of the way through a region's pixels


class SegmentingCamera:
    def __init__(self, source: ImageSource, naming: Naming) -> None:
        cv2.setNumThreads(1)  # on images this small, threads cost more than they save
        self._min_size = source.min_size
        self._tracker = Tracker(naming, _TOP_SPEED, _SPEED_SECONDS)
        self.memory = {source.topic: _SPEED_SECONDS}

    def reset(self) -> None:
        self._tracker.reset()

    def take(self, topic: str, message: Any, now: float) -> View:
        picture = _shrunk(
            picture_of(message), max(_WORKING_PIXELS, round(_LEAST_SIDE_PIXELS / self._min_size))
        )
        least_area = (self._min_size * picture.shape[1]) ** 2
        if picture.ndim == 3:
            regions = segment(picture, least_area)
        else:
            from grounding_nodes.sensing.depth import segment_depths  # brings SciPy with it

            regions = segment_depths(picture, least_area)
        if len(regions) > limits.OBJECTS_IN_SCENE:
            raise GroundingError(f"the image has more than {limits.OBJECTS_IN_SCENE:,} objects")
        outlines = np.array([_outline(each.mask, each.left, each.top) for each in regions])
        typical = _median_pixels(regions, picture)
        looks = {"colour": to_lab(typical)} if picture.ndim == 3 else {"distance": typical}
        sightings = _sightings(outlines.reshape(-1, 5), picture.shape, looks)
        return self._tracker.follow(sightings, stamp_of(message), frame_of(message), now)


class DetectingCamera:
    def __init__(self, source: ImageSource, naming: Naming, complain: Complain) -> None:
        self._source = source
        self._complain = complain
        self._tracker = Tracker(naming, _TOP_SPEED)
        self._matcher = FrameMatcher()
        self._newest_image: Any = None
        self.memory = {source.detections: SPEED_SECONDS}  # images cost nothing until matched

    def reset(self) -> None:
        self._tracker.reset()
        self._matcher = FrameMatcher()

    def take(self, topic: str, message: Any, now: float) -> View | None:
        if topic == self._source.detections:
            found = read_detections(message, 2, self._source.min_score, self._complain)
            stamp = stamp_of(message) or max(map(stamp_of, message.detections), default=0.0)
            self._matcher.add_boxes(Boxes(stamp, now, found))
        else:
            check_image(message)
            self._matcher.add_image(Image(stamp_of(message), now, message))
            self._newest_image = message
        views = [self._see(boxes, image) for boxes, image in self._matcher.ready(now)]
        return views[-1] if views else None

    def _see(self, boxes: Boxes, image: Image | None) -> View:
        if self._newest_image is None:
            raise GroundingError(f"there are detections, but no images on {self._source.topic}")
        # Any image tells the size and the frame, but only the right one tells the colours.
        message = image.message if image else self._newest_image
        picture = picture_of(message)
        x, y, _, width, height = boxes.detections.boxes.T
        roundness, looks = np.full(len(x), np.nan), {}
        if not image:
            self._complain("no image has the detections' stamp, so their colour is not known")
        elif picture.ndim == 3:
            looks["colour"], masks = look_into(picture, boxes.detections.boxes)
            roundness = np.array([_outline(mask)[-1] for mask in masks])
        else:
            looks["distance"] = distance_into(picture, boxes.detections.boxes)[:, None]
        stoutness = np.minimum(width, height) / np.maximum(width, height).clip(1e-9)
        outlines = np.c_[x, y, np.sqrt(width * height), stoutness, roundness]
        sightings = _sightings(outlines, picture.shape, looks, boxes.detections)
        return self._tracker.follow(sightings, boxes.stamp, frame_of(message), boxes.arrival)


def _sightings(
    outlines: Floats,
    shape: tuple[int, ...],
    looks: dict[str, Floats],
    detections: Detections | None = None,
) -> Sightings:
    """`outlines` is (objects, 5): x, y and size in pixels, then the two values of the shape."""
    height, width = shape[:2]
    sizes = outlines[:, 2] / width
    # An image has no depth, so labels hang on a screen 1 m wide, 1 m along the optical axis.
    centres = np.c_[(outlines[:, :2] - (width / 2, height / 2)) / width, np.ones(len(outlines))]
    groups = {
        **looks,
        "size": sizes[:, None],
        "position": outlines[:, :2] / (width, height),
        "shape": outlines[:, 3:],
    }
    if detections:
        return Sightings(centres, sizes, groups, detections.labels, detections.ids)
    return Sightings(centres, sizes, groups)


def _shrunk(picture: Picture, longest: int) -> Picture:
    height, width = picture.shape[:2]
    factor = math.ceil(max(height, width) / longest)
    if factor == 1:
        return picture
    if picture.ndim == 2 or factor > min(height, width):  # a mean of depths is on no surface
        return np.ascontiguousarray(picture[::factor, ::factor])
    # OpenCV is several times faster at whole factors, and faster again at halving.
    step = 2 if factor % 2 == 0 else factor
    whole = picture[: height - height % step, : width - width % step]
    smaller = cv2.resize(whole, (width // step, height // step), interpolation=cv2.INTER_AREA)
    return _shrunk(smaller, math.ceil(max(height, width) / factor))


def _outline(mask: Picture, left: int = 0, top: int = 0) -> tuple[float, ...]:
    """A mask's centre, the root of its area, its breadth over its length, and its roundness.

    Roundness is the area over that of the ellipse with the same moments: 1 for any ellipse, 0.95
    for any rectangle and 0.83 for any triangle, however few pixels they have.
    """
    moments = cv2.moments(mask, binaryImage=True)
    if not (area := moments["m00"]):
        return (math.nan,) * 5
    spread = (moments["mu20"] + moments["mu02"]) / 2 / area + 1 / 12  # a pixel's own is 1/12
    skew = math.hypot((moments["mu20"] - moments["mu02"]) / 2, moments["mu11"]) / area
    along, across = math.sqrt(spread + skew), math.sqrt(spread - skew)
    return (
        left + moments["m10"] / area + 0.5,
        top + moments["m01"] / area + 0.5,
        math.sqrt(area),
        across / along,
        area / (4 * math.pi * along * across),
    )


def _median_pixels(regions: list[Region], picture: Picture) -> Floats:
    """(regions, channels), from an even sample of each region."""
    picture = np.atleast_3d(picture)
    samples = np.empty((len(regions), len(_SAMPLES), picture.shape[2]), picture.dtype)
    for region, sample in zip(regions, samples, strict=True):
        rows, columns = region.mask.nonzero()
        chosen = (_SAMPLES * len(rows)).astype(np.intp)
        sample[:] = picture[region.window][rows[chosen], columns[chosen]]
    return np.sort(samples, axis=1, kind="stable")[:, len(_SAMPLES) // 2].astype(float)
