"""Which files make up a bag, and in what order."""

from __future__ import annotations

import re
from pathlib import Path

from grounding_nodes.errors import GroundingError
from grounding_nodes.yaml_file import read_yaml

METADATA = "metadata.yaml"
FORMATS = (".mcap", ".db3", ".bag")


def format_of(path: Path) -> str:
    return Path(path.name.removesuffix(".zstd")).suffix.lower()


def contents(folder: Path) -> tuple[list[Path], list[tuple[str, str, int]]]:
    """A folder's files in order and, if its metadata tells, each topic's type and count."""
    try:
        about = read_yaml(folder / METADATA).mapping()["rosbag2_bagfile_information"].mapping()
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
        if format_of(path) in FORMATS
        and not (path.suffix == ".zstd" and path.with_suffix("") in paths)  # still being packed
    ]
    if not files:
        raise GroundingError(f"{folder} is not a bag: it holds no .mcap, .db3 or .bag file")
    files.sort(key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))
    # A recorder that died just as it began a new file leaves that one empty.
    return [path for path in files if not path.is_file() or path.stat().st_size] or files
