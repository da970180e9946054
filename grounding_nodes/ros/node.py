"""What every node of the suite shares: parameters, overridable QoS, timers and diagnostics."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidTopicNameException, ParameterException
from rclpy.node import Node
from rclpy.qos import QoSPolicyKind, QoSProfile
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.subscription import (
    Subscription,
    SubscriptionEventCallbacks,  # its own module was renamed after Humble
)

from grounding_nodes.errors import GroundingError
from grounding_nodes.paths import user_path
from grounding_nodes.ros import qos
from grounding_nodes.ros.health import Health, Input
from grounding_nodes.storage.state import default_state

Value = TypeVar("Value", str, int, float, bool)

OVERRIDABLE = QoSOverridingOptions(
    [
        QoSPolicyKind.HISTORY,
        QoSPolicyKind.DEPTH,
        QoSPolicyKind.RELIABILITY,
        QoSPolicyKind.DURABILITY,
    ]
)
HAS_MESSAGE_INFO = hasattr(Subscription, "CallbackType")
"""Humble does not tell a callback when its message was sent."""
TRANSIT_SECONDS = 0.3
"""A message that seems to have taken longer is from a machine whose clock is not ours."""


class SuiteNode(Node):
    def __init__(self, name: str, **options: Any) -> None:
        with _refusing("a setting"):
            super().__init__(name, **options)
        self.health = Health(self)
        self.message_sent = 0.0
        """When the message now being handled was sent, on the wall clock."""
        self._clock_input = Input("/clock", "", qos.sensor_input(), streams=True)
        if self.get_parameter("use_sim_time").value:
            self.health.inputs.append(self._clock_input)
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", qos.stream())
        self.every(1.0, self._report_health)

    def close(self) -> None:
        """Finish outstanding work. Called once, while publishing is still possible."""

    def now(self) -> float:
        """The wall clock stands in until simulated time begins, or no scene would grow stale."""
        return self.get_clock().now().nanoseconds * 1e-9 or time.time()

    def every(self, seconds: float, callback: Callable[[], None]) -> Any:
        """A timer that runs even while simulated time stands still."""
        return self.create_timer(seconds, callback, clock=self._steady_clock)

    def parameter(self, name: str, default: Value, description: str, **rules: Any) -> Value:
        descriptor = ParameterDescriptor(description=description, read_only=True, **rules)
        with _refusing(f"parameter {name!r}"):
            return self.declare_parameter(name, default, descriptor).value

    def seconds_parameter(
        self, name: str, default: float, description: str, least: float, most: float
    ) -> float:
        allowed = FloatingPointRange(from_value=least, to_value=most)
        # ROS would refuse 5 where it expects 5.0, and checks the range only of the latter.
        rules = {"floating_point_range": [allowed], "dynamic_typing": True}
        seconds = self.parameter(name, default, description, **rules)
        if type(seconds) not in (int, float) or not least <= seconds <= most:
            raise GroundingError(f"parameter {name!r} must be from {least:g} to {most:g} seconds")
        return float(seconds)

    def path_parameter(self, name: str, description: str) -> Path | None:
        path = self.parameter(name, "", description)
        return user_path(path) if path else None

    def state_parameter(self) -> Path:
        description = "The state folder. Empty: $ROS_HOME/grounding, and below it the namespace."
        return self.path_parameter("state", description) or default_state(self.get_namespace())

    def advertise(self, message_class: type, topic: str, profile: QoSProfile) -> Any:
        with _refusing(f"the QoS of {topic}"):
            return self.create_publisher(
                message_class, topic, profile, qos_overriding_options=OVERRIDABLE
            )

    def listen(
        self,
        message_class: type,
        topic: str,
        profile: QoSProfile,
        callback: Callable[[Any], None],
        *,
        streams: bool = False,
        raw: bool = False,
        lost: Callable[[int], None] | None = None,
    ) -> Input:
        """Subscribe, and have diagnostics watch the topic.

        `raw` leaves messages serialized. `lost` is told how many more were lost on the way.
        """
        source = Input(self.resolve_topic_name(topic), type_name(message_class), profile, streams)
        self.health.inputs.append(source)

        def receive(message: Any, info: Mapping[str, Any]) -> None:
            source.last_heard = time.monotonic()
            self.message_sent = sending_time(info)
            callback(message)

        def report_loss(event: Any) -> None:
            if lost:
                lost(event.total_count_change)

        with _refusing(f"the QoS of {topic}"):
            self.create_subscription(
                message_class,
                topic,
                receive if HAS_MESSAGE_INFO else lambda message: receive(message, {}),
                profile,
                raw=raw,
                qos_overriding_options=OVERRIDABLE,
                event_callbacks=SubscriptionEventCallbacks(message_lost=lost and report_loss),
            )
        return source

    def with_type_of(self, topic: str, declared: str, proceed: Callable[[type], None]) -> None:
        """Call `proceed` with a topic's message class: now if declared, else once it appears."""
        try:
            full_name = self.resolve_topic_name(topic)
        except (InvalidTopicNameException, RuntimeError, ValueError) as error:
            raise GroundingError(f"{topic!r} is not a valid topic name") from error

        def load(name: str) -> None:
            try:
                message_class = load_message_class(name)
            except GroundingError as error:
                self.health.set_fault(topic, f"cannot read {full_name}: {error}")
            else:
                proceed(message_class)

        def look() -> None:
            if publishers := self.get_publishers_info_by_topic(full_name):
                timer.cancel()
                self.health.inputs.remove(awaited)
                load(publishers[0].topic_type)

        if declared:
            load(declared)
        else:
            awaited = Input(full_name, "", qos.sensor_input(), streams=True)
            self.health.inputs.append(awaited)
            timer = self.every(0.25, look)

    def _report_health(self) -> None:
        if self.get_clock().now().nanoseconds:
            self._clock_input.last_heard = time.monotonic()
        report = DiagnosticArray(status=[self.health.status()])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)


@contextmanager
def _refusing(setting: str) -> Iterator[None]:
    """A setting that ROS refuses is the user's to mend, and restarting the node would not help."""
    try:
        yield
    except (ParameterException, RuntimeError) as error:
        raise GroundingError(f"{setting} is not valid: {error}") from error


def sending_time(info: Mapping[str, Any]) -> float:
    """When DDS says a message was sent, if that can be believed; else when it was received."""
    received = info.get("received_timestamp", 0) * 1e-9 or time.time()
    sent = info.get("source_timestamp", 0) * 1e-9
    return sent if 0 <= received - sent <= TRANSIT_SECONDS else received


def type_name(message_class: type) -> str:
    return f"{message_class.__module__.partition('.')[0]}/msg/{message_class.__name__}"


def load_message_class(name: str) -> type:
    package, *_, message = name.split("/")
    try:
        return getattr(importlib.import_module(f"{package}.msg"), message)
    except (ImportError, AttributeError) as error:
        raise GroundingError(f"the message type {name} is not installed") from error
