"""What has been heard and seen so far, in the compact form that fitting reads."""

from __future__ import annotations

import zlib
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding_nodes import limits
from grounding_nodes.episode import Episode, Scene
from grounding_nodes.errors import Complain
from grounding_nodes.lexicon import words

CAPACITY = 16_000_000
"""Numbers held in memory (64 MB): some 60,000 episodes of 7 objects, or 20,000 of 50."""

_OVERHEAD = 200  # what an observation's Python objects weigh, in 4-byte numbers
_SPARED_USES = 50  # of each word stay in memory however old: several times what grounding takes
_WIDTH_PATIENCE = 10  # episodes in a row after which a group's new width is believed

Layout = tuple[tuple[str, int], ...]
"""The name and width of each group along a row of values. A forgotten group has no name."""


class Observation(NamedTuple):
    """One episode. Its arrays have a row per object."""

    number: int
    tokens: words.Tokens
    layout: Layout
    values: NDArray[np.float32]
    attention: NDArray[np.float32]
    """The chance that each object is the referent."""
    identities: NDArray[np.uint32]

    @property
    def size(self) -> int:
        return self.values.size + 2 * (len(self.values) + len(self.tokens)) + _OVERHEAD


class GroupShape(NamedTuple):
    width: int
    periods: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The evidence at one moment. Nothing in it changes afterwards."""

    episodes: int
    observations: Sequence[Observation]
    counts: Mapping[str, int]
    """In how many episodes each word was said of the referent."""
    first_heard: Mapping[str, int]
    groups: Mapping[str, GroupShape]
    forgotten: tuple[tuple[str, str], ...]
    """("word" or "group", its name), in the order of forgetting."""

    @property
    def widths(self) -> dict[str, int]:
        return {name: shape.width for name, shape in self.groups.items()}

    def only(self, observations: Sequence[Observation]) -> Snapshot:
        return replace(self, observations=observations)


class _Queue:
    def __init__(self) -> None:
        self.observations: deque[Observation] = deque()
        self.size = 0

    def push(self, observation: Observation) -> None:
        self.observations.append(observation)
        self.size += observation.size

    def pop(self) -> Observation:
        oldest = self.observations.popleft()
        self.size -= oldest.size
        return oldest


class Evidence:
    """Takes in episodes at a constant cost, and within a fixed amount of memory.

    Past `capacity` the oldest episodes give way, but for those that a rare word depends on.
    Counts stay exact.
    """

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._capacity = capacity
        self._episodes = 0
        self._recent, self._spared = _Queue(), _Queue()
        self._dropped: dict[str, int] = {}
        self._counts: dict[str, int] = {}
        self._first_heard: dict[str, int] = {}
        self._groups: dict[str, GroupShape] = {}
        self._width_votes: Counter[str] = Counter()
        self._forgotten: tuple[tuple[str, str], ...] = ()

    def add(self, episode: Episode, complain: Complain) -> None:
        """Take in the usable parts of an episode, and tell `complain` of the others."""
        self._episodes += 1
        scene = episode.scene
        if len(episode.text) > limits.UTTERANCE_CHARACTERS:
            complain(f"an utterance has more than {limits.UTTERANCE_CHARACTERS:,} characters")
        elif not scene.groups:
            complain("no object with a sensor group was in view, so an utterance taught nothing")
        elif episode.referent and episode.referent not in scene.ids:
            # Spreading attention over the rest would teach the words of the wrong objects.
            complain("the object pointed at was not in view, so an utterance taught nothing")
        else:
            self._observe(episode, complain)

    def forget_word(self, word: str) -> None:
        word = words.fold(word)
        self._forgotten += (("word", word),)
        first = word.partition(" ")[0]
        spellings = {first, words.DENIED + first, words.ASIDE + first}
        self._rewrite(
            lambda seen: (
                seen
                if spellings.isdisjoint(seen.tokens)
                else seen._replace(tokens=words.without(seen.tokens, word))
            )
        )
        self._dropped.pop(word, None)
        self._counts.pop(word, None)
        self._first_heard.pop(word, None)

    def forget_group(self, group: str) -> None:
        self._groups.pop(group, None)
        self._width_votes.pop(group, None)
        self._forgotten += (("group", group),)
        self._rewrite(lambda seen: seen._replace(layout=_unnamed(seen.layout, group)))

    def _rewrite(self, edit: Callable[[Observation], Observation]) -> None:
        """An observation that is left without words or groups goes, as if never heard."""
        for queue in (self._spared, self._recent):
            for _ in range(len(queue.observations)):
                before = queue.pop()
                after = edit(before)
                teaches = _has_words(after.tokens) and any(name for name, _ in after.layout)
                if teaches:
                    queue.push(after)
                if not teaches or after.tokens is not before.tokens:
                    for word in set(before.tokens).difference(after.tokens if teaches else ()):
                        self._uncount(word)

    def _uncount(self, word: str) -> None:
        if self._counts.get(word, 0) > 1:
            self._counts[word] -= 1
        elif word in self._counts:
            del self._counts[word], self._first_heard[word]

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self._episodes,
            (*self._spared.observations, *self._recent.observations),
            dict(self._counts),
            dict(self._first_heard),
            dict(self._groups),
            self._forgotten,
        )

    def _observe(self, episode: Episode, complain: Complain) -> None:
        scene = episode.scene
        tokens = words.tokenize(episode.text)
        if not _has_words(tokens):
            complain("an utterance has no words")
            return
        names = [name for name in scene.groups if self._admit_group(name, scene, complain)]
        if not names:
            return
        observation = Observation(
            self._episodes,
            self._admit_words(tokens, complain),
            _shared(tuple((name, scene.groups[name].shape[1]) for name in names)),
            np.concatenate([scene.groups[name] for name in names], axis=1),
            _attention(episode),
            np.array([zlib.crc32(i.encode(errors="replace")) for i in scene.ids], dtype=np.uint32),
        )
        self._recent.push(observation)
        while self._recent.size + self._spared.size > self._capacity:
            self._make_room()

    def _make_room(self) -> None:
        crowded = self._spared.size > self._capacity // 2
        oldest = (self._spared if crowded else self._recent).pop()
        counts, dropped = self._counts, self._dropped
        # A word heard once or twice is most often a slip, and must not push lessons out.
        taught = [word for word in set(oldest.tokens) if counts.get(word, 0) > 2]
        if not crowded and any(counts[w] - dropped.get(w, 0) <= _SPARED_USES for w in taught):
            self._spared.push(oldest)
        else:
            for word in taught:
                dropped[word] = dropped.get(word, 0) + 1

    def _admit_words(self, tokens: words.Tokens, complain: Complain) -> words.Tokens:
        refused = set()
        for word in dict.fromkeys(filter(words.is_said, tokens)):
            if word in self._counts:
                self._counts[word] += 1
            elif len(word) > limits.NAME_CHARACTERS:
                complain(f"a word has more than {limits.NAME_CHARACTERS} characters")
                refused.add(word)
            elif len(self._counts) >= limits.VOCABULARY:
                complain(f"the vocabulary is full at {limits.VOCABULARY:,} words")
                refused.add(word)
            else:
                self._counts[word] = 1
                self._first_heard[word] = self._episodes
        return tuple(token for token in tokens if token not in refused) if refused else tokens

    def _admit_group(self, name: str, scene: Scene, complain: Complain) -> bool:
        """Values of any width are kept; a running vote says which width is the group's."""
        shape = GroupShape(scene.groups[name].shape[1], scene.periods.get(name, ()))
        if name not in self._groups and len(self._groups) >= limits.GROUPS:
            complain(f"there are more than {limits.GROUPS} sensor groups")
            return False
        known = self._groups.setdefault(name, shape)
        if shape.width == known.width:
            self._width_votes[name] = min(self._width_votes[name] + 1, _WIDTH_PATIENCE)
            if shape.periods:
                self._groups[name] = shape
            return True
        complain(f"group {name!r} changed its width; only values of its usual width are used")
        self._width_votes[name] -= 1
        if self._width_votes[name] <= 0:
            self._groups[name] = shape
        return True


def _has_words(tokens: words.Tokens) -> bool:
    return tokens.count(words.PAUSE) < len(tokens)


@lru_cache(maxsize=256)
def _shared(layout: Layout) -> Layout:
    return layout


def _unnamed(layout: Layout, group: str) -> Layout:
    return _shared(tuple(("" if name == group else name, width) for name, width in layout))


def _attention(episode: Episode) -> NDArray[np.float32]:
    scene = episode.scene
    if episode.referent:
        pointed = np.zeros(len(scene), dtype=np.float32)
        pointed[scene.ids.index(episode.referent)] = 1
        return pointed
    weights = scene.attention.astype(np.float64)
    unknown = weights == 0
    if unknown.any():
        weights[unknown] = max(0.0, 1 - weights.sum()) / unknown.sum()
    return (weights / weights.sum()).astype(np.float32)
