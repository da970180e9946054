"""Images and clouds through the sensor node's topics, beside a bare rclpy subscriber.

Run as a program, this is that peer.
"""

import os
import statistics
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import psutil

from benchmarks.dds import PATIENCE, Prober
from benchmarks.timing import Row
from grounding_nodes.cli.supervisor import Supervisor
from grounding_nodes.ros.from_ros import seconds_from_cdr
from grounding_nodes.ros.network import isolate
from grounding_nodes.ros.process import ros_session

PROFILE = Path(__file__).parents[1] / "config" / "large_messages.xml"
SECONDS = 5.0
OVERLOAD = 5


def measure(scale: int) -> Iterator[Row]:
    from benchmarks.sensing import OBJECTS, cloud, picture, picture_size
    from test.sensing.messages import image

    width, height = picture_size(scale)
    images = [image(picture(scale, frame)) for frame in range(6)]
    clouds = [cloud(scale, frame) for frame in range(2)]
    isolate()
    with patch.dict(os.environ, FASTDDS_DEFAULT_PROFILES_FILE=str(PROFILE)), ros_session():
        prober = Prober()
        what = f"{width}x{height} images of {OBJECTS} objects"
        yield from _rows(prober, what, "image", images, 100 / scale)
        yield from _rows(prober, f"{width * height:,}-point clouds", "points", clouds, 15 / scale)
        prober.node.destroy_node()


def _rows(prober: Prober, what: str, kind: str, frames: list[Any], rate: float) -> Iterator[Row]:
    stream = _Stream(prober, kind, frames)
    with TemporaryDirectory() as folder:
        sensors = Path(folder, "sensors.yaml")
        sensors.write_text(f"sources: [{{kind: {kind}, topic: {kind}, type: {stream.type}}}]")
        with Supervisor({"sensor_node": {"sensors": sensors}}, log_level="error") as suite:
            pid = suite.processes["sensor_node"].pid
            ours, answered, lag = stream.run(pid, rate)
            _, _, overloaded_lag = stream.run(pid, OVERLOAD * rate)
    with subprocess.Popen([sys.executable, "-m", __name__, kind, stream.type]) as peer:
        try:
            bare, bare_answered, bare_lag = stream.run(peer.pid, rate)
        finally:
            peer.terminate()
    what, peer_name = f"sensor node, {what} at {rate:g} Hz", "bare subscriber"
    yield Row(f"{what}: processor time a frame", ours, peer_name, bare)
    yield Row(f"{what}: message to percepts", lag, peer_name, bare_lag)
    yield Row(f"{what}: dropped", 100 * (1 - answered), unit="%")
    yield Row(f"{what}: dropped by the bare subscriber", 100 * (1 - bare_answered), unit="%")
    yield Row(f"{what}: message to percepts, at {OVERLOAD} times that rate", overloaded_lag)


class _Stream:
    def __init__(self, prober: Prober, topic: str, frames: list[Any]) -> None:
        from grounding.msg import PerceptArray

        from grounding_nodes.ros.node import load_message_class
        from test.sensing.messages import serialize

        self.type = frames[0].__msgtype__
        self._prober = prober
        self._frames = [serialize(frame) for frame in frames + frames[::-1]]
        self._lags: dict[float, float] = {}
        self._publisher = prober.node.create_publisher(load_message_class(self.type), topic, 5)
        prober.node.create_subscription(PerceptArray, "percepts", self._answered, 100, raw=True)

    def run(self, pid: int, rate: float) -> tuple[float, float, float]:
        """A process's seconds for each answer, the share of frames answered, and the median lag."""
        self._lags.clear()
        deadline = time.monotonic() + PATIENCE
        while len(self._lags) < 5:
            if time.monotonic() > deadline:
                raise TimeoutError("the frames were not answered")
            self._send(rate, 0.5)
        self._prober.wait(0.3)
        self._lags.clear()
        process = psutil.Process(pid)
        before = sum(process.cpu_times()[:2])
        sent = self._send(rate, SECONDS)
        self._prober.wait(0.3)
        used, answers = sum(process.cpu_times()[:2]) - before, len(self._lags)
        return used / answers, answers / sent, statistics.median(self._lags.values())

    def _send(self, rate: float, seconds: float) -> int:
        start, sent = time.monotonic(), 0
        while time.monotonic() < start + seconds:
            frame = self._frames[sent % len(self._frames)]
            stamp = struct.pack("<iI", *divmod(time.time_ns(), 10**9))
            self._publisher.publish(b"".join((frame[:4], stamp, memoryview(frame)[12:])))
            sent += 1
            self._prober.wait(max(1e-4, start + sent / rate - time.monotonic()))
        return sent

    def _answered(self, serialized: bytes) -> None:
        stamp = seconds_from_cdr(serialized)
        if stamp:
            self._lags.setdefault(stamp, time.time() - stamp)


def _answer_with_headers(topic: str, message_type: str) -> None:
    import rclpy
    from grounding.msg import PerceptArray
    from rclpy.qos import qos_profile_sensor_data
    from rclpy.signals import SignalHandlerOptions

    from grounding_nodes.ros.node import load_message_class

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("bare_subscriber")
    answers = node.create_publisher(PerceptArray, "percepts", 10)
    node.create_subscription(
        load_message_class(message_type),
        topic,
        lambda message: answers.publish(PerceptArray(header=message.header)),
        qos_profile_sensor_data,
    )
    rclpy.spin(node)


if __name__ == "__main__":
    _answer_with_headers(*sys.argv[1:])
