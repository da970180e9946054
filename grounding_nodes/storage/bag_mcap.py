"""Reads one MCAP file (https://mcap.dev/spec).

The rosbags library refuses a file whose recorder died, and copies out every message of each chunk
it passes. This reader needs no footer, and reads only the messages that are asked for.
"""

from __future__ import annotations

import io
import struct
import zlib
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import lz4.frame
import numpy as np

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.storage.bag_file import (
    CUT_SHORT,
    MAX_RECORD_BYTES,
    Channel,
    unzstd,
)

_MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _MESSAGE_INDEX = range(2, 8)
_RECORD_HEAD = struct.Struct("<BQ")  # kind, length
_MESSAGE_HEAD = struct.Struct("<HIQQ")  # channel, sequence, receive time, publish time
_CHUNK_HEAD = struct.Struct("<QQQI")  # first and last time, unpacked size, checksum
_NO_CHUNK = -1
_DAMAGE = (ValueError, OverflowError, RuntimeError, struct.error)  # lz4 raises RuntimeError


class McapFile:
    def __init__(self, path: Path, complain: Complain) -> None:
        self._file = path.open("rb")
        self._schemas: dict[int, tuple[str, str, str]] = {}
        self.channels: dict[int, Channel] = {}
        self._found = array("q")  # for each message: channel, time, chunk, offset
        # A few, since chunks may overlap in time.
        self._chunk = lru_cache(maxsize=4)(self._open_chunk)
        try:
            if self._file.read(len(_MAGIC)) != _MAGIC:
                raise GroundingError("it is not an MCAP file")
            if not self._scan():
                complain(CUT_SHORT)
        except BaseException:
            self.close()
            raise
        self.index = np.frombuffer(self._found, np.int64).reshape(-1, 4)

    def read(self, *place: int) -> bytes:
        chunk, offset = place
        try:
            stream, base, _ = self._chunk(chunk)
            stream.seek(base + offset)
            kind, length = _RECORD_HEAD.unpack(stream.read(_RECORD_HEAD.size))
            if kind != _MESSAGE:
                raise ValueError
            stream.seek(_MESSAGE_HEAD.size, io.SEEK_CUR)
            return _read(stream, length - _MESSAGE_HEAD.size)
        except (*_DAMAGE, OSError) as error:
            raise ValueError("its chunk is damaged") from error

    def close(self) -> None:
        self._chunk.cache_clear()
        self._file.close()

    def _scan(self) -> bool:
        """Find every message and channel. False if part of the file is missing or damaged."""
        size = self._file.seek(0, io.SEEK_END)
        chunks: dict[int, list[bytes]] = {}
        indexes: list[bytes] = []
        is_whole = False
        try:
            for kind, start, length in _walk(self._file, len(_MAGIC), size):
                if kind == _FOOTER:
                    is_whole = True
                    break
                if kind == _CHUNK:
                    indexes = chunks[start] = []
                elif kind == _MESSAGE_INDEX:
                    indexes.append(_read(self._file, length))
                else:
                    self._note(self._file, kind, _NO_CHUNK, start)
        except _DAMAGE:
            pass
        if not is_whole:
            indexes.clear()  # the last chunk's may be incomplete
        for start, indexes in chunks.items():
            try:
                self._scan_chunk(start, indexes)
            except _DAMAGE:
                is_whole = False
        return is_whole

    def _scan_chunk(self, chunk: int, indexes: list[bytes]) -> None:
        numbers = [int.from_bytes(index[:2], "little") for index in indexes]
        if numbers and all(number in self.channels for number in numbers):
            entries = [
                (offset, number, time)
                for number, index in zip(numbers, indexes, strict=True)
                for time, offset in struct.iter_unpack("<qq", index[6:])
            ]
            for offset, number, time in sorted(entries):
                self._found.extend((number, time, chunk, offset))
            return
        stream, base, size = self._chunk(chunk)
        for kind, start, _ in _walk(stream, base, base + size):
            self._note(stream, kind, chunk, start - base)

    def _note(self, stream: BinaryIO, kind: int, chunk: int, offset: int) -> None:
        """Take note of the record at whose content `stream` stands."""
        if kind == _MESSAGE:
            number, _, time, _ = _MESSAGE_HEAD.unpack(stream.read(_MESSAGE_HEAD.size))
            self._found.extend(array("q", (number, time, chunk, offset)))
        elif kind == _SCHEMA:
            (number,) = struct.unpack("<H", stream.read(2))
            self._schemas[number] = (_text(stream), _text(stream), _text(stream))
        elif kind == _CHANNEL:
            number, schema = struct.unpack("<HH", stream.read(4))
            name, language, definition = self._schemas.get(schema, ("", "", ""))
            topic, serialization = _text(stream), _text(stream)
            if name.count("/") == 1:  # as ROS 1 spells it
                name = name.replace("/", "/msg/")
            is_idl = language.endswith("idl")
            self.channels[number] = Channel(topic, name, serialization, definition, is_idl)

    def _open_chunk(self, start: int) -> tuple[BinaryIO, int, int]:
        """A stream that holds the chunk's records, where they begin in it, and their size."""
        if start == _NO_CHUNK:
            return self._file, 0, 0
        self._file.seek(start + _RECORD_HEAD.size)
        _, _, size, checksum = _CHUNK_HEAD.unpack(self._file.read(_CHUNK_HEAD.size))
        compression = _text(self._file)
        (packed_size,) = struct.unpack("<Q", self._file.read(8))
        if not compression and not checksum:
            return self._file, self._file.tell(), packed_size
        records = _read(self._file, packed_size)
        if compression == "zstd":
            records = unzstd(records)
        elif compression == "lz4":
            records = lz4.frame.LZ4FrameDecompressor().decompress(
                records, min(size, MAX_RECORD_BYTES)
            )
        if len(records) != size or checksum not in (0, zlib.crc32(records)):
            raise ValueError("its chunk is damaged")
        return io.BytesIO(records), 0, size


def _walk(stream: BinaryIO, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """The kind, start and length of each record, with `stream` standing at its content."""
    while start < end:
        stream.seek(start)
        kind, length = _RECORD_HEAD.unpack(stream.read(_RECORD_HEAD.size))
        if not kind or start + _RECORD_HEAD.size + length > end:
            raise ValueError
        yield kind, start, length
        start += _RECORD_HEAD.size + length


def _read(stream: BinaryIO, size: int) -> bytes:
    if not 0 <= size <= MAX_RECORD_BYTES or len(data := stream.read(size)) < size:
        raise ValueError
    return data


def _text(stream: BinaryIO) -> str:
    return _read(stream, int.from_bytes(stream.read(4), "little")).decode(errors="replace")
