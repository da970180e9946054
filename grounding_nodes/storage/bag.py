"""Recordings, read without ROS: rosbag2 folders, lone MCAP or SQLite files, and ROS 1 bags."""

from __future__ import annotations

import re
import struct
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.serde import SerdeError

from grounding_nodes.errors import Complain, GroundingError, refuse
from grounding_nodes.storage.bag_file import BagFile, Channel, unzstd, zstd
from grounding_nodes.storage.bag_mcap import McapFile
from grounding_nodes.storage.bag_ros1 import Ros1File, as_ros2
from grounding_nodes.storage.bag_sqlite import SqliteFile
from grounding_nodes.storage.bag_types import layouts
from grounding_nodes.storage.bag_writer import BagWriter
from grounding_nodes.yaml_file import read_yaml

__all__ = ["Bag", "BagWriter", "is_bag"]

Wanted = Callable[[str, float], bool]
"""Is asked, with its topic and receive time, whether a message is worth reading."""

_METADATA = "metadata.yaml"
_FORMATS: dict[str, Callable[[Path, Complain], BagFile]] = {
    ".mcap": McapFile,
    ".db3": SqliteFile,
    ".bag": Ros1File,
}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no CDR message begins like this
_MISFIT = (SerdeError, struct.error, AssertionError, IndexError, OverflowError, ValueError)


def is_bag(path: Path | str) -> bool:
    """Whether to read this as a bag. Any folder counts, so that `Bag` says what it lacks."""
    path = Path(path)
    return path.is_dir() or path.name == _METADATA or _format_of(path) in _FORMATS


class Bag:
    """Streams a recording's messages, one file at a time. Use one of its iterators at a time.

    `complain` is told of damage that leaves the rest readable.
    """

    def __init__(self, path: Path | str, complain: Complain = refuse) -> None:
        path = Path(path)
        self.path = path.parent if path.name == _METADATA else path
        self.topics: dict[str, str] = {}
        """The type of each topic."""
        self._complain = complain
        self._counts: Counter[str] = Counter()
        self._resources = ExitStack()
        self._current: tuple[Path, BagFile] | None = None
        try:
            self._survey()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Bag:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._current = None
        self._resources.close()

    def count(self, topics: Collection[str]) -> int:
        return sum(self._counts[topic] for topic in set(topics))

    def times(self, topics: Collection[str]) -> Iterator[tuple[str, float]]:
        """The topic and receive time of each message, without reading it."""
        for path in self._paths:
            for channel, time, _ in self._open(path).records(topics):
                yield channel.topic, time / 1e9

    def messages(
        self, topics: Collection[str], wanted: Wanted | None = None
    ) -> Iterator[tuple[str, float, Any]]:
        """Each message's topic, receive time in seconds and content, in the order of playing."""
        return self._read(topics, wanted, _deserialize)

    def raw_messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, bytes]]:
        """As `messages`, but serialized as ROS 2 publishes them."""
        return self._read(topics, None, _to_cdr)

    def _read(
        self,
        topics: Collection[str],
        wanted: Wanted | None,
        decode: Callable[[Channel, bytes], Any],
    ) -> Iterator[tuple[str, float, Any]]:
        for path in self._paths:
            for channel, nanoseconds, load in self._open(path).records(topics):
                time = nanoseconds / 1e9
                if wanted and not wanted(channel.topic, time):
                    continue
                try:
                    content = decode(channel, self._payload(channel, load))
                except GroundingError as error:
                    raise GroundingError(f"{path}: cannot read {channel.topic}: {error}") from error
                except ValueError as error:
                    self._complain(f"{path}: skipped a message on {channel.topic}: {error}")
                    continue
                yield channel.topic, time, content

    def _payload(self, channel: Channel, load: Callable[[], bytes]) -> bytes:
        if channel.serialization not in ("cdr", "ros1"):
            raise GroundingError(f"it is serialized as {channel.serialization!r}, not as CDR")
        if channel.type != self.topics.get(channel.topic):
            raise ValueError("its type is not that of the topic's other messages")
        data = load()
        return unzstd(data) if data.startswith(_ZSTD_MAGIC) else data

    def _survey(self) -> None:
        self._paths, listed = _contents(self.path) if self.path.is_dir() else ([self.path], [])
        # Compressed files are not unpacked merely to count what their metadata has counted.
        if not (listed and len(self._paths) > 1 and self._paths[0].suffix == ".zstd"):
            listed = [
                (channel.topic, channel.type, count)
                for path in self._paths
                for channel, count in self._open(path).counts.items()
            ]
        for topic, message_type, count in listed:
            if not self._counts[topic]:
                self.topics[topic] = message_type
            self._counts[topic] += count

    def _open(self, path: Path) -> BagFile:
        if self._current and self._current[0] == path:
            return self._current[1]
        self.close()
        try:
            if _format_of(path) not in _FORMATS:
                path.stat()
                raise GroundingError("a bag is a folder, or a .mcap, .db3 or .bag file")
            readable = self._unpacked(path) if path.suffix == ".zstd" else path
            file = _FORMATS[_format_of(path)](
                readable, lambda why: self._complain(f"{path}: {why}")
            )
        except OSError as error:
            raise GroundingError(f"cannot read {path}: {error.strerror}") from error
        except GroundingError as error:
            raise GroundingError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
        self._current = path, self._resources.enter_context(closing(file))
        return file

    def _unpacked(self, path: Path) -> Path:
        copy = Path(self._resources.enter_context(TemporaryDirectory()), path.stem)
        with zstd.open(path) as packed, copy.open("wb") as unpacked:
            try:
                while block := packed.read1(2**20):
                    unpacked.write(block)
            except (EOFError, zstd.ZstdError):
                self._complain(f"{path}: its compressed data is damaged or was cut short")
        return copy


def _format_of(path: Path) -> str:
    return Path(path.name.removesuffix(".zstd")).suffix.lower()


def _contents(folder: Path) -> tuple[list[Path], list[tuple[str, str, int]]]:
    """A folder's files in order and, if its metadata tells, each topic's type and count."""
    try:
        about = read_yaml(folder / _METADATA).mapping()["rosbag2_bagfile_information"].mapping()
        paths = [folder / Path(name.text()).name for name in about["relative_file_paths"].items()]
        topics = []
        for entry in about["topics_with_message_count"].items():
            topic, count = (entry.mapping()[key] for key in ("topic_metadata", "message_count"))
            name, message_type = (topic.mapping()[key].text() for key in ("name", "type"))
            topics.append((name, message_type, int(count.number())))
        if paths:
            return paths, topics
    except (GroundingError, KeyError):
        pass  # a recorder writes its metadata last, so one that died leaves none
    return _files_in(folder), []


def _files_in(folder: Path) -> list[Path]:
    try:
        paths = {path for path in folder.iterdir() if not path.name.startswith(".")}
    except OSError as error:
        raise GroundingError(f"cannot read {folder}: {error.strerror}") from error
    files = [
        path
        for path in paths
        if _format_of(path) in _FORMATS
        and not (path.suffix == ".zstd" and path.with_suffix("") in paths)  # still being packed
    ]
    if not files:
        raise GroundingError(f"{folder} is not a bag: it holds no .mcap, .db3 or .bag file")
    files.sort(key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))
    # A recorder that died just as it began a new file leaves that one empty.
    return [path for path in files if not path.is_file() or path.stat().st_size] or files


def _deserialize(channel: Channel, data: bytes) -> Any:
    for store in layouts(channel):
        read = store.deserialize_ros1 if channel.serialization == "ros1" else store.deserialize_cdr
        try:
            return read(memoryview(data), channel.type)
        except _MISFIT:
            continue
    raise ValueError(f"it is not a whole {channel.type}")


def _to_cdr(channel: Channel, data: bytes) -> bytes:
    if channel.serialization == "cdr":
        return data
    return as_ros2(_deserialize(channel, data), channel.type)
