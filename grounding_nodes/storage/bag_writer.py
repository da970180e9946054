"""Records a standard rosbag2 where there is no `ros2 bag`."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import MappingProxyType
from typing import cast

from rosbags.interfaces import Connection
from rosbags.rosbag2 import CompressionMode, StoragePlugin, Writer, WriterError
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Writer

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.bag_types import known_type

_COMMIT_SECONDS = 0.5  # the library commits only on closing, so a crash would lose everything


class _Storage(Sqlite3Writer):
    """The library's tables, on a connection that any one thread may use and a crash cannot tear."""

    def __init__(self, path: Path, compression: CompressionMode) -> None:
        self.path = path / f"{path.name}.db3"
        self.conn = sqlite3.connect(self.path, check_same_thread=False)
        self.conn.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self.conn.executescript(self.SQLITE_SCHEMA)
        self.cursor = self.conn.cursor()


class _Writer(Writer):
    STORAGE_PLUGINS = MappingProxyType({StoragePlugin.SQLITE3: _Storage})


class BagWriter:
    """Writes SQLite with version 8 metadata, which every distribution from Humble on can play.

    Humble has no MCAP plugin by default, and cannot parse version 9. If the process is killed,
    `Bag` and `ros2 bag reindex` recover all but the last moments.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._connections: dict[tuple[str, str], Connection] = {}
        self._committed = time.monotonic()
        self._is_open = True
        if self.path.exists():
            raise GroundingError(f"{self.path} exists already; record to a new folder")
        with self._writing():
            self._writer = _Writer(self.path, version=8)
            self._writer.open()
        self._database = cast(_Storage, self._writer.storage).conn

    def __enter__(self) -> BagWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, topic: str, message_type: str, receive_time_ns: int, cdr: bytes) -> None:
        with self._writing():
            if (topic, message_type) not in self._connections:
                self._connections[topic, message_type] = self._writer.add_connection(
                    topic, message_type, typestore=known_type(message_type)
                )
            self._writer.write(self._connections[topic, message_type], receive_time_ns, cdr)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Make what has been written outlive the process."""
        with self._writing():
            self._database.commit()
        self._committed = time.monotonic()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self.flush()
            with self._writing():
                # One plain file, which also opens on a read-only disk. A reader may prevent that.
                with suppress(sqlite3.OperationalError):
                    self._database.execute("PRAGMA journal_mode = DELETE")
                self._writer.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, WriterError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise GroundingError(f"cannot record to {self.path}: {cause}") from error
