"""Episodes from a CSV or TSV table with a row per object."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from functools import cached_property

from grounding_nodes import limits
from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.episode_json import checked_episode
from grounding_nodes.storage.table_columns import Feature
from grounding_nodes.storage.table_numbers import Numbers
from grounding_nodes.storage.table_referent import (
    Style,
    plain_id,
    referent,
    style_of_cells,
    style_of_heading,
)
from grounding_nodes.storage.table_rows import Row, Sheet
from grounding_nodes.storage.text_file import TextFile

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ADD_EPISODES = "number the episodes in an 'episode' column"


class EpisodeTable:
    def __init__(self, file: TextFile, needs_text: bool) -> None:
        self._file = file
        self._sheet = Sheet(file)
        self._columns = self._sheet.columns
        self._roles = self._columns.roles
        self._numbers = Numbers(self._sheet.delimiter, self._numeric_cells)
        self._periods = {
            name: [feature.period for feature in features]
            for name, features in self._columns.groups.items()
        }
        if needs_text and "text" not in self._roles:
            raise file.fault(self._sheet.heading_line, "no column is headed 'utterance' or 'text'")

    def episodes(self) -> Iterator[Episode]:
        return map(self._episode, self._rows_by_episode(report_progress=True))

    def _cell(self, row: Row, role: str) -> str:
        return row.cells[self._roles[role]] if role in self._roles else ""

    def _rows_by_episode(self, report_progress: bool = False) -> Iterator[list[Row]]:
        rows: list[Row] = []
        names: set[str] = set()
        for row in self._sheet.rows(report_progress):
            name = self._cell(row, "episode")
            if not rows or self._starts_episode(row, rows):
                if name and name in names:
                    raise self._file.fault(
                        row.line,
                        f"episode {name[:40]!r} was already given; keep each episode's rows "
                        "together, and give no two episodes the same name",
                    )
                names.add(name)
                if rows:
                    yield rows
                rows = []
            rows.append(row)
            if len(rows) > limits.OBJECTS_IN_SCENE:
                cause = f"a scene has more than {limits.OBJECTS_IN_SCENE:,} objects"
                raise self._file.fault(row.line, cause)
        if rows:
            yield rows

    def _starts_episode(self, row: Row, current: Sequence[Row]) -> bool:
        """A blank cell belongs to the one above it, as when cells are merged."""

        def differs(role: str) -> bool:
            return self._cell(row, role) not in ("", self._cell(current[0], role))

        if "episode" in self._roles:
            return differs("episode")
        if any(map(differs, ("text", "stamp", "speaker"))):
            return True
        if "text" in self._roles and not self._cell(row, "text"):
            return False
        if "text" in self._roles and not self._cell(current[-1], "text"):
            return True
        if "object" in self._roles:
            return self._cell(row, "object") == self._cell(current[0], "object")
        return "referent" not in self._roles

    def _episode(self, rows: Sequence[Row]) -> Episode:
        ids = self._ids(rows)
        percepts = [self._percept(row, name) for row, name in zip(rows, ids, strict=True)]
        self._refuse_repeated(rows, ids)
        text, speaker = self._shared(rows, "text"), self._shared(rows, "speaker")
        stamp, pointed_at = self._shared(rows, "stamp"), self._referent_cells(rows)
        style = self._referent_style if any(pointed_at) else None
        stamp_row = next((row for row in rows if self._cell(row, "stamp")), rows[0])
        seconds = self._seconds(stamp_row) if stamp else None
        with self._file.at(rows[0].line) as complain:
            scene = Scene.of([percept for percept in percepts if percept], complain)
            episode = Episode(text, scene, referent(pointed_at, ids, style), seconds, speaker)
            return checked_episode(episode, complain)

    def _ids(self, rows: Sequence[Row]) -> list[str]:
        if "object" in self._roles:
            return [plain_id(self._cell(row, "object")) for row in rows]
        return [str(number) for number in range(1, len(rows) + 1)]

    def _refuse_repeated(self, rows: Sequence[Row], ids: Sequence[str]) -> None:
        """With no episode column, a repeated object may be where a new episode began."""
        if "episode" not in self._roles and len(set(ids)) < len(ids):
            row, name = next((rows[n], name) for n, name in enumerate(ids) if name in ids[:n])
            cause = f"object {name[:40]!r} comes twice under one utterance; {_ADD_EPISODES}"
            raise self._file.fault(row.line, cause)

    def _shared(self, rows: Sequence[Row], role: str) -> str:
        """What any of an episode's rows says, and none gainsays."""
        given = [(row.line, cell) for row in rows if (cell := self._cell(row, role))]
        for line, cell in given:
            if cell.split() != given[0][1].split():
                cause = f"the {role} differs from that of line {given[0][0]}, in the same episode"
                raise self._file.fault(line, cause)
        return given[0][1] if given else ""

    def _percept(self, row: Row, object_id: str) -> Percept | None:
        """None for a row with only an utterance: an empty scene."""
        groups = {}
        for name, features in self._columns.groups.items():
            values = self._values(row, features)
            if values.count(None) < len(values):
                groups[name] = values
        if not object_id:
            if groups or not self._cell(row, "text"):
                raise self._file.fault(row.line, "the row names no object")
            return None
        column = self._roles.get("attention")
        attention = None if column is None else self._number(row, column, row.cells[column])
        return Percept(object_id, groups, self._cell(row, "label"), attention or 0.0, self._periods)

    def _values(self, row: Row, features: Sequence[Feature]) -> list[float | None]:
        column = features[0].index
        cell = row.cells[column]
        if len(features) == 1 and cell[:1] + cell[-1:] in ("[]", "()"):
            return self._vector(row, column)
        return [self._number(row, f.index, row.cells[f.index]) for f in features]

    def _vector(self, row: Row, column: int) -> list[float | None]:
        """A whole group in one cell, as Python prints it: [53.2, 80.1, 67.2]."""
        cell = row.cells[column]
        try:
            if cell[0] == "(" and not re.search(r",\s", cell):  # accountants' negative numbers
                raise ValueError
            parts = cell[1:-1].split("," if "," in cell else None)
            return [None if part.strip() in ("None", "null") else float(part) for part in parts]
        except ValueError:
            raise self._column_fault(
                row, column, f"{cell[:40]!r} is not a number or a list"
            ) from None

    def _number(self, row: Row, column: int, cell: str) -> float | None:
        try:
            return self._numbers.read(cell, column)
        except GroundingError as cause:
            raise self._column_fault(row, column, cause) from cause

    def _column_fault(self, row: Row, column: int, cause: object) -> GroundingError:
        return self._file.fault(row.line, f"in column {self._columns.headings[column]!r}, {cause}")

    def _seconds(self, row: Row) -> float | None:
        column = self._roles["stamp"]
        cell = row.cells[column]
        if not _ISO_DATE.match(cell):
            return self._number(row, column, cell)
        try:
            time = datetime.fromisoformat(cell.upper().replace("Z", "+00:00"))
        except ValueError:
            raise self._column_fault(
                row, column, f"{cell[:40]!r} is not an ISO 8601 time"
            ) from None
        return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp()

    def _numeric_cells(self) -> Iterator[tuple[int, str]]:
        columns = [feature.index for group in self._columns.groups.values() for feature in group]
        columns += [self._roles[role] for role in ("attention", "stamp") if role in self._roles]
        # A fault further down is reported when the reading proper gets there.
        with suppress(GroundingError):
            for row in self._sheet.rows():
                yield from ((column, row.cells[column]) for column in columns)

    def _referent_cells(self, rows: Sequence[Row]) -> list[str]:
        return [plain_id(self._cell(row, "referent")) for row in rows]

    @cached_property
    def _referent_style(self) -> Style | None:
        """As the heading says, or else the first episode that can be read in only one way."""
        styles = (
            style_of_cells(self._referent_cells(rows), self._ids(rows))
            for rows in self._rows_by_episode()
        )
        heading = self._columns.headings[self._roles["referent"]]
        return style_of_heading(heading) or next(filter(None, styles), None)
