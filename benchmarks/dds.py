"""What the benchmarks of live nodes share. Run as a program, it is the bare rclpy peer."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from grounding_nodes.ros.network import isolate
from grounding_nodes.ros.process import ros_session

PATIENCE = 300.0


class Prober:
    """A bare node that the benchmark spins itself, so that no thread switch is timed."""

    def __init__(self) -> None:
        import rclpy.executors

        self.node = rclpy.create_node(f"prober_{os.getpid()}", start_parameter_services=False)
        self._executor = rclpy.executors.SingleThreadedExecutor()
        self._executor.add_node(self.node)

    def until(self, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError("a node did not answer")
            self._executor.spin_once(timeout_sec=0.01)

    def wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def call(self, client: Any, **request: Any) -> Any:
        future = client.call_async(client.srv_type.Request(**request))
        self.until(future.done)
        return future.result()


@contextmanager
def probing() -> Iterator[Prober]:
    isolate()
    with ros_session():
        prober = Prober()
        yield prober
        prober.node.destroy_node()


@contextmanager
def bare_peer() -> Iterator[None]:
    """A node that echoes `ping` on `pong`, and serves `echo`."""
    with subprocess.Popen([sys.executable, "-m", __name__]) as process:
        try:
            yield
        finally:
            process.kill()


def median_each(*trips: Callable[[int], object], repeats: int) -> list[float]:
    """The median seconds of each trip. They take turns, and so share the machine's moods."""
    seconds: list[list[float]] = [[] for _ in trips]
    for number in range(repeats):
        for trip, taken in zip(trips, seconds, strict=True):
            time.sleep(0.002)  # so that each finds its node asleep, as an operator would
            start = time.perf_counter()
            trip(number)
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in seconds]


def _echo() -> None:
    import rclpy
    from std_msgs.msg import String
    from std_srvs.srv import Trigger

    rclpy.init()
    node = rclpy.create_node("bare_peer")
    node.create_subscription(String, "ping", node.create_publisher(String, "pong", 10).publish, 10)
    node.create_service(Trigger, "echo", lambda _, response: response)
    rclpy.spin(node)


if __name__ == "__main__":
    _echo()
