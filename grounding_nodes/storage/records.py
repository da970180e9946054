"""The journal's records as bytes. Users' states hold these, so the layout never changes.

A record is a line of ASCII JSON; an episode's is followed by its arrays as little-endian float32:
the attention, then each group in the order of their names. Stored records are compressed with
zlib, whose checksum finds the damage that SQLite's own checks of its structure cannot.
"""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from grounding_nodes.episode import Episode, Scene

_FLOAT = np.dtype("<f4")
# ASCII escapes carry NULs and lone surrogates, which SQLite's text does not.
_json_line = json.JSONEncoder(separators=(",", ":"), ensure_ascii=True).encode


class Kind(IntEnum):
    EPISODE = 1
    FORGET_WORD = 2
    FORGET_GROUP = 3
    LESSON = 4
    EXAMPLE = 5


@dataclass(frozen=True)
class ForgetWord:
    word: str


@dataclass(frozen=True)
class ForgetGroup:
    group: str


Event = Episode | ForgetWord | ForgetGroup


def json_bytes(value: Any) -> bytes:
    return _json_line(value).encode()


def episode_bytes(episode: Episode) -> bytes:
    """The same bytes for the same content, wherever the episode came from."""
    scene = episode.scene
    names = sorted(scene.groups)
    groups = [
        (name, scene.groups[name].shape[1], [float(p) for p in scene.periods.get(name, ())])
        for name in names
    ]
    stamp = None if episode.stamp is None else float(episode.stamp)
    labels = scene.labels if any(scene.labels) else ()
    head = [episode.text, episode.speaker, episode.referent, stamp, scene.ids, labels, groups]
    values = np.concatenate([scene.attention, *(scene.groups[name].ravel() for name in names)])
    # NaN and zero each have several bit patterns.
    values[np.isnan(values)] = np.nan
    values += 0
    return json_bytes(head) + b"\n" + values.astype(_FLOAT, copy=False).tobytes()


def pack(record: bytes) -> bytes:
    return zlib.compress(record, level=1)


def unpack(kind: int, body: bytes) -> Any:
    """An `Event`, or a lesson's or an example's plain data."""
    line, _, arrays = zlib.decompress(body).partition(b"\n")
    match kind, json.loads(line.decode()):
        case Kind.EPISODE, list(head):
            return _episode(head, arrays)
        case Kind.FORGET_WORD, str(word):
            return ForgetWord(word)
        case Kind.FORGET_GROUP, str(group):
            return ForgetGroup(group)
        case Kind.LESSON | Kind.EXAMPLE, dict(data):
            return data
    raise ValueError("the record is not of its kind")


def _episode(head: list[Any], arrays: bytes) -> Episode:
    text, speaker, referent, stamp, ids, labels, layout = head
    values = np.frombuffer(arrays, _FLOAT).astype(np.float32)
    objects = start = len(ids)
    groups = {}
    for name, width, _ in layout:
        groups[name] = values[start : start + objects * width].reshape(objects, width)
        start += objects * width
    scene = Scene(
        ids=tuple(ids),
        labels=tuple(labels) or ("",) * objects,
        attention=values[:objects],
        groups=groups,
        periods={name: tuple(periods) for name, _, periods in layout if periods},
    )
    return Episode(text, scene, referent, stamp, speaker)
