"""Pairs each utterance with the scene at its time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grounding_nodes import limits
from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.history import LOOKAHEAD, MAX_SCENE_AGE, Frame, History, next_in_order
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
    sent: float

    def is_settled_by(self, frame: Frame) -> bool:
        """Whether no frame after this one can be its scene."""
        if self.utterance.stamp and frame.stamp:
            return frame.stamp >= self.utterance.stamp
        return frame.sent > self.sent


@dataclass(frozen=True, slots=True)
class _Turn:
    """Where the percepts last started over."""

    before: History
    last: Frame
    first: Frame

    def follows(self, waiting: _Waiting) -> bool:
        """A lap's first words can be sent before its first percepts, which take time to make."""
        stamp = waiting.utterance.stamp
        from_start, from_end = abs(stamp - self.first.stamp), abs(stamp - self.last.stamp)
        opens_lap = stamp and from_start < min(from_end, REPLAY_SLACK)
        return waiting.sent < self.first.sent and not opens_lap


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
        self._max_scene_age = max_scene_age
        self._paired = paired
        self._complain = complain
        self._laps = LapDetector()
        self._lap = 0
        self._turn: _Turn | None = None
        self._waiting: deque[_Waiting] = deque()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def see(self, frame: Frame) -> None:
        if self._laps.starts_over(frame) and (last := self.history.newest):
            while self._turn and self._waiting and self._turn.follows(self._waiting[0]):
                self._release()
            self._turn = _Turn(self.history, last, frame)
            self.history = History(self._max_scene_age)
            self._lap += 1
        self.history.add(frame)
        while self._waiting and self._waiting[0].is_settled_by(frame):
            self._release()

    def hear(self, utterance: Utterance, now: float, steady: float, sent: float = 0.0) -> None:
        if utterance.flaw:
            self._complain(utterance.flaw)
        else:
            self._waiting.append(
                _Waiting(utterance, now, steady + LOOKAHEAD, sent or next_in_order())
            )

    def expire(self, steady: float) -> None:
        """Pair the utterances that have waited long enough for a later frame."""
        while self._waiting and self._waiting[0].deadline <= steady:
            self._release()

    def flush(self) -> None:
        self.expire(float("inf"))

    def _release(self) -> None:
        waiting = self._waiting.popleft()
        history, lap, stamp = self.history, self._lap, waiting.utterance.stamp
        if self._turn and self._turn.follows(waiting):
            history, lap = self._turn.before, lap - 1
        frame = None if stamp else history.sent_before(waiting.sent, waiting.arrival)
        try:
            frame = frame or history.at(stamp, waiting.arrival)
        except GroundingError as error:
            self._complain(f"an utterance was not learned: {error}")
            return
        self._paired(Pair(waiting.utterance, frame, history.around(frame, REPLAY_SLACK), lap))
