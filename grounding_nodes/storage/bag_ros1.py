"""Reads one ROS 1 bag file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from rosbags.rosbag1 import Reader

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.storage.bag_file import Channel, Record


class Ros1File:
    """On damaged files the library raises errors of many kinds, so all are caught here."""

    def __init__(self, path: Path, complain: Complain) -> None:
        self._complain = complain
        path.open("rb").close()  # for the system's own word on why it cannot be read
        self._reader = Reader(path)
        try:
            self._reader.open()
        except Exception as error:
            raise GroundingError(
                "it is not a whole ROS 1 bag; if its recorder died, run `rosbag reindex` on it"
            ) from error
        self._channels = {
            link.id: Channel(f"/{link.topic.lstrip('/')}", link.msgtype, "ros1", link.msgdef.data)
            for link in self._reader.connections
        }
        self.counts: Counter[Channel] = Counter()
        for link in self._reader.connections:
            self.counts[self._channels[link.id]] += link.msgcount

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        links = [
            link for link in self._reader.connections if self._channels[link.id].topic in topics
        ]
        try:
            for link, time, data in self._reader.messages(links) if links else ():
                yield self._channels[link.id], time, partial(bytes, data)
        except Exception:
            self._complain("it is damaged; reading the messages that come before the damage")

    def close(self) -> None:
        self._reader.close()
