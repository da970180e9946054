"""The referent column, which may name the object pointed at or flag its row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum

from grounding_nodes.errors import GroundingError

_FLAGGED = frozenset({"1", "true", "t", "yes", "y", "x", "*", "\u2713", "wahr", "vrai"})
_UNFLAGGED = frozenset({"0", "false", "f", "no", "n", "-", "falsch", "faux"})
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")


class Style(Enum):
    FLAG = "flag"
    ID = "id"


def plain_id(cell: str) -> str:
    """A column of numbers with blanks in it is often saved as 7.0 for 7."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else cell


def style_of_heading(heading: str) -> Style | None:
    heading = heading.lower()
    if heading.startswith("is") or heading.endswith("?"):
        return Style.FLAG
    return Style.ID if heading.endswith("id") else None


def style_of_cells(cells: Sequence[str], ids: Sequence[str]) -> Style | None:
    """The only style in which an episode's cells make sense, if there is just one."""
    given = [cell.lower() for cell in cells if cell]
    if not given:
        return None
    if not (_FLAGGED | _UNFLAGGED).issuperset(given):
        return Style.ID
    if len(set(given)) > 1 or given[0] not in map(str.lower, ids):
        return Style.FLAG
    return Style.ID if len(given) > 1 and given[0] in _FLAGGED else None


def referent(cells: Sequence[str], ids: Sequence[str], style: Style | None) -> str:
    """The id of the object pointed at, or empty. Without a style, both must agree."""
    if style is Style.FLAG:
        return _flagged(cells, ids)
    if style is Style.ID:
        return _named(cells, ids)
    if (named := _named(cells, ids)) != _flagged(cells, ids):
        raise GroundingError(
            f"the referent {named!r} may be a flag or an object's id; "
            "head its column 'is_referent' or 'referent_id'"
        )
    return named


def _flagged(cells: Sequence[str], ids: Sequence[str]) -> str:
    flagged = []
    for cell, object_id in zip(cells, ids, strict=True):
        if cell.lower() in _FLAGGED:
            flagged.append(object_id)
        elif cell and cell.lower() not in _UNFLAGGED:
            raise GroundingError(f"the referent column holds flags, and {cell[:40]!r} is not one")
    if len(flagged) > 1:
        raise GroundingError(
            "two objects of the episode that starts here are flagged as its referent; "
            "flag one, or tell episodes apart with an 'episode' column"
        )
    return flagged[0] if flagged else ""


def _named(cells: Sequence[str], ids: Sequence[str]) -> str:
    names = [cell for cell in cells if cell]
    if len(set(map(str.lower, names))) > 1:
        raise GroundingError("the episode that starts here names two different referents")
    if not names or names[0] in ids:
        return names[0] if names else ""
    alike = [object_id for object_id in ids if object_id.lower() == names[0].lower()]
    return alike[0] if len(alike) == 1 else names[0]
