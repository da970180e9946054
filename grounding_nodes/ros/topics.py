"""The suite's topics by name and type, for what records and replays them. No ROS is imported."""

from __future__ import annotations

from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.sensing.perception import Perception

TALK = {
    "utterance": "std_msgs/msg/String",
    "utterance_stamped": "grounding/msg/Utterance",
    "correction": "grounding/msg/Correction",
    "statements": "grounding/msg/StatementArray",
    "reply": "std_msgs/msg/String",
}


def full_name(topic: str, namespace: str) -> str:
    return topic if topic.startswith("/") else "/" + f"{namespace.strip('/')}/{topic}".lstrip("/")


def sensor_topics(sensors: SensorConfig) -> dict[str, str]:
    """Each topic that the sensor node reads, with its type if the file gives it."""
    return dict(Perception(sensors, lambda _: None).inputs)


def recorded_topics(sensors: SensorConfig) -> tuple[dict[str, str], dict[str, str]]:
    """What a recording holds: all that is said, and all that is sensed."""
    speech = {source.topic: source.type for source in sensors.speech}
    return TALK | speech, {"percepts": "grounding/msg/PerceptArray", **sensor_topics(sensors)}
