"""The console in a terminal: the prompt, its keys and suggestions, and the objects in view."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from grounding_nodes.console.display import STYLE, Line, Sight, line, toolbar, view_parts
from grounding_nodes.console.session import Session
from grounding_nodes.errors import GroundingError
from grounding_nodes.ros.client import Client
from grounding_nodes.storage.state import default_state

OBJECTS_SHOWN = 12
REFRESH_SECONDS = 0.5
DISCOVERY_SECONDS = 3.0


def speaker_name() -> str:
    """Each console is a speaker of its own, and so gets its own questions."""
    return f"console-{os.urandom(3).hex()}"


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GroundingError("the console needs a terminal; scripts can use `ros2 topic pub`")


def run_console(client: Client) -> None:
    require_terminal()
    deadline = time.monotonic() + DISCOVERY_SECONDS
    while time.monotonic() < deadline and not (
        client.serves("suggest") and client.serves("resolve") and client.lexicon
    ):
        time.sleep(0.05)
    _Console(client).run()


class _Console:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._session = Session(client, _show)
        self._view: tuple[list[Sight], int, str] = ([], 0, "")
        self._leaving = threading.Event()
        self._prompt: PromptSession[str] = PromptSession(
            message=self._message,
            bottom_toolbar=self._toolbar,
            completer=_Suggestions(client, self._session),
            complete_in_thread=True,
            history=_history(),
            key_bindings=self._keys(),
            reserve_space_for_menu=5,
            style=STYLE,
        )

    def run(self) -> None:
        watcher = threading.Thread(target=self._watch, daemon=True)
        watcher.start()
        try:
            while (text := self._read()) != "/quit":
                self._session.enter(text)
        finally:
            self._leaving.set()
            watcher.join()

    def _read(self) -> str:
        try:
            return self._prompt.prompt().strip()
        except KeyboardInterrupt:
            return "" if self._prompt.default_buffer.text else "/quit"
        except EOFError:
            return "/quit"

    def _message(self) -> FormattedText:
        pointed = self._session.pointed
        return FormattedText(line("prompt", f"pointing at {pointed} > " if pointed else "> "))

    def _toolbar(self) -> FormattedText:
        sights, unshown, trouble = self._view
        words = [line("trouble", word) for word in trouble.split()]
        parts = words or view_parts(sights, unshown, self._session.pointed)
        return FormattedText(toolbar(parts, self._prompt.output.get_size().columns))

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("f2")
        def correct(event: KeyPressEvent) -> None:
            event.current_buffer.document = Document(f"/correct {self._session.last_said}")

        @keys.add("f3")
        def undo(event: KeyPressEvent) -> None:
            event.current_buffer.document = Document("/undo")
            event.current_buffer.validate_and_handle()

        @keys.add("f4")
        def point(_: KeyPressEvent) -> None:
            self._session.point_at_next()

        return keys

    def _watch(self) -> None:
        while not self._leaving.is_set():
            with suppress(GroundingError):  # a node went away, which the next round reports
                scene = self._client.view.scene()
                trouble = self._session.trouble(scene)
                rows = range(0 if trouble else min(len(scene), OBJECTS_SHOWN))
                sights = [self._session.sight(scene, row) for row in rows]
                self._view = (sights, len(scene) - len(sights), trouble)
            self._session.announce_new_words()
            self._prompt.app.invalidate()
            self._leaving.wait(REFRESH_SECONDS)


class _Suggestions(Completer):
    def __init__(self, client: Client, session: Session) -> None:
        self._client = client
        self._commands = [*session.commands, "/quit"]

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for offer in self._offers(typed):
            if offer.lower().strip() != typed.lower().strip():
                yield Completion(offer, start_position=-len(typed))

    def _offers(self, typed: str) -> list[str]:
        if typed.startswith("/"):
            points = (f"/point {object_id}" for object_id in self._client.view.scene().ids)
            choices = points if typed.startswith("/point ") else self._commands
            return [choice for choice in choices if choice.startswith(typed)]
        try:
            return list(self._client.call("suggest", timeout=1.0, prefix=typed).completions)
        except GroundingError:
            return []


def _show(text: Line) -> None:
    print_formatted_text(FormattedText(text), style=STYLE)


def _history() -> History:
    """Kept between runs wherever $ROS_HOME can be written."""
    path = default_state().with_name("grounding_chat_history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(str(path))
