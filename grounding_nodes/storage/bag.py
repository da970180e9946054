"""Recordings, read without ROS: rosbag2 folders, lone MCAP or SQLite files, and ROS 1 bags."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from grounding_nodes.errors import Complain, GroundingError, refuse
from grounding_nodes.storage.bag_file import CUT_SHORT, BagFile, playing_order, zstd
from grounding_nodes.storage.bag_folder import FORMATS, METADATA, contents, format_of
from grounding_nodes.storage.bag_mcap import McapFile
from grounding_nodes.storage.bag_message import Recorded
from grounding_nodes.storage.bag_sqlite import SqliteFile

_OPEN_FILES = 3  # of a split bag: a reader may go back for a message of a little while ago


def is_bag(path: Path | str) -> bool:
    """Whether to read this as a bag. Any folder counts, so that `Bag` says what it lacks."""
    path = Path(path)
    return path.is_dir() or path.name == METADATA or format_of(path) in FORMATS


class Bag:
    """Streams a recording's messages. `complain` hears of damage that spares the rest."""

    def __init__(self, path: Path | str, complain: Complain = refuse) -> None:
        path = Path(path)
        self.path = path.parent if path.name == METADATA else path
        self.topics: dict[str, str] = {}
        """The type of each topic."""
        self._complain = complain
        self._counts: Counter[str] = Counter()
        self._open_files: dict[Path, tuple[BagFile, ExitStack]] = {}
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
        while self._open_files:
            self._close_oldest()

    def count(self, topics: Collection[str]) -> int:
        return sum(self._counts[topic] for topic in set(topics))

    def recorded(self, topics: Collection[str]) -> Iterator[Recorded]:
        """The topics' messages in the order of playing, as yet unread."""
        for path in self._paths:
            file = self._file(path)
            channels = {}
            for number, channel in file.channels.items():
                if channel.topic in topics and channel.type == self.topics.get(channel.topic):
                    channels[number] = channel
                elif channel.topic in topics:
                    self._complain(f"{path}: skipped {channel.topic} where it has another type")
            index = file.index[np.isin(file.index[:, 0], list(channels))]
            for row in playing_order(index[:, 0], index[:, 1]):
                number, nanoseconds, *place = index[row].tolist()
                load = partial(self._read, path, *place)
                yield Recorded(channels[number], nanoseconds / 1e9, path, load, self._complain)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Each message's topic, receive time in seconds and content."""
        for recorded in self.recorded(topics):
            if (message := recorded.read()) is not None:
                yield recorded.topic, recorded.time, message

    def raw_messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, bytes]]:
        """As `messages`, but serialized as ROS 2 publishes them."""
        for recorded in self.recorded(topics):
            if (cdr := recorded.cdr()) is not None:
                yield recorded.topic, recorded.time, cdr

    def _read(self, path: Path, *place: int) -> bytes:
        return self._file(path).read(*place)

    def _survey(self) -> None:
        self._paths, listed = contents(self.path) if self.path.is_dir() else ([self.path], [])
        # Compressed files are not unpacked merely to count what their metadata has counted.
        if not (listed and len(self._paths) > 1 and self._paths[0].suffix == ".zstd"):
            listed = [
                (channel.topic, channel.type, int(np.count_nonzero(file.index[:, 0] == number)))
                for file in map(self._file, self._paths)
                for number, channel in file.channels.items()
            ]
        for topic, message_type, count in listed:
            if not self._counts[topic]:
                self.topics[topic] = message_type
            self._counts[topic] += count

    def _file(self, path: Path) -> BagFile:
        if path in self._open_files:
            self._open_files[path] = self._open_files.pop(path)  # the newest again
        else:
            if len(self._open_files) == _OPEN_FILES:
                self._close_oldest()
            self._open_files[path] = self._open(path)
        return self._open_files[path][0]

    def _close_oldest(self) -> None:
        _, resources = self._open_files.pop(next(iter(self._open_files)))
        resources.close()

    def _open(self, path: Path) -> tuple[BagFile, ExitStack]:
        faults: list[str] = []
        with ExitStack() as resources:
            try:
                path.open("rb").close()  # for the system's own word on why it cannot be read
                readable = path
                if path.suffix == ".zstd":
                    readable = Path(resources.enter_context(TemporaryDirectory()), path.stem)
                    _unpack(path, readable, faults.append)
                file = resources.enter_context(closing(_reader(readable, faults.append)))
            except OSError as error:
                raise GroundingError(f"cannot read {path}: {error.strerror}") from error
            except GroundingError as error:
                raise GroundingError(f"{path}: {error}") from error
            for fault in set(faults):
                self._complain(f"{path}: {fault}")
            return file, resources.pop_all()


def _reader(path: Path, complain: Complain) -> BagFile:
    if format_of(path) == ".mcap":
        return McapFile(path, complain)
    if format_of(path) == ".db3":
        return SqliteFile(path, complain)
    if format_of(path) == ".bag":
        from grounding_nodes.storage.bag_ros1 import Ros1File

        return Ros1File(path)
    raise GroundingError("a bag is a folder, or a .mcap, .db3 or .bag file")


def _unpack(source: Path, target: Path, complain: Complain) -> None:
    with zstd.open(source) as packed, target.open("wb") as unpacked:
        try:
            while block := packed.read1(2**20):
                unpacked.write(block)
        except (EOFError, zstd.ZstdError):
            complain(CUT_SHORT)
