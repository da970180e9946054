"""Keeps nodes running as child processes."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from grounding_nodes.cli.output import note
from grounding_nodes.errors import USER_ERROR_STATUS, GroundingError

Parameters = Mapping[str, Path | str | float | bool | None]

RESTART_AFTER = 1.0
PATIENCE = 10.0
"""Seconds that a node gets to store what it has heard, when asked to end."""


def node_command(name: str, namespace: str, parameters: Parameters, log_level: str) -> list[str]:
    command = [sys.executable, "-m", "grounding_nodes", "node", name, "--tied", "--ros-args"]
    command += ["-r", f"__ns:={namespace or '/'}", "--log-level", log_level]
    for key, value in parameters.items():
        if value is not None:
            # ROS reads the value as YAML, in which a quoted path stays a path.
            command += ["-p", f"{key}:={json.dumps(value, default=str, ensure_ascii=False)}"]
    return command


class Supervisor:
    """The nodes end with the `with` block, or with this process however it dies."""

    def __init__(
        self,
        nodes: Mapping[str, Parameters],
        namespace: str = "",
        log_level: str = "info",
        ros_arguments: Sequence[str] = (),
    ) -> None:
        self._commands = {
            name: [*node_command(name, namespace, parameters, log_level), *ros_arguments]
            for name, parameters in nodes.items()
        }
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._started: dict[str, float] = {}

    def __enter__(self) -> Supervisor:
        for name in self._commands:
            self._start(name)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes.values():
            _untie(process)
        for process in self.processes.values():
            try:
                process.wait(PATIENCE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def check(self) -> None:
        """Restart any node that has died, unless it refused its settings."""
        for name, process in self.processes.items():
            if process.poll() == USER_ERROR_STATUS:
                raise GroundingError(f"{name} could not start, for the reason above")
            if (
                process.poll() is not None
                and time.monotonic() > self._started[name] + RESTART_AFTER
            ):
                note(f"{name} ended with status {process.returncode}; restarting it.")
                _untie(process)
                self._start(name)

    def _start(self, name: str) -> None:
        self._started[name] = time.monotonic()
        self.processes[name] = subprocess.Popen(
            self._commands[name], stdin=subprocess.PIPE, start_new_session=True
        )


def _untie(process: subprocess.Popen[bytes]) -> None:
    if process.stdin:
        process.stdin.close()
