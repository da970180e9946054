"""The `demo` command: from camera image to statement, checked against the truth."""

from __future__ import annotations

import os
import queue
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from grounding_nodes.cli.output import print_table, progress, say
from grounding_nodes.cli.recording import recording
from grounding_nodes.cli.sentences import print_answer
from grounding_nodes.cli.supervisor import Parameters, Supervisor
from grounding_nodes.errors import GroundingError
from grounding_nodes.ros.network import isolate
from grounding_nodes.ros.process import end_on_signals, ros_session, spinning
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.sim import LESSONS, SENSORS_FILE, WORLD_FILE
from grounding_nodes.sim.camera import tracked_at
from grounding_nodes.storage.learned import saved_lexicon
from grounding_nodes.storage.state import State

if TYPE_CHECKING:
    from grounding_nodes.ros.client import Client, SceneWatch

SENTENCE = "the red one is behind the desk"
PATIENCE = 120.0
"""Seconds for any one step: enough for a small, busy computer."""


def demo(args: Namespace) -> None:
    if args.state and args.state.exists() and any(args.state.iterdir()):
        raise GroundingError(f"{args.state} is not empty, and the demo starts with no knowledge")
    isolate()
    namespace = f"/demo_{os.getpid()}"  # in case the domain is in use after all
    end_on_signals()
    with ros_session(), TemporaryDirectory() as scratch:
        from grounding_nodes.ros.client import Client, SceneWatch

        if args.interactive:
            from grounding_nodes.console.app import require_terminal, run_console

            require_terminal()  # before the lessons, not after them
        state = args.state or Path(scratch)
        nodes: dict[str, Parameters] = {
            "simulator_node": {"seed": args.seed, "autostart": False},
            "sensor_node": {"sensors": SENSORS_FILE},
            "grounding_node": {"state": state},
            "chat_node": {"state": state, "world": WORLD_FILE},
        }
        client = Client(namespace, "you")
        truth = SceneWatch(client, "room/truth")
        with (
            spinning(client),
            recording(args.record, load_sensors(SENSORS_FILE), namespace, keep_namespace=False),
            Supervisor(nodes, namespace, log_level="error") as supervisor,
        ):
            _watch_lessons(client, truth, state, supervisor)
            if args.interactive:
                say(f'Try "{SENTENCE}", or point at the teal robot and teach its colour.')
                run_console(client)
            else:
                _tell(client, truth)


def _watch_lessons(client: Client, truth: SceneWatch, state: Path, supervisor: Supervisor) -> None:
    from std_msgs.msg import Empty

    from grounding_nodes.ros import qos

    say("A robot that knows no colour or size word watches a room through a camera.")
    say(f"An operator says {LESSONS} things, most while pointing, and some about nothing.")
    with progress("Listening") as advance:

        def wait_until(done: Callable[[], object], what: str) -> None:
            deadline = time.monotonic() + PATIENCE
            while not done():
                supervisor.check()
                if time.monotonic() > deadline:
                    raise GroundingError(f"gave up waiting for {what}")
                advance(client.lexicon.episodes / LESSONS if client.lexicon else 0.0)
                time.sleep(0.1)

        # Once percepts reach this process, a recorder in it will miss nothing.
        wait_until(client.view.scene, "the camera")
        client.advertise(Empty, "room/start", qos.latched()).publish(Empty())
        wait_until(truth.scene, "the lessons")
        time.sleep(0.5)  # the last utterances are being stored
        wait_until(lambda: _is_fitted(client, state), "the lexicon")
    rows = [row for row in client.lexicon.rows if row.grounded] if client.lexicon else []
    say()
    say("What it has learned:")
    print_table(
        ["word", "group", "heard>", "information>"],
        (
            [row.word, row.group, str(row.count), f"{row.mutual_information:.3f}"]
            for row in sorted(rows, key=lambda row: (row.group, row.word))
        ),
    )
    say()


def _is_fitted(client: Client, folder: Path) -> bool:
    """Whether the published lexicon is a full fit to all that was said."""
    with State(folder) as state:
        saved = saved_lexicon(state)
        if not (saved and client.lexicon and saved[1] == state.revision()):
            return False
    published = [row.p_value for row in client.lexicon.rows]
    return published == [row.p_value for row in saved[0].rows()]


def _tell(client: Client, truth: SceneWatch) -> None:
    robots = truth.scene()
    x, y = robots.groups["position"][robots.ids.index("red")]
    red = tracked_at((x, y), client.view.scene())
    client.say(SENTENCE)
    try:
        answer = client.answers.get(timeout=PATIENCE)
    except queue.Empty:
        raise GroundingError("the chat node did not answer") from None
    print_answer(answer)
    told = [(s.object_id, s.positive, s.relation, s.landmark) for s in answer.statements]
    if not red or told != [(red, True, "behind", "desk")]:
        raise GroundingError(f"that is wrong: the red robot is object {red or '(not tracked)'}")
    say()
    say(f"Right: in the simulator, the red robot behind the desk is object {red}.")
