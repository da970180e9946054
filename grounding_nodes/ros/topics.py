"""The suite's topics by name and type, for what records and replays them. No ROS is imported."""

from __future__ import annotations

from grounding_nodes.sensing.config import SensorConfig

TALK = {
    "utterance": "std_msgs/msg/String",
    "utterance_stamped": "grounding/msg/Utterance",
    "correction": "grounding/msg/Correction",
    "statements": "grounding/msg/StatementArray",
    "reply": "std_msgs/msg/String",
}


def full_name(topic: str, namespace: str) -> str:
    return topic if topic.startswith("/") else "/" + f"{namespace.strip('/')}/{topic}".lstrip("/")


def recorded_topics(sensors: SensorConfig) -> tuple[dict[str, str], dict[str, str]]:
    """What a recording holds: all that is said, and all that is sensed."""
    speech = {source.topic: source.type for source in sensors.speech}
    return TALK | speech, {"percepts": "grounding/msg/PerceptArray", **dict(sensors.inputs())}
