"""A node's health in words, for its log and for `/diagnostics`."""

from __future__ import annotations

import threading
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.node import Node
from rclpy.qos import HistoryPolicy, QoSCompatibility, qos_check_compatible

from grounding_nodes.errors import GroundingError

SILENT_AFTER = 5.0
RECENT = 10.0
"""Seconds for which skipped input keeps the level at WARN."""
MAX_REASONS = 100
"""Reasons can quote input, so a faulty publisher could otherwise fill the memory with them."""


@dataclass
class Input:
    """A topic that a node listens to."""

    topic: str
    """Its full name."""
    type: str
    qos: Any
    streams: bool
    """Whether silence is a fault, as it is for a camera and is not for an operator."""
    last_heard: float = field(default_factory=time.monotonic)


class Health:
    def __init__(self, node: Node) -> None:
        self.inputs: list[Input] = []
        self.counts: Counter[str] = Counter()
        self._node = node
        self._lock = threading.Lock()
        self._skipped: Counter[str] = Counter()
        self._last_skipped = (-RECENT, "")
        self._faults: dict[str, str] = {}
        self._logged_troubles: set[str] = set()

    def complain(self, reason: str) -> None:
        """Count a skipped part of the input, and log its reason the first time. Thread-safe."""
        with self._lock:
            if reason not in self._skipped and len(self._skipped) >= MAX_REASONS:
                reason = "input was skipped for further reasons"
            if reason not in self._skipped:
                self._node.get_logger().warning(reason)
            self._skipped[reason] += 1
            self._last_skipped = (time.monotonic(), reason)

    def set_fault(self, part: str, fault: str) -> None:
        """Say why a part of the node is not working, or with "" that it is. Thread-safe."""
        with self._lock:
            if fault and fault != self._faults.get(part):
                self._node.get_logger().error(fault)
            self._faults[part] = fault

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Report whatever goes wrong with one message, which must not take a robot's node down."""
        try:
            yield
        except GroundingError as error:
            self.complain(str(error))
        except Exception as error:
            reason = f"a message was skipped after a {type(error).__name__}"
            if reason not in self._skipped and len(self._skipped) < MAX_REASONS:
                self._node.get_logger().error(traceback.format_exc())
            self.complain(reason)

    def last_talk(self) -> float:
        """When, on the monotonic clock, an input that must lose nothing was last heard."""
        talk = (each for each in self.inputs if each.qos.history == HistoryPolicy.KEEP_ALL)
        return max((each.last_heard for each in talk), default=0.0)

    def status(self) -> DiagnosticStatus:
        troubles = [trouble for each in self.inputs if (trouble := self._trouble_with(each))]
        with self._lock:
            for trouble in set(troubles) - self._logged_troubles:
                self._node.get_logger().warning(trouble)
            self._logged_troubles = set(troubles)
            faults = [fault for fault in self._faults.values() if fault]
            when, reason = self._last_skipped
            counts = {**self.counts, "skipped": self._skipped.total(), **self._skipped}
        if time.monotonic() - when < RECENT:
            troubles.append(reason)
        level = DiagnosticStatus.WARN if troubles else DiagnosticStatus.OK
        return DiagnosticStatus(
            level=DiagnosticStatus.ERROR if faults else level,
            name=f"{self._node.get_namespace().rstrip('/')}/{self._node.get_name()}",
            message="; ".join(faults + troubles) or "OK",
            values=[KeyValue(key=key, value=str(count)) for key, count in counts.items()],
        )

    def _trouble_with(self, source: Input) -> str:
        publishers = self._node.get_publishers_info_by_topic(source.topic)
        for publisher in publishers:
            if source.type and publisher.topic_type != source.type:
                return f"{source.topic} is published as {publisher.topic_type}, not {source.type}"
            verdict, why = qos_check_compatible(publisher.qos_profile, source.qos)
            if verdict == QoSCompatibility.ERROR:
                return f"{source.topic} has an incompatible QoS: {why.removeprefix('ERROR: ')}"
        if source.streams and time.monotonic() - source.last_heard > SILENT_AFTER:
            return f"{source.topic} is silent" + ("" if publishers else ": nobody publishes it")
        return ""
