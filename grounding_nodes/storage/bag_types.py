"""Message definitions: those in a bag, and those that a bag without any leaves us to find."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path

from rosbags.interfaces import Nodetype
from rosbags.interfaces.typing import Typesdict
from rosbags.typesys import (
    Stores,
    TypesysError,
    get_types_from_idl,
    get_types_from_msg,
    get_typestore,
)
from rosbags.typesys.store import Typestore

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.bag_file import Channel

_TYPE_NAME = re.compile(r"(\w+)/msg/(\w+)")
_IDL_HEADING = re.compile(r"^={80}\nIDL: .*\n", re.MULTILINE)
_HEADER = "std_msgs/Header header; "
_DETECTION = _HEADER + "ObjectHypothesisWithPose[] results; BoundingBox{} bbox; string id"
_SPEECH = _HEADER + "string incremental; string final; float64 confidence"
# The optional packages' layouts, for machines that lack them.
_OPTIONAL = {
    "vision_msgs/msg/Detection2DArray": _HEADER + "Detection2D[] detections",
    "vision_msgs/msg/Detection3DArray": _HEADER + "Detection3D[] detections",
    "vision_msgs/msg/Detection2D": _DETECTION.format("2D"),
    "vision_msgs/msg/Detection3D": _DETECTION.format("3D"),
    "vision_msgs/msg/ObjectHypothesisWithPose": (
        "ObjectHypothesis hypothesis; geometry_msgs/PoseWithCovariance pose"
    ),
    "vision_msgs/msg/ObjectHypothesis": "string class_id; float64 score",
    "vision_msgs/msg/BoundingBox2D": "Pose2D center; float64 size_x; float64 size_y",
    "vision_msgs/msg/BoundingBox3D": "geometry_msgs/Pose center; geometry_msgs/Vector3 size",
    "vision_msgs/msg/Pose2D": "Point2D position; float64 theta",
    "vision_msgs/msg/Point2D": "float64 x; float64 y",
    "hri_msgs/msg/LiveSpeech": _SPEECH + "; string language",
}
# Layouts of Humble's time, which is when bags held no definitions, that have changed since.
_EARLIER = {
    "hri_msgs/msg/LiveSpeech": _SPEECH,
    "sensor_msgs/msg/Range": (
        _HEADER + "uint8 radiation_type; float32 field_of_view; "
        "float32 min_range; float32 max_range; float32 range"
    ),
}


def layouts(channel: Channel) -> Iterator[Typestore]:
    """The ways in which the channel's messages may be laid out, the likeliest first."""
    if embedded := _embedded(channel):
        yield embedded
        return
    yield known_type(channel.type)
    yield _shipped_type(channel.type, is_earlier=True)
    yield _shipped_type(channel.type, is_earlier=False)


@cache
def known_type(name: str) -> Typestore:
    """A store with the type and all that it uses, as this machine's ROS 2 defines it if it can."""
    return _store(_with_parts(name, prefer_installed=True, is_earlier=False))


@cache
def _shipped_type(name: str, is_earlier: bool) -> Typestore:
    return _store(_with_parts(name, prefer_installed=False, is_earlier=is_earlier))


@lru_cache(maxsize=256)
def _embedded(channel: Channel) -> Typestore | None:
    if not channel.definition.strip():
        return None
    try:
        if not channel.is_idl:
            return _store(get_types_from_msg(channel.definition, channel.type), channel.type)
        types: Typesdict = {}
        for text in filter(str.strip, _IDL_HEADING.split(channel.definition)):
            types.update(get_types_from_idl(text))
        return _store(types, channel.type)
    except Exception:  # a damaged definition can fail anywhere in the parser or code generator
        if channel.serialization == "ros1":
            raise GroundingError(f"its definition of {channel.type} cannot be read") from None
        return None


def _store(types: Typesdict, main_type: str = "") -> Typestore:
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    if main_type:
        store.get_msgdef(main_type)  # fails now if a part is missing
    return store


def _with_parts(name: str, prefer_installed: bool, is_earlier: bool) -> Typesdict:
    types: Typesdict = {}
    missing = [name]
    while missing:
        part = missing.pop()
        if part in types:
            continue
        found = (prefer_installed and _installed(part)) or _shipped(part, is_earlier)
        if not (found := found or _installed(part)):
            raise GroundingError(
                f"the type {part} is not defined in the bag or on this machine; "
                "source the ROS 2 workspace that has it"
            )
        types[part] = found[part]
        for _, (kind, detail) in types[part][1]:
            element = detail[0] if kind in (Nodetype.ARRAY, Nodetype.SEQUENCE) else (kind, detail)
            if element[0] == Nodetype.NAME:
                missing.append(str(element[1]))
    return types


def _installed(name: str) -> Typesdict:
    if not (parts := _TYPE_NAME.fullmatch(name)) or parts[1] == "grounding":
        return {}
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        try:
            path = Path(prefix, "share", parts[1], "msg", f"{parts[2]}.msg")
            return get_types_from_msg(path.read_text("utf-8"), name)
        except (OSError, UnicodeDecodeError, TypesysError):
            continue
    return {}


def _shipped(name: str, is_earlier: bool) -> Typesdict:
    if (parts := _TYPE_NAME.fullmatch(name)) and parts[1] == "grounding":
        file = resources.files("grounding_nodes") / "interfaces" / f"{parts[2]}.msg"
        return get_types_from_msg(file.read_text("utf-8"), name) if file.is_file() else {}
    if fields := (is_earlier and _EARLIER.get(name)) or _OPTIONAL.get(name):
        return get_types_from_msg(fields.replace("; ", "\n"), name)
    standard = get_typestore(Stores.LATEST).fielddefs
    return {name: standard[name]} if name in standard else {}
