"""Reads one ROS 1 bag file, and recasts its messages for ROS 2."""

from __future__ import annotations

import io
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.rosbag1 import Reader
from rosbags.rosbag1.reader import Header, RecordType, read_bytes, read_uint32
from rosbags.serde import SerdeError
from rosbags.typesys.store import Typestore

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.bag_file import Channel
from grounding_nodes.storage.bag_types import known_type

# vision_msgs renamed one field in ROS 2, and moved others into parts of their own.
_EARLIER_NAMES = {"class_id": "id"}
_NEW_PARTS = ("vision_msgs/msg/ObjectHypothesis", "vision_msgs/msg/Point2D")


class Ros1File:
    """On damaged files the library raises errors of many kinds, so all are caught here."""

    def __init__(self, path: Path) -> None:
        self._reader = Reader(path)
        try:
            self._reader.open()
        except Exception as error:
            raise GroundingError(
                "it is not a whole ROS 1 bag; if its recorder died, run `rosbag reindex` on it"
            ) from error
        self.channels = {
            link.id: Channel(f"/{link.topic.lstrip('/')}", link.msgtype, "ros1", link.msgdef.data)
            for link in self._reader.connections
        }
        entries = sorted(
            (entry.chunk_pos, entry.offset, number, entry.time)
            for number, index in self._reader.indexes.items()
            for entry in index
        )
        self.index = np.array(entries, np.int64).reshape(-1, 4)[:, [2, 3, 0, 1]]
        self._chunk = lru_cache(maxsize=4)(self._unpack_chunk)

    def read(self, *place: int) -> bytes:
        chunk, offset = place
        try:
            records = io.BytesIO(self._chunk(chunk))
            records.seek(offset)
            while True:  # a connection's record may stand before its first message
                kind = Header.read(records).get_uint8("op")
                data = read_bytes(records, read_uint32(records))
                if kind == RecordType.MSGDATA:
                    return data
        except Exception as error:
            raise ValueError("its chunk is damaged") from error

    def close(self) -> None:
        self._chunk.cache_clear()
        self._reader.close()

    def _unpack_chunk(self, position: int) -> bytes:
        chunk, file = self._reader.chunks[position], cast(BinaryIO, self._reader.bio)
        file.seek(chunk.datapos)
        return chunk.decompressor(read_bytes(file, chunk.datasize))


def as_ros2(message: Any, type_name: str) -> bytes:
    """A ROS 1 message as CDR. Fields are matched by name, since many layouts have changed."""
    store = known_type(type_name)
    try:
        return bytes(
            store.serialize_cdr(_recast(message, Nodetype.NAME, type_name, store), type_name)
        )
    except (TypeError, SerdeError, struct.error) as error:
        raise ValueError(f"it does not fit ROS 2's {type_name}") from error


def _recast(old: Any, kind: Nodetype, detail: Any, store: Typestore) -> Any:
    """`old` as a value of the type that `kind` and `detail` describe; None gives its zero."""
    if kind == Nodetype.NAME:
        parts = {name.lower(): part for name, part in getattr(old, "__dict__", {}).items()}
        fields = []
        for name, (its_kind, its_detail) in store.fielddefs[detail][1]:
            earlier = old if its_detail in _NEW_PARTS else parts.get(_EARLIER_NAMES.get(name))
            fields.append(_recast(parts.get(name, earlier), its_kind, its_detail, store))
        return store.types[detail](*fields)
    if kind == Nodetype.BASE:
        if detail[0] == "string":
            return "" if old is None else str(old)
        return 0 if old is None else old
    (item_kind, item_detail), length = detail
    if old is None:
        old = [None] * (length if kind == Nodetype.ARRAY else 0)
    if item_kind == Nodetype.NAME or item_detail[0] == "string":
        return [_recast(item, item_kind, item_detail, store) for item in old]
    dtype = {"byte": "int8", "char": "uint8"}.get(item_detail[0], item_detail[0])
    return (
        old.astype(dtype, copy=False) if isinstance(old, np.ndarray) else np.zeros(len(old), dtype)
    )
