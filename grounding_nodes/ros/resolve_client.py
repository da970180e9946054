"""Asks the grounding node who a description means, without ever waiting on it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

from grounding.srv import Resolve

from grounding_nodes.language.statement import Match
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.to_ros import stamp_to_ros

RETRY_AFTER = 2.0
"""Seconds for which a grounding node that did not answer is left alone, so that a burst of
utterances does not wait for it once each."""


class ResolveClient:
    def __init__(self, node: SuiteNode) -> None:
        patience = node.seconds_parameter(
            "resolve_timeout",
            1.0,
            "Seconds to wait for the grounding node before answering without it.",
            least=0.01,
            most=10.0,
        )
        self._health = node.health
        self._client: Any = node.create_client(Resolve, "resolve")
        self._timeout = node.every(patience, self._give_up)
        self._timeout.cancel()
        self._futures: dict[str, Any] = {}
        self._done: Callable[[dict[str, Match]], None] | None = None
        self._next_try = 0.0

    @property
    def busy(self) -> bool:
        return self._done is not None

    def ask(
        self, descriptions: Sequence[str], stamp: float, done: Callable[[dict[str, Match]], None]
    ) -> bool:
        """Have `done` called with the matches. False if there is nothing, or nobody, to ask."""
        if not (
            descriptions and time.monotonic() >= self._next_try and self._client.service_is_ready()
        ):
            return False
        self._done = done
        self._timeout.reset()
        for phrase in set(descriptions):
            request = Resolve.Request(phrase=phrase, stamp=stamp_to_ros(stamp))
            self._futures[phrase] = self._client.call_async(request)
            self._futures[phrase].add_done_callback(self._on_response)
        return True

    def _on_response(self, _: Any) -> None:
        if all(future.done() for future in self._futures.values()):
            self._finish()

    def _give_up(self) -> None:
        self._health.complain("the grounding node did not resolve a description in time")
        self._next_try = time.monotonic() + RETRY_AFTER
        self._finish()

    def _finish(self) -> None:
        self._timeout.cancel()
        done, self._done = self._done, None
        futures, self._futures = self._futures, {}
        matches = {}
        for phrase, future in futures.items():
            if future.done():
                found = future.result()
                matches[phrase] = Match(
                    found.object_id,
                    found.label,
                    tuple(found.candidates),
                    found.probability,
                    found.reason,
                )
            else:
                self._client.remove_pending_request(future)
        if done:
            done(matches)
