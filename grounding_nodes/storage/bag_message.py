"""One message of a bag, which stays on disk until it is asked for."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rosbags.serde import SerdeError

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.storage.bag_file import Channel, unzstd
from grounding_nodes.storage.bag_types import layouts

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no CDR message begins like this
_KEPT_BYTES = 20_000  # a message this small is kept once read; an image is read anew
_MISFIT = (SerdeError, struct.error, AssertionError, IndexError, OverflowError, ValueError)


@dataclass(slots=True, eq=False)
class Recorded:
    """Reading a damaged message complains and gives None."""

    channel: Channel
    time: float
    """When it was received, in seconds."""
    _path: Path
    _load: Callable[[], bytes]
    _complain: Complain
    _data: bytes | None = None
    _stamp: float | None = None

    @property
    def topic(self) -> str:
        return self.channel.topic

    def read(self) -> Any:
        return self._decoded(self._deserialize)

    def cdr(self) -> bytes | None:
        """The message serialized as ROS 2 publishes it."""
        return self._decoded(self._to_cdr)

    def stamp(self) -> float:
        """For a type that begins with a header: its stamp, without decoding the rest; else 0."""
        if self._stamp is None:
            self._stamp = self._decoded(self._leading_stamp) or 0.0
        return self._stamp

    def _decoded(self, decode: Callable[[bytes], Any]) -> Any:
        try:
            return decode(self._bytes())
        except GroundingError as error:
            raise GroundingError(f"{self._path}: cannot read {self.topic}: {error}") from error
        except ValueError as error:
            self._complain(f"{self._path}: skipped a message on {self.topic}: {error}")
            return None

    def _bytes(self) -> bytes:
        if self.channel.serialization not in ("cdr", "ros1"):
            raise GroundingError(f"it is serialized as {self.channel.serialization!r}, not as CDR")
        data = self._data or self._load()
        if self.channel.serialization == "cdr" and data.startswith(_ZSTD_MAGIC):
            data = unzstd(data)
        if len(data) <= _KEPT_BYTES:
            self._data = data
        return data

    def _deserialize(self, data: bytes) -> Any:
        is_ros1 = self.channel.serialization == "ros1"
        for store in layouts(self.channel):
            deserialize = store.deserialize_ros1 if is_ros1 else store.deserialize_cdr
            try:
                return deserialize(memoryview(data), self.channel.type)
            except _MISFIT:
                continue
        raise ValueError(f"it is not a whole {self.channel.type}")

    def _to_cdr(self, data: bytes) -> bytes:
        if self.channel.serialization == "cdr":
            return data
        from grounding_nodes.storage.bag_ros1 import as_ros2

        return as_ros2(self._deserialize(data), self.channel.type)

    def _leading_stamp(self, data: bytes) -> float:
        if len(data) < 12:
            return 0.0
        # Four bytes come first: CDR's byte order, or ROS 1's sequence number.
        is_big_endian = self.channel.serialization == "cdr" and not data[1] & 1
        sec, nanosec = struct.unpack_from(">iI" if is_big_endian else "<iI", data, 4)
        return max(0.0, sec + nanosec * 1e-9)
