"""What the console does with each line and key, apart from the terminal."""

from __future__ import annotations

import queue
import re
from collections.abc import Callable
from typing import Any

from grounding_nodes.console.display import Line, Sight, answer_lines, colour_of, line, sight_line
from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.ros.client import Client

HELP = """\
Say where something is:    the red one is behind the desk
Teach a word:              point with F4 or /point ID, then say: this one is red
Ask:                       what do you see?
F2  or /correct SENTENCE   say what you meant instead; an empty sentence only withdraws
F3  or /undo               take back the last thing said
/point                     stop pointing
/words                     list the grounded words
/forget WORD               forget a word; /forget-group GROUP forgets a sensor group
Ctrl-D or /quit            leave"""
START_NODES = "Start the nodes with `grounding up` or `ros2 launch grounding grounding.launch.py`."
ANSWER_SECONDS = 5.0
_WHAT_DO_YOU_SEE = re.compile(r"what (do|can) you see( now)?\W*", re.IGNORECASE)


class Session:
    def __init__(self, client: Client, show: Callable[[Line], None]) -> None:
        self.pointed = ""
        self.last_said = ""
        self._client = client
        self._show = show
        self._has_statements = False
        self._grounded: set[tuple[str, str]] | None = None
        self.commands: dict[str, Callable[[str], None]] = {
            "/correct": self._correct,
            "/forget": lambda word: self._edit("forget", word=word),
            "/forget-group": lambda group: self._edit("forget", group=group),
            "/help": self._help,
            "/point": self._point,
            "/undo": self._undo,
            "/words": self._words,
        }

    def enter(self, text: str) -> None:
        name, _, argument = text.partition(" ")
        try:
            if name in self.commands:
                self.commands[name](argument.strip())
            elif name.startswith("/"):
                raise GroundingError(f"there is no command {name}; /help lists them")
            elif _WHAT_DO_YOU_SEE.fullmatch(text):
                self._tell_view()
            elif text:
                self._say(text)
        except GroundingError as error:
            self._show(line("trouble", f"  {error}"))

    def point_at_next(self) -> None:
        choices = ["", *self._client.view.scene().ids]
        following = choices.index(self.pointed) + 1 if self.pointed in choices else 1
        self.pointed = choices[following % len(choices)]

    def trouble(self, scene: Scene) -> str:
        if not self._client.serves("resolve"):
            either = self._client.serves("suggest")
            return f"{'No grounding node' if either else 'No node'} is running. {START_NODES}"
        return "" if scene else "Nothing is in view."

    def sight(self, scene: Scene, row: int) -> Sight:
        found = self._client.call("describe", object_id=scene.ids[row])
        return Sight(scene.ids[row], found.words, found.phrase, colour_of(scene, row))

    def announce_new_words(self) -> None:
        if self._client.lexicon is None:
            return
        rows = {(row.word, row.group): row for row in self._client.lexicon.rows if row.grounded}
        if self._grounded is None:
            self._grounded = set(rows)
        for word, group in sorted(rows.keys() - self._grounded):
            uses = rows[word, group].count
            self._show(line("news", f'  "{word}" is now grounded in {group}, after {uses} uses.'))
        self._grounded = set(rows)

    def _say(self, text: str) -> None:
        if not (self._client.serves("suggest") or self._client.serves("resolve")):
            raise GroundingError(f"No node is running. {START_NODES}")
        if self.pointed and self.pointed not in self._client.view.scene().ids:
            gone, self.pointed = self.pointed, ""
            raise GroundingError(f"{gone} is no longer in view, so that was not sent")
        self._exchange(lambda: self._client.say(text, self.pointed))
        self.last_said = text

    def _correct(self, meant: str) -> None:
        self._exchange(lambda: self._client.correct(meant))
        self.last_said = meant

    def _exchange(self, send: Callable[[], None]) -> None:
        while not self._client.answers.empty():
            self._client.answers.get()  # it came too late, and is not the answer to this
        send()
        self._has_statements = False
        if not self._client.serves("suggest"):
            self._show(line("quiet", "  Sent. No chat node is running to answer."))
            return
        try:
            answer = self._client.answers.get(timeout=ANSWER_SECONDS)
        except queue.Empty:
            raise GroundingError("the chat node did not answer") from None
        self._has_statements = bool(answer.statements)
        for each in answer_lines(answer):
            self._show(each)

    def _undo(self, _: str) -> None:
        try:
            self._edit("undo")
        finally:
            if self._has_statements:
                self._correct("")

    def _edit(self, service: str, **request: Any) -> None:
        outcome = self._client.call(service, **request)
        self._show(line("news" if outcome.success else "trouble", f"  {outcome.message}"))

    def _point(self, object_id: str) -> None:
        if object_id and object_id not in self._client.view.scene().ids:
            raise GroundingError(f"there is no object {object_id!r} in view")
        self.pointed = object_id

    def _tell_view(self) -> None:
        scene = self._client.view.scene()
        if trouble := self.trouble(scene):
            raise GroundingError(trouble)
        for row in range(len(scene)):
            self._show(sight_line(self.sight(scene, row)))

    def _words(self, _: str) -> None:
        lexicon = self._client.lexicon
        rows = [row for row in lexicon.rows if row.grounded] if lexicon else []
        for group in sorted({row.group for row in rows}):
            words = ", ".join(sorted(row.word for row in rows if row.group == group))
            self._show(line("robot", f"  {group}: {words}"))
        if not rows:
            self._show(line("robot", "  No word is grounded yet."))

    def _help(self, _: str) -> None:
        for each in HELP.splitlines():
            self._show(line("plain", f"  {each}"))
