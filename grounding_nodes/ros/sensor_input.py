"""A subscription to a sensor that gets large messages through, whatever the publisher's QoS."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from rclpy.qos import ReliabilityPolicy

from grounding_nodes.ros import qos
from grounding_nodes.ros.node import SuiteNode

LOSS_BORNE = 0.5
"""The share of frames that may be lost before resending, which adds delay, is the lesser evil."""
FRAMES_JUDGED = 5
RESENDING_SECONDS = 2.0
"""For how long after a resent frame the best-effort ones count as its duplicates."""


class SensorInput:
    """Best effort hears any publisher and never lags, but DDS then loses most messages that
    outgrow its buffers. When it does and the publisher can resend, listen reliably as well.
    """

    def __init__(
        self, node: SuiteNode, message_class: type, topic: str, receive: Callable[[bytes], None]
    ) -> None:
        self._node = node
        self._message_class = message_class
        self._receive = receive
        self._received = self._lost = 0
        self._is_also_reliable = False
        self._last_resent = -math.inf
        profile = qos.sensor_input()
        self._input = node.listen(
            message_class,
            topic,
            profile,
            self._on_frame,
            streams=True,
            raw=True,
            lost=self._on_loss,
        )

    def _on_frame(self, serialized: bytes) -> None:
        self._received += 1
        if not self._is_resending():
            self._receive(serialized)

    def _on_resent(self, serialized: bytes) -> None:
        self._last_resent = self._input.last_heard = time.monotonic()
        self._receive(serialized)

    def _is_resending(self) -> bool:
        return time.monotonic() - self._last_resent < RESENDING_SECONDS

    def _on_loss(self, frames: int) -> None:
        if self._is_resending():
            return
        self._node.health.counts.update({"frames": frames, "dropped frames": frames})
        self._lost += frames
        if self._lost + self._received < FRAMES_JUDGED:
            return
        if self._lost > LOSS_BORNE * (self._lost + self._received) and not self._ask_for_resends():
            self._node.health.complain(
                f"DDS loses most frames of {self._input.topic}; see Lost frames in docs/sensors.md"
            )
        self._received = self._lost = 0

    def _ask_for_resends(self) -> bool:
        publishers = self._node.get_publishers_info_by_topic(self._input.topic)
        offers = {publisher.qos_profile.reliability for publisher in publishers}
        if self._is_also_reliable or ReliabilityPolicy.RELIABLE not in offers:
            return False
        self._is_also_reliable = True
        self._node.create_subscription(
            self._message_class, self._input.topic, self._on_resent, qos.stream(), raw=True
        )
        return True
