"""All sources together: messages in, one scene out. Live nodes and bag commands both use it."""

from __future__ import annotations

import math
import string
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from grounding_nodes import limits
from grounding_nodes.episode import Percept
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.config import (
    FieldsSource,
    ImageSource,
    PointsSource,
    SensorConfig,
    Source,
    inputs_of,
)
from grounding_nodes.sensing.fields import FieldsSensor
from grounding_nodes.sensing.sensor import Naming, Point, Sensor, View

# Time has gone backwards if it steps back by more than this on one topic,
_JITTER_SECONDS = 0.5
# or between topics, whose messages a busy node takes out of turn.
_OUT_OF_TURN_SECONDS = 2.0


@dataclass
class _Feed:
    sensor: Sensor
    timeout: float
    view: View | None = None
    arrival: float = 0.0


class Perception:
    """The result depends only on the messages, their order and the times given with them."""

    def __init__(self, config: SensorConfig, complain: Complain) -> None:
        self.inputs = config.inputs()
        self._complain = complain
        self._now = -math.inf
        self._arrivals: dict[str, float] = {}
        self._feeds: list[_Feed] = []
        self._feeds_of: dict[str, list[_Feed]] = {}
        for source, sensor in zip(config.sources, _sensors(config, complain), strict=True):
            self._feeds.append(_Feed(sensor, source.timeout))
            for topic, _ in inputs_of(source):
                self._feeds_of.setdefault(topic, []).append(self._feeds[-1])

    def memory(self) -> dict[str, float]:
        """The topics whose earlier messages a bag may skip; see `Sensor.memory`."""
        return {
            topic: max(feed.sensor.memory[topic] for feed in feeds)
            for topic, feeds in self._feeds_of.items()
            if all(topic in feed.sensor.memory for feed in feeds)
        }

    def take(self, topic: str, message: Any, now: float) -> bool:
        """Use a message that arrived at `now`. True when there is a new scene to publish."""
        previous = self._arrivals.get(topic, now)
        if now < previous - _JITTER_SECONDS or now < self._now - _OUT_OF_TURN_SECONDS:
            self.reset()
        self._arrivals[topic] = now = max(now, self._arrivals.get(topic, now))
        self._now = max(now, self._now)
        changed = False
        for feed in self._feeds_of.get(topic, ()):
            try:
                view = feed.sensor.take(topic, message, now)
            except GroundingError as error:
                self._complain(f"{topic}: {error}")
                continue
            if view:
                if feed.view and 0 < view.stamp < feed.view.stamp - _JITTER_SECONDS:
                    self._drop_views_after(view.stamp + _JITTER_SECONDS)
                feed.view, feed.arrival, changed = view, now, True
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
    def stamp(self) -> float:
        """The latest header stamp among the sources in view; 0.0 when none has one."""
        return max((view.stamp for view in self._fresh_views(self._now)), default=0.0)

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
        self._now, self._arrivals = -math.inf, {}
        for feed in self._feeds:
            feed.view = None
            feed.sensor.reset()

    def warm_up(self) -> None:
        """Load now what would otherwise be loaded on first need, and hold up a live frame."""
        if not all(isinstance(feed.sensor, FieldsSensor) for feed in self._feeds):
            import_module("scipy.optimize")

    def _drop_views_after(self, stamp: float) -> None:
        """A bag has looped without a clock, and the other sources still show its end."""
        for feed in self._feeds:
            if feed.view and feed.view.stamp > stamp:
                feed.view = None

    def _fresh_views(self, now: float) -> list[View]:
        return [
            feed.view
            for feed in self._feeds
            if feed.view and -_OUT_OF_TURN_SECONDS <= now - feed.arrival <= feed.timeout
        ]


def _joined(first: Percept, second: Percept) -> Percept:
    return replace(
        first,
        groups={**first.groups, **second.groups},
        periods={**first.periods, **second.periods},
        label=first.label or second.label,
    )


def _sensors(config: SensorConfig, complain: Complain) -> list[Sensor]:
    sensors, tracked, detectors = [], 0, 0
    for source in config.sources:
        laps, index = divmod(tracked, len(string.ascii_lowercase))
        letters = string.ascii_lowercase[index] * (laps + 1)
        # The first detector's ids stay as they are; another's "7" is not the same object.
        naming = Naming(letters, f"{letters}:" if detectors else "")
        if isinstance(source, PointsSource):
            naming = replace(naming, groups=config.point_group_names())
            detectors += not source.type.startswith("sensor_msgs/")
        elif isinstance(source, ImageSource):
            detectors += bool(source.detections)
        tracked += not isinstance(source, FieldsSource)
        sensors.append(_sensor(source, naming, complain))
    return sensors


def _sensor(source: Source, naming: Naming, complain: Complain) -> Sensor:
    """OpenCV and SciPy are imported only for the sources that need them."""

    def complain_of_source(reason: str) -> None:
        complain(f"{source.topic}: {reason}")

    if isinstance(source, FieldsSource):
        return FieldsSensor(source, complain_of_source)
    if isinstance(source, PointsSource):
        from grounding_nodes.sensing.ranging import RangeSensor

        return RangeSensor(source, naming, complain_of_source)
    from grounding_nodes.sensing.camera import DetectingCamera, SegmentingCamera

    if source.detections:
        return DetectingCamera(source, naming, complain_of_source)
    return SegmentingCamera(source, naming)
