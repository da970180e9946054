"""What the benchmarks share: a row of the table, two measures, and the way to real corpora."""

import os
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One measurement and, where there is one, its peer's from the same run."""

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


def calibration_error(guesses: Sequence[tuple[float, bool]]) -> float:
    """The mean gap in percent between confidence and the share that is right, over ten bins."""
    gaps: Counter[int] = Counter()
    for confidence, is_right in guesses:
        gaps[min(int(10 * confidence), 9)] += confidence - is_right
    return 100 * sum(map(abs, gaps.values())) / len(guesses)


def corpus(relative_path: str) -> Path | None:
    """A file under $GROUNDING_CORPORA, such as "dots/train.jsonl.gz", if that is set."""
    folder = os.environ.get("GROUNDING_CORPORA")
    return Path(folder, relative_path) if folder else None
