"""The topics on which an operator is heard. The chat node and the grounding node hear them all."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from grounding import msg
from std_msgs.msg import String

from grounding_nodes.live.pairing import Utterance
from grounding_nodes.ros import qos
from grounding_nodes.ros.from_ros import utterance_readers
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.sensing.config import load_sensors


def listen_to_operator(node: SuiteNode, heard: Callable[[Utterance], None]) -> None:
    sensors = load_sensors(node.path_parameter("sensors", "The sensors file, for its speech."))
    readers = utterance_readers(sensors)

    def listen(topic: str, message_class: type) -> None:
        def receive(message: Any) -> None:
            if utterance := readers[topic](message):
                heard(utterance)

        node.listen(message_class, topic, qos.talk_input(), receive)

    listen("utterance", String)
    listen("utterance_stamped", msg.Utterance)
    for source in sensors.speech:
        node.with_type_of(source.topic, source.type, partial(listen, source.topic))
