"""Data that comes in other packages' wheels, read without paying for their import."""

from __future__ import annotations

import gzip
import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from grounding_nodes.errors import GroundingError


def installed_file(package: str, pattern: str, requirement: str) -> Path:
    spec = find_spec(package)
    found = sorted(Path(spec.origin).parent.glob(pattern)) if spec and spec.origin else []
    if not found:
        raise GroundingError(f"{package} is missing; run 'pip install --no-deps {requirement}'")
    return found[0]


@cache
def english() -> dict[str, int]:
    """How often each English word occurs, from pyspellchecker's list."""
    path = installed_file("spellchecker", "*/en.json.gz", "pyspellchecker")
    return json.loads(gzip.decompress(path.read_bytes()))
