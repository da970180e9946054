"""Writes to the state on a thread of its own, so that a slow or full disk holds up nothing else."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grounding_nodes import limits
from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.intake import Intake
from grounding_nodes.live.pairing import Pair, Utterance
from grounding_nodes.storage.state import State

BATCH = 100
"""Episodes to a transaction in a burst: few enough to be on the disk well within a second."""


class Scribe:
    """`set_fault` is told why the state cannot be written, and "" once it can be again."""

    def __init__(self, folder: Path, complain: Complain, set_fault: Callable[[str], None]) -> None:
        self.stored = 0
        self.last_accepted: Utterance | None = None
        self._complain = complain
        self._set_fault = set_fault
        self._pairs: deque[Pair] = deque()
        self._unsaved: list[tuple[bytes, Episode]] = []
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._thread.submit(self._open, folder).result()

    def store(self, pair: Pair) -> None:
        if len(self._pairs) >= limits.BACKLOG:
            self._complain(f"more than {limits.BACKLOG:,} utterances are waiting to be stored")
        else:
            self._pairs.append(pair)
            self.retry()

    def retry(self) -> None:
        if self._pairs or self._unsaved:
            self._thread.submit(self._write)

    def edit(self, change: Callable[[State], str]) -> str:
        """Change the state after all that was heard so far is stored, and wait for the outcome."""
        self.retry()
        return self._thread.submit(change, self._state).result()

    def close(self) -> None:
        self.retry()
        self._thread.submit(self._state.close)
        self._thread.shutdown()

    def _open(self, folder: Path) -> None:
        self._state = State(folder, writable=True)
        self._state.claim("grounding node")
        self._intake = Intake(self._state, self._complain)

    def _write(self) -> None:
        try:
            while self._unsaved or self._pairs:
                if not self._unsaved:
                    self._prepare_batch()
                self.stored += self._state.add(self._unsaved)
                self._unsaved.clear()
        except GroundingError as error:
            self._set_fault(str(error))
        else:
            self._set_fault("")

    def _prepare_batch(self) -> None:
        lap = self._pairs[0].lap
        while self._pairs and self._pairs[0].lap == lap and len(self._unsaved) < BATCH:
            pair = self._pairs.popleft()
            for entry in self._intake.keyed([pair]):
                self._unsaved.append(entry)
                self.last_accepted = pair.utterance
