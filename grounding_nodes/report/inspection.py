"""What the report shows beyond the lexicon: the evidence, the nulls, and the lexicon's past."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.lexicon.evidence import Observation, Snapshot
from grounding_nodes.lexicon.sample import Sample, group_columns
from grounding_nodes.lexicon.significance import GroupTest
from grounding_nodes.lexicon.table import LEAST_USES, Row
from grounding_nodes.lexicon.verdicts import Verdicts

Values = NDArray[np.float64]

SEEN_VALUES = 1_500
HEARD_VALUES = 80
NULL_VALUES = 4_000
# The past is judged again at (k / stages)² of the evidence. Each time takes work for every
# grounded word, so a large vocabulary gets fewer stages.
LEAST_STAGES, MOST_STAGES = 3, 8
STAGE_WORDS = 1_200


@dataclass(frozen=True, eq=False)
class Support:
    """Why a word is grounded in a group."""

    heard: Values
    """(uses, width): some of the values that it was said of."""
    null: Values
    """(draws,) of the information that chance would give, from the test's fitted distribution."""


class Inspection:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._rng = np.random.default_rng(0)

    def seen(self, group: str) -> Values:
        """(objects, width): a sample of the group's complete values."""
        observations, blocks, rows = self._snapshot.observations, [], 0
        for index in self._rng.permutation(len(observations)):
            blocks.append(self._complete(observations[index], group)[0])
            rows += len(blocks[-1])
            if rows > 4 * SEEN_VALUES:
                break
        none = np.zeros((0, self._snapshot.groups[group].width))
        return self._rng.permutation(np.concatenate([none, *blocks]))[:SEEN_VALUES]

    def supports(self, grounded: Sequence[Row]) -> Iterator[tuple[Row, Support]]:
        if not grounded or not self._snapshot.observations:
            return
        sample = Sample(self._snapshot)
        index_of = {word: index for index, word in enumerate(sample.words)}
        by_group = defaultdict(list)
        for row in grounded:
            if row.word in index_of:
                by_group[row.group].append(row)
        for readings in sample.groups:
            if rows := by_group[readings.name]:
                test = GroupTest(sample, readings)
                for row in rows:
                    word = index_of[row.word]
                    heard = self._heard(sample.episodes_with(word), row.group)
                    yield row, Support(heard, self._null(test, word))

    def stages(self, grounded_now: int) -> Iterator[tuple[int, set[str]]]:
        """At some earlier episodes, the words that the evidence so far would have grounded."""
        observations = self._snapshot.observations
        stages = min(max(STAGE_WORDS // grounded_now, LEAST_STAGES), MOST_STAGES)
        lengths = {len(observations) * k**2 // stages**2 for k in range(stages)}
        for length in sorted(length for length in lengths if length > LEAST_USES):
            table = Verdicts(Sample(self._snapshot.only(observations[:length]))).rows()
            words = {word for word, rows in table.items() if any(row.grounded for row in rows)}
            yield observations[length - 1].number, words

    def _complete(
        self, observation: Observation, group: str
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The values (objects, width) and attention (objects,) where no value is missing."""
        width = self._snapshot.groups[group].width
        columns = group_columns(observation.layout, group, width)
        if columns is None:
            return np.zeros((0, width), np.float32), np.zeros(0, np.float32)
        values = observation.values[:, columns]
        complete = ~np.isnan(values).any(axis=1)
        return values[complete], observation.attention[complete]

    def _heard(self, episodes: NDArray[np.integer], group: str) -> Values:
        """One object of each use: the referent, or else one drawn by attention."""
        heard = []
        for episode in self._rng.permutation(episodes)[:HEARD_VALUES]:
            values, attention = self._complete(self._snapshot.observations[episode], group)
            shares = attention.cumsum()
            if attention.any():
                heard.append(values[shares.searchsorted(shares[-1] * (1 - self._rng.random()))])
        return np.array(heard, np.float64).reshape(-1, self._snapshot.groups[group].width)

    def _null(self, test: GroupTest, word: int) -> Values:
        if word not in test.trials:
            return np.zeros(0)
        trial, at = test.trials[word]
        null = max(trial.shuffled, trial.blocked, key=lambda n: n.mean[at] + 3 * n.spread[at])
        shape = 4 / null.skew[at] ** 2
        scores = (self._rng.gamma(shape, size=NULL_VALUES) - shape) / np.sqrt(shape)
        return np.maximum(null.mean[at] + null.spread[at] * scores, 0)
