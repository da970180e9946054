"""A user's text file, perhaps compressed, as lines of bounded size and faults that name them."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from grounding_nodes.errors import Complain, GroundingError

# A scene of 1,000 objects with 512-dimensional embeddings takes about 6 million.
LINE_CHARACTERS = 8_000_000
# Real episodes shrink 5 to 20 times, one line repeated about 300 times, a bomb 1,000 times.
EXPANSION = 500
# What reading an empty line costs, in characters, so that a bomb of line ends is stopped as soon.
_LINE_COST = 20

_UNDECODED = re.compile("[\udc80-\udcff]")

Progress = Callable[[int], None]
"""Is told how many of the file's bytes have been read."""


class TextFile:
    def __init__(self, path: Path, complain: Complain, progress: Progress | None = None) -> None:
        self.path = path
        self._complain = complain
        self._progress = progress
        self._said: set[str] = set()
        self._compressed = path.suffix.lower() == ".gz"

    @property
    def suffix(self) -> str:
        """The suffix that tells the format, in lower case."""
        return (self.path.with_suffix("") if self._compressed else self.path).suffix.lower()

    def fault(self, line: int, cause: object) -> GroundingError:
        return GroundingError(f"{self.path}, line {line}: {cause}")

    @contextmanager
    def at(self, line: int) -> Iterator[Complain]:
        """Name the line in the block's fault and complaints. Each complaint is made only once."""
        reasons: list[str] = []
        try:
            yield reasons.append
        except GroundingError as cause:
            raise self.fault(line, cause) from cause
        for reason in reasons:
            if reason not in self._said:
                self._said.add(reason)
                self._complain(str(self.fault(line, reason)))

    def lines(self, report_progress: bool = True) -> Iterator[str]:
        """The lines from the start, each ending in a plain line feed, except perhaps the last."""
        try:
            with self.path.open("rb") as raw:
                seekable = raw.seekable()
                unpacked = 0
                for line in self._decoded(raw):
                    if seekable and self._compressed:
                        unpacked += len(line) + _LINE_COST
                        if unpacked > LINE_CHARACTERS + EXPANSION * raw.tell():
                            raise GroundingError(
                                f"{self.path} unpacks to over {EXPANSION} times its size; "
                                "if that is right, unpack it first"
                            )
                    if seekable and report_progress and self._progress:
                        self._progress(raw.tell())
                    yield line
        except OSError as error:
            raise GroundingError(f"cannot read {self.path}: {error.strerror}") from error

    def _decoded(self, raw: IO[bytes]) -> Iterator[str]:
        content = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if self._compressed else raw
        number = 1
        # Bytes that are not UTF-8 are let through as surrogates, to learn which line has them.
        with io.TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape") as text:
            try:
                while line := text.readline(LINE_CHARACTERS + 1):
                    if len(line) > LINE_CHARACTERS:
                        raise self.fault(number, f"over {LINE_CHARACTERS:,} characters long")
                    if not line.isascii() and _UNDECODED.search(line):
                        raise self.fault(number, "this is not UTF-8 text; save the file as UTF-8")
                    yield line.removeprefix("\ufeff")  # files joined by `cat` keep their marks
                    number += 1
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.fault(number, "the gzip data is damaged or cut short") from error
