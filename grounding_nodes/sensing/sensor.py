"""What every kind of source offers to `Perception`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol

from grounding_nodes.episode import Percept

Point = tuple[float, float, float]


@dataclass(frozen=True)
class View:
    """The objects that one source saw at one moment."""

    percepts: list[Percept]
    stamp: float
    frame_id: str
    anchors: dict[str, Point] = field(default_factory=dict)
    """Where each object is in `frame_id`, for its label."""


class Sensor(Protocol):
    def take(self, topic: str, message: Any, now: float) -> View | None:
        """The new view, or None if the last one stands. Raises GroundingError on a bad message."""

    def reset(self) -> None:
        """Forget tracks and buffers."""


def stamp_of(message: Any) -> float:
    """The header's time in seconds; 0.0 when there is none."""
    stamp = getattr(getattr(message, "header", None), "stamp", None)
    return max(0.0, stamp.sec + stamp.nanosec * 1e-9) if stamp else 0.0


def frame_of(message: Any) -> str:
    return getattr(getattr(message, "header", None), "frame_id", "")
