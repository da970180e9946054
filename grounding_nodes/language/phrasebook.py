"""The phrases of one world: the built-in ones, and its own relations and actions on top."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from grounding_nodes.language.phrases import Senses, built_in_phrases
from grounding_nodes.language.sentence import Span, Word
from grounding_nodes.language.trie import Trie
from grounding_nodes.language.words import split_words
from grounding_nodes.language.world import World

NO_SENSES: Senses = {}
_CLOSE = 10
"""Up to this many steps, feet or metres from a landmark is near it."""


class Phrasebook:
    def __init__(self, world: World) -> None:
        self._own = {words: {kind: value} for kind, value, words in world.phrases} | {
            " ".join(split_words(spelling)): {kind: name.name}
            for kind, names in (("relation", world.relations), ("action", world.actions))
            for name in names
            for spelling in name.spellings
        }
        self._own_trie = _trie(self._own)
        self.words = built_in_words().union(*map(str.split, self._own))

    def senses(self, phrase: str) -> Senses:
        return self._own.get(phrase) or built_in_phrases().get(phrase, NO_SENSES)

    def spans(self, words: Sequence[Word], start: int, forms: Sequence[str]) -> list[Span]:
        """The phrases that start at a word, shortest first. None crosses a pause or a name."""
        found = _built_in_trie().matches(forms, start)
        if forms[start] in self._own_trie.root:
            found = sorted(dict(found + self._own_trie.matches(forms, start)).items())
        if words[start].key.isdecimal() and start + 1 < len(words):
            found += _distance(words[start], words[start + 1], start + 2)
        return [
            Span(start, end, *known)
            for end, known in found
            if end == start + 1 or not any(w.pause or w.named for w in words[start + 1 : end])
        ]


def tag_of(senses: Senses) -> str:
    return "+".join(sorted(senses))


@cache
def built_in_words() -> frozenset[str]:
    return frozenset(word for phrase in built_in_phrases() for word in phrase.split())


def _distance(number: Word, unit: Word, end: int) -> list[tuple[int, tuple[str, Senses]]]:
    if "unit" not in unit.senses:
        return []
    is_short = (
        unit.senses["unit"] == "short" and len(number.key) < 3 and float(number.key) <= _CLOSE
    )
    return [(end, ("distance", {"distance": "short" if is_short else ""}))]


def _trie(phrases: Mapping[str, Senses]) -> Trie[tuple[str, Senses]]:
    trie: Trie[tuple[str, Senses]] = Trie()
    for phrase, senses in phrases.items():
        trie.add(phrase.split(), (tag_of(senses), senses))
    return trie


@cache
def _built_in_trie() -> Trie[tuple[str, Senses]]:
    return _trie(built_in_phrases())
