"""The recent scenes, and which of them was in view at a given time."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError

MAX_SCENE_AGE = 2.0
"""Seconds for which a scene stands by default: enough for a sensor that reports once a second."""
LOOKAHEAD = 0.3
"""Seconds by which a scene may follow an utterance and still be the scene of it."""
SPAN = 30.0
"""Seconds of scenes kept, for speech that a recogniser delivers late."""
MAX_FRAMES = 3_000
MAX_BYTES = 50_000_000

next_in_order = itertools.count().__next__
"""Stands for the time of sending where messages are taken in their true order, as from a bag."""


@dataclass(eq=False)
class Frame:
    """One message of percepts. It is decoded only when needed, since most scenes pass unspoken."""

    stamp: float
    """From its header, on the sensor's clock; 0 when it had none."""
    arrival: float
    """On the node's clock."""
    decode: Callable[[], Scene]
    size: int = 0
    sent: float = field(default_factory=next_in_order)
    """Only orders it among utterances: ROS keeps no order between topics."""

    @cached_property
    def scene(self) -> Scene:
        return self.decode()


class History:
    def __init__(self, max_scene_age: float = MAX_SCENE_AGE) -> None:
        self._max_scene_age = max_scene_age
        self._frames: deque[Frame] = deque()
        self._bytes = 0

    @property
    def newest(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)
        self._bytes += frame.size
        while len(self._frames) > 1 and (
            self._frames[0].arrival < frame.arrival - SPAN
            or len(self._frames) > MAX_FRAMES
            or self._bytes > MAX_BYTES
        ):
            self._bytes -= self._frames.popleft().size

    def sent_before(self, sent: float, now: float) -> Frame | None:
        """The last frame that was sent before a message, unless it is stale."""
        frame = next((frame for frame in reversed(self._frames) if frame.sent <= sent), None)
        return frame if frame and now - frame.arrival <= self._max_scene_age else None

    def at(self, stamp: float, now: float) -> Frame:
        """The frame in view at `stamp`, or at `now` if that is zero. Never a stale one.

        Sensors and speakers need not share the node's clock (a bag played without
        `use_sim_time`, a camera with its own), so a stamp is tried on both.
        """
        if not self._frames:
            raise GroundingError("no percepts have arrived")
        by_sensor = self._in_view(stamp, attrgetter("stamp")) if stamp else None
        by_node = min(stamp, now) or now
        if frame := by_sensor or self._in_view(by_node, attrgetter("arrival")):
            return frame
        if stamp and stamp < self._frames[0].arrival:
            raise GroundingError(
                "the utterance's stamp is older than the percepts (a bag needs use_sim_time)"
            )
        raise GroundingError(f"the percepts are more than {self._max_scene_age:g} s old")

    def around(self, frame: Frame, seconds: float) -> list[Frame]:
        """The frames that arrived within `seconds` of one, newest first."""
        nearby = []
        for other in reversed(self._frames):
            if other.arrival < frame.arrival - seconds:
                break
            if other.arrival <= frame.arrival + seconds:
                nearby.append(other)
        return nearby

    def _in_view(self, time: float, clock: Callable[[Frame], float]) -> Frame | None:
        following = None
        for frame in reversed(self._frames):
            if clock(frame) <= time:
                if time - clock(frame) <= self._max_scene_age:
                    return frame
                break
            following = frame
        return following if following and clock(following) - time <= LOOKAHEAD else None
