"""The state's SQLite file: its format, and opening it without ever harming what it holds.

Nothing but SQLite may open the file: closing any other descriptor of it would drop the POSIX
locks of every connection in the process.
"""

from __future__ import annotations

import errno
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.faults import damaged, explained
from grounding_nodes.storage.folder import locked, make_folder, replacing

FILE_NAME = "state.sqlite3"
APPLICATION_ID = int.from_bytes(b"GRND", "big")
FORMAT_VERSION = 1
# Our own writers hold the lock for milliseconds; a slow memory card can stall one for seconds.
LOCK_WAIT_SECONDS = 10.0

_SCHEMA = f"""
PRAGMA page_size = 16384;  -- several 50-object episodes to a page, so little of it is wasted
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE journal (
    position INTEGER PRIMARY KEY,
    kind INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,  -- else the position, which damage is unlikely to give
    key BLOB UNIQUE,
    utterance INTEGER,  -- a digest of an episode's text and speaker
    stamp REAL,
    body BLOB NOT NULL
);
CREATE INDEX by_utterance ON journal (utterance, stamp);
CREATE INDEX by_kind ON journal (kind) WHERE kind > 1;
CREATE TABLE revision (
    part TEXT PRIMARY KEY,
    identity TEXT NOT NULL DEFAULT '',
    edition INTEGER NOT NULL DEFAULT 0,
    position INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO revision (part) VALUES ('evidence'), ('language');
"""


class Database:
    """One connection, which threads may share. Every fault is a `GroundingError`."""

    def __init__(self, folder: Path, writable: bool, salvaging: bool = False) -> None:
        self.path = folder / FILE_NAME
        self._writable = writable
        self._salvaging = salvaging
        self._turn = threading.RLock()
        with explained(self.path):
            if writable:
                _create_if_missing(self.path)
            self._connection = self._open()

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._turn, explained(self.path):
            # The state may have been created or replaced since this reader last looked.
            if not self._writable and (self._lockless or _inode(self.path) != self._inode):
                stale, self._connection = self._connection, self._open()
                stale.close()
            return self._connection.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends."""
        if not self._writable:
            raise GroundingError(f"{self.path.parent} was opened for reading only")
        with self._turn, explained(self.path):
            if _inode(self.path) != self._inode:
                raise GroundingError(f"{self.path} was removed or replaced while in use; restart")
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection

    def _open(self) -> sqlite3.Connection:
        inode, lockless = _inode(self.path), False
        if inode is None:
            _refuse_orphaned_log(self.path)
            connection = sqlite3.connect(":memory:", check_same_thread=False)
            connection.executescript(_SCHEMA)
        elif self._writable:
            connection = _open_for_writing(self.path)
        else:
            connection, lockless = _open_for_reading(self.path, self._salvaging)
        self._inode, self._lockless = inode, lockless
        return connection


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _has_log(path: Path) -> bool:
    log = path.with_name(f"{path.name}-wal")
    return log.exists() and log.stat().st_size > 0


def _refuse_orphaned_log(path: Path) -> None:
    if _has_log(path) and not path.exists():
        raise damaged(path, "it is missing, though its log is there")


def _create_if_missing(path: Path) -> None:
    """The file appears whole or not at all, so an empty one is always damage."""
    if path.exists():
        return
    make_folder(path.parent)
    with locked(path.parent):
        if path.exists():
            return
        _refuse_orphaned_log(path)
        with replacing(path) as draft, closing(_connect(draft, "mode=rwc")) as connection:
            connection.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
            connection.execute("UPDATE revision SET identity = ?", [os.urandom(16).hex()])
            connection.execute("PRAGMA journal_mode = WAL")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{options}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def _open_for_reading(path: Path, salvaging: bool = False) -> tuple[sqlite3.Connection, bool]:
    """The connection, and whether it does without locks and so will not see later changes.

    Connections share an index of the log in a file. It cannot be made on a read-only or full
    disk, and if a user who cannot write made it, writers could not use it. While it is absent no
    writer is running, so reading without it is safe.
    """
    if path.stat().st_size == 0:
        raise damaged(path, "it is empty")
    if os.access(path, os.W_OK) or path.with_name(f"{path.name}-shm").exists():
        try:
            return _checked(path, _connect(path, "mode=ro"), salvaging), False
        except sqlite3.OperationalError as error:
            if "locked" in str(error):
                raise
    connection = _connect(path, "mode=ro&vfs=unix-none" if _has_log(path) else "immutable=1")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
    return _checked(path, connection, salvaging), True


def _open_for_writing(path: Path) -> sqlite3.Connection:
    # A read-only connection looks first: closing a writable one would fold the log into the file.
    with closing(_open_for_reading(path)[0]) as reader:
        if reader.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path, "its pages do not fit together")
    if not os.access(path, os.W_OK):
        raise OSError(errno.EROFS, "read-only")
    with ExitStack() as on_fault:
        connection = on_fault.enter_context(closing(_connect(path, "mode=rw")))
        # The default for logs, NORMAL, can lose the last commits in a power cut.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_mode = WAL")  # a backup may have been made without it
        # SQLite opens a read-only log without a word; fail now, before anything is taught.
        connection.executescript("BEGIN IMMEDIATE; DELETE FROM revision WHERE 0; ROLLBACK")
        on_fault.pop_all()
    return connection


def _checked(path: Path, connection: sqlite3.Connection, salvaging: bool) -> sqlite3.Connection:
    with ExitStack() as on_fault:
        on_fault.callback(connection.close)
        if salvaging:
            connection.execute("PRAGMA writable_schema = ON")  # lets a truncated file be read
        [application] = connection.execute("PRAGMA application_id").fetchone()
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            raise GroundingError(f"{path} is another program's database; use another state folder")
        if version > FORMAT_VERSION:
            raise GroundingError(
                f"{path} was written by a newer release (format {version}; this one reads up to "
                f"{FORMAT_VERSION}); upgrade grounding, or use another state folder"
            )
        on_fault.pop_all()
    return connection
