"""Feeds a bag to the code that the nodes run on live topics."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from grounding_nodes.episode import Percept, Scene
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.live.feed import Feed
from grounding_nodes.live.history import Frame
from grounding_nodes.live.pairing import Pair, Pairing, Utterance
from grounding_nodes.offline import Progress
from grounding_nodes.offline.selection import is_pointed, select
from grounding_nodes.offline.skimming import skim
from grounding_nodes.ros.from_ros import scene_from_ros, utterance_readers
from grounding_nodes.ros.topics import full_name
from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.storage.bag import Bag
from grounding_nodes.storage.bag_message import Recorded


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
        messages = self._counted(progress)
        if not (self.selection.has_percepts or same_ids or self._needs_ids()):
            memory = self._perception.memory()
            names = self.selection.scenes
            thinned = {topic: memory[names[topic]] for topic in names if names[topic] in memory}
            messages = skim(messages, thinned, self._said_at)
        for message in messages:
            now = message.time
            self.pairing.expire(now)
            if message.topic in self.selection.scenes:
                self._see(message)
            elif talk := self._talk(message, self._complain):
                self._feed.tick(now)
                yield talk
                if talk.corrects is None:
                    self.pairing.hear(talk.utterance, now, now)
            yield from self._pairs
            self._pairs.clear()
        self.pairing.flush()
        yield from self._pairs

    def statement_texts(self) -> dict[str, str]:
        """The recorded statements by id, if there are corrections that might name them."""
        topic = full_name("statements", self.selection.namespace)
        if "correction" not in self.selection.talk.values() or topic not in self._bag.topics:
            return {}
        answers = (answer for _, _, answer in self._bag.messages([topic]))
        return {each.id: each.text for answer in answers for each in answer.statements}

    def _counted(self, progress: Progress) -> Iterator[Recorded]:
        total = max(1, self._bag.count(self.selection.topics))
        for number, message in enumerate(self._bag.recorded(self.selection.topics), start=1):
            progress(number / total)
            yield message

    def _see(self, message: Recorded) -> None:
        if self.selection.has_percepts:
            self.pairing.see(Frame(message.stamp(), message.time, partial(self._scene, message)))
        elif (content := message.read()) is not None:
            self._feed.take(self.selection.scenes[message.topic], content, message.time)

    def _scene(self, message: Recorded) -> Scene:
        content = message.read()
        return Scene.of([]) if content is None else scene_from_ros(content, self._complain)

    def _see_percepts(self, percepts: list[Percept], now: float) -> None:
        decode = partial(Scene.of, percepts, self._complain)
        self.pairing.see(Frame(self._perception.stamp, now, decode))

    def _talk(self, message: Recorded, complain: Complain) -> Talk | None:
        name = self.selection.talk.get(message.topic)
        if not name or (content := message.read()) is None:
            return None
        if name == "correction":
            meant = Utterance(content.meant, 0.0, content.speaker)
            return Talk(meant, message.time, content.statement_id)
        try:
            utterance = self._readers[name](content)
        except GroundingError as error:
            complain(str(error))
            return None
        return Talk(utterance, message.time) if utterance else None

    def _said_at(self, message: Recorded) -> float | None:
        talk = self._talk(message, complain=lambda _: None)  # it is read again when played
        return talk.utterance.stamp if talk and talk.corrects is None else None

    def _needs_ids(self) -> bool:
        talk = self.selection.talk
        stamped = {topic: name for topic, name in talk.items() if name == "utterance_stamped"}
        return bool(stamped) and is_pointed(self._bag, stamped)
