"""Feeds a bag to the code that the nodes run on live topics."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from grounding_nodes.episode import Percept, Scene
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.feed import Feed
from grounding_nodes.live.history import LOOKAHEAD, SPAN, Frame
from grounding_nodes.live.pairing import REPLAY_SLACK, Pair, Pairing, Utterance
from grounding_nodes.offline import Progress
from grounding_nodes.offline.selection import select
from grounding_nodes.ros.from_ros import scene_from_ros, seconds_from_ros, utterance_readers
from grounding_nodes.sensing.config import FieldsSource, SensorConfig
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.sensing.tracking import SPEED_SECONDS
from grounding_nodes.storage.bag import Bag


@dataclass(frozen=True)
class Talk:
    utterance: Utterance
    arrival: float
    corrects: str | None = None
    """For a correction: the id of the statement, or empty for the last one."""


class Recording:
    def __init__(self, bag: Bag, sensors: SensorConfig, namespace: str, complain: Complain) -> None:
        self.selection = select(bag, sensors, namespace)
        self._bag = bag
        self._sensors = sensors
        self._complain = complain
        self._readers = utterance_readers(sensors)
        self._pairs: list[Pair] = []
        self.pairing = Pairing(self._pairs.append, complain)
        self._perception = Perception(sensors, complain)
        self._feed = Feed(self._perception, self._see_percepts)

    def play(self, progress: Progress, same_ids: bool) -> Iterator[Talk | Pair]:
        """What was said, and each pair of utterance and scene, in the order of a live run.

        Frames far from any utterance are skipped, unless the tracker must give the `same_ids`.
        """
        topics = self.selection.topics
        total, read = self._bag.count(topics), count(1)
        matters = self._relevance(same_ids)

        def wanted(topic: str, time: float) -> bool:
            progress(next(read) / max(total, 1))
            return matters is None or matters(topic, time)

        for topic, now, message in self._bag.messages(topics, wanted):
            self.pairing.expire(now)
            if topic in self.selection.scenes:
                self._see(self.selection.scenes[topic], message, now)
            elif talk := self._talk(topic, now, message):
                self._feed.tick(now)
                yield talk
                if talk.corrects is None:
                    self.pairing.hear(talk.utterance, now, now)
            yield from self._pairs
            self._pairs.clear()
        self.pairing.flush()
        yield from self._pairs

    def _see(self, name: str, message: Any, now: float) -> None:
        if self.selection.has_percepts:
            decode = partial(scene_from_ros, message, self._complain)
            self.pairing.see(Frame(seconds_from_ros(message.header.stamp), now, decode))
        else:
            self._feed.take(name, message, now)

    def _see_percepts(self, percepts: list[Percept], now: float) -> None:
        decode = partial(Scene.of, percepts, self._complain)
        self.pairing.see(Frame(self._perception.stamp, now, decode))

    def _talk(self, topic: str, now: float, message: Any) -> Talk | None:
        name = self.selection.talk[topic]
        if name == "correction":
            return Talk(Utterance(message.meant, 0.0, message.speaker), now, message.statement_id)
        try:
            utterance = self._readers[name](message)
        except GroundingError as error:
            self._complain(str(error))
            return None
        return Talk(utterance, now) if utterance else None

    def _relevance(self, same_ids: bool) -> Callable[[str, float], bool] | None:
        """Which messages can bear on an utterance; None for all of them."""
        tracking = not self.selection.has_percepts
        if tracking and same_ids:
            return None
        moments = []
        for talk in filter(None, (self._talk(*m) for m in self._bag.messages(self.selection.talk))):
            said = talk.utterance.stamp or talk.arrival
            on_another_clock = abs(talk.arrival - said) > SPAN
            if on_another_clock or (tracking and talk.utterance.referent):
                return None
            moments.append(min(said, talk.arrival))
        moments.sort()
        cheap = {s.topic for s in self._sensors.sources if isinstance(s, FieldsSource)}
        span = SPEED_SECONDS if tracking else REPLAY_SLACK
        before = {
            topic: span + 2 * self._period(topic)
            for topic, name in self.selection.scenes.items()
            if name not in cheap
        }
        after = LOOKAHEAD if tracking else REPLAY_SLACK

        def wanted(topic: str, time: float) -> bool:
            if topic not in before:
                return True
            following = bisect_left(moments, time - after)
            return following < len(moments) and moments[following] - time <= before[topic]

        return wanted

    def _period(self, topic: str) -> float:
        times = [time for _, time in self._bag.times([topic])]
        return (max(times) - min(times)) / len(times) if times else 0.0
