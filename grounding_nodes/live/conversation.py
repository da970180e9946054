"""A dialogue that remembers its corrections in the state folder."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.dialogue import Dialogue, Turn
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.statement import Answer, Lesson, Match
from grounding_nodes.language.world import World
from grounding_nodes.storage.state import Revision, State
from grounding_nodes.storage.trained import current_interpreter


class Conversation:
    """It goes on when the state cannot be used, and tells `set_fault` why ("" when it can be)."""

    def __init__(self, world: World, folder: Path, set_fault: Callable[[str], None]) -> None:
        self._world = world
        self._folder = folder
        self._set_fault = set_fault
        self._state: State | None = None
        self._revision: Revision | None = None
        self._unsaved: list[Lesson] = []
        self.dialogue = Dialogue(self._synchronise() or Interpreter(world))

    def answer(self, turn: Turn, matches: Mapping[str, Match]) -> Answer:
        answer = self.dialogue.answer(turn, matches)
        if answer.lesson:
            self._unsaved.append(answer.lesson)
            self.refresh()
        return answer

    def refresh(self) -> None:
        """Store new corrections, and take up what was undone or trained elsewhere."""
        if interpreter := self._synchronise():
            self.dialogue.interpreter = interpreter

    def _synchronise(self) -> Interpreter | None:
        try:
            self._state = state = self._state or State(self._folder, writable=True)
            while self._unsaved:
                state.add_lesson(self._unsaved[0])
                del self._unsaved[0]
            revision = state.language_revision()
            changed = revision != self._revision
            interpreter = current_interpreter(self._world, state) if changed else None
        except GroundingError as error:
            self._set_fault(str(error))
            return None
        self._revision = revision
        self._set_fault("")
        return interpreter
