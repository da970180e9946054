"""A dialogue that remembers its corrections in the state folder."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.dialogue import Dialogue, Turn
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.statement import Answer, Lesson, Match
from grounding_nodes.language.world import World
from grounding_nodes.storage.state import Revision, State
from grounding_nodes.storage.trained import current_interpreter

START_SECONDS = 5.0
"""To wait for the state's own models. Past it they are being trained anew, which takes a minute,
and the default ones serve meanwhile."""


class Conversation:
    """It goes on when the state cannot be used, and tells `set_fault` why ("" when it can be)."""

    def __init__(self, world: World, folder: Path, set_fault: Callable[[str], None]) -> None:
        self._world = world
        self._folder = folder
        self._set_fault = set_fault
        self._state: State | None = None
        self._unsaved: list[Lesson] = []
        self._loader: threading.Thread | None = None
        self._loaded: tuple[Revision, Interpreter | GroundingError] | None = None
        self._interpreter: Interpreter | None = None
        self._synchronise()
        if self._loader:
            self._loader.join(START_SECONDS)
            self._synchronise()
        self.dialogue = Dialogue(self._interpreter or Interpreter(world, self._lessons()))

    def answer(self, turn: Turn, matches: Mapping[str, Match]) -> Answer:
        answer = self.dialogue.answer(turn, matches)
        if answer.lesson:
            self._unsaved.append(answer.lesson)
            self.refresh()
        return answer

    def refresh(self) -> None:
        """Store new corrections, and take up what was undone or trained elsewhere."""
        self._synchronise()
        self.dialogue.interpreter = self._interpreter or self.dialogue.interpreter

    def _lessons(self) -> list[Lesson]:
        return self._state.lessons() if self._state and self._is_loading() else []

    def _is_loading(self) -> bool:
        return self._loader is not None and self._loader.is_alive()

    def _synchronise(self) -> None:
        try:
            self._state = state = self._state or State(self._folder, writable=True)
            while self._unsaved:
                state.add_lesson(self._unsaved[0])
                del self._unsaved[0]
            self._follow(state.language_revision())
        except GroundingError as error:
            self._set_fault(str(error))
        else:
            self._set_fault("")

    def _follow(self, revision: Revision) -> None:
        if self._loaded and self._loaded[0] == revision:
            outcome = self._loaded[1]
            if isinstance(outcome, GroundingError):
                raise GroundingError(str(outcome))
            self._interpreter = outcome
        elif not self._is_loading():
            self._loader = threading.Thread(target=self._load, args=[revision], daemon=True)
            self._loader.start()

    def _load(self, revision: Revision) -> None:
        try:
            with State(self._folder, writable=True) as state:
                interpreter = current_interpreter(self._world, state)
            interpreter.warm_up()
            self._loaded = (revision, interpreter)
        except GroundingError as error:
            self._loaded = (revision, error)
