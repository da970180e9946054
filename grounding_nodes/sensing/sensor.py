"""What every kind of source offers to `Perception`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.episode import Percept

Point = tuple[float, float, float]
Floats = NDArray[np.float64]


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
    @property
    def memory(self) -> Mapping[str, float]:
        """For each costly topic, the seconds before a message on which its groups depend.

        They also depend on the message just before it, however old that is; and ids on them all.
        """

    def take(self, topic: str, message: Any, now: float) -> View | None:
        """The new view, or None if the last one stands. Raises GroundingError on a bad message."""

    def reset(self) -> None:
        """Forget tracks and buffers."""
