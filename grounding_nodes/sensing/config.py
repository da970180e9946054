"""The sensors file: which topics to read, and what to make of each."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.field_path import FieldPath
from grounding_nodes.sensing.speech import SpeechSource
from grounding_nodes.yaml_file import Entry, read_yaml

MAX_SOURCES = 64
MAX_PATHS = 128
"""In one group. A path may stand for a whole array."""
DETECTIONS_2D = "vision_msgs/msg/Detection2DArray"
_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_POINTS_TYPES = (
    "sensor_msgs/msg/LaserScan",
    "sensor_msgs/msg/PointCloud2",
    "vision_msgs/msg/Detection3DArray",
)
_IMAGE_GROUPS = ("colour", "size", "position", "shape", "speed", "distance")
_METRIC_GROUPS = ("size", "position", "speed")
_KEYS = {
    "fields": ("object", "label", "groups", "periods"),
    "image": ("detections", "min_score", "min_size"),
    "points": ("gap", "min_points", "max_size", "max_range", "min_score"),
}
_COMMON_KEYS = ("kind", "topic", "type", "timeout")
_FRAME_TIMEOUT = 1.5  # seconds: lets a sensor that reports once a second be a little late
_NAMED_PERIODS = {"radians": math.tau, "degrees": 360.0}
_TOPIC = re.compile(r"(~/|/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_TYPE = re.compile(r"([a-z][a-z0-9_]*)/(?:msg/)?([A-Z][A-Za-z0-9]*)")


@dataclass(frozen=True)
class FieldsSource:
    topic: str
    type: str
    object_id: str
    groups: Mapping[str, tuple[FieldPath, ...]]
    periods: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """For a group with angles, the period of each of its paths."""
    label: str = ""
    timeout: float = 10.0
    """Seconds for which a reading holds. Thermometers and batteries report slowly."""


@dataclass(frozen=True)
class ImageSource:
    topic: str
    type: str = ""
    detections: str = ""
    min_score: float = 0.0
    min_size: float = 0.015
    """The side of the smallest square that segmentation reports, in image widths."""
    timeout: float = _FRAME_TIMEOUT


@dataclass(frozen=True)
class PointsSource:
    topic: str
    type: str = ""
    gap: float | None = None
    """Metres between two objects; by default it grows with range, as a sensor's beams spread."""
    min_points: float | None = None
    max_size: float = 2.5
    """Metres. People and furniture are smaller, walls larger."""
    max_range: float = 100.0
    min_score: float = 0.0
    timeout: float = _FRAME_TIMEOUT


Source = FieldsSource | ImageSource | PointsSource


class Input(NamedTuple):
    topic: str
    type: str
    """Such as "sensor_msgs/msg/Image"; empty when the graph or the bag should tell."""


def inputs_of(source: Source) -> list[Input]:
    inputs = [Input(source.topic, source.type)]
    if isinstance(source, ImageSource) and source.detections:
        inputs.append(Input(source.detections, DETECTIONS_2D))
    return inputs


@dataclass(frozen=True)
class SensorConfig:
    sources: list[Source] = field(default_factory=list)
    speech: list[SpeechSource] = field(default_factory=list)

    def inputs(self) -> list[Input]:
        """The sources' topics, each once."""
        types: dict[str, str] = {}
        for source in self.sources:
            for topic, message_type in inputs_of(source):
                types[topic] = types.get(topic) or message_type
        return [Input(*item) for item in types.items()]

    def paired_topics(self) -> set[str]:
        """Those of images and their detections, whose messages are of use only together."""
        pairs = (inputs for inputs in map(inputs_of, self.sources) if len(inputs) > 1)
        return {topic for pair in pairs for topic, _ in pair}

    def point_group_names(self) -> dict[str, str]:
        """Beside a camera, groups in metres take names of their own: one name, one unit."""
        has_camera = any(isinstance(source, ImageSource) for source in self.sources)
        return {name: f"{name}_3d" if has_camera else name for name in _METRIC_GROUPS}


def load_sensors(path: Path | str | None) -> SensorConfig:
    if not path:
        return SensorConfig()
    sections = read_yaml(Path(path)).fields(("sources", "speech"))
    entries = {name: section.items() for name, section in sections.items()}
    for name, listed in entries.items():
        if len(listed) > MAX_SOURCES:
            raise sections[name].fault(f"{name} has more than {MAX_SOURCES} entries")
    config = SensorConfig(
        [_source(entry) for entry in entries.get("sources", ())],
        [_speech(entry) for entry in entries.get("speech", ())],
    )
    _check_topics(config, [*entries.get("sources", ()), *entries.get("speech", ())])
    _check_groups(config, entries.get("sources", []))
    return config


def _source(entry: Entry) -> Source:
    any_keys = dict.fromkeys(key for keys in (_COMMON_KEYS, *_KEYS.values()) for key in keys)
    keys = _fields(entry, any_keys, required=("kind", "topic"))
    kind = keys["kind"].text().lower()
    if kind not in _KEYS:
        raise keys["kind"].fault(f"unknown kind {kind!r}; the kinds are {', '.join(_KEYS)}")
    for key, value in keys.items():
        if key not in _COMMON_KEYS + _KEYS[kind]:
            raise value.fault(f"kind {kind!r} has no {key!r}; it has {', '.join(_KEYS[kind])}")
    topic = _topic(keys["topic"])
    numeric = ("timeout", "min_score", "min_size", "gap", "min_points", "max_size", "max_range")
    numbers = {key: _amount(key, keys[key]) for key in numeric if key in keys}
    if kind == "points":
        return PointsSource(topic, _type(keys.get("type"), _POINTS_TYPES), **numbers)
    if kind == "image":
        detections = _topic(keys["detections"]) if "detections" in keys else ""
        return ImageSource(topic, _type(keys.get("type"), _IMAGE_TYPES), detections, **numbers)
    _fields(entry, any_keys, required=("object", "groups"))
    groups = _groups(keys["groups"])
    return FieldsSource(
        topic,
        _type(keys.get("type")),
        _name(keys["object"]),
        groups,
        _periods(keys["periods"], groups) if "periods" in keys else {},
        _name(keys["label"]) if "label" in keys else "",
        **numbers,
    )


def _speech(entry: Entry) -> SpeechSource:
    if not entry.is_mapping:
        return SpeechSource(_topic(entry))
    keys = _fields(entry, ("topic", "type", "field", "final", "speaker"), required=("topic",))
    return SpeechSource(
        _topic(keys["topic"]),
        _type(keys.get("type")),
        _path(keys["field"]) if "field" in keys else None,
        _path(keys["final"]) if "final" in keys else None,
        _name(keys["speaker"]) if "speaker" in keys else "",
    )


def _fields(entry: Entry, known: Collection[str], required: Collection[str]) -> dict[str, Entry]:
    for key, value in entry.mapping().items():
        if key.isdigit():  # between braces, YAML reads "gap: 0,25" as two entries
            raise value.fault(f"write a decimal point, not a comma, before {key}")
    keys = {key: value for key, value in entry.fields(known).items() if not value.is_blank}
    for key in required:
        if key not in keys:
            raise entry.fault(f"this entry needs {key!r}")
    return keys


def _topic(entry: Entry) -> str:
    if not _TOPIC.fullmatch(_name(entry)):
        raise entry.fault(f"{entry.text()!r} is not a topic name such as /camera/image_raw")
    return entry.text()


def _type(entry: Entry | None, allowed: Collection[str] = ()) -> str:
    if entry is None:
        return ""
    for name in allowed:
        spellings = (name, name.replace("/msg/", "/"), name.rpartition("/")[2])
        if entry.text().lower() in map(str.lower, spellings):
            return name
    if allowed:
        raise entry.fault(f"the type must be {' or '.join(allowed)}, not {entry.text()!r}")
    if not (parts := _TYPE.fullmatch(entry.text())):
        raise entry.fault(f"{entry.text()!r} is not a type such as sensor_msgs/msg/Temperature")
    return f"{parts[1]}/msg/{parts[2]}"


def _name(entry: Entry) -> str:
    if len(entry.text()) > limits.NAME_CHARACTERS:
        raise entry.fault(f"a name has more than {limits.NAME_CHARACTERS} characters")
    return entry.text()


def _amount(key: str, entry: Entry) -> float:
    least, most = {"min_score": (0, 100), "min_size": (0.001, 1)}.get(key, (0.001, 1_000_000))
    if not least <= entry.number() <= most:
        raise entry.fault(f"{key} must be between {least:,} and {most:,}")
    return entry.number()


def _path(entry: Entry) -> FieldPath:
    text = entry.text()
    try:
        return FieldPath.parse(text)
    except GroundingError as error:
        raise entry.fault(str(error)) from None


def _groups(entry: Entry) -> dict[str, tuple[FieldPath, ...]]:
    if len(entry.mapping()) > limits.GROUPS:
        raise entry.fault(f"there are more than {limits.GROUPS} sensor groups")
    groups = {}
    for name, paths in entry.mapping().items():
        if not 0 < len(name) <= limits.NAME_CHARACTERS:
            raise paths.fault(f"a group's name needs 1 to {limits.NAME_CHARACTERS} characters")
        if not 0 < len(paths.items()) <= MAX_PATHS:
            raise paths.fault(f"group {name!r} needs 1 to {MAX_PATHS} fields")
        groups[name] = tuple(map(_path, paths.items()))
    return groups


def _periods(
    entry: Entry, groups: Mapping[str, tuple[FieldPath, ...]]
) -> dict[str, tuple[float, ...]]:
    spellings = {name.lower(): name for name in groups}
    periods = {}
    for key, given in entry.fields(spellings).items():
        name = spellings[key]
        values = [
            _NAMED_PERIODS.get(item.text().lower()) or item.number() for item in given.items()
        ]
        if len(values) not in (1, len(groups[name])) or min(values) < 0:
            raise given.fault(f"give {name!r} one period, or one for each field, none negative")
        periods[name] = tuple(values * (len(groups[name]) // len(values)))
    return periods


def _check_topics(config: SensorConfig, entries: list[Entry]) -> None:
    types: dict[str, str] = {}
    used = set()
    sources: list[Source | SpeechSource] = [*config.sources, *config.speech]
    for source, entry in zip(sources, entries, strict=True):
        if source.type and types.setdefault(source.topic, source.type) != source.type:
            raise entry.fault(f"{source.topic} already has the type {types[source.topic]}")
        detections = getattr(source, "detections", "")
        if detections == source.topic:
            raise entry.fault("the detections need a topic of their own")
        use = (type(source), source.topic, detections)
        if use in used and not isinstance(source, FieldsSource):
            raise entry.fault(f"{source.topic} is listed twice")
        used.add(use)


def _check_groups(config: SensorConfig, entries: list[Entry]) -> None:
    built_in: set[str] = set()
    if any(isinstance(source, ImageSource) for source in config.sources):
        built_in.update(_IMAGE_GROUPS)
    if any(isinstance(source, PointsSource) for source in config.sources):
        built_in.update(config.point_group_names().values(), ["colour"])
    fed: set[tuple[str, str]] = set()
    for source, entry in zip(config.sources, entries, strict=True):
        if not isinstance(source, FieldsSource):
            continue
        for name in source.groups:
            if name in built_in:
                raise entry.fault(f"rename group {name!r}: an image or points source gives it too")
            if (source.object_id, name) in fed:
                raise entry.fault(f"{source.object_id!r} already has a group {name!r}")
            fed.add((source.object_id, name))
        if len(built_in | {name for _, name in fed}) > limits.GROUPS:
            raise entry.fault(f"there are more than {limits.GROUPS} sensor groups")
