"""How strongly two neighbours attract each other: nine measures on their contingency table."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LONGEST_RUN = 3
"""A longer token is associated with its next word through its last three words."""
DISCOUNT = 2.0
"""Mikolov's delta, which keeps rare pairs from scoring as phrases."""
_RAREST = 3
"""Runs seen less often are dropped: they would triple the model and tell nothing."""


class Measures(NamedTuple):
    frequency: float
    t_score: float
    z_score: float
    chi_square: float
    log_likelihood: float
    dice: float
    pointwise_mutual_information: float
    symmetric_conditional_probability: float
    phrase_score: float


def measure(together: float, first: float, second: float, total: float) -> Measures:
    """The measures of u and v, from the counts of "u v", of u, of v and of all pairs."""
    observed = (together, first - together, second - together, total - first - second + together)
    expected = [
        row * column / total
        for row in (first, total - first)
        for column in (second, total - second)
    ]
    cells = [(o, e) for o, e in zip(observed, expected, strict=True) if e > 0]
    excess = together - expected[0]
    return Measures(
        frequency=together,
        t_score=excess / math.sqrt(together),
        z_score=excess / math.sqrt(expected[0]),
        chi_square=sum((o - e) ** 2 / e for o, e in cells),
        log_likelihood=2 * sum(o * math.log(o / e) for o, e in cells if o > 0),
        dice=2 * together / (first + second),
        pointwise_mutual_information=math.log(together / expected[0]),
        symmetric_conditional_probability=together**2 / (first * second),
        phrase_score=(together - DISCOUNT) / (first * second),
    )


class Counts(NamedTuple):
    """How often each run of words occurs in a corpus. A run is its words joined by spaces."""

    runs: dict[str, int]
    total: int

    @classmethod
    def of(cls, stretches: Iterable[Sequence[str]]) -> Counts:
        runs: Counter[str] = Counter()
        total = 0
        for words in stretches:
            total += len(words)
            for length in range(1, LONGEST_RUN + 2):
                runs.update(" ".join(words[i : i + length]) for i in range(len(words) - length + 1))
        return cls({run: count for run, count in runs.items() if count >= _RAREST}, total)

    def measures(self, pair: str) -> Measures | None:
        """The association of a run's last word with the words before it, if the run was seen."""
        if pair not in self.runs:
            return None
        run, _, word = pair.rpartition(" ")
        return measure(self.runs[pair], self.runs[run], self.runs[word], self.total)
