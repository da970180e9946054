"""What every kind of source offers to `Perception`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.episode import Percept

Point = tuple[float, float, float]
Floats = NDArray[np.float64]

SPEED_SECONDS = 0.25
"""Speed is measured over the frames this close to the newest one, and at least the last two.

Every other group comes from the newest frame alone.
"""


@dataclass(frozen=True)
class Naming:
    """What keeps one source's ids and groups apart from those of the others."""

    own_prefix: str = "a"
    given_prefix: str = ""
    groups: dict[str, str] = field(default_factory=dict)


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
