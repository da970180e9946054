"""What the files of a bag have in common, whatever their format."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

CUT_SHORT = "it is damaged or was cut short; reading the messages that are whole"
MAX_RECORD_BYTES = 512 * 2**20
"""For one message or chunk, unpacked."""

# A recorder's threads disagree by less than this; a restarted simulator's clock goes back further.
_RESTART_NANOSECONDS = 500_000_000


@dataclass(frozen=True)
class Channel:
    topic: str
    type: str
    serialization: str
    """"cdr" or "ros1"."""
    definition: str = ""
    """The type's definition, if the bag holds it."""
    is_idl: bool = False


class BagFile(Protocol):
    channels: dict[int, Channel]
    index: NDArray[np.int64]
    """A row for each message, as written: its channel, its time in nanoseconds, and its place."""

    def read(self, *place: int) -> bytes:
        """One message. Raises ValueError if that part of the file is damaged."""

    def close(self) -> None: ...


def playing_order(channels: NDArray[np.int64], times: NDArray[np.int64]) -> NDArray[np.intp]:
    """Sort messages, given in the order of writing, by time within each run of the clock.

    Sorting a whole recording would shuffle together the runs of a restarted simulator. A file
    that was written one topic after another also steps back, but no topic in it does.
    """
    steps_back = np.flatnonzero(np.diff(times) < -_RESTART_NANOSECONDS) + 1
    by_channel = np.argsort(channels, kind="stable")
    topic_steps_back = by_channel[1:][
        (np.diff(channels[by_channel]) == 0) & (np.diff(times[by_channel]) < -_RESTART_NANOSECONDS)
    ]
    latest = np.searchsorted(steps_back, topic_steps_back, side="right") - 1
    restarts = np.unique(steps_back[latest[latest >= 0]])
    return np.lexsort((times, np.searchsorted(restarts, np.arange(len(times)), side="right")))


def unzstd(data: bytes) -> bytes:
    """Raises ValueError if the data is damaged or unpacks to more than the limit."""
    decompressor = zstd.ZstdDecompressor()
    try:
        unpacked = decompressor.decompress(data, MAX_RECORD_BYTES)
    except zstd.ZstdError as error:
        raise ValueError("its compressed data is damaged") from error
    if not decompressor.eof:
        raise ValueError(f"it is cut short or larger than {MAX_RECORD_BYTES:,} bytes")
    return unpacked
