"""What commands read besides their files: the state folder and standard input."""

from __future__ import annotations

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.state import default_state

LINE_CHARACTERS = 100 * limits.UTTERANCE_CHARACTERS


def state_folder(args: Namespace) -> Path:
    return args.state or default_state(args.namespace)


def taught_folder(args: Namespace) -> Path:
    """The state folder, for commands that would take a mistyped one for an empty robot."""
    folder = state_folder(args)
    if not folder.exists():
        raise GroundingError(f"there is no state folder {folder}")
    return folder


def input_lines() -> Iterator[str]:
    if sys.stdin is None:
        raise GroundingError("standard input is closed")
    stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace")
    while line := stream.readline(LINE_CHARACTERS + 1):
        if len(line) > LINE_CHARACTERS:
            raise GroundingError(f"a line of input is over {LINE_CHARACTERS:,} characters")
        yield line.removesuffix("\n")
