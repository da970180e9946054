"""What the robot sees (percepts, gathered in a scene) and what was said of it (an episode)."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from grounding_nodes import limits
from grounding_nodes.errors import Complain, GroundingError, refuse


@dataclass(slots=True)
class Percept:
    """One object's sensor groups at one time."""

    object_id: str
    groups: Mapping[str, Sequence[float | None]]
    """None marks a value that is missing on purpose."""
    label: str = ""
    attention: float = 0.0
    """How likely the operator is to be speaking of this object; 0 when not known."""
    periods: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """For groups with angles: each value's period, or 0 for a value that does not wrap."""


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    """The objects in view, as arrays with a row per object. `Scene.of` builds a checked one."""

    ids: tuple[str, ...]
    labels: tuple[str, ...]
    attention: NDArray[np.float32]
    groups: Mapping[str, NDArray[np.float32]]
    """(objects, width) for each sensor group, with NaN for a missing value."""
    periods: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def of(cls, percepts: Sequence[Percept], complain: Complain = refuse) -> Scene:
        """Gather percepts, leaving out each unusable part and telling `complain` why."""
        if len(percepts) > limits.OBJECTS_IN_SCENE:
            raise GroundingError(f"a scene has more than {limits.OBJECTS_IN_SCENE:,} objects")
        percepts = _identifiable(percepts, complain)
        groups = _stack_groups(percepts, complain)
        return cls(
            ids=tuple(percept.object_id for percept in percepts),
            labels=tuple(percept.label[: limits.NAME_CHARACTERS] for percept in percepts),
            attention=_attention(percepts, complain),
            groups=groups,
            periods=_periods(percepts, groups, complain),
        )


@dataclass(frozen=True, slots=True, eq=False)
class Episode:
    """An utterance, with the scene at its time."""

    text: str
    scene: Scene
    referent: str = ""
    """The id of the object pointed at, or empty."""
    stamp: float | None = None
    speaker: str = ""


def _is_name(name: str) -> bool:
    return 0 < len(name) <= limits.NAME_CHARACTERS


def _identifiable(percepts: Sequence[Percept], complain: Complain) -> list[Percept]:
    by_id: dict[str, Percept] = {}
    for percept in percepts:
        if not _is_name(percept.object_id):
            complain(f"an object's id is empty or over {limits.NAME_CHARACTERS} characters")
        elif percept.object_id in by_id:
            complain("two objects in a scene have the same id")
        else:
            by_id[percept.object_id] = percept
    return list(by_id.values())


def _stack_groups(
    percepts: Sequence[Percept], complain: Complain
) -> dict[str, NDArray[np.float32]]:
    rows: defaultdict[str, dict[int, Sequence[float | None]]] = defaultdict(dict)
    for row, percept in enumerate(percepts):
        for name, values in percept.groups.items():
            if not _is_name(name):
                complain(f"a group's name is empty or over {limits.NAME_CHARACTERS} characters")
            elif len(values) > limits.GROUP_WIDTH:
                complain(f"group {name!r} has more than {limits.GROUP_WIDTH:,} values")
            elif len(values):
                rows[name][row] = values
    if len(rows) > limits.GROUPS:
        raise GroundingError(f"a scene has more than {limits.GROUPS} sensor groups")
    return {name: _stack(name, rows[name], len(percepts), complain) for name in rows}


def _stack(
    name: str, rows: Mapping[int, Sequence[float | None]], objects: int, complain: Complain
) -> NDArray[np.float32]:
    [(width, agreeing)] = Counter(map(len, rows.values())).most_common(1)
    if agreeing < len(rows):
        complain(f"group {name!r} has different widths in one scene")
        rows = {row: values for row, values in rows.items() if len(values) == width}
    with np.errstate(over="ignore"):
        given = np.array(list(rows.values()), dtype=np.float32)
    finite = np.isfinite(given)
    if not finite.all():
        if (~finite).sum() > sum(value is None for row in rows.values() for value in row):
            complain(f"group {name!r} has a value that is not a finite number")
        given[~finite] = np.nan
    if len(rows) == objects:
        return given
    stacked = np.full((objects, width), np.nan, dtype=np.float32)
    stacked[list(rows)] = given
    return stacked


def _attention(percepts: Sequence[Percept], complain: Complain) -> NDArray[np.float32]:
    weights = [percept.attention for percept in percepts]
    largest = float(np.finfo(np.float32).max)
    if not all(0 <= weight <= largest for weight in weights):
        complain("an object's attention is negative or not a finite number")
        weights = [weight if 0 <= weight <= largest else 0.0 for weight in weights]
    return np.array(weights, dtype=np.float32)


def _periods(
    percepts: Sequence[Percept], groups: Mapping[str, NDArray[np.float32]], complain: Complain
) -> dict[str, tuple[float, ...]]:
    declared = {name: periods for percept in percepts for name, periods in percept.periods.items()}
    usable = {}
    for name, periods in declared.items():
        if name not in groups or not any(periods):
            continue
        if len(periods) == groups[name].shape[1] and all(0 <= p < math.inf for p in periods):
            usable[name] = tuple(map(float, periods))
        else:
            complain(f"group {name!r} needs one period, zero or more, for each of its values")
    return usable
