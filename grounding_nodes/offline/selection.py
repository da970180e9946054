"""Which of a bag's topics are the suite's inputs."""

from __future__ import annotations

from dataclasses import dataclass

from grounding_nodes.errors import GroundingError
from grounding_nodes.ros.from_ros import utterance_from_ros, utterance_readers
from grounding_nodes.ros.topics import full_name
from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.storage.bag import Bag


@dataclass(frozen=True)
class Selection:
    """Each part maps a topic's full name in the bag to its name for the nodes."""

    namespace: str
    talk: dict[str, str]
    scenes: dict[str, str]
    """Either `percepts`, or sensor topics from which to make them anew."""

    @property
    def topics(self) -> dict[str, str]:
        return self.talk | self.scenes

    @property
    def has_percepts(self) -> bool:
        return "percepts" in self.scenes.values()


def select(bag: Bag, sensors: SensorConfig, namespace: str = "") -> Selection:
    """Without a namespace, take that of the only robot that was spoken to."""
    namespace = namespace or _only_namespace(bag)

    def present(*names: str) -> dict[str, str]:
        named = {full_name(name, namespace): name for name in names}
        return {topic: name for topic, name in named.items() if topic in bag.topics}

    spoken = list(utterance_readers(sensors))
    if not present(*spoken):
        raise missing(bag, "utterances on " + " or ".join(full_name(t, namespace) for t in spoken))
    percepts, readings = present("percepts"), present(*dict(sensors.inputs()))
    # The ids that an operator pointed with are those of the recorded percepts.
    recorded = not readings or (percepts and is_pointed(bag, present("utterance_stamped")))
    return Selection(namespace, present(*spoken, "correction"), percepts if recorded else readings)


def missing(bag: Bag, what: str) -> GroundingError:
    topics = ", ".join(sorted(bag.topics)) or "none"
    return GroundingError(f"{bag.path} has no {what}; its topics are: {topics}")


def _only_namespace(bag: Bag) -> str:
    parts = (topic.rpartition("/") for topic in bag.topics)
    found = sorted({ns for ns, _, name in parts if name in ("utterance", "utterance_stamped")})
    if len(found) > 1:
        names = ", ".join(namespace or "/" for namespace in found)
        raise GroundingError(f"{bag.path} holds several robots ({names}); name one as namespace")
    return found[0] if found else ""


def is_pointed(bag: Bag, topics: dict[str, str]) -> bool:
    return any(utterance_from_ros(message).referent for _, _, message in bag.messages(topics))
