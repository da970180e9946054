"""All sources together: messages in, one scene out. Live nodes and bag commands both use it."""

from __future__ import annotations

import math
import string
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from grounding_nodes import limits
from grounding_nodes.episode import Percept
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.config import (
    DETECTIONS_2D,
    FieldsSource,
    ImageSource,
    PointsSource,
    SensorConfig,
)
from grounding_nodes.sensing.fields import FieldsSensor
from grounding_nodes.sensing.sensor import Point, Sensor, View
from grounding_nodes.sensing.tracking import Naming

# A recorder's threads, or a clock being corrected, step back less than this.
_CLOCK_JITTER_SECONDS = 0.1


class Input(NamedTuple):
    topic: str
    type: str
    """Such as "sensor_msgs/msg/Image"; empty when the graph or the bag should tell."""


@dataclass
class _Feed:
    sensor: Sensor
    timeout: float
    view: View | None = None
    arrival: float = 0.0


class Perception:
    """The result depends only on the messages, their order and the times given with them."""

    def __init__(self, config: SensorConfig, complain: Complain) -> None:
        self.stamp = 0.0
        """The header stamp of the newest message used; 0.0 when it had none."""
        self._complain = complain
        self._now = -math.inf
        self._feeds: list[_Feed] = []
        self._feeds_of: dict[str, list[_Feed]] = {}
        types: dict[str, str] = {}
        for source, sensor in zip(config.sources, _sensors(config, complain), strict=True):
            self._feeds.append(_Feed(sensor, source.timeout))
            inputs = [Input(source.topic, source.type)]
            if isinstance(source, ImageSource) and source.detections:
                inputs.append(Input(source.detections, DETECTIONS_2D))
            for topic, message_type in inputs:
                types[topic] = types.get(topic) or message_type
                self._feeds_of.setdefault(topic, []).append(self._feeds[-1])
        self.inputs = [Input(*item) for item in types.items()]

    def take(self, topic: str, message: Any, now: float) -> bool:
        """Use a message that arrived at `now`. True when there is a new scene to publish."""
        if now < self._now - _CLOCK_JITTER_SECONDS:
            self.reset()
        self._now = now = max(now, self._now)
        changed = False
        for feed in self._feeds_of.get(topic, ()):
            try:
                view = feed.sensor.take(topic, message, now)
            except GroundingError as error:
                self._complain(f"{topic}: {error}")
                continue
            if view:
                feed.view, feed.arrival, self.stamp, changed = view, now, view.stamp, True
        return changed

    def percepts(self, now: float) -> list[Percept]:
        """The objects in view of every source that has been heard within its timeout."""
        merged: dict[str, Percept] = {}
        for view in self._fresh_views(now):
            for percept in view.percepts:
                earlier = merged.get(percept.object_id)
                merged[percept.object_id] = _joined(earlier, percept) if earlier else percept
        if len(merged) > limits.OBJECTS_IN_SCENE:
            self._complain(f"the sensors see more than {limits.OBJECTS_IN_SCENE:,} objects")
        return list(merged.values())[: limits.OBJECTS_IN_SCENE]

    @property
    def frame_id(self) -> str:
        """The frame of the first source that names one."""
        return next((view.frame_id for view in self._fresh_views(self._now) if view.frame_id), "")

    def anchors(self) -> dict[str, tuple[str, Point]]:
        """The frame and the point at which to draw each object's label."""
        return {
            percept.object_id: (view.frame_id, view.anchors[percept.object_id])
            for view in self._fresh_views(self._now)
            for percept in view.percepts
        }

    def reset(self) -> None:
        """Drop tracks and buffers, because time went backwards."""
        self.stamp, self._now = 0.0, -math.inf
        for feed in self._feeds:
            feed.view = None
            feed.sensor.reset()

    def _fresh_views(self, now: float) -> list[View]:
        return [
            feed.view
            for feed in self._feeds
            if feed.view and -_CLOCK_JITTER_SECONDS <= now - feed.arrival <= feed.timeout
        ]


def _joined(first: Percept, second: Percept) -> Percept:
    return replace(
        first,
        groups={**first.groups, **second.groups},
        periods={**first.periods, **second.periods},
        label=first.label or second.label,
    )


def _sensors(config: SensorConfig, complain: Complain) -> list[Sensor]:
    """A sensor for each source. OpenCV and SciPy are imported only for those that need them."""
    tracked = [source for source in config.sources if not isinstance(source, FieldsSource)]
    detectors = [
        source
        for source in tracked
        if isinstance(source, PointsSource)
        and "sensor_msgs" not in source.type
        or isinstance(source, ImageSource)
        and source.detections
    ]
    sensors: list[Sensor] = []
    for source in config.sources:
        if isinstance(source, FieldsSource):
            sensors.append(FieldsSensor(source, complain))
            continue
        laps, index = divmod(tracked.index(source), len(string.ascii_lowercase))
        letters = string.ascii_lowercase[index] * (laps + 1)
        # The first detector's ids stay as they are; another's "7" is not the same object.
        naming = Naming(letters, f"{letters}:" if source in detectors[1:] else "")
        if isinstance(source, ImageSource):
            from grounding_nodes.sensing.camera import camera_sensor

            sensors.append(camera_sensor(source, naming, complain))
        else:
            from grounding_nodes.sensing.ranging import RangeSensor

            naming = replace(naming, groups=config.point_group_names())
            sensors.append(RangeSensor(source, naming, complain))
    return sensors
