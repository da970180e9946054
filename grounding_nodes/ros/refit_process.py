"""The grounding node's helper process, which fits lexicons so that the node never has to.

It follows the state folder, and writes each new lexicon down a pipe. It also serializes the
`lexicon` message, which takes long for a large vocabulary. It ends when the pipe closes.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.ros.health import Health

LEXICON, COMPLAINT, FAULT = b"lexicon", b"complaint", b"fault"
RESTART_AFTER = 1.0
NICENESS = 5


class RefitProcess:
    """Runs the process, again if it dies. `fitted` gets each lexicon and its serialized message."""

    def __init__(
        self, folder: Path, health: Health, fitted: Callable[[Lexicon, bytes], None]
    ) -> None:
        self._folder = folder
        self._health = health
        self._fitted = fitted
        self._closing = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_running, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        while self._thread.is_alive():
            if self._process:
                self._process.kill()
            self._thread.join(0.05)

    def _keep_running(self) -> None:
        while True:
            ours, theirs = Pipe()
            with theirs:
                command = [sys.executable, "-m", __name__, str(self._folder), str(theirs.fileno())]
                # Its own session keeps Ctrl-C from it: the node decides when it ends.
                self._process = subprocess.Popen(
                    command, pass_fds=[theirs.fileno()], start_new_session=True
                )
            with ours, self._process:
                fault = self._receive(ours)
                self._process.kill()
            if self._closing.is_set():
                return
            self._health.set_fault("refit", fault)
            if self._closing.wait(RESTART_AFTER):
                return

    def _receive(self, pipe: Connection) -> str:
        """Pass on what the process sends until it stops, and return why it did."""
        try:
            while (kind := pipe.recv_bytes()) != FAULT:
                if kind == COMPLAINT:
                    self._health.complain(pipe.recv_bytes().decode())
                else:
                    self._fitted(Lexicon.from_bytes(pipe.recv_bytes()), pipe.recv_bytes())
                    self._health.set_fault("refit", "")
            return pipe.recv_bytes().decode()
        except (EOFError, OSError):
            return "the process that fits the lexicon ended, and is being restarted"


def _serve(folder: Path, pipe: Connection) -> None:
    from rclpy.serialization import serialize_message

    from grounding_nodes.live.refitting import lexicons
    from grounding_nodes.ros.to_ros import lexicon_to_ros
    from grounding_nodes.storage.state import State

    def send(*parts: bytes) -> None:
        try:
            for part in parts:
                pipe.send_bytes(part)
        except OSError:
            os._exit(0)

    try:
        with State(folder, writable=True) as state:
            for lexicon in lexicons(state, lambda reason: send(COMPLAINT, reason.encode())):
                send(LEXICON, lexicon.to_bytes(), serialize_message(lexicon_to_ros(lexicon)))
    except GroundingError as error:
        send(FAULT, str(error).encode())


def _end_with_node(pipe: Connection) -> None:
    pipe.poll(None)  # the node sends nothing, so this returns only when it is gone
    os._exit(0)


if __name__ == "__main__":
    os.nice(NICENESS)
    node = Connection(int(sys.argv[2]))
    threading.Thread(target=_end_with_node, args=[node], daemon=True).start()
    _serve(Path(sys.argv[1]), node)
