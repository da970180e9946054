"""`grounding chat`, typed at through a real pseudo-terminal and read off an emulated screen."""

import os
import random
from contextlib import suppress

import pexpect
import pyte
import pytest

from grounding_nodes.episode import Percept
from grounding_nodes.sim import WORLD_FILE
from test.ros.bench import PATIENCE, until
from test.toys import COMMAND, grounding, toys

F2, F3, F4, UP, CTRL_U = "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[A", "\x15"
ROWS, COLUMNS = 60, 80


class Terminal:
    def __init__(self, *arguments):
        self.child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *arguments],
            dimensions=(ROWS, COLUMNS),
            env=os.environ | {"TERM": "xterm-256color"},
            encoding="utf-8",
        )
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"
        self._stream = pyte.Stream(self.screen)

    def text(self):
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                self._stream.feed(self.child.read_nonblocking(65536, timeout=0.02))
        return "\n".join(row.rstrip() + " " for row in self.screen.display if row.strip())

    def shows(self, words, after=""):
        self.child.send(after)
        try:
            return until(lambda: words in self.text())
        except AssertionError:
            pytest.fail(f"{words!r} is not on the screen:\n{self.text().rstrip()}")

    def leave(self):
        self.child.sendeof()
        until(lambda: self.text() is not None and not self.child.isalive(), PATIENCE)
        assert "Traceback" not in self.text()
        return self.child.exitstatus


@pytest.fixture
def open_terminal():
    terminals = []
    yield lambda *arguments: terminals.append(Terminal(*arguments)) or terminals[-1]
    for terminal in terminals:
        terminal.child.close(force=True)


@pytest.fixture
def console(nodes, probe, open_terminal):
    nodes.start("grounding_node")
    nodes.start("chat_node", world=WORLD_FILE)
    probe.meet("grounding_node", "chat_node")
    terminal = open_terminal("chat", "--namespace", nodes.namespace)
    terminal.shows("Nothing is in view")
    return terminal


def test_says_what_to_start_when_no_node_runs(probe, open_terminal):
    terminal = open_terminal("chat", "--namespace", probe.get_namespace())
    terminal.shows("No node is running. Start the nodes with `grounding up`")
    terminal.shows("grounding.launch.py`.")  # on a second line
    assert terminal.leave() == 0


def test_refuses_a_pipe():
    assert "needs a terminal" in grounding("chat", status=2).stderr


def test_suggests_reads_back_remembers_and_corrects(console):
    console.shows("kitchen", after="nobody is in the ki")
    console.shows("in[relation]", after="tchen\r")
    console.shows("% sure")
    console.shows("> /correct nobody is in the kitchen", after=F2)
    console.shows("hallway[landmark]", after="\x17hallway\r")
    console.shows("there is no command /nope", after="/nope\r")
    console.child.send(UP)
    until(lambda: console.text().count("> /nope") == 2)
    console.child.send(CTRL_U)
    assert console.leave() == 0


def test_announces_words_shows_objects_and_teaches_by_pointing(console, probe):
    probe.teach(90)
    probe.show([*toys(random.Random(1)), Percept("\x1b[2J<b>", {"size": [1.5]})])
    console.shows('"red" is now grounded in colour')
    console.shows("blue-toy blue")
    console.shows("\\x1b[2J<b>")
    console.shows("green-toy: the green one", after="What do you see?\r")

    console.shows("pointing at red-toy >", after=F4)
    console.child.send("this one is crimson\r")
    until(lambda: any(row.word == "crimson" for row in probe.lexicon.rows))
    console.shows("Undid the utterance 'this one is crimson'", after=F3)
    assert until(lambda: not any(row.word == "crimson" for row in probe.lexicon.rows))


def test_the_interactive_demo_opens_it_on_the_simulated_room(open_terminal):
    terminal = open_terminal("demo", "--interactive")
    terminal.shows("In view:")
    terminal.shows("desk. (object a", after="the red one is behind the desk\r")
    assert terminal.leave() == 0
