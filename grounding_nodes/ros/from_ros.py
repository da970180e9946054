"""Messages to the suite's own types. No ROS is imported, so this reads a bag's messages too."""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import partial
from typing import Any

from grounding_nodes.episode import Percept, Scene
from grounding_nodes.errors import Complain
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.sensing.speech import SpeechSource


def seconds_from_ros(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def seconds_from_cdr(serialized: bytes) -> float:
    """The stamp of a serialized message that begins with a header, without decoding the rest."""
    little_endian = serialized[1] & 1
    sec, nanosec = struct.unpack_from("<iI" if little_endian else ">iI", serialized, 4)
    return sec + nanosec * 1e-9


def scene_from_ros(message: Any, complain: Complain) -> Scene:
    percepts = [
        Percept(
            percept.object_id,
            {group.name: group.values for group in percept.groups},
            percept.label,
            percept.attention,
            # A bag may hold another publisher's definition of the message, without periods.
            {g.name: g.periods for g in percept.groups if len(getattr(g, "periods", ()))},
        )
        for percept in message.percepts
    ]
    return Scene.of(percepts, complain)


def utterance_from_ros(message: Any) -> Utterance:
    stamp = seconds_from_ros(message.header.stamp)
    return Utterance(message.text, stamp, message.speaker, message.referent_id)


def utterance_readers(sensors: SensorConfig) -> dict[str, Callable[[Any], Utterance | None]]:
    """For each topic on which an operator is heard, what reads its messages."""
    return {
        "utterance": lambda message: Utterance(message.data),
        "utterance_stamped": utterance_from_ros,
        **{source.topic: partial(_utterance_from_speech, source) for source in sensors.speech},
    }


def _utterance_from_speech(source: SpeechSource, message: Any) -> Utterance | None:
    text = source.text_of(message)
    if text is None:
        return None
    stamp = seconds_from_ros(message.header.stamp) if hasattr(message, "header") else 0.0
    return Utterance(text, stamp, source.speaker)
