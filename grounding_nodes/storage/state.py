"""The state folder: an ordered journal of all that was taught, and the models derived from it."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.paths import user_path
from grounding_nodes.storage.database import Database
from grounding_nodes.storage.export import exported
from grounding_nodes.storage.faults import DamageError, damaged, explained
from grounding_nodes.storage.folder import claimed
from grounding_nodes.storage.keys import Repeats, digest, episode_key, keyed
from grounding_nodes.storage.model_file import Revision, read_model, write_model
from grounding_nodes.storage.records import (
    Event,
    ForgetGroup,
    ForgetWord,
    Kind,
    episode_bytes,
    json_bytes,
    pack,
    unpack,
)

__all__ = [
    "ForgetGroup",
    "ForgetWord",
    "Revision",
    "State",
    "default_state",
    "episode_key",
    "keyed",
]

# A batch is prepared before the lock is taken. Short batches bound both what a kill loses and
# how long other writers wait; much shorter ones would spend their time waiting for the disk.
BATCH_SECONDS = 0.25
# Reading in pages holds no snapshot open, which would make the log grow while a slow reader runs.
PAGE_RECORDS = 64

_EVIDENCE, _LANGUAGE = "evidence", "language"


def default_state(namespace: str = "") -> Path:
    ros_home = user_path(os.environ.get("ROS_HOME") or "~/.ros")
    return ros_home / "grounding" / namespace.strip("/")


class _Row(NamedTuple):
    kind: Kind
    body: bytes
    key: bytes | None = None
    utterance: int | None = None
    stamp: float | None = None


class State:
    """A state folder. Whatever a method has written is on the disk when it returns.

    Opened for reading, a folder that does not exist is an empty state, and is not created.
    A reader that is given `salvage` skips damaged records, and tells it so, instead of stopping.
    """

    def __init__(
        self, folder: Path | str, writable: bool = False, salvage: Complain | None = None
    ) -> None:
        self.folder = user_path(folder)
        self.writable = writable
        self._database = Database(self.folder, writable, salvaging=salvage is not None)
        self._salvage = salvage
        self._held = ExitStack()
        self._held.callback(self._database.close)

    def __enter__(self) -> State:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def claim(self, role: str) -> None:
        """Be the folder's only `role`, such as "grounding node", until closed."""
        with explained(self._database.path):
            self._held.enter_context(claimed(self.folder, role))

    def add(self, episodes: Iterable[tuple[bytes, Episode]]) -> int:
        """Store the episodes whose keys are new, and return how many they were."""
        added, batch, began = 0, [], time.monotonic()
        for key, episode in episodes:
            utterance = _utterance_digest(episode.text, episode.speaker)
            body = pack(episode_bytes(episode))
            batch.append(_Row(Kind.EPISODE, body, key, utterance, episode.stamp))
            if time.monotonic() - began > BATCH_SECONDS:
                added += self._append(batch)
                batch, began = [], time.monotonic()
        return added + self._append(batch)

    def forget_word(self, word: str) -> None:
        self._append([_Row(Kind.FORGET_WORD, pack(json_bytes(word)))])

    def forget_group(self, group: str) -> None:
        self._append([_Row(Kind.FORGET_GROUP, pack(json_bytes(group)))])

    def add_lesson(self, lesson: dict[str, Any]) -> None:
        """Store a lesson, unless it only repeats the last one."""
        record = json_bytes(lesson)
        if [record] != [json_bytes(last) for last in self.lessons()[-1:]]:
            self._append([_Row(Kind.LESSON, pack(record))])

    def add_examples(self, examples: Iterable[dict[str, Any]]) -> int:
        """Store the labelled sentences of one source that are new; return how many they were."""
        repeats = Repeats()
        records = map(json_bytes, examples)
        return self._append([_Row(Kind.EXAMPLE, pack(r), repeats.key(digest(r))) for r in records])

    def undo(self) -> str:
        """Take back the last episode, forgetting or lesson, and say which it was."""
        with self._database.transaction() as connection:
            last = connection.execute(
                "SELECT position, kind, body FROM journal WHERE NOT undone AND kind != ? "
                "ORDER BY position DESC LIMIT 1",
                [Kind.EXAMPLE],
            ).fetchone()
            if last is None:
                raise GroundingError("there is nothing to undo")
            position, kind, body = last
            connection.execute("UPDATE journal SET undone = ?1 WHERE position = ?1", [position])
            connection.execute(
                "UPDATE revision SET edition = edition + 1 WHERE part = ?", [_part(kind)]
            )
            return _in_words(self._unpack(position, kind, body))

    def revision(self) -> Revision:
        """How far the episodes and forgettings have come."""
        return self._revision(_EVIDENCE)

    def language_revision(self) -> Revision:
        """How far the lessons and examples have come."""
        return self._revision(_LANGUAGE)

    def events(self, after: int = 0, until: int | None = None) -> Iterator[tuple[int, Event]]:
        """The evidence with its positions, in order, up to `until` or else the present."""
        return ((position, event) for position, _, event in self._evidence(after, until))

    def episodes(self) -> Iterator[Episode]:
        """The evidence as another state should learn it: without what has been forgotten."""
        until = self.revision().position
        forgettings = self._records(Kind.FORGET_WORD) + self._records(Kind.FORGET_GROUP)
        return exported(self._evidence(0, until), forgettings)

    def similar(self, text: str, speaker: str, near: float | None, within: float) -> list[int]:
        """Positions of the episodes, even undone ones, that could be this utterance heard before.

        They have its text and speaker, and a stamp within `within` of `near`, the nearest first.
        With `near` None, they have no stamp.
        """
        query = "SELECT position FROM journal WHERE utterance = ?1 AND stamp "
        utterance = _utterance_digest(text, speaker)
        if near is None:
            rows = self._database.read(query + "IS NULL ORDER BY position", [utterance])
        else:
            query += "BETWEEN ?2 - ?3 AND ?2 + ?3 ORDER BY abs(stamp - ?2), position"
            rows = self._database.read(query, [utterance, near, within])
        return [position for [position] in rows]

    def episode_at(self, position: int) -> Episode:
        """The episode at a position that `similar` gave."""
        query = "SELECT position, kind, body FROM journal WHERE position = ?"
        [row] = self._database.read(query, [position])
        return self._unpack(*row)

    def lessons(self) -> list[dict[str, Any]]:
        return [lesson for _, lesson in self._records(Kind.LESSON)]

    def examples(self) -> list[dict[str, Any]]:
        return [example for _, example in self._records(Kind.EXAMPLE)]

    def save_model(self, name: str, data: bytes, revision: Revision) -> None:
        """Keep a model that was derived from the journal at `revision`."""
        write_model(self.folder / f"{name}.model", data, revision)

    def load_model(self, name: str) -> tuple[bytes, Revision] | None:
        """None when the model is missing or damaged, and so must be derived again."""
        return read_model(self.folder / f"{name}.model")

    def _append(self, rows: Sequence[_Row]) -> int:
        if not rows:
            return 0
        with self._database.transaction() as connection:
            added = connection.executemany(
                "INSERT OR IGNORE INTO journal (kind, body, key, utterance, stamp) "
                "VALUES (?, ?, ?, ?, ?)",
                rows,
            ).rowcount
            if added:
                connection.execute(
                    "UPDATE revision SET position = last_insert_rowid() WHERE part = ?",
                    [_part(rows[0].kind)],
                )
        return added

    def _revision(self, part: str) -> Revision:
        query = "SELECT identity, edition, position FROM revision WHERE part = ?"
        if self._salvage is None:
            query += (
                " AND (SELECT max(position) FROM revision)"
                " = (SELECT coalesce(max(position), 0) FROM journal)"
            )
        match self._database.read(query, [part]):
            case [(str(identity), int(edition), int(position))]:
                return Revision(identity, edition, position)
        raise damaged(self._database.path, "its journal does not end where it should")

    def _evidence(self, after: int, until: int | None) -> Iterator[tuple[int, bytes, Event]]:
        until = self.revision().position if until is None else until
        for start in range(after + 1, until + 1, PAGE_RECORDS):
            page = self._page(range(start, min(start + PAGE_RECORDS, until + 1)))
            yield from (entry for entry in page if isinstance(entry[2], Event))

    def _records(self, kind: Kind) -> list[tuple[int, Any]]:
        # "kind > 1" lets SQLite use the index that leaves episodes out.
        query = "SELECT position FROM journal WHERE kind > 1 AND kind = ? ORDER BY position"
        try:
            positions = self._database.read(query, [kind])
        except DamageError as damage:
            self._skip(damage)
            return []
        pages = (self._page(range(position, position + 1)) for [position] in positions)
        return [(position, record) for page in pages for position, _, record in page]

    def _page(self, positions: range) -> list[tuple[int, bytes, Any]]:
        """(position, key, record) of those not undone. No row is ever deleted: a gap is damage."""
        try:
            rows = self._database.read(
                "SELECT position, undone, CAST(coalesce(key, '') AS BLOB), kind, body FROM journal "
                "WHERE position >= ? AND position < ? ORDER BY position",
                [positions.start, positions.stop],
            )
            if [row[0] for row in rows if row[1] in (0, row[0])] != list(positions):
                raise damaged(self._database.path, "a record is missing")
            return [
                (position, key, self._unpack(position, kind, body))
                for position, undone, key, kind, body in rows
                if not undone
            ]
        except DamageError as damage:
            self._skip(damage)
        if len(positions) == 1:
            return []
        return [entry for at in positions for entry in self._page(range(at, at + 1))]

    def _skip(self, damage: DamageError) -> None:
        if self._salvage is None:
            raise damage
        self._salvage(f"{self._database.path} is damaged; unreadable records were left out")

    def _unpack(self, position: int, kind: int, body: bytes) -> Any:
        try:
            return unpack(kind, body)
        except (ValueError, TypeError, zlib.error) as error:
            raise damaged(self._database.path, f"record {position} is unreadable") from error


def _part(kind: int) -> str:
    return _EVIDENCE if kind < Kind.LESSON else _LANGUAGE


def _utterance_digest(text: str, speaker: str) -> int:
    return int.from_bytes(digest(json_bytes([text, speaker]))[:8], "big", signed=True)


def _in_words(record: Any) -> str:
    match record:
        case Episode(text=text):
            return f"the utterance {text!r}"
        case ForgetWord(word):
            return f"the forgetting of the word {word!r}"
        case ForgetGroup(group):
            return f"the forgetting of the group {group!r}"
        case {"text": text}:
            return f"the correction of {text!r}"
    return "the last correction"
