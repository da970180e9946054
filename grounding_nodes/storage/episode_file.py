"""Files of episodes: JSON Lines and tables, read as a stream and written as JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError, refuse
from grounding_nodes.storage.episode_json import episode_from_json, episode_to_json, parse_json
from grounding_nodes.storage.episode_table import EpisodeTable
from grounding_nodes.storage.text_file import Progress, TextFile

__all__ = ["episode_from_json", "episode_to_json", "read_episodes", "write_episodes"]

_TABLES = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
# What UTF-8 cannot hold, a terminal would obey, or an editor would take for the end of a line.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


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


def write_episodes(episodes: Iterable[Episode], stream: TextIO) -> int:
    """Write one episode to a line, and return how many there were."""
    count = 0
    for episode in episodes:
        line = json.dumps(episode_to_json(episode), ensure_ascii=False, separators=(",", ":"))
        stream.write(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")
        count += 1
    return count


def _json_lines(file: TextFile, needs_text: bool) -> Iterator[Episode]:
    for number, line in enumerate(file.lines(), start=1):
        if line.strip():
            with file.at(number) as complain:
                episode = episode_from_json(parse_json(line), complain, needs_text)
            yield episode
