"""A node's life as a process: started, spun until a signal, and ended quietly."""

from __future__ import annotations

import os
import select
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from grounding_nodes.errors import GroundingError

if TYPE_CHECKING:
    from grounding_nodes.ros.node import SuiteNode

AnyNode = TypeVar("AnyNode", bound="SuiteNode")

_ENDING = (signal.SIGINT, signal.SIGTERM)
_QUIET, _DRAIN = 0.2, 3.0
"""An ending node goes on until talk has paused for the first, or the second has passed. `ros2
launch` allows it 5 s."""


@contextmanager
def ros_session(arguments: Sequence[str] = ()) -> Iterator[None]:
    """ROS, started without its signal handlers, which would end it under a publishing node."""
    try:
        import rclpy
        from rclpy.signals import SignalHandlerOptions
    except ImportError as error:
        raise GroundingError(
            "this needs ROS 2: source yours, or install grounding-nodes[standalone] on Linux x86-64"
        ) from error
    try:
        rclpy.init(args=["grounding", *arguments], signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise GroundingError(f"ROS could not start: {str(error).splitlines()[0]}") from error
    try:
        yield
    finally:
        rclpy.shutdown()


def end_on_signals() -> None:
    """Raise KeyboardInterrupt on either, even in a script's background job, which ignores one."""
    for number in _ENDING:
        signal.signal(number, signal.default_int_handler)


def run_node(create: Callable[[], SuiteNode], arguments: Sequence[str], tied: bool) -> None:
    """Spin a node until SIGINT or SIGTERM, however early that comes.

    A `tied` node also ends when its standard input closes, so it cannot outlive its parent.
    """
    # A worker thread keeps the interpreter from callbacks for at most this long at a time.
    sys.setswitchinterval(0.0005)
    signals = _signal_pipe()
    with ros_session(arguments), spinning(create()):
        select.select([signals, sys.stdin] if tied else [signals], [], [])
        for number in _ENDING:  # under `ros2 launch`, Ctrl-C comes twice
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def spinning(node: AnyNode) -> Iterator[AnyNode]:
    """Run a node's callbacks on one thread of their own, and close the node afterwards."""
    from rclpy.executors import SingleThreadedExecutor

    executor = SingleThreadedExecutor()
    executor.add_node(node)
    stopping = threading.Event()

    def spin() -> None:
        while not stopping.is_set():
            with node.health.surviving():
                executor.spin_once()
        # What has been said already must not be lost with the node.
        began = time.monotonic()
        while time.monotonic() < min(max(began, node.health.last_talk()) + _QUIET, began + _DRAIN):
            with node.health.surviving():
                executor.spin_once(timeout_sec=_QUIET / 2)

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield node
    finally:
        executor.create_task(stopping.set)
        thread.join()
        node.close()
        executor.shutdown()
        node.destroy_node()


def _signal_pipe() -> int:
    """A descriptor that becomes readable on SIGINT or SIGTERM, which do nothing else."""
    readable, writable = os.pipe()
    os.set_blocking(writable, False)
    signal.set_wakeup_fd(writable)
    for number in _ENDING:
        signal.signal(number, lambda *_: None)
    return readable
