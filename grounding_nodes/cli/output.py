"""How every command speaks: results on standard output, all else on standard error."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.cells import cell_len

from grounding_nodes.printable import printable

SHOWN_COMPLAINTS = 20


def say(text: str = "", bold: bool = False) -> None:
    styled = bold and sys.stdout.isatty() and "NO_COLOR" not in os.environ
    print(f"\033[1m{printable(text)}\033[0m" if styled else printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(record: Any) -> None:
    print(json.dumps(record))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns whose header ends in ">" are aligned to the right."""
    to_right = [title.endswith(">") for title in header]
    titles = [title.removesuffix(">") for title in header]
    lines = [titles, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for cell, width, right in zip(line, widths, to_right, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if right else cell + padding)
        say("  ".join(cells).rstrip(), bold=line is titles)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def complaints() -> Iterator[Callable[[str], None]]:
    """Gather the reasons for which input was skipped, and give each once at the end."""
    reasons: Counter[str] = Counter()
    try:
        yield lambda reason: reasons.update([reason])
    finally:
        for reason, times in reasons.most_common(SHOWN_COMPLAINTS):
            note(f"Skipped: {reason}" + (f" ({times:,} times)" if times > 1 else ""))
        if len(reasons) > SHOWN_COMPLAINTS:
            note(f"Skipped input for {counted(len(reasons) - SHOWN_COMPLAINTS, 'more reason')}.")


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, to be told the share done. Until it is, it only shows life."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bars:
        bar = bars.add_task(escape(printable(task)), total=1.0, start=False)

        def advance(share: float) -> None:
            bars.start_task(bar)
            bars.update(bar, completed=share)

        yield advance
