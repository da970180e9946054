"""Picks out the frames of a bag that bear on an utterance, so that the rest stay on disk."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter

from grounding_nodes.live.history import LOOKAHEAD, MAX_SCENE_AGE, SPAN
from grounding_nodes.live.laps import JITTER
from grounding_nodes.storage.bag_message import Recorded

_time = attrgetter("time")


def skim(
    messages: Iterable[Recorded],
    memory: Mapping[str, float],
    said_at: Callable[[Recorded], float | None],
) -> Iterator[Recorded]:
    """The messages in their order, less the frames that cannot change any utterance's scene.

    `memory` names the topics to thin, each with the seconds before a frame on which the frame's
    readings depend. `said_at` gives an utterance's stamp, and None for any other message.
    """
    reels = {topic: _Reel(seconds) for topic, seconds in memory.items()}
    held: deque[Recorded] = deque()  # for as long as a late utterance may reach back
    spoken: deque[tuple[float, float]] = deque()

    def release(until: float) -> Iterator[Recorded]:
        while spoken and spoken[0][0] + LOOKAHEAD < until:
            arrival, stamp = spoken.popleft()
            for reel in reels.values():
                reel.keep_scene_of(arrival, stamp)
        while held and held[0].time + SPAN + 2 * MAX_SCENE_AGE < until:
            oldest = held.popleft()
            if oldest.topic not in reels or reels[oldest.topic].release():
                yield oldest

    for message in messages:
        clock_restarted = bool(held) and message.time < held[-1].time - JITTER
        yield from release(math.inf if clock_restarted else message.time)
        held.append(message)
        if message.topic in reels:
            reels[message.topic].add(message)
        elif (stamp := said_at(message)) is not None:
            spoken.append((message.time, stamp))
    yield from release(math.inf)


class _Reel:
    """One topic's held frames. Looking at a stamp costs a read, so few are looked at."""

    def __init__(self, memory: float) -> None:
        self._memory = memory
        self._frames: deque[Recorded] = deque()
        self._kept: set[Recorded] = set()
        self._sample: Recorded | None = None

    def add(self, frame: Recorded) -> None:
        """Keep what shows that a recording loops: a step back, or without stamps every frame."""
        self._frames.append(frame)
        sample = self._sample
        if sample and sample.stamp() and 0 <= frame.time - sample.time < JITTER:
            return
        self._sample = frame
        if not frame.stamp():
            self._kept.add(frame)
        elif sample and (frame.stamp() < sample.stamp() or frame.time < sample.time):
            first = bisect_left(self._frames, sample.time, key=_time)
            self._keep(min(first, len(self._frames) - 1), len(self._frames) - 1)

    def release(self) -> bool:
        """Let go of the oldest frame, and say whether it is needed."""
        frame = self._frames.popleft()
        is_kept = frame in self._kept or not self._frames  # the last before a restart shows it
        self._kept.discard(frame)
        return is_kept

    def keep_scene_of(self, arrival: float, stamp: float) -> None:
        """Keep the frames that `History.at` may choose, on either clock, and those they need."""
        by_node = min(stamp, arrival) or arrival
        # A coarse clock gives several frames one time; any of them may have been the newest.
        first = bisect_left(self._frames, by_node, key=_time) - 1
        last = bisect_right(self._frames, by_node, key=_time) - 1
        if stamp and (by_sensor := self._last_stamped_by(stamp, arrival)) is not None:
            if abs(self._frames[by_sensor].time - by_node) > MAX_SCENE_AGE:
                self._keep_with_memory(by_sensor, by_sensor)
            else:  # beside another source, the scene may hold any frame between the two
                first, last = min(first, by_sensor), max(last, by_sensor)
        self._keep_with_memory(first, last)

    def _last_stamped_by(self, stamp: float, arrival: float) -> int | None:
        frames = self._frames
        if not frames:
            return None
        newest = frames[max(0, bisect_right(frames, arrival, key=_time) - 1)]
        if abs(newest.stamp() - stamp) > SPAN + MAX_SCENE_AGE:
            return None
        lag = newest.time - newest.stamp()
        index = max(0, bisect_right(frames, stamp + lag, key=_time) - 1)
        while index and frames[index].stamp() > stamp:
            index -= 1
        while index + 1 < len(frames) and frames[index + 1].stamp() <= stamp:
            index += 1
        return index

    def _keep_with_memory(self, first: int, last: int) -> None:
        start = first - 1
        if start > 0:
            since = self._frames[first].stamp() - self._memory
            while start and since <= self._frames[start - 1].stamp() < since + self._memory:
                start -= 1
        # One more: a live run, whose timing differed a little, may have stored that one.
        self._keep(start, last + 1)

    def _keep(self, first: int, last: int) -> None:
        indices = range(max(first, 0), min(last + 1, len(self._frames)))
        self._kept.update(self._frames[index] for index in indices)
