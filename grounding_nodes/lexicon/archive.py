"""A tree of dataclasses and arrays as bytes, without pickle."""

from __future__ import annotations

import dataclasses
import json
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def pack(root: object) -> bytes:
    """An object that is referred to twice is stored once."""
    records: list[list[Any]] = []
    places: dict[int, int] = {}
    blob = bytearray()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            start = len(blob)
            blob.extend(value.tobytes() + bytes(-value.nbytes % 16))
            return {"array": [value.dtype.str, value.shape, start]}
        if dataclasses.is_dataclass(value):
            if id(value) not in places:
                fields = [encode(getattr(value, field.name)) for field in dataclasses.fields(value)]
                places[id(value)] = len(records)
                records.append([type(value).__name__, *fields])
            return {"record": places[id(value)]}
        if isinstance(value, Mapping):
            return {"mapping": {key: encode(item) for key, item in value.items()}}
        return [encode(item) for item in value] if isinstance(value, tuple | list) else value

    encode(root)
    index = json.dumps(records, separators=(",", ":")).encode()
    body = len(index).to_bytes(8, "little") + index + blob
    return zlib.crc32(body).to_bytes(4, "little") + body


def unpack(data: bytes, classes: Iterable[type]) -> Any:
    """The root that was packed, built from `classes` alone. Raises ValueError when damaged."""
    if len(data) < 12 or zlib.crc32(data[4:]) != int.from_bytes(data[:4], "little"):
        raise ValueError("the checksum is wrong")
    end = 12 + int.from_bytes(data[4:12], "little")
    blob = data[end:]
    known = {cls.__name__: cls for cls in classes}
    records: list[Any] = []

    def decode(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decode, value))
            case {"array": [dtype, shape, start]}:
                return np.ndarray(shape, dtype, blob, start)
            case {"record": place}:
                return records[place]
            case {"mapping": items}:
                return {key: decode(item) for key, item in items.items()}
        return value

    for name, *fields in json.loads(data[12:end]):
        records.append(known[name](*map(decode, fields)))
    return records[-1]
