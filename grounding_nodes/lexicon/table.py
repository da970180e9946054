"""The table of words by sensor groups, in which each row says why it is grounded or not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

LEAST_USES = 4
"""Fewer uses of a word are not tested: they could not outweigh luck in a table of any size."""

IDLE_USES = 10
"""A word heard this often with pointing, without gaining a meaning, is taken to need none."""


@dataclass(frozen=True, slots=True)
class Row:
    word: str
    group: str
    count: int
    mutual_information: float
    """In nats."""
    p_value: float
    grounded: bool
    alpha: float
    beta: float
    reason: str


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


@dataclass(frozen=True, eq=False)
class Table:
    counts: Mapping[str, int]
    widths: Mapping[str, int]
    """Of each group."""
    tested: Mapping[str, tuple[Row, ...]]
    """The rows of the words and names that were tested. All other rows go without saying."""
    clarity: float = 1.0
    """What an utterance is worth beside one with pointing: 1/n for n objects and no attention."""

    def is_idle(self, word: str) -> bool:
        return self.counts.get(word, 0) * self.clarity >= IDLE_USES

    def count(self, word: str) -> int:
        """Names have no running count: theirs is from when they were tested."""
        return self.counts.get(word) or (self.tested[word][0].count if word in self.tested else 0)

    def rows(self, words: Iterable[str] | None = None) -> Iterator[Row]:
        """A row for each word and group, the most heard words first."""
        chosen = {*self.counts, *self.tested} if words is None else words
        for word in sorted(chosen, key=lambda word: (-self.count(word), word)):
            count = self.count(word)
            tested = {row.group: row for row in self.tested.get(word, ())}
            for group in self.widths:
                if group in tested:
                    yield replace(tested[group], count=count)
                elif word in self.counts:
                    reason = f"heard {times(count)}" if count < LEAST_USES else "not tested yet"
                    yield Row(word, group, count, 0.0, 1.0, False, 0.0, 0.0, reason)
