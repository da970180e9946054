"""Plays a bag onto the topics, where there is no `ros2 bag`."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Collection

from rclpy.duration import Duration
from rosgraph_msgs.msg import Clock

from grounding_nodes.ros import qos
from grounding_nodes.ros.node import SuiteNode, load_message_class
from grounding_nodes.ros.to_ros import stamp_to_ros
from grounding_nodes.storage.bag import Bag

SETTLING_SECONDS, DISCOVERY_SECONDS = 1.5, 10.0
"""DDS cannot say when all subscribers are found, and messages sent earlier miss the rest. So play
begins when no new one has come for the first of these, or none at all for the second."""
CLOCK_SECONDS = 0.025


class Player(SuiteNode):
    def __init__(
        self, bag: Bag, talk: Collection[str], streams: Collection[str], clock: bool
    ) -> None:
        super().__init__(f"grounding_player_{os.getpid()}")
        self._bag = bag
        self._outputs = {
            topic: self.advertise(
                load_message_class(bag.topics[topic]),
                topic,
                qos.talk() if topic in talk else qos.stream(),
            )
            for topic in (*talk, *streams)
        }
        self._bag_clock = self.advertise(Clock, "/clock", qos.stream()) if clock else None
        self._await_subscribers()

    def play(self, rate: float, progress: Callable[[float], None]) -> None:
        total = self._bag.count(self._outputs)
        due, previous = time.monotonic(), math.inf
        messages = self._bag.raw_messages(self._outputs)
        for played, (topic, received, serialized) in enumerate(messages, 1):
            # Time steps back in a bag that was recorded over a simulator's restart.
            due, previous = due + max(received - previous, 0.0) / rate, received
            while (ahead := due - time.monotonic()) > 0:
                self._tell_time(received - ahead * rate)
                time.sleep(min(ahead, CLOCK_SECONDS))
            self._tell_time(received)
            self._outputs[topic].publish(bytes(serialized))
            progress(played / total)

    def close(self) -> None:
        for publisher in self._outputs.values():
            publisher.wait_for_all_acked(Duration(seconds=1))

    def _await_subscribers(self) -> None:
        found, start = 0, time.monotonic() + DISCOVERY_SECONDS
        while time.monotonic() < start:
            count = sum(output.get_subscription_count() for output in self._outputs.values())
            if count > found:
                found, start = count, time.monotonic() + SETTLING_SECONDS
            time.sleep(CLOCK_SECONDS)

    def _tell_time(self, seconds: float) -> None:
        if self._bag_clock:
            self._bag_clock.publish(Clock(clock=stamp_to_ros(seconds)))
