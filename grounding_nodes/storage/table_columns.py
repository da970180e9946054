"""What a table's headings mean: which columns have a role, and which make up each sensor group."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError

COLUMNS = 16_384  # as many as a spreadsheet has

# Each role's headings, the usual one first.
_HEADINGS = {
    "episode": "episode episode_id scene scene_id trial trial_id utterance_id",
    "text": "utterance text phrase sentence",
    "object": "object object_id id",
    "referent": "referent referent_id is_referent target target_id is_target",
    "label": "label",
    "attention": "attention",
    "speaker": "speaker",
    "stamp": "stamp timestamp time",
}
_ROLE_OF = {
    heading.replace("_", ""): role
    for role, headings in _HEADINGS.items()
    for heading in headings.split()
}
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
# Parts in their customary order, so that the order of the columns does not matter.
_CUSTOMARY = [
    *map(list, ("xyzw", "lab", "rgba", "hsv", "hsl", "lch", "luv", "whd")),
    ["red", "green", "blue"],
    ["hue", "saturation", "value"],
    ["roll", "pitch", "yaw"],
    ["width", "height", "depth"],
]
_PART_WORDS = frozenset(part for parts in _CUSTOMARY for part in parts)
_GROUP_OF_BARE = {"xyz": "position", "xy": "position", "lab": "colour", "rgb": "rgb"}
# difflib's ratio for two neighbouring letters swapped in five ("lable").
_MISSPELLED = 0.8

_REMARK_IN_BRACKETS = re.compile(r"\s*\(([^()]*)\)$")
_PERIOD = re.compile(r"period[\s:=]*(\d+(?:[.,]\d+)?)")
_SURE_PART = re.compile(r"(.+)(?:\.(\w+)|\[(\w+)\])")
_LIKELY_PART = re.compile(r"(.+)_([^_]+)|(.*\D)(\d+)")


@dataclass(frozen=True)
class Feature:
    """A column of numbers."""

    index: int
    name: str
    part: str = ""
    period: float = 0.0


@dataclass(frozen=True)
class Columns:
    headings: Sequence[str]
    roles: dict[str, int]
    groups: dict[str, list[Feature]]
    remarks: frozenset[int]
    """Columns that are there for people only."""

    @classmethod
    def of(cls, headings: Sequence[str]) -> Columns:
        if len(headings) > COLUMNS:
            raise GroundingError(f"the table has more than {COLUMNS:,} columns")
        roles: dict[str, int] = {}
        features, remarks = [], set()
        for index, heading in enumerate(headings):
            if len(heading) > limits.NAME_CHARACTERS:
                raise GroundingError(f"a heading is over {limits.NAME_CHARACTERS} characters long")
            if role := role_of(heading):
                if role in roles:
                    twins = f"{headings[roles[role]]!r} and {heading!r}"
                    raise GroundingError(f"columns {twins} both give the {role}; keep one")
                roles[role] = index
            elif heading.startswith("#") or heading.lower() in _REMARKS:
                remarks.add(index)
            elif heading:
                features.append(_feature(index, heading))
            elif index == 0:  # pandas and R leave the heading of their row numbers blank
                remarks.add(index)
        groups = _gather(features)
        if len(groups) > limits.GROUPS:
            raise GroundingError(f"the table has more than {limits.GROUPS} sensor groups")
        _refuse_misspellings(groups, roles)
        return cls(headings, roles, groups, frozenset(remarks))


def role_of(heading: str) -> str | None:
    name = _REMARK_IN_BRACKETS.sub("", heading[: limits.NAME_CHARACTERS].lower())
    return _ROLE_OF.get(re.sub(r"[\s_?-]", "", name))


def _feature(index: int, heading: str) -> Feature:
    name, period = heading.lower(), 0.0
    if remark := _REMARK_IN_BRACKETS.search(name):
        if declared := _PERIOD.search(remark[1]):
            period = float(declared[1].replace(",", "."))
        name = name[: remark.start()] or name
    name = re.sub(r"[\s-]+", "_", name).removesuffix("*")
    if sure := _SURE_PART.fullmatch(name):
        return Feature(index, sure[1], sure[2] or sure[3], period)
    return Feature(index, name, period=period)


def _gather(features: Sequence[Feature]) -> dict[str, list[Feature]]:
    """`colour.l` is always part of a group; `colour_l` is when another column is too."""
    kin: defaultdict[str, list[tuple[Feature, str]]] = defaultdict(list)
    for feature in features:
        name, part = (feature.name, feature.part) if feature.part else _split(feature.name)
        kin[name].append((feature, part))
    bare = {feature.name: feature for feature in features if not feature.part}
    for parts, name in _GROUP_OF_BARE.items():
        if name not in kin and all(len(kin.get(part, ())) == 1 and part in bare for part in parts):
            kin[name] = [(kin.pop(part)[0][0], part) for part in parts]
    groups: defaultdict[str, list[Feature]] = defaultdict(list)
    for name, members in kin.items():
        for feature, part in members:
            if len(members) > 1 or feature.part:
                groups[name].append(Feature(feature.index, name, part, feature.period))
            else:
                groups[feature.name].append(feature)
    return {name: _in_order(name, members) for name, members in groups.items()}


def _split(name: str) -> tuple[str, str]:
    if likely := _LIKELY_PART.fullmatch(name):
        stem, part = likely[1] or likely[3], likely[2] or likely[4]
        if part.isdecimal() or len(part) == 1 or part in _PART_WORDS:
            return stem, part
    return name, ""


def _in_order(name: str, members: list[Feature]) -> list[Feature]:
    parts = [member.part for member in members]
    if len(set(parts)) < len(parts):
        raise GroundingError(f"two columns of {name!r} have the same heading")
    if len(parts) > limits.GROUP_WIDTH:
        raise GroundingError(f"group {name!r} has more than {limits.GROUP_WIDTH:,} columns")
    if len(parts) > 1 and "" in parts:
        raise GroundingError(f"{name!r} is both a column and a group of columns; rename one")
    if all(part.isdecimal() for part in parts):
        return sorted(members, key=lambda member: int(member.part))
    order = next((order for order in _CUSTOMARY if set(parts) <= set(order)), sorted(parts))
    return sorted(members, key=lambda member: order.index(member.part))


def _refuse_misspellings(groups: dict[str, list[Feature]], roles: dict[str, int]) -> None:
    """A misspelled heading over numbers would otherwise pass for one more sensor group."""
    absent = [
        heading
        for role, headings in _HEADINGS.items()
        if role not in roles
        for heading in headings.split()[:2]
    ]
    gathered = [name for name, members in groups.items() if members[0].part]
    for name, [first, *_] in groups.items():
        if first.part:
            continue
        stem, part = _split(name)
        meant = difflib.get_close_matches(name, absent, 1, _MISSPELLED)
        if part and not meant:
            close = difflib.get_close_matches(stem, gathered, 1, _MISSPELLED)
            meant = [f"{group}_{part}" for group in close]
        if meant:
            raise GroundingError(
                f"unknown column {name!r}; did you mean {meant[0]!r}? "
                f"(if it is a sensor group, head it {name + '.0'!r})"
            )
