"""Recognises episodes that are already stored: counting them again would fake significance.

A replay does not give the same episode to the bit. The utterance may fall a frame earlier or
later, and the tracker gives other ids. So the words, the time and the readings must nearly agree.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from grounding_nodes.episode import Episode, Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.live.laps import fingerprint, readings
from grounding_nodes.live.pairing import REPLAY_SLACK, Pair
from grounding_nodes.storage.state import State

TOLERANCE = 0.03
"""Of a group's largest reading: above sensor noise, and well below the gap between objects."""


class Replays:
    """For one lap. Each episode stored before the lap began accounts for one of its utterances."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._lap_start = state.revision().position
        self._accounted: set[int] = set()
        self._unstamped: dict[tuple[str, str], dict[bytes, list[int]]] = {}

    def is_replay(self, pair: Pair, episode: Episode) -> bool:
        if not self._lap_start:
            return False
        search = self._same_readings if episode.stamp is None else self._same_moment
        original = next(search(pair, episode), None)
        if original is not None:
            self._accounted.add(original)
        return original is not None

    def _same_moment(self, pair: Pair, episode: Episode) -> Iterator[int]:
        # A restarted simulator repeats times too, so the readings must also be alike.
        for position in self._earlier(episode):
            stored = self._state.episode_at(position).scene
            if any(resemble(stored, scene) for scene in _scenes(pair)):
                yield position

    def _same_readings(self, pair: Pair, episode: Episode) -> Iterator[int]:
        words = (episode.text, episode.speaker)
        if words not in self._unstamped:
            index = self._unstamped[words] = {}
            for position in self._earlier(episode):
                scene = self._state.episode_at(position).scene
                index.setdefault(fingerprint(scene), []).append(position)
        stored = self._unstamped[words]
        for scene in _scenes(pair) if stored else ():
            if positions := stored.get(fingerprint(scene)):
                yield positions.pop()

    def _earlier(self, episode: Episode) -> list[int]:
        positions = self._state.similar(episode.text, episode.speaker, episode.stamp, REPLAY_SLACK)
        return [p for p in positions if p <= self._lap_start and p not in self._accounted]


def resemble(first: Scene, second: Scene) -> bool:
    """Whether most objects of one scene have a near twin in the other, in every shared group."""
    shared = [name for name in readings(first) if name in second.groups]
    distance = np.zeros((len(first), len(second)))
    for name in shared:
        ours, theirs = (np.nan_to_num(scene.groups[name]) for scene in (first, second))
        if ours.shape[1] != theirs.shape[1]:
            return False
        scale = float(np.abs(ours).max()) or 1.0
        for row, values in zip(distance, ours, strict=True):
            np.maximum(row, np.abs(theirs - values).max(axis=1) / scale, out=row)
    return bool(shared) and bool(np.median(distance.min(axis=1)) <= TOLERANCE)


def _scenes(pair: Pair) -> Iterator[Scene]:
    for frame in (pair.frame, *pair.nearby):
        try:
            yield frame.scene
        except GroundingError:
            continue
