"""Records topics to a rosbag2, where there is no `ros2 bag`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial

from grounding_nodes.ros import qos
from grounding_nodes.ros.node import SuiteNode, type_name
from grounding_nodes.storage.bag_types import known_type
from grounding_nodes.storage.bag_writer import BagWriter


class Recorder(SuiteNode):
    """`talk` and `streams` map topics to types, which may be empty. No talk may be lost."""

    def __init__(
        self,
        bag: BagWriter,
        talk: Mapping[str, str],
        streams: Mapping[str, str],
        namespace: str,
        keep_namespace: bool,
    ) -> None:
        super().__init__(f"grounding_recorder_{os.getpid()}", namespace=namespace)
        self._bag = bag
        self._prefix = "" if keep_namespace else self.get_namespace().rstrip("/")
        self.every(1.0, bag.flush)
        for topic, declared in {**talk, **streams}.items():
            self.with_type_of(topic, declared, partial(self._record, topic, topic in talk))

    def _record(self, topic: str, reliably: bool, message_class: type) -> None:
        name = self.resolve_topic_name(topic).removeprefix(self._prefix)
        message_type = type_name(message_class)
        known_type(message_type)  # slow at first, which would delay the first messages' times

        def write(serialized: bytes) -> None:
            self._bag.write(name, message_type, round(self.message_sent * 1e9), serialized)

        stream = qos.percepts_input() if topic == "percepts" else qos.sensor_input()
        profile = qos.talk_input() if reliably else stream
        self.listen(message_class, topic, profile, write, raw=True)
