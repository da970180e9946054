"""Decides when the sensors' scene goes out as percepts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from grounding_nodes.episode import Percept
from grounding_nodes.sensing.perception import Perception

HEARTBEAT = 0.5
"""Seconds between repeats of an unchanged scene: a slow sensor's reading still holds."""


class Feed:
    def __init__(self, perception: Perception, publish: Callable[[list[Percept], float], None]):
        self._perception = perception
        self._publish = publish
        self._published_at = 0.0
        self._in_view = False

    def take(self, topic: str, message: Any, now: float) -> None:
        if self._perception.take(topic, message, now):
            self._send(now)

    def tick(self, now: float) -> None:
        """Repeat the scene while it holds, and say once that it has emptied."""
        if self._in_view and abs(now - self._published_at) >= HEARTBEAT:
            self._send(now)

    def _send(self, now: float) -> None:
        percepts = self._perception.percepts(now)
        self._published_at, self._in_view = now, bool(percepts)
        self._publish(percepts, now)
