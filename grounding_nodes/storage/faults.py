"""What SQLite and the file system report, put as a sentence that says what to do."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grounding_nodes.errors import GroundingError

_FULL = "the disk that holds {folder} is full; free some space (what was learned before is safe)"
_READ_ONLY = "cannot write to {folder}: it is read-only; allow writing or use another state folder"
_NOT_A_FOLDER = "{folder} cannot be a state folder: a file is in its way"

# Python 3.10 does not expose SQLite's error codes, but each code has a fixed message.
_BY_MESSAGE = {
    "database or disk is full": _FULL,
    "attempt to write a readonly database": _READ_ONLY,
    "unable to open database file": "cannot open {path}; check its and its folder's permissions",
    "database is locked": "another program keeps {path} locked; close it and try again",
    "disk I/O error": "cannot read or write {path}: the disk is full or failing",
}
_BY_ERRNO = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
    errno.EEXIST: _NOT_A_FOLDER,
    errno.ENOTDIR: _NOT_A_FOLDER,
}


class DamageError(GroundingError):
    """The database, or a part of it, cannot be read."""


def damaged(path: Path, cause: object) -> DamageError:
    return DamageError(
        f"{path} is damaged ({cause}) and was left as it is; restore the folder from a copy, "
        "or `grounding export` what is still readable and learn that into a new one"
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the faults of using a file in the state folder into `GroundingError`."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if sentence := _BY_MESSAGE.get(str(error)):
            raise GroundingError(sentence.format(path=path, folder=path.parent)) from error
        raise damaged(path, error) from error
    except OSError as error:
        sentence = _BY_ERRNO.get(error.errno or 0, "cannot use {folder}: {cause}")
        raise GroundingError(sentence.format(folder=path.parent, cause=error.strerror)) from error
