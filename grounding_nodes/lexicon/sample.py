"""A snapshot laid out for fitting: which words each episode has, and a row for every object."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon import leads, words
from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.evidence import Layout, Snapshot
from grounding_nodes.lexicon.space import Placed, Space
from grounding_nodes.lexicon.table import LEAST_USES

_SPACE_VALUES = 2_000_000  # enough to find the spread of any group, in a few megabytes
_SPACE_ROWS = 8_000
_CHUNK = 512  # episodes whose raw values are copied at a time


@dataclass(frozen=True, eq=False)
class Readings:
    """One group's values, for the rows that have it."""

    name: str
    space: Space
    rows: Integers
    points: Floats
    """(rows, axes)"""
    leads: Sequence[int]
    """The words that gave the space its last axes, one each. See `leads`."""

    def at(self, rows: Integers) -> Placed:
        """The points (..., axes) of some rows, and which have the group; None when all do."""
        places = self.rows.searchsorted(rows.astype(self.rows.dtype)).clip(max=len(self.rows) - 1)
        present = self.rows[places] == rows
        return self.points[places] * present[..., None], None if present.all() else present


class Sample:
    """Episodes are numbered from 0 in time order, and their objects' rows follow each other."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        observations = snapshot.observations
        self.tokens = [seen.tokens for seen in observations]
        self.sizes = np.array([len(seen.attention) for seen in observations])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.episode_of = np.repeat(np.arange(len(observations), dtype=np.int32), self.sizes)
        self.attention = np.concatenate([seen.attention for seen in observations])
        self.pointed = np.maximum.reduceat(self.attention, self.starts) == 1
        self.identities = np.concatenate([seen.identities for seen in observations])
        self.words, self.heard = _word_matrix(self.tokens)
        """The words and word pairs heard often enough to test, and (words, episodes) of 0 or 1."""
        self.single = np.array([" " not in word for word in self.words], dtype=bool)
        self.uses = np.diff(self.heard.indptr)
        found = (self._readings(name) for name in snapshot.groups)
        self.groups = [readings for readings in found if readings]

    def __len__(self) -> int:
        return len(self.tokens)

    def episodes_with(self, word: int) -> Integers:
        return self.heard.indices[self.heard.indptr[word] : self.heard.indptr[word + 1]]

    def rows_of(self, episodes: Integers) -> Integers:
        sizes = self.sizes[episodes]
        return np.arange(sizes.sum()) + np.repeat(
            self.starts[episodes] - (sizes.cumsum() - sizes), sizes
        )

    def attending(self, attention: Floats) -> Sample:
        """The same sample with other attention (rows,)."""
        other = copy(self)
        other.attention = attention
        return other

    @cached_property
    def rarity(self) -> Floats:
        """For each episode, one over the uses of its rarest testable word."""
        rarity = np.full(len(self), 1 / len(self))
        for word in np.argsort(-self.uses):
            rarity[self.episodes_with(word)] = 1 / self.uses[word]
        return rarity

    def _readings(self, name: str) -> Readings | None:
        width, periods = self.snapshot.groups[name]
        observations = self.snapshot.observations
        columns: dict[Layout, slice | None] = {}
        blocks, episodes = [], []
        for episode, seen in enumerate(observations):
            if seen.layout not in columns:
                columns[seen.layout] = group_columns(seen.layout, name, width)
            if place := columns[seen.layout]:
                blocks.append(seen.values[:, place])
                episodes.append(episode)
        if not blocks:
            return None
        rows = np.flatnonzero(np.isin(self.episode_of, episodes)).astype(np.int32)
        wanted = min(_SPACE_ROWS, _SPACE_VALUES // width)
        some = np.random.default_rng(0).permutation(len(blocks))
        some = some[: max(1, len(blocks) * wanted // len(rows))]
        space = Space.of(np.concatenate([blocks[index] for index in some]), periods)
        space, led = self._with_leads(space, episodes, blocks)
        points, present = [], []
        for start in range(0, len(blocks), _CHUNK):
            placed, has_group = space.locate(np.concatenate(blocks[start : start + _CHUNK]))
            present.append(np.ones(len(placed), dtype=bool) if has_group is None else has_group)
            points.append(placed[present[-1]])
        rows = rows[np.concatenate(present)]
        return Readings(name, space, rows, np.concatenate(points), led) if len(rows) else None

    def _with_leads(
        self, space: Space, episodes: list[int], blocks: list[Floats]
    ) -> tuple[Space, list[int]]:
        whole = replace(space, components=None)
        if whole.axes < leads.LEAST_AXES:
            return space, []
        scouts = np.flatnonzero(leads.is_scouting(np.array(episodes)))[
            -_SPACE_VALUES // whole.axes :
        ]
        if not len(scouts):
            return space, []
        observations = self.snapshot.observations
        points = [observations[episodes[i]].attention @ whole.place(blocks[i]) for i in scouts]
        single = np.flatnonzero(self.single)
        led, ways = leads.find(self.heard[single][:, np.array(episodes)[scouts]], np.array(points))
        if not len(led):
            return space, []
        own = np.eye(whole.axes, dtype=np.float32) if space.components is None else space.components
        return replace(space, components=np.hstack([own, ways.T])), single[led].tolist()


def group_columns(layout: Layout, name: str, width: int) -> slice | None:
    start = 0
    for entry in layout:
        if entry == (name, width):
            return slice(start, start + width)
        start += entry[1]
    return None


def _word_matrix(utterances: list[words.Tokens]) -> tuple[list[str], sparse.csr_matrix]:
    said = {
        tokens: {*filter(words.is_said, tokens), *words.pairs(tokens)} for tokens in set(utterances)
    }
    counts = Counter(word for tokens in utterances for word in said[tokens])
    episodes: defaultdict[str, list[int]] = defaultdict(list)
    for episode, tokens in enumerate(utterances):
        for word in said[tokens]:
            if counts[word] >= LEAST_USES:
                episodes[word].append(episode)
    vocabulary = sorted(episodes)
    columns = np.array([episode for word in vocabulary for episode in episodes[word]], np.int32)
    starts = np.cumsum([0, *(counts[word] for word in vocabulary)])
    ones = np.ones(len(columns), dtype=np.float32)
    return vocabulary, sparse.csr_matrix(
        (ones, columns, starts), (len(vocabulary), len(utterances))
    )
