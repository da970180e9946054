"""What has been learned, and the questions that it answers. Needs numpy alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from grounding_nodes import limits
from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon import archive, words
from grounding_nodes.lexicon.arrays import Floats, Mask
from grounding_nodes.lexicon.contrast import Contrast
from grounding_nodes.lexicon.describing import Describer
from grounding_nodes.lexicon.kernels import Kernels
from grounding_nodes.lexicon.listener import Listener, Network, Query, softmax
from grounding_nodes.lexicon.literal import Sight, interpret
from grounding_nodes.lexicon.meaning import Meaning, View
from grounding_nodes.lexicon.phrase import Meanings, Term, read_phrase
from grounding_nodes.lexicon.space import Space
from grounding_nodes.lexicon.table import Row, Table, times

_FORMAT = b"grounding lexicon 10\n"
_CLEAR_WINNER = 0.9  # the probability from which one of several fitting objects is chosen
_GOOD_DESCRIPTION = 0.8  # the probability from which another word is not worth its length
_REMEMBERED_PHRASES = 256

_Reading = tuple[list[Term], list[str], Query | None]
"""A phrase's terms, its unknown words, and what the listener makes of it."""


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
    """Of the grounded words, and of those that pick objects out but have no certain group yet."""
    places: Mapping[str, float]
    """The words that may describe an object, and their order in a phrase."""
    listener: Listener | None = None

    @classmethod
    def empty(cls) -> Lexicon:
        return cls(0, 0, Table({}, {}, {}), {}, {})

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
        return [row for row in self.table.rows(self.meanings) if row.grounded]

    def meaning(self, word: str, group: str, values: ArrayLike) -> Floats:
        """utter-W (n,) at values (n, width); the word's plain rate if it has no meaning there."""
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
        return self._resolve(phrase, scene, Sight.of(scene))

    def _resolve(self, phrase: str, scene: Scene, sight: Sight) -> Resolution:
        terms, unknown, query = self._read(phrase[: limits.UTTERANCE_CHARACTERS])
        likelihoods, fitting = interpret(terms, self.meanings, sight)
        if self.listener and query:
            scores = self.listener.scores(query, likelihoods, sight)
        else:
            scores = likelihoods.sum(axis=0, dtype=np.float64)
        chances = softmax(scores)
        probabilities = dict(zip(scene.ids, chances.tolist(), strict=True))
        if unknown or not terms:
            return Resolution("", probabilities, (), self._not_understood(unknown))
        candidates = tuple(compress(scene.ids, fitting.tolist()))
        best = int(chances.argmax())
        if not candidates:
            return Resolution("", probabilities, (), "it fits nothing in view")
        if len(candidates) == 1 and fitting[best]:
            return Resolution(candidates[0], probabilities, candidates, "it fits one object")
        if len(candidates) == 1:
            reason = "it fits one object, but people have said such things of another"
            return Resolution("", probabilities, candidates, reason)
        if chances[best] >= _CLEAR_WINNER and self._stands_out(best, fitting, terms, sight):
            reason = f"it fits {len(candidates)} objects, and one far better"
            return Resolution(scene.ids[best], probabilities, candidates, reason)
        return Resolution("", probabilities, candidates, f"it fits {len(candidates)} objects")

    def _read(self, phrase: str) -> _Reading:
        """Operators, and `describe`, use the same few phrases again and again."""
        readings = self._readings
        if (reading := readings.get(phrase)) is None:
            tokens = words.tokenize(phrase)
            terms, others = read_phrase(tokens, self.meanings)
            unknown = [word for word in others if not self.table.is_idle(word)]
            reading = terms, unknown, self.listener.query(tokens, terms) if self.listener else None
            if len(readings) >= _REMEMBERED_PHRASES:
                readings.clear()
            readings[phrase] = reading
        return reading

    @cached_property
    def _readings(self) -> dict[str, _Reading]:
        return {}

    def _not_understood(self, unknown: Sequence[str]) -> str:
        if not unknown:
            return "none of the words has a meaning"
        count = self.table.counts.get(unknown[0], 0)
        heard = f"been heard only {times(count)}" if count else "not been taught"
        return f"{unknown[0]!r} has {heard}"

    def _stands_out(self, best: int, fitting: Mask, terms: Sequence[Term], sight: Sight) -> bool:
        """Whether the words, and not a habit of the speakers, part an object from its rivals."""
        views = (self.meanings[term.word][0].view for term in terms)
        alike = fitting & np.all([sight.alike(view, best) for view in views], axis=0)
        return bool(fitting[best] and alike.sum() == 1)

    def describe(self, object_id: str, scene: Scene) -> Description:
        """The shortest phrase that `resolve` takes back to the object with confidence."""
        if object_id not in scene.ids:
            return Description("", 0.0, f"object {object_id!r} is not in view")
        sight = Sight.of(scene)
        best = Description("", 0.0, "no grounded words single it out")
        for phrases in self._describer.phrases(scene.ids.index(object_id), sight):
            enough = best.probability + (0.1 if best.phrase else 0)
            for phrase in phrases:
                found = self._resolve(phrase, scene, sight)
                probability = found.probabilities[object_id]
                if found.candidates == (found.object_id,) == (object_id,) and probability > enough:
                    best = Description(phrase, probability, "it fits no other object in view")
                    enough = probability + 0.02  # of phrases as good, keep the commoner words
            if best.probability >= _GOOD_DESCRIPTION:
                break
        return best

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self.places, self.meanings, self.table)

    def words_for(self, scene: Scene) -> list[list[str]]:
        """For each object, the grounded words that fit it, best first."""
        if not len(scene):
            return []
        sight = Sight.of(scene)
        known = list(dict.fromkeys(row.word for row in self._grounded))
        fits = np.reshape([sight.utter(self.meanings[word]) for word in known], (-1, len(scene)))
        return [[known[i] for i in np.argsort(-own)[: np.sum(own >= 0.5)]] for own in fits.T]

    def without(self, lost_words: Set[str], lost_groups: Set[str]) -> Lexicon:
        """Names go with their words. The listener goes whole, as it mixes all words and groups."""
        tested = {
            word: kept
            for word, rows in self.table.tested.items()
            if lost_words.isdisjoint([word, *word.split(" ")])
            and (kept := tuple(row for row in rows if row.group not in lost_groups))
        }
        meanings = {
            word: left
            for word, own in self.meanings.items()
            if word in tested
            and (left := tuple(one for one in own if one.view.group not in lost_groups))
        }
        places = {word: place for word, place in self.places.items() if word in meanings}
        table = replace(self.table, tested=tested)
        return replace(self, table=table, meanings=meanings, places=places, listener=None)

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
