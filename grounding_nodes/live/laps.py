"""Notices when the percepts start over: a looped bag, a replay or a restarted simulator."""

from __future__ import annotations

import hashlib
from itertools import pairwise

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.live.history import Frame

JITTER = 0.5
"""Seconds by which time may step back, between sensors or on the network, within one lap."""
SILENCE = 2.0
"""Seconds without percepts after which unstamped ones may be a recording played again."""
OPENING = 20
"""Distinct frames by which an unstamped recording is known when it comes round."""


def readings(scene: Scene) -> list[str]:
    """The groups that one frame decides. Speed also depends on which frames were dropped."""
    return sorted(scene.groups.keys() - {"speed"})


def fingerprint(scene: Scene) -> bytes:
    """The same for the same readings, whatever ids the tracker gave them."""
    rows = (row.tobytes() for group in readings(scene) for row in scene.groups[group])
    return hashlib.blake2b(b"".join(sorted(rows)), digest_size=16).digest()


class LapDetector:
    def __init__(self) -> None:
        self._previous: Frame | None = None
        self._opening: list[bytes] = []
        self._previous_fingerprint = b""

    def starts_over(self, frame: Frame) -> bool:
        previous, self._previous = self._previous, frame
        if previous is None:
            over = False
        elif frame.stamp:
            over = (
                frame.stamp < previous.stamp - JITTER or frame.arrival < previous.arrival - JITTER
            )
        else:
            over = not -JITTER <= frame.arrival - previous.arrival <= SILENCE
        if over:
            self._opening = []
        return over or (not frame.stamp and self._repeats_opening(frame))

    def _repeats_opening(self, frame: Frame) -> bool:
        """Noisy sensors never repeat two frames in a row, and noiseless ones repeat too soon."""
        if len(self._opening) == OPENING > len(set(self._opening)):
            return False
        try:
            current = fingerprint(frame.scene)
        except GroundingError:
            return False
        step, self._previous_fingerprint = (self._previous_fingerprint, current), current
        repeats = len(self._opening) == OPENING and step in pairwise(self._opening)
        if repeats:
            self._opening = list(step)
        elif len(self._opening) < OPENING:
            self._opening.append(current)
        return repeats
