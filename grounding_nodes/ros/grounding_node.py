"""The node that learns what words mean."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from grounding import msg, srv
from rclpy.serialization import deserialize_message
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.live import edits
from grounding_nodes.live.history import LOOKAHEAD, MAX_SCENE_AGE, SPAN, Frame
from grounding_nodes.live.matching import match_of
from grounding_nodes.live.pairing import Pairing, Utterance
from grounding_nodes.live.scribe import Scribe
from grounding_nodes.ros import qos
from grounding_nodes.ros.from_ros import scene_from_ros, seconds_from_cdr, seconds_from_ros
from grounding_nodes.ros.hearing import listen_to_operator
from grounding_nodes.ros.labels import labels_to_ros
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.refit_process import RefitProcess
from grounding_nodes.ros.to_ros import floats_to_ros
from grounding_nodes.storage.learned import saved_lexicon
from grounding_nodes.storage.state import State


class GroundingNode(SuiteNode):
    """Pairs each utterance with the scene at its time, stores the pair, and learns from it.

    Subscribes to `percepts`, `utterance` and `utterance_stamped`. Publishes `lexicon` and `labels`.
    Serves `resolve`, `describe`, `forget` and `undo`.
    """

    def __init__(self) -> None:
        super().__init__("grounding_node")
        folder = self.state_parameter()
        max_scene_age = self.seconds_parameter(
            "max_scene_age",
            MAX_SCENE_AGE,
            "Seconds after which percepts are too old to pair with an utterance.",
            least=0.01,
            most=SPAN,
        )
        editable = self.parameter("allow_forgetting", True, "Whether to serve forget and undo.")

        self._scribe = Scribe(folder, self.health.complain, partial(self.health.set_fault, "state"))
        self._pairing = Pairing(self._scribe.store, self.health.complain, max_scene_age)
        self._serialized_percepts = b""
        self._last_heard: Utterance | None = None
        """Until an undo or a forgetting follows it."""
        with State(folder) as state:
            self._lexicon = saved[0] if (saved := saved_lexicon(state)) else Lexicon.empty()

        self._expiry = self.every(LOOKAHEAD / 3, self._expire)
        self.every(1.0, self._look_around)
        self._lexicons = self.advertise(msg.Lexicon, "lexicon", qos.latched())
        self._labels = self.advertise(MarkerArray, "labels", qos.stream())
        self.create_service(srv.Resolve, "resolve", self._resolve)
        self.create_service(srv.Describe, "describe", self._describe)
        if editable:
            self.create_service(srv.Forget, "forget", self._forget)
            self.create_service(Trigger, "undo", self._undo)
        self.listen(
            msg.PerceptArray, "percepts", qos.percepts_input(), self._see, streams=True, raw=True
        )
        listen_to_operator(self, self._hear)
        self._refits = RefitProcess(folder, self.health, self._adopt)

    def close(self) -> None:
        self._pairing.flush()
        self._scribe.close()
        self._refits.close()

    def _see(self, serialized: bytes) -> None:
        def decode() -> Scene:
            message = deserialize_message(serialized, msg.PerceptArray)
            return scene_from_ros(message, self.health.complain)

        self._serialized_percepts = serialized
        stamp = seconds_from_cdr(serialized)
        self._pairing.see(Frame(stamp, self.now(), decode, len(serialized), self.message_sent))

    def _hear(self, utterance: Utterance) -> None:
        self.health.counts["utterances"] += 1
        self._last_heard = utterance
        self._pairing.hear(utterance, self.now(), time.monotonic(), self.message_sent)
        if self._expiry.is_canceled():
            self._expiry.reset()

    def _expire(self) -> None:
        self._pairing.expire(time.monotonic())
        if not self._pairing.waiting:
            self._expiry.cancel()

    def _adopt(self, lexicon: Lexicon, serialized: bytes) -> None:
        self._lexicon = lexicon
        self._lexicons.publish(serialized)

    def _look_around(self) -> None:
        """Check the newest percepts, so that faulty ones show before anyone speaks; label them."""
        self._scribe.retry()
        self.health.counts["stored"] = self._scribe.stored
        serialized, self._serialized_percepts = self._serialized_percepts, b""
        if serialized and (frame := self._pairing.history.newest):
            scene = frame.scene
            if self._labels.get_subscription_count():
                percepts = deserialize_message(serialized, msg.PerceptArray)
                words = self._lexicon.words_for(scene)
                self._labels.publish(labels_to_ros(percepts, scene.ids, words))

    def _resolve(
        self, request: srv.Resolve.Request, response: srv.Resolve.Response
    ) -> srv.Resolve.Response:
        try:
            scene = self._pairing.history.at(seconds_from_ros(request.stamp), self.now()).scene
            resolution = self._lexicon.resolve(request.phrase, scene)
        except GroundingError as error:
            return srv.Resolve.Response(reason=str(error))
        return srv.Resolve.Response(
            **asdict(match_of(resolution, scene)),
            object_ids=list(resolution.probabilities),
            probabilities=floats_to_ros(resolution.probabilities.values()),
        )

    def _describe(
        self, request: srv.Describe.Request, response: srv.Describe.Response
    ) -> srv.Describe.Response:
        lexicon = self._lexicon
        try:
            scene = self._pairing.history.at(0.0, self.now()).scene
            if request.object_id not in scene.ids:
                raise GroundingError(f"there is no object {request.object_id!r} in view")
            description = lexicon.describe(request.object_id, scene)
        except GroundingError as error:
            return srv.Describe.Response(reason=str(error))
        words = lexicon.words_for(scene)[scene.ids.index(request.object_id)]
        return srv.Describe.Response(**asdict(description), words=words)

    def _forget(
        self, request: srv.Forget.Request, response: srv.Forget.Response
    ) -> srv.Forget.Response:
        word, group = request.word, request.group
        return self._edit(lambda state: edits.forget(state, self._lexicon, word, group), response)

    def _undo(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        heard, self._last_heard = self._last_heard, None

        def undo(state: State) -> str:
            # An undo is final, so it must not fall on earlier teaching unasked.
            if heard and heard is not self._scribe.last_accepted:
                raise GroundingError(
                    "the last utterance taught nothing; undo again to take back what did"
                )
            return edits.undo(state)

        return self._edit(undo, response)

    def _edit(self, change: Callable[[State], str], response: Any) -> Any:
        self._pairing.flush()
        try:
            response.message = self._scribe.edit(change)
            response.success, self._last_heard = True, None
        except GroundingError as error:
            response.message = str(error)
        return response
