"""vision_msgs detections, in the layouts of ROS 1 and of every ROS 2 release."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from grounding_nodes import limits
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.sensor import Floats

_LARGEST = 1e9  # pixels or metres; more is a fault, and would overflow further on


@dataclass(frozen=True)
class Detections:
    boxes: Floats
    """(objects, 5) of x, y, angle, width, height in 2D; (objects, 6) of centre and sides in 3D."""
    labels: list[str]
    ids: list[str]


def read_detections(
    message: Any, dimensions: int, min_score: float, complain: Complain
) -> Detections:
    """The usable detections whose best score is at least `min_score`."""
    read_box, width = (_flat_box, 5) if dimensions == 2 else (_solid_box, 6)
    boxes, labels, ids = [], [], []
    try:
        if len(message.detections) > limits.OBJECTS_IN_SCENE:
            raise GroundingError(f"there are more than {limits.OBJECTS_IN_SCENE:,} detections")
        for detection in message.detections:
            score, label = max(map(_hypothesis, detection.results), default=(math.inf, ""))
            box = read_box(detection.bbox)
            if not all(abs(value) < _LARGEST for value in box) or min(box[3:]) < 0:
                complain("a detection's box is not finite, or has a negative size")
            elif score >= min_score:
                boxes.append(box)
                labels.append(label[: limits.NAME_CHARACTERS])
                ids.append(getattr(detection, "id", getattr(detection, "tracking_id", "")))
    except AttributeError:
        raise GroundingError(f"expected vision_msgs/msg/Detection{dimensions}DArray") from None
    return Detections(np.array(boxes).reshape(-1, width), labels, _telling(ids, complain))


def _hypothesis(result: Any) -> tuple[float, str]:
    hypothesis = getattr(result, "hypothesis", result)
    label = hypothesis.class_id if hasattr(hypothesis, "class_id") else hypothesis.id
    return (hypothesis.score if hypothesis.score > 0 else 0.0), str(label)


def _flat_box(box: Any) -> tuple[float, ...]:
    centre = getattr(box.center, "position", box.center)
    return centre.x, centre.y, box.center.theta, box.size_x, box.size_y


def _solid_box(box: Any) -> tuple[float, ...]:
    centre = box.center.position
    return centre.x, centre.y, centre.z, box.size.x, box.size.y, box.size.z


def _telling(ids: list[str], complain: Complain) -> list[str]:
    """The ids, with those that cannot tell objects apart left empty, for the tracker to fill."""
    uses = Counter(ids)
    longest = limits.NAME_CHARACTERS - 4  # room for a source's prefix
    usable = [name if uses[name] == 1 and len(name) <= longest else "" for name in ids]
    if usable != ids:
        complain("detections have the same id, or one that is too long")
    return usable
