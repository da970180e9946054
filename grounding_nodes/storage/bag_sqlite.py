"""Reads one rosbag2 SQLite file, of any schema version, also one that a crash left behind."""

from __future__ import annotations

import sqlite3
from array import array
from pathlib import Path

import numpy as np

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.storage.bag_file import CUT_SHORT, Channel


class SqliteFile:
    def __init__(self, path: Path, complain: Complain) -> None:
        # After a crash the newest messages are in the write-ahead log. Otherwise "immutable"
        # keeps SQLite from making files beside the bag.
        mode = "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"
        self._database = sqlite3.connect(
            f"{path.resolve().as_uri()}?{mode}", uri=True, check_same_thread=False
        )
        try:
            self.channels = self._read_channels()
            self.index = np.frombuffer(self._read_index(complain), np.int64).reshape(-1, 3)
        except BaseException:
            self.close()
            raise

    def read(self, *place: int) -> bytes:
        try:
            query = "SELECT CAST(data AS BLOB) FROM messages WHERE id = ?"
            return bytes(self._database.execute(query, place).fetchone()[0])
        except (sqlite3.Error, TypeError) as error:
            raise ValueError("its part of the database is damaged") from error

    def close(self) -> None:
        self._database.close()

    def _read_channels(self) -> dict[int, Channel]:
        run = self._database.execute
        try:
            run("PRAGMA writable_schema = ON")  # opens a file that is shorter than its header says
            definitions = {}
            if run("PRAGMA table_info(message_definitions)").fetchall():
                columns = "topic_type, encoded_message_definition, encoding LIKE '%idl'"
                rows = run(f"SELECT {columns} FROM message_definitions")
                definitions = {name: (str(text), bool(is_idl)) for name, text, is_idl in rows}
            rows = run("SELECT id, name, type, serialization_format FROM topics")
            return {
                number: Channel(
                    str(topic), str(name), str(serialization), *definitions.get(name, ("", False))
                )
                for number, topic, name, serialization in rows
            }
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise GroundingError("it is damaged, or is not a rosbag2 database") from error

    def _read_index(self, complain: Complain) -> array[int]:
        index = array("q")
        try:
            for row in self._database.execute("SELECT topic_id, timestamp, id FROM messages"):
                index.fromlist(list(row))
        except (sqlite3.Error, TypeError):
            complain(CUT_SHORT)
        return index
