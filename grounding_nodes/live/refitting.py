"""Keeps a lexicon in step with a growing state: amended at once, and refitted when time allows."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.lexicon.fitting import amend, fit
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.storage.learned import LEXICON_MODEL, Follower, saved_lexicon
from grounding_nodes.storage.state import Revision, State

POLL_SECONDS = 0.15
REST = 2.0
"""The pause after a full fit, in multiples of its length, which leaves the robot most of a core."""


def lexicons(state: State, complain: Complain) -> Iterator[Lexicon]:
    """The state's lexicon, and for ever after a new one whenever it has changed."""
    refitter = _Refitter(state, complain)
    yield refitter.lexicon
    refitter.follower.catch_up(lambda _: None)  # old evidence was complained of when it was new
    while True:
        before = refitter.lexicon
        refitter.step()
        if refitter.lexicon is not before:
            yield refitter.lexicon
        time.sleep(POLL_SECONDS)


class _Refitter:
    def __init__(self, state: State, complain: Complain) -> None:
        self.follower = Follower(state)
        self.lexicon, self._revision = Lexicon.empty(), self.follower.revision
        saved = saved_lexicon(state)
        if saved and state.revision().continues(saved[1]):
            self.lexicon, self._revision = saved
        self._state = state
        self._complain = complain
        self._fitted = self._revision
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._fitting: tuple[Future[Lexicon], Revision, float] | None = None
        self._rested = 0.0

    def step(self) -> None:
        self.follower.catch_up(self._complain)
        latest = self.follower.revision
        self._collect_fit()
        # After an undo the lexicon in hand holds too much, and only a full fit will do.
        undone = not latest.continues(self._revision)
        if latest != self._revision and not undone:
            self.lexicon = amend(self.lexicon, self.follower.evidence.snapshot())
            self._revision = latest
        due = undone or time.monotonic() >= self._rested
        if due and latest != self._fitted and not self._fitting:
            future = self._thread.submit(fit, self.follower.evidence.snapshot())
            self._fitting = (future, latest, time.monotonic())

    def _collect_fit(self) -> None:
        if not (self._fitting and self._fitting[0].done()):
            return
        (future, revision, began), self._fitting = self._fitting, None
        self._rested = time.monotonic() + REST * (time.monotonic() - began)
        if self.follower.revision.continues(revision):
            self.lexicon = future.result()
            self._revision = self._fitted = revision
            try:
                self._state.save_model(LEXICON_MODEL, self.lexicon.to_bytes(), revision)
            except GroundingError as error:
                self._complain(str(error))
