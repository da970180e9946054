"""The node that turns utterances into statements."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from grounding import msg, srv
from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from grounding_nodes import limits
from grounding_nodes.language.dialogue import Turn
from grounding_nodes.language.statement import Answer, Match, Rejection
from grounding_nodes.language.world import load_world
from grounding_nodes.live.conversation import Conversation
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.ros import qos
from grounding_nodes.ros.hearing import listen_to_operator
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.resolve_client import ResolveClient
from grounding_nodes.ros.to_ros import answer_to_ros


@dataclass(frozen=True, slots=True)
class _Heard:
    utterance: Utterance
    arrival: float
    begin: Callable[[], Turn]


class ChatNode(SuiteNode):
    """Answers every utterance, in order, with one `StatementArray` and one reply.

    Subscribes to `utterance`, `utterance_stamped`, `correction` and `lexicon`.
    Publishes `statements` and `reply`. Serves `suggest`, and calls `resolve`.
    """

    def __init__(self) -> None:
        super().__init__("chat_node")
        world = load_world(self.path_parameter("world", "The world file: landmarks and targets."))
        self._conversation = Conversation(
            world, self.state_parameter(), partial(self.health.set_fault, "state")
        )
        self._dialogue = self._conversation.dialogue
        self._resolver = ResolveClient(self)
        self._unanswered: deque[_Heard] = deque()
        self._serialized_lexicon = b""
        self._learned_words: list[str] = []

        self._statements = self.advertise(msg.StatementArray, "statements", qos.talk())
        self._reply = self.advertise(String, "reply", qos.talk())
        self.create_service(srv.Suggest, "suggest", self._suggest)
        self.listen(msg.Lexicon, "lexicon", qos.latched(), self._on_lexicon, raw=True)
        self.listen(msg.Correction, "correction", qos.talk_input(), self._on_correction)
        listen_to_operator(self, self._on_utterance)
        self.every(1.0, self._conversation.refresh)

    def _on_utterance(self, utterance: Utterance) -> None:
        if utterance.flaw:
            self.health.complain(utterance.flaw)
        begin = partial(self._dialogue.hear, utterance.text, utterance.speaker, self.now())
        self._enqueue(utterance, begin)

    def _on_correction(self, correction: msg.Correction) -> None:
        meant, speaker = correction.meant, correction.speaker
        begin = partial(self._dialogue.correct, meant, correction.statement_id, speaker)
        self._enqueue(Utterance(meant, speaker=speaker), begin)

    def _enqueue(self, utterance: Utterance, begin: Callable[[], Turn]) -> None:
        heard = _Heard(utterance, self.now(), begin)
        if len(self._unanswered) >= limits.BACKLOG:
            self.health.complain(f"more than {limits.BACKLOG:,} utterances are waiting")
            refusal = Rejection(utterance.text, "too many utterances at once")
            self._publish(heard, Answer(utterance.text, rejected=(refusal,), reply="Too fast."))
            return
        self._unanswered.append(heard)
        self._answer_in_order()

    def _answer_in_order(self) -> None:
        while self._unanswered and not self._resolver.busy:
            heard = self._unanswered.popleft()
            turn = heard.begin()
            stamp = heard.utterance.stamp
            if not self._resolver.ask(turn.descriptions, stamp, partial(self._resume, heard, turn)):
                self._publish(heard, self._conversation.answer(turn, {}))

    def _resume(self, heard: _Heard, turn: Turn, matches: dict[str, Match]) -> None:
        self._publish(heard, self._conversation.answer(turn, matches))
        self._answer_in_order()

    def _publish(self, heard: _Heard, answer: Answer) -> None:
        said = heard.utterance
        self._statements.publish(answer_to_ros(answer, said.speaker, said.stamp or heard.arrival))
        self._reply.publish(String(data=answer.reply))
        self.health.counts["utterances"] += 1
        self.health.counts["statements"] += len(answer.statements)
        self.health.counts["rejected clauses"] += len(answer.rejected)

    def _on_lexicon(self, serialized: bytes) -> None:
        self._serialized_lexicon = serialized

    def _suggest(
        self, request: srv.Suggest.Request, response: srv.Suggest.Response
    ) -> srv.Suggest.Response:
        if self._serialized_lexicon:
            rows = deserialize_message(self._serialized_lexicon, msg.Lexicon).rows
            self._learned_words = list(dict.fromkeys(row.word for row in rows if row.grounded))
            self._serialized_lexicon = b""
        response.completions = self._dialogue.interpreter.suggest(
            request.prefix, self._learned_words, request.limit
        )
        return response
