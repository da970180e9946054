"""Stores paired utterances as evidence, each once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.pairing import REPLAY_SLACK, Pair
from grounding_nodes.live.replays import Replays
from grounding_nodes.storage.keys import Repeats, episode_key
from grounding_nodes.storage.state import State


class Intake:
    def __init__(self, state: State, complain: Complain) -> None:
        self._state = state
        self._complain = complain
        self._lap: int | None = None
        self._latest = -math.inf

    def store(self, pairs: Iterable[Pair]) -> int:
        """Return how many of the pairs were new."""
        laps = groupby(pairs, attrgetter("lap"))
        return sum(self._state.add(self.keyed(lap)) for _, lap in laps)

    def keyed(self, pairs: Iterable[Pair]) -> Iterator[tuple[bytes, Episode]]:
        """The episodes worth storing, with their keys.

        Store those of one lap before passing pairs of the next, which may be its replay.
        """
        for pair in pairs:
            try:
                episode = pair.episode()
            except GroundingError as error:
                self._complain(str(error))
                continue
            if not episode.scene.groups:
                self._complain("an utterance was not learned: nothing was in view")
                continue
            if pair.lap != self._lap or self._leaps_ahead(episode):
                self._begin(pair.lap)
            self._latest = max(self._latest, episode.stamp or -math.inf)
            key = self._repeats.key(episode_key(episode))
            if self._replays.is_replay(pair, episode):
                self._complain("an utterance was learned before, and is not counted again")
            else:
                yield key, episode

    def _leaps_ahead(self, episode: Episode) -> bool:
        """Past all that it could repeat: perhaps a bag begins, which another process has stored."""
        return episode.stamp is not None and episode.stamp > self._latest + 2 * REPLAY_SLACK

    def _begin(self, lap: int) -> None:
        self._lap, self._latest = lap, -math.inf
        self._repeats = Repeats()
        self._replays = Replays(self._state)
