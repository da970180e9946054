"""The node that turns sensor messages into percepts."""

from __future__ import annotations

import ctypes
import platform
import threading
from functools import partial

from grounding import msg
from rclpy.serialization import deserialize_message

from grounding_nodes.episode import Percept
from grounding_nodes.live.feed import HEARTBEAT, Feed
from grounding_nodes.live.mailbox import Mailbox
from grounding_nodes.ros import qos
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.sensor_input import SensorInput
from grounding_nodes.ros.to_ros import percepts_to_ros
from grounding_nodes.sensing.config import Input, load_sensors
from grounding_nodes.sensing.perception import Perception

PAIRED_KEPT = 5
"""Detections need their very image. Of anything else only the newest message is kept."""


class SensorNode(SuiteNode):
    """Subscribes to the topics in the sensors file, and publishes `percepts`.

    Messages stay serialized until a worker thread is free, so a dropped frame costs little.
    """

    def __init__(self) -> None:
        super().__init__("sensor_node")
        sensors = load_sensors(self.path_parameter("sensors", "The sensors file."))
        self._perception = Perception(sensors, self.health.complain)
        self._perception.warm_up()
        _reuse_freed_memory()
        self._paired = sensors.paired_topics()
        self._feed = Feed(self._perception, self._publish)
        self._mailbox: Mailbox[tuple[str, type, bytes, float]] = Mailbox()
        self._percepts = self.advertise(msg.PerceptArray, "percepts", qos.stream())
        self.health.counts.update({"frames": 0, "dropped frames": 0})
        for source in self._perception.inputs:
            self.with_type_of(source.topic, source.type, partial(self._subscribe, source))
        self._closing = False
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def close(self) -> None:
        self._closing = True
        self._worker.join()

    def _subscribe(self, source: Input, message_class: type) -> None:
        depth = PAIRED_KEPT if source.topic in self._paired else 1

        def receive(serialized: bytes) -> None:
            letter = (source.topic, message_class, serialized, self.now())
            self.health.counts["frames"] += 1
            self.health.counts["dropped frames"] += self._mailbox.put(source.topic, letter, depth)

        SensorInput(self, message_class, source.topic, receive)

    def _work(self) -> None:
        while not self._closing:
            with self.health.surviving():
                if letter := self._mailbox.take(timeout=HEARTBEAT / 2):
                    topic, message_class, serialized, arrival = letter
                    self._feed.take(topic, deserialize_message(serialized, message_class), arrival)
                self._feed.tick(self.now())

    def _publish(self, percepts: list[Percept], _now: float) -> None:
        seen = self._perception
        self._percepts.publish(percepts_to_ros(percepts, seen.stamp, seen.frame_id, seen.anchors()))


def _reuse_freed_memory() -> None:
    """glibc hands each frame's buffers back to the kernel, at a quarter of the node's time."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 128 * 2**20)
        mallopt(mmap_threshold, 32 * 2**20)
