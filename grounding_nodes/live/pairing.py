"""Pairs each utterance with the scene at its time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grounding_nodes import limits
from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.history import LOOKAHEAD, MAX_SCENE_AGE, Frame, History
from grounding_nodes.live.laps import LapDetector

REPLAY_SLACK = 1.0
"""Seconds by which a replayed utterance may slip against the percepts, at any playback rate."""


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    stamp: float = 0.0
    """When it was said; 0 for "now"."""
    speaker: str = ""
    referent: str = ""

    @property
    def flaw(self) -> str:
        """Why nothing can be made of it, or empty."""
        if len(self.text) > limits.UTTERANCE_CHARACTERS:
            return f"an utterance is over {limits.UTTERANCE_CHARACTERS:,} characters"
        return "" if self.text.strip() else "an utterance is empty"


@dataclass(frozen=True, slots=True)
class Pair:
    utterance: Utterance
    frame: Frame
    nearby: Sequence[Frame]
    """The frames that it might have been paired with, had the timing been a little different."""
    lap: int

    def episode(self) -> Episode:
        said = self.utterance
        stamp = said.stamp or self.frame.stamp or None
        return Episode(said.text, self.frame.scene, said.referent, stamp, said.speaker)


@dataclass(frozen=True, slots=True)
class _Waiting:
    utterance: Utterance
    arrival: float
    deadline: float
    newest: Frame | None


class Pairing:
    """Holds each utterance until the percepts of its time are in, then hands on the pair.

    `now` is the node's clock, which a simulator may pause or rewind; `steady` always runs on.
    """

    def __init__(
        self,
        paired: Callable[[Pair], None],
        complain: Complain,
        max_scene_age: float = MAX_SCENE_AGE,
    ) -> None:
        self.history = History(max_scene_age)
        self._paired = paired
        self._complain = complain
        self._laps = LapDetector()
        self._lap = 0
        self._waiting: deque[_Waiting] = deque()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def see(self, frame: Frame) -> None:
        if self._laps.starts_over(frame):
            self.flush()
            self.history.clear()
            self._lap += 1
        self.history.add(frame)
        while self._waiting and not 0 < frame.stamp < self._waiting[0].utterance.stamp:
            self._release()

    def hear(self, utterance: Utterance, now: float, steady: float) -> None:
        if utterance.flaw:
            self._complain(utterance.flaw)
        else:
            self._waiting.append(_Waiting(utterance, now, steady + LOOKAHEAD, self.history.newest))

    def expire(self, steady: float) -> None:
        """Pair the utterances that have waited long enough for a later frame."""
        while self._waiting and self._waiting[0].deadline <= steady:
            self._release()

    def flush(self) -> None:
        self.expire(float("inf"))

    def _release(self) -> None:
        waiting = self._waiting.popleft()
        try:
            frame = self.history.at(waiting.utterance.stamp, waiting.arrival)
        except GroundingError as error:
            self._complain(f"an utterance was not learned: {error}")
            return
        # A coarse simulated clock gives several frames one arrival time, and only order tells.
        if waiting.newest and not waiting.utterance.stamp and frame.arrival == waiting.arrival:
            frame = waiting.newest if waiting.newest.arrival == frame.arrival else frame
        nearby = self.history.around(frame, REPLAY_SLACK)
        self._paired(Pair(waiting.utterance, frame, nearby, self._lap))
