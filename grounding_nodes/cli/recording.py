"""The `--record` option of `demo` and `up`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grounding_nodes.ros.process import spinning
from grounding_nodes.ros.topics import recorded_topics
from grounding_nodes.sensing.config import SensorConfig


@contextmanager
def recording(
    path: Path | None, sensors: SensorConfig, namespace: str, keep_namespace: bool = True
) -> Iterator[None]:
    if not path:
        yield
        return
    from grounding_nodes.ros.recorder import Recorder
    from grounding_nodes.storage.bag_writer import BagWriter

    talk, streams = recorded_topics(sensors)
    with BagWriter(path) as bag, spinning(Recorder(bag, talk, streams, namespace, keep_namespace)):
        yield
