"""Numbers as spreadsheets write them, in any locale, with no silent guess at "1,234"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from reprlib import repr as shorten

from grounding_nodes.errors import GroundingError

_MISSING = frozenset({"", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"})
_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_TIDY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2019": "'"})
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:e[-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class Numbers:
    """Reads a table's numbers. `cells` gives every (column, cell) anew, should one be in doubt."""

    def __init__(self, delimiter: str, cells: Callable[[], Iterable[tuple[int, str]]]) -> None:
        self._delimiter = delimiter
        self._cells = cells

    def read(self, cell: str, column: int) -> float | None:
        """None for a missing value."""
        if _PLAIN.fullmatch(cell) and not _TWO_WAYS.fullmatch(cell):
            return float(cell)
        text, scale = _tidied(cell)
        if text in _MISSING:
            return None
        if two_ways := _TWO_WAYS.fullmatch(text):
            mark = self._decimal_mark(cell, two_ways[1], column)
        else:
            mark = _mark_in(text)
        if mark or _WRITTEN_WITH["."].fullmatch(text):
            text = text.translate(_TO_PYTHON[mark or "."])
        try:
            return _TRUTHS[text] if text in _TRUTHS else float(text.replace("_", "?")) / scale
        except ValueError:
            raise GroundingError(f"{shorten(cell)} is not a number") from None

    def _decimal_mark(self, cell: str, separator: str, column: int) -> str:
        """Go by the column's other numbers, then the table's, then the custom of such files."""
        if separator == "." and self._delimiter == "," and "," not in self._all_marks:
            return "."
        marks = self._marks.get(column) or self._all_marks
        if len(marks) == 1:
            return next(iter(marks))
        if not marks and (separator, self._delimiter) in ((",", ";"), (".", "\t")):
            return separator
        whole = cell.replace(separator, "")
        raise GroundingError(
            f"{cell!r} may be a fraction or {whole}; write it as {cell + '0'!r} or {whole!r}"
        )

    @cached_property
    def _marks(self) -> dict[int, set[str]]:
        """For each column, the decimal marks of its numbers that can be read only one way."""
        marks = defaultdict(set)
        for column, cell in self._cells():
            text, _ = _tidied(cell)
            if not _TWO_WAYS.fullmatch(text) and (mark := _mark_in(text)):
                marks[column].add(mark)
        return marks

    @cached_property
    def _all_marks(self) -> set[str]:
        return set().union(*self._marks.values())


def _tidied(cell: str) -> tuple[str, int]:
    text = cell.lower() if cell.isascii() else cell.lower().translate(_TIDY)
    return (text[:-1].rstrip(), 100) if text.endswith("%") and text[:-1] else (text, 1)


def _mark_in(text: str) -> str:
    """The decimal mark of a number that can be read only one way; else empty."""
    marks = [mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(text)]
    return marks[0] if len(marks) == 1 else ""
