"""A saved spreadsheet as headings and rows: its delimiter, and the title above it, found."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.table_columns import Columns, role_of
from grounding_nodes.storage.text_file import TextFile

_DELIMITERS = ",;\t|"
# How far down the headings are looked for.
TITLE_LINES = 50
# Enough for the cells that name the roles, and quick even when a line is enormous.
_HEADING_CHARACTERS = 100_000
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """One for each heading, stripped."""


class Sheet:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self.heading_line, self.delimiter = _find_headings(file)
        with_headings = self._rows(report_progress=False)
        headings = next(with_headings).cells
        with file.at(self.heading_line):
            self.columns = Columns.of(headings)
        self._unnamed = [
            index
            for index, heading in enumerate(headings)
            if not heading and index not in self.columns.remarks
        ]

    def rows(self, report_progress: bool = False) -> Iterator[Row]:
        """The rows under the headings that hold anything. Each call reads the file anew."""
        headings, remarks = self.columns.headings, self.columns.remarks
        width = len(headings)
        for line, cells in self._rows(report_progress):
            cells += [""] * (width - len(cells))
            if cells[:width] == headings:  # as where tables were joined end to end
                continue
            if any(cells[width:]) or any(cells[index] for index in self._unnamed):
                raise self._file.fault(
                    line,
                    "a cell has no heading; name its column, or put quotes around "
                    f"any text or number with {self.delimiter!r} in it",
                )
            if any(cell for index, cell in enumerate(cells) if index not in remarks):
                yield Row(line, cells)

    def _rows(self, report_progress: bool) -> Iterator[Row]:
        lines = islice(self._file.lines(report_progress), self.heading_line - 1, None)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = self.heading_line
        try:
            for cells in reader:
                if any(cells):
                    yield Row(line, [cell.strip() for cell in cells])
                line = self.heading_line + reader.line_num
        except csv.Error as error:
            raise self._file.fault(
                line, f"the row is malformed; check its quotes ({error})"
            ) from error


def _find_headings(file: TextFile) -> tuple[int, str]:
    """The line and delimiter under which the most cells name a role."""
    delimiters, best, found = _DELIMITERS, 0, None
    for number, line in enumerate(islice(file.lines(report_progress=False), TITLE_LINES), start=1):
        if number == 1 and (hint := _SEPARATOR_HINT.match(line)) and hint[1] not in '" \0':
            delimiters = hint[1] + delimiters
        for delimiter in delimiters:
            cells = [cell.strip('" \t\n') for cell in line[:_HEADING_CHARACTERS].split(delimiter)]
            cells = [cell for cell in cells if cell]
            roles = set(map(role_of, cells)) - {None}
            if len(cells) > 1 and len(roles) > best and roles & {"text", "object", "episode"}:
                best, found = len(roles), (number, delimiter)
    if found is None:
        raise GroundingError(
            f"{file.path} has no row of headings in its first {TITLE_LINES} lines; "
            "head the columns 'utterance', 'object', and each sensor group by its name"
        )
    return found
