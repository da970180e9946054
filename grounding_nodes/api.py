"""Learning, resolving, describing and parsing from Python. It needs no ROS."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.statement import Answer
from grounding_nodes.language.world import load_world
from grounding_nodes.lexicon.model import Description, Lexicon, Resolution
from grounding_nodes.live.matching import match_of
from grounding_nodes.offline.learning import store_source
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.storage.episode_file import episode_from_json
from grounding_nodes.storage.learned import Follower, current_lexicon
from grounding_nodes.storage.state import Revision, State, keyed
from grounding_nodes.storage.trained import current_interpreter

__all__ = ["Grounder", "GroundingError"]

Objects = Sequence[Mapping[str, Any]]
"""The objects in view, as in an episodes file: `{"id": "7", "groups": {"size": [0.4]}}`."""


class Grounder:
    """A robot's knowledge of words. It is kept in the `state` folder, if one is given.

    Bad input raises `GroundingError`. A part that is only skipped is logged, once.
    """

    def __init__(self, state: Path | str | None = None, world: Path | str | None = None) -> None:
        self._world = load_world(Path(world) if world else None)
        self._held = ExitStack()
        folder = state or self._held.enter_context(TemporaryDirectory())
        self._state = self._held.enter_context(State(folder, writable=True))
        self._complain = cache(logging.getLogger("grounding").warning)
        self._follower = Follower(self._state)
        self._lexicon: tuple[Revision, Lexicon] | None = None
        self._interpreter: tuple[Revision, Interpreter] | None = None

    def __enter__(self) -> Grounder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def learn(
        self, source: Path | str | Iterable[Mapping[str, Any]], sensors: Path | str | None = None
    ) -> int:
        """Learn from episodes, or from a file or bag of them. Return how many were new."""
        if isinstance(source, str | os.PathLike):
            config = load_sensors(sensors)
            return store_source(self._state, Path(source), config, "", self._complain, _unheeded)
        return self._state.add(keyed(episode_from_json(each, self._complain) for each in source))

    @property
    def lexicon(self) -> Lexicon:
        """What the words mean now; see `rows`, `grounded` and `meaning`."""
        revision = self._state.revision()
        if self._lexicon is None:
            self._lexicon = revision, current_lexicon(self._state, self._complain)
        elif self._lexicon[0] != revision:
            self._follower.catch_up(self._complain)
            self._lexicon = revision, self._follower.lexicon(self._complain)
        return self._lexicon[1]

    def resolve(self, phrase: str, objects: Objects) -> Resolution:
        """Which object a phrase means. Its `object_id` is empty when unsure."""
        return self.lexicon.resolve(phrase, self._scene(objects))

    def describe(self, object_id: str, objects: Objects) -> Description:
        """The shortest phrase that singles an object out. It is empty when there is none."""
        return self.lexicon.describe(object_id, self._scene(objects))

    def parse(self, text: str, objects: Objects | None = None) -> Answer:
        """The statements in a text. Descriptions are resolved among `objects`, if given."""
        revision = self._state.language_revision()
        if self._interpreter is None or self._interpreter[0] != revision:
            self._interpreter = revision, current_interpreter(self._world, self._state)
        interpreter = self._interpreter[1]
        if objects is None:
            return interpreter.parse(text)
        scene = self._scene(objects)
        return interpreter.parse(
            text, lambda each: match_of(self.lexicon.resolve(each, scene), scene)
        )

    def _scene(self, objects: Objects) -> Scene:
        return episode_from_json({"objects": objects}, self._complain, needs_text=False).scene


def _unheeded(_share_done: float) -> None:
    pass
