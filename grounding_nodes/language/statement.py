"""What the robot makes of an utterance: statements, rejections and a reply."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

ANY = "any"
"""The target of a statement about someone, or about nobody."""

HEADINGS = (
    *("north", "northeast", "east", "southeast"),
    *("south", "southwest", "west", "northwest"),
)
SPEEDS = ("slowly", "moderately", "quickly")
ACTIONS = ("moving", "stopped")
PATH_RELATIONS = ("toward", "away_from", "around")
"""The relations that only a moving target has."""
RELATIONS = (
    *("inside", "outside", "near", "behind", "in_front_of", "left_of", "right_of", "between"),
    *(f"{heading}_of" for heading in HEADINGS),
    *PATH_RELATIONS,
)

# The reasons for a rejection. docs/statements.md explains them.
NOT_AN_OBSERVATION = "not an observation"
NOT_A_TARGET = "not a target"
UNKNOWN_LANDMARK = "unknown landmark"
UNKNOWN_RELATION = "unknown relation"
UNKNOWN_ACTION = "unknown action"
AMBIGUOUS = "ambiguous"
INCOMPLETE = "incomplete"
UNCLEAR = "unclear"
EMPTY = "empty"
TOO_LONG = "too long"
NOTHING_TO_CORRECT = "nothing to correct"

Lesson = dict[str, Any]
"""What a correction taught, as JSON data. The caller stores it and hands it back on a restart."""


@dataclass(slots=True)
class Statement:
    """One observation. docs/statements.md explains the fields."""

    id: str = ""
    certainty: str = "know"
    target: str = ANY
    description: str = ""
    object_id: str = ""
    positive: bool = True
    action: str = ""
    modifier: str = ""
    relation: str = ""
    landmark: str = ""
    confidence: float = 1.0
    text: str = ""
    candidates: tuple[str, ...] = ()
    """The ids of the objects that the description fits."""

    @property
    def claim(self) -> Claim:
        return Claim(
            self.certainty,
            self.target,
            self.description,
            self.positive,
            self.action,
            self.modifier,
            self.relation,
            self.landmark,
        )


class Claim(NamedTuple):
    """What a statement asserts, apart from how it was heard and which object it resolved to."""

    certainty: str = "know"
    target: str = ANY
    description: str = ""
    positive: bool = True
    action: str = ""
    modifier: str = ""
    relation: str = ""
    landmark: str = ""


@dataclass(frozen=True, slots=True)
class Rejection:
    """A clause that gave no statement, why, and the names to offer instead."""

    text: str
    reason: str
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Match:
    """What a description resolved to: one object, or none and the reason."""

    object_id: str = ""
    label: str = ""
    candidates: tuple[str, ...] = ()
    probability: float = 0.0
    reason: str = ""


Resolver = Callable[[str], Match]


@dataclass(frozen=True, slots=True)
class Answer:
    """The robot's whole response to one utterance."""

    text: str
    statements: tuple[Statement, ...] = ()
    rejected: tuple[Rejection, ...] = ()
    reply: str = ""
    withdrawn: tuple[str, ...] = ()
    """The ids of earlier statements that no longer stand."""
    tokens: tuple[tuple[str, str], ...] = ()
    """Each token's text and label."""
    lesson: Lesson | None = None
