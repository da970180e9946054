"""What the benchmarks share: a row of the table, a timer, and the way to real corpora."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One measurement and, where there is one, its peer's from the same run. Lower is better."""

    what: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    unit: str = "s"


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def corpus(relative_path: str) -> Path | None:
    """A file under $GROUNDING_CORPORA, such as "dots/train.jsonl.gz", if that is set."""
    folder = os.environ.get("GROUNDING_CORPORA")
    return Path(folder, relative_path) if folder else None
