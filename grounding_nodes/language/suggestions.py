"""Completes the start of a sentence in ways that the robot is sure to understand."""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from grounding_nodes.language.statement import HEADINGS, PATH_RELATIONS, RELATIONS, SPEEDS
from grounding_nodes.language.wording import Wording, relation_words
from grounding_nodes.language.world import World

_Item = TypeVar("_Item")

LONGEST_PREFIX = 300
MOST_SUGGESTIONS = 100
_TRIES_EACH = 6
"""Candidates parsed for each suggestion asked for. It bounds the time on a hopeless prefix."""
_OPEN_WORDS = 4
"""How many words back the phrase that is being typed may start."""

_EVERYDAY = ("in", "at", "by", "next to", "close to")
_PLACES = (*_EVERYDAY[:1], *(r for r in RELATIONS if r not in (*PATH_RELATIONS, "between")))
_NEXT = {
    "hedge": ("subject",),
    "subject": ("verb",),
    "verb": ("relation", "motion", "stop"),
    "relation": ("landmark",),
    "motion": ("path", "manner"),
    "path": ("landmark",),
}
"""The little grammar that candidates come from: which kind of phrase may follow which."""


class Suggester:
    def __init__(self, world: World, wording: Wording, understands: Callable[[str], bool]) -> None:
        self._world = world
        self._wording = wording
        self._understands = understands

    def suggest(self, prefix: str, descriptions: Sequence[str], limit: int) -> list[str]:
        limit = min(limit, MOST_SUGGESTIONS)
        if limit <= 0 or len(prefix) > LONGEST_PREFIX or not prefix.isprintable():
            return []
        described = [f"the {word} one" for word in descriptions if word.isprintable()]
        candidates = _unique(self._candidates(prefix.lstrip(), described))
        tried = itertools.islice(candidates, 30 + _TRIES_EACH * limit)
        return list(itertools.islice(filter(self._understands, tried), limit))

    def _candidates(self, prefix: str, described: list[str]) -> Iterator[str]:
        """First finish the phrase being typed, trying its earliest start first; then go on."""
        starts = [0] + [place + 1 for place, letter in enumerate(prefix) if letter == " "]
        for start in starts[-_OPEN_WORDS - 1 :]:
            done, typed = prefix[:start], prefix[start:].lower()
            kinds = self._kinds_after(done, described)
            yield from _in_turns(
                self._endings(prefix + phrase[len(typed) :], kind, described, turn)
                for turn, (kind, phrase) in enumerate(self._starting(typed, kinds, described))
            )
        yield prefix.rstrip()

    def _kinds_after(self, done: str, described: list[str]) -> Sequence[str]:
        """What may come next, going by the last phrase. The parser has the last word."""
        done = f" {done.lower()}"
        if not done.strip() or done.endswith((", ", ". ", " and ", " but ")):
            return ("subject", "hedge", "relation", "motion", "landmark")
        phrases = self._phrases | {"subject": described + self._phrases["subject"]}
        kinds = [
            following
            for kind in _NEXT
            if any(done.endswith(f" {phrase.lower()} ") for phrase in phrases.get(kind, ()))
            for following in _NEXT[kind]
        ]
        return list(dict.fromkeys(kinds)) or ("verb", "landmark", "relation", "motion", "subject")

    def _starting(
        self, typed: str, kinds: Sequence[str], described: list[str]
    ) -> list[tuple[str, str]]:
        def of_kind(kind: str) -> Iterator[tuple[str, str]]:
            if kind == "landmark":
                phrases: Iterable[str] = self._landmarks_starting(typed)
            elif kind == "subject":
                phrases = _in_turns([iter(self._phrases[kind]), iter(described)])
            else:
                phrases = self._phrases[kind]
            return ((kind, phrase) for phrase in phrases if phrase.lower().startswith(typed))

        return list(itertools.islice(_in_turns(map(of_kind, kinds)), MOST_SUGGESTIONS))

    def _endings(self, text: str, kind: str, described: list[str], turn: int) -> Iterator[str]:
        """Whole sentences. `turn` rotates the landmarks, so that suggestions differ."""
        if kind not in _NEXT:
            return iter([text])
        choices = self._starting("", _NEXT[kind], described)
        if choices and choices[0][0] == "landmark":
            is_inside = text.endswith((" in", " inside", " outside"))
            areas = [choice for choice in choices if choice[1] in self._areas]
            choices = areas if is_inside and areas else choices
            choices = choices[turn % len(choices) :] + choices[: turn % len(choices)]
        return _in_turns(
            self._endings(f"{text} {phrase}", following, described, turn + step)
            for step, (following, phrase) in enumerate(choices)
        )

    def _landmarks_starting(self, typed: str) -> Iterator[str]:
        if not typed:
            return iter(self._phrases["landmark"])
        after = self._sorted_landmarks[bisect_left(self._sorted_landmarks, (typed, "")) :]
        fitting = itertools.takewhile(lambda pair: pair[0].startswith(typed), after)
        return (phrase for _, phrase in fitting)

    @cached_property
    def _areas(self) -> set[str]:
        return {self._wording.name(area.name) for area in self._world.areas}

    @cached_property
    def _sorted_landmarks(self) -> list[tuple[str, str]]:
        spellings = [s for name in self._world.landmarks for s in name.spellings]
        phrases = {*self._phrases["landmark"], *spellings, *(f"the {s}" for s in spellings)}
        return sorted((phrase.lower(), phrase) for phrase in phrases)

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        world, name = self._world, self._wording.name
        own_relations = [s for relation in world.relations for s in relation.spellings]
        return {
            "hedge": ["I think", "maybe", "I know", "there is"],
            "subject": [
                *(name(target.name) for target in world.targets),
                *("someone", "nobody", "no one"),
                *(f"{article} {n.name}" for n in world.target_nouns for article in ("a", "the")),
            ],
            "verb": ["is", "is not", "might be", "are"],
            "relation": [*map(relation_words, _PLACES), *_EVERYDAY[1:], *own_relations],
            "motion": ["moving", "going", "heading", "running", "walking"],
            "stop": ["stopped", *(s for action in world.actions for s in action.spellings)],
            "path": [*map(relation_words, PATH_RELATIONS), "into", "to", "out of"],
            "manner": [*HEADINGS, *SPEEDS],
            "landmark": [name(n.name) for n in world.landmarks] + ["you"] * bool(world.robot),
        }


def _in_turns(sources: Iterable[Iterator[_Item]]) -> Iterator[_Item]:
    """The first of each source, then the second of each, and so on. Sources are opened lazily."""
    while True:
        alive = []
        for source in sources:
            for item in itertools.islice(source, 1):
                alive.append(source)
                yield item
        if not alive:
            return
        sources = alive


def _unique(texts: Iterable[str]) -> Iterator[str]:
    seen = set()
    for text in texts:
        if text.lower() not in seen:
            seen.add(text.lower())
            yield text
