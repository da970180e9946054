"""The operator's end of the suite's topics and services, for the console and the demo."""

from __future__ import annotations

import os
import queue
import threading
import time
from typing import Any

from grounding import msg, srv
from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.live.history import MAX_SCENE_AGE
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.ros import qos
from grounding_nodes.ros.from_ros import scene_from_ros
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.to_ros import utterance_to_ros

SERVICES = {
    "resolve": srv.Resolve,
    "describe": srv.Describe,
    "suggest": srv.Suggest,
    "forget": srv.Forget,
    "undo": Trigger,
}


class SceneWatch:
    """The newest scene on a topic of percepts."""

    def __init__(self, node: SuiteNode, topic: str) -> None:
        self._newest = (float("-inf"), b"")
        node.listen(msg.PerceptArray, topic, qos.sensor_input(), self._keep, raw=True)

    def scene(self) -> Scene:
        """Empty when none has come lately."""
        arrival, serialized = self._newest
        if time.monotonic() - arrival > MAX_SCENE_AGE:
            return Scene.of([])
        return scene_from_ros(deserialize_message(serialized, msg.PerceptArray), lambda _: None)

    def _keep(self, serialized: bytes) -> None:
        self._newest = (time.monotonic(), serialized)


class Client(SuiteNode):
    """Use it from any thread but the one that spins it."""

    def __init__(self, namespace: str, speaker: str) -> None:
        super().__init__(f"grounding_client_{os.getpid()}", namespace=namespace)
        self.speaker = speaker
        self.answers: queue.SimpleQueue[msg.StatementArray] = queue.SimpleQueue()
        """The answers to this speaker."""
        self.lexicon: msg.Lexicon | None = None
        self.view = SceneWatch(self, "percepts")
        self._utterances = self.advertise(msg.Utterance, "utterance_stamped", qos.talk())
        self._corrections = self.advertise(msg.Correction, "correction", qos.talk())
        self._callers = {name: self.create_client(kind, name) for name, kind in SERVICES.items()}
        self.listen(msg.StatementArray, "statements", qos.talk(), self._on_answer)
        self.listen(msg.Lexicon, "lexicon", qos.latched(), self._on_lexicon)

    def serves(self, service: str) -> bool:
        return self._callers[service].service_is_ready()

    def say(self, text: str, referent: str = "") -> None:
        self._utterances.publish(utterance_to_ros(Utterance(text, 0.0, self.speaker, referent)))

    def correct(self, meant: str) -> None:
        self._corrections.publish(msg.Correction(speaker=self.speaker, meant=meant))

    def call(self, service: str, timeout: float = 5.0, **request: Any) -> Any:
        caller = self._callers[service]
        if not caller.service_is_ready():
            raise GroundingError(f"no node serves {service!r}")
        future, done = caller.call_async(caller.srv_type.Request(**request)), threading.Event()
        future.add_done_callback(lambda _: done.set())
        if not (future.done() or done.wait(timeout)):
            caller.remove_pending_request(future)
            raise GroundingError(f"the {service!r} service did not answer")
        return future.result()

    def _on_answer(self, answer: msg.StatementArray) -> None:
        if answer.speaker == self.speaker:
            self.answers.put(answer)

    def _on_lexicon(self, lexicon: msg.Lexicon) -> None:
        self.lexicon = lexicon
