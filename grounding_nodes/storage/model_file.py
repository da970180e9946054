"""Models derived from the journal, each in a file that is either whole or ignored."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from grounding_nodes.storage.faults import explained
from grounding_nodes.storage.folder import locked, replacing
from grounding_nodes.storage.keys import DIGEST_BYTES, digest
from grounding_nodes.storage.records import json_bytes

_SIGNATURE = b"grounding model 1\n"


class Revision(NamedTuple):
    """A point in a journal's history."""

    identity: str
    """Tells one state from another."""
    edition: int
    """Grows when history is rewritten by an undo."""
    position: int
    """That of the last record."""

    def continues(self, earlier: Revision) -> bool:
        """Whether this is `earlier` with nothing but records added."""
        same_history = (self.identity, self.edition) == (earlier.identity, earlier.edition)
        return same_history and self.position >= earlier.position


def write_model(path: Path, data: bytes, revision: Revision) -> None:
    content = json_bytes(revision) + b"\n" + data
    with explained(path), locked(path.parent), replacing(path) as draft:
        draft.write_bytes(_SIGNATURE + digest(content) + content)


def read_model(path: Path) -> tuple[bytes, Revision] | None:
    try:
        with path.open("rb") as file:
            head, content = file.read(len(_SIGNATURE) + DIGEST_BYTES), file.read()
    except OSError:
        return None
    if head != _SIGNATURE + digest(content):
        return None
    revision, _, data = content.partition(b"\n")
    return data, Revision(*json.loads(revision))
