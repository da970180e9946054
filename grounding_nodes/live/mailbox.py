"""Hands messages to a worker thread, dropping the oldest so that the worker never lags."""

from __future__ import annotations

import itertools
import threading
from collections import defaultdict, deque
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Mailbox(Generic[Item]):
    def __init__(self) -> None:
        self._queues: defaultdict[str, deque[tuple[int, Item]]] = defaultdict(deque)
        self._order = itertools.count()
        self._changed = threading.Condition()

    def put(self, topic: str, item: Item, depth: int) -> bool:
        """Return whether an older item of this topic was dropped to keep `depth` of them."""
        with self._changed:
            queue = self._queues[topic]
            queue.append((next(self._order), item))
            if dropped := len(queue) > depth:
                queue.popleft()
            self._changed.notify()
        return dropped

    def take(self, timeout: float) -> Item | None:
        """The item that has waited longest, or None if none comes in time."""
        with self._changed:
            if not self._changed.wait_for(lambda: any(self._queues.values()), timeout):
                return None
            oldest = min(filter(None, self._queues.values()), key=lambda queue: queue[0][0])
            return oldest.popleft()[1]
