"""Files of episodes: JSON Lines and tables, read as a stream and written as JSON Lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError, refuse
from grounding_nodes.storage.episode_json import episode_from_json, episode_to_json, parse_json
from grounding_nodes.storage.episode_table import EpisodeTable
from grounding_nodes.storage.records import json_bytes
from grounding_nodes.storage.text_file import Progress, TextFile

__all__ = ["episode_from_json", "episode_to_json", "read_episodes", "write_episodes"]

_TABLES = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def read_episodes(
    path: Path | str,
    complain: Complain = refuse,
    needs_text: bool = True,
    progress: Progress | None = None,
) -> Iterator[Episode]:
    """A file's episodes in order. A malformed one raises `GroundingError` with its line."""
    file = TextFile(Path(path), complain, progress)
    if file.suffix in _WORKBOOKS:
        raise GroundingError(f"{path} is a workbook; save its sheet as CSV (UTF-8)")
    if file.suffix in _TABLES:
        return EpisodeTable(file, needs_text).episodes()
    return _json_lines(file, needs_text)


def is_table(path: Path) -> bool:
    """Whether a file of this name is taken for a table, and so not for JSON Lines."""
    return TextFile(path, refuse).suffix in _TABLES + _WORKBOOKS


def write_episodes(episodes: Iterable[Episode], stream: TextIO) -> int:
    """Write one episode to a line, in ASCII so that any stream will do. Return their number."""
    count = 0
    for episode in episodes:
        stream.write(json_bytes(episode_to_json(episode)).decode() + "\n")
        count += 1
    return count


def _json_lines(file: TextFile, needs_text: bool) -> Iterator[Episode]:
    for number, line in enumerate(file.lines(), start=1):
        if line.strip():
            with file.at(number) as complain:
                episode = episode_from_json(parse_json(line), complain, needs_text)
            yield episode
