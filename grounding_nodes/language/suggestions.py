"""Completes the start of a sentence in ways that the robot is sure to understand.

Candidates come from a little grammar of canonical phrases, and the parser has the last word.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from grounding_nodes.language.statement import HEADINGS, PATH_RELATIONS, RELATIONS, SPEEDS
from grounding_nodes.language.vocabulary import Vocabulary
from grounding_nodes.language.wording import Wording, relation_words
from grounding_nodes.language.world import World

_Item = TypeVar("_Item")

LONGEST_PREFIX = 300
MOST_SUGGESTIONS = 100
_TRIES_EACH = 6
"""Candidates parsed for each suggestion asked for. It bounds the time on a hopeless prefix."""
_OPEN_WORDS = 5
"""How many words back the phrase that is being typed may start."""

_NEXT = {
    "hedge": ("subject",),
    "there": ("someone",),
    "someone": ("relation", "motion"),
    "subject": ("verb",),
    "verb": ("relation", "motion", "stop", "between"),
    "relation": ("landmark",),
    "motion": ("path", "manner"),
    "path": ("landmark",),
    "between": ("first landmark",),
    "first landmark": ("second landmark",),
    "link": ("subject",),
    "not": ("relation", "motion"),
}
"""Which kinds of phrase may follow each kind. A sentence may end after any other."""
_OPENINGS = ("subject", "hedge", "relation", "motion", "landmark", "there")
_AFTER = {
    **dict.fromkeys(("<target>", "<noun>", "noun", "anyone", "nobody"), ("verb", "relation")),
    **dict.fromkeys(("be", "was", "rest", "negation"), (*_NEXT["verb"], "not", "state")),
    **dict.fromkeys(("and", "or", "but", "certainty", "see", "filler"), _OPENINGS),
    **dict.fromkeys(("<place>", "<self>", "you"), ("link", "relation")),
    **dict.fromkeys(("adverb", "distance", "speed", "heading"), _NEXT["verb"]),
    "pronoun": ("verb",),
    "relation": ("landmark",),
    "action": ("path", "manner", "relation"),
}
"""What may be typed after a phrase of each kind that the vocabulary knows."""


class Suggester:
    def __init__(
        self,
        world: World,
        vocabulary: Vocabulary,
        wording: Wording,
        understands: Callable[[str], bool],
    ) -> None:
        self._world = world
        self._vocabulary = vocabulary
        self._wording = wording
        self._understands = understands

    def suggest(self, prefix: str, descriptions: Sequence[str], limit: int) -> list[str]:
        limit = min(limit, MOST_SUGGESTIONS)
        if limit <= 0 or len(prefix) > LONGEST_PREFIX or not prefix.isprintable():
            return []
        described = [f"the {word} one" for word in descriptions if word.isprintable()]
        starts = [0] + [place + 1 for place, letter in enumerate(prefix) if letter == " "]
        finishings = (self._finishing(prefix, start, described) for start in starts[-_OPEN_WORDS:])
        as_it_is = [prefix] if not prefix.endswith(" ") else []
        candidates = _unique(itertools.chain(as_it_is, _in_turns(finishings)))
        tried = itertools.islice(candidates, 30 + _TRIES_EACH * limit)
        return list(itertools.islice(filter(self._understands, tried), limit))

    def _finishing(self, prefix: str, start: int, described: list[str]) -> Iterator[str]:
        """Sentences in which the phrase that is being typed starts at `start`."""
        typed, kinds = prefix[start:].lower(), self._kinds_after(prefix[:start])
        if not typed and kinds[:1] == ["verb"]:
            kinds = ["verb"]  # "Roy by the desk" is understood, but is no model to follow
        return _in_turns(
            self._endings(prefix + phrase[len(typed) :], kind, described, turn)
            for turn, (kind, phrase) in enumerate(self._starting(typed, kinds, described))
        )

    def _kinds_after(self, done: str) -> Sequence[str]:
        sentences = self._vocabulary.read(done)
        if not sentences or not done.rstrip()[-1].isalnum():
            return _OPENINGS
        words, spans = sentences[-1].words, sentences[-1].spans
        last = next((span for found in spans for span in found if span.end == len(words)), None)
        if last is None:
            return ()
        if last.tag == "<place>" and last.start <= 1:
            return ("is empty",)
        if [word.form for word in words[-2:]] == ["there", "is"]:
            return _NEXT["there"]
        if last.senses.get("relation") == "between":
            return _NEXT["between"]
        kinds = (following for kind in last.tag.split("+") for following in _AFTER.get(kind, ()))
        return list(dict.fromkeys(kinds))

    def _starting(
        self, typed: str, kinds: Sequence[str], described: list[str]
    ) -> list[tuple[str, str]]:
        """The kind and the words of each phrase that begins with `typed`, the kinds in turns."""

        def of_kind(kind: str) -> Iterator[tuple[str, str]]:
            phrases: Iterable[str] = self._phrases[kind]
            if kind.endswith("landmark") and kind != "second landmark" and typed:
                phrases = self._landmarks_starting(typed)
            elif kind == "subject":
                phrases = _in_turns([iter(phrases), iter(described)])
            fitting = (phrase for phrase in phrases if phrase.lower().startswith(typed))
            return ((kind, phrase) for phrase in fitting)

        return list(itertools.islice(_in_turns(map(of_kind, kinds)), MOST_SUGGESTIONS))

    def _endings(self, text: str, kind: str, described: list[str], turn: int) -> Iterator[str]:
        """Whole sentences. `turn` rotates the landmarks, so that suggestions differ."""
        if kind not in _NEXT:
            return iter([text])
        choices = self._starting("", _NEXT[kind], described)
        if choices and choices[0][0].endswith("landmark"):
            if text.endswith((" in", " inside", " outside", " into", " out of")):
                choices = [choice for choice in choices if choice[1] in self._areas] or choices
            shift = (turn + (kind == "first landmark")) % len(choices)
            choices = choices[shift:] + choices[:shift]
        return _in_turns(
            self._endings(f"{text} {phrase}", following, described, turn + step)
            for step, (following, phrase) in enumerate(choices)
        )

    def _landmarks_starting(self, typed: str) -> Iterator[str]:
        for listed in self._sorted_landmarks:
            for place in range(bisect_left(listed, typed, key=str.lower), len(listed)):
                if not listed[place].lower().startswith(typed):
                    break
                yield listed[place]

    @cached_property
    def _areas(self) -> set[str]:
        return {self._wording.name(area.name) for area in self._world.areas}

    @cached_property
    def _sorted_landmarks(self) -> list[list[str]]:
        """The canonical ways to say them, and then the other ways."""
        places = [s for name in self._world.areas + self._world.objects for s in name.spellings]
        others = places + [f"the {spelling}" for spelling in places]
        return [sorted(phrases, key=str.lower) for phrases in (self._phrases["landmark"], others)]

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        world, name = self._world, self._wording.name
        landmarks = [name(n.name) for n in world.landmarks] + ["you"] * bool(world.robot)
        places = [r for r in RELATIONS if r not in (*PATH_RELATIONS, "between")]
        return {
            "hedge": ["I think", "maybe", "I know"],
            "there": ["there is"],
            "subject": [
                *(name(target.name) for target in world.targets),
                *("someone", "nobody", "no one"),
                *(f"{article} {n.name}" for n in world.target_nouns for article in ("a", "the")),
            ],
            "someone": ["someone", "nobody", *(f"a {noun.name}" for noun in world.target_nouns)],
            "verb": ["is", "is not", "might be"],
            "relation": [
                *("in", *map(relation_words, places), "at", "by", "next to", "close to"),
                *(relation_words(s) for relation in world.relations for s in relation.spellings),
            ],
            "motion": ["moving", "going", "heading", "running", "walking"],
            "stop": ["stopped", *(s for action in world.actions for s in action.spellings)],
            "path": [*map(relation_words, PATH_RELATIONS), "into", "to", "out of"],
            "manner": [*HEADINGS, *SPEEDS],
            "between": ["between"],
            "link": ["and"],
            "not": ["not"],
            "state": ["empty"],
            "is empty": ["is empty"],
            "landmark": landmarks,
            "first landmark": landmarks,
            "second landmark": [f"and {landmark}" for landmark in landmarks],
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
