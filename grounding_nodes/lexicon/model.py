"""What has been learned, and the questions that it answers. Needs numpy alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, compress

import numpy as np
from numpy.typing import ArrayLike

from grounding_nodes import limits
from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon import archive, words
from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.kernels import Kernels
from grounding_nodes.lexicon.contrast import Contrast
from grounding_nodes.lexicon.listener import Listener, Network, softmax
from grounding_nodes.lexicon.literal import Sight, interpret
from grounding_nodes.lexicon.meaning import Meaning, View
from grounding_nodes.lexicon.phrase import Meanings, read_phrase
from grounding_nodes.lexicon.space import Space
from grounding_nodes.lexicon.table import Row, Table, times

_FORMAT = b"grounding lexicon 2\n"


@dataclass(frozen=True, slots=True)
class Resolution:
    object_id: str
    """Empty when unsure."""
    probabilities: dict[str, float]
    candidates: tuple[str, ...]
    """The objects that the phrase fits: none, one or several."""
    reason: str


@dataclass(frozen=True, slots=True)
class Description:
    phrase: str
    """Empty when no phrase singles the object out."""
    probability: float
    reason: str


@dataclass(frozen=True, eq=False)
class Lexicon:
    episodes: int
    forgettings: int
    """How many times a word or group had been forgotten when this was fitted."""
    table: Table
    meanings: Meanings
    listener: Listener | None = None

    @classmethod
    def empty(cls) -> Lexicon:
        return cls(0, 0, Table({}, {}, {}), {})

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.table.widths)

    def knows(self, word: str) -> bool:
        """Whether a word has been heard, or a name of several words is grounded."""
        name = words.fold(word)
        return name in self.table.counts or name in self.table.tested

    def rows(self) -> list[Row]:
        return list(self.table.rows())

    def grounded(self) -> list[Row]:
        return list(self._grounded)

    @cached_property
    def _grounded(self) -> list[Row]:
        rows = (row for word in self.meanings for row in self.table.tested[word] if row.grounded)
        return sorted(rows, key=lambda row: (-row.count, row.word))

    def meaning(self, word: str, group: str, values: ArrayLike) -> Floats:
        """utter-W (n,) at values (n, width). Flat, at the word's rate, if it means nothing there."""
        name = words.fold(word)
        if not self.knows(name):
            raise GroundingError(f"the word {word!r} has not been heard")
        if group not in self.table.widths:
            known = ", ".join(self.table.widths) or "none"
            raise GroundingError(f"there is no sensor group {group!r}; the groups are: {known}")
        given = np.asarray(values, dtype=np.float64)
        width = self.table.widths[group]
        if not len(given):
            return np.zeros(0)
        if given.ndim != 2 or given.shape[1] != width:
            raise GroundingError(f"group {group!r} has a width of {width}, not {given.shape[-1]}")
        for meaning in self.meanings.get(name, ()):
            if meaning.view.group == group:
                return meaning.utter(meaning.view.space.place(given)).astype(np.float64)
        return np.full(len(given), self.table.counts.get(name, 0) / max(self.episodes, 1))

    def resolve(self, phrase: str, scene: Scene) -> Resolution:
        if not len(scene):
            return Resolution("", {}, (), "nothing is in view")
        tokens = words.tokenize(phrase[: limits.UTTERANCE_CHARACTERS])
        terms, unknown = read_phrase(tokens, self.meanings, self.table.counts)
        sight = Sight.of(scene)
        likelihoods, fitting = interpret(terms, self.meanings, sight)
        if (listener := self.listener) and listener.has_met(terms):
            scores = listener.scores(tokens, sight) + listener.literal_weights(terms) @ likelihoods
        else:
            scores = likelihoods.sum(axis=0)
        chances = softmax(scores.astype(np.float64))
        probabilities = dict(zip(scene.ids, chances.tolist(), strict=True))
        if unknown:
            count = self.table.counts.get(unknown[0], 0)
            heard = f"heard only {times(count)}" if count else "never been heard"
            return Resolution("", probabilities, (), f"{unknown[0]!r} has {heard}")
        if not terms:
            return Resolution("", probabilities, (), "none of the words has a meaning")
        candidates = tuple(compress(scene.ids, fitting.tolist()))
        if len(candidates) == 1:
            return Resolution(candidates[0], probabilities, candidates, "it fits one object")
        reason = f"it fits {len(candidates)} objects" if candidates else "it fits nothing in view"
        return Resolution("", probabilities, candidates, reason)

    def describe(self, object_id: str, scene: Scene) -> Description:
        if object_id not in scene.ids:
            return Description("", 0.0, f"object {object_id!r} is not in view")
        own = self.words_for(scene)[scene.ids.index(object_id)][:6]
        for length in (1, 2, 3):
            for chosen in combinations(own, length):
                phrase = " ".join(reversed(chosen))
                found = self.resolve(phrase, scene)
                if found.object_id == object_id:
                    return Description(phrase, found.probabilities[object_id], "it fits no other")
        return Description("", 0.0, "no grounded words single it out")

    def words_for(self, scene: Scene) -> list[list[str]]:
        sight = Sight.of(scene)
        fits = {row.word: sight.utter(self.meanings[row.word]) for row in self._grounded}
        return [
            sorted(
                (word for word in fits if fits[word][index] >= 0.5), key=lambda w: -fits[w][index]
            )
            for index in range(len(scene))
        ]

    def to_bytes(self) -> bytes:
        return _FORMAT + archive.pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Lexicon:
        if not data.startswith(_FORMAT):
            raise GroundingError("the saved lexicon is of another version")
        classes = (cls, Table, Row, Meaning, View, Space, Kernels, Listener, Network, Contrast)
        try:
            return archive.unpack(data[len(_FORMAT) :], classes)
        except (ValueError, TypeError, LookupError) as error:
            raise GroundingError("the saved lexicon is damaged") from error
