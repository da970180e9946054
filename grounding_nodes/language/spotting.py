"""Finds the world's names among the words of an utterance, even names such as "no" or "exit"."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from grounding_nodes.language.phrasebook import Phrasebook
from grounding_nodes.language.phrases import LINKS, NOMINAL
from grounding_nodes.language.sentence import Word
from grounding_nodes.language.synonyms import reworded
from grounding_nodes.language.trie import Trie
from grounding_nodes.language.words import (
    ABBREVIATIONS,
    is_code,
    key_of,
    keys_of,
    read_words,
    split_words,
)
from grounding_nodes.language.world import Name, World

_QUOTES = '"“”'
_BEFORE_SUBJECT = LINKS | {"certainty", "filler", "see", "repair"}
_AFTER_SUBJECT = LINKS | {"relation", "beside", "action", "rest", "certainty", "negation", "have"}
_AFTER_LANDMARK = LINKS | {"be", "was", "action", "certainty", "repair"}
_LONGEST_RELATION = 4
"""How many words before or after a name a relation that contains it may reach."""


class _Named(NamedTuple):
    kind: str
    punctuated: bool = False
    doubtful: bool = False
    """Whether the name is also an everyday phrase or a number."""


class NameSpotter:
    def __init__(self, world: World, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook
        self._names: Trie[_Named] = Trie()
        self.forms: set[str] = set()
        self.synonym_forms: set[str] = set()
        self.pairs: set[tuple[str, str]] = set()
        """The keys of each two words that are neighbours in some name."""
        self.numbered: set[str] = set()
        """The keys before the number or letter that ends some name, such as "gate"."""
        self._add("noun", world.target_nouns)
        self._add("place", world.areas + world.objects)
        self._add("self", filter(None, [world.robot]))
        self._add("target", world.targets)
        self.keys = set(map(key_of, self.forms))
        self.plurals = {f"{split_words(noun.name)[-1]}s" for noun in world.target_nouns}
        self.target_keys = {key for name in world.targets for key in keys_of(name.name)}

    def _add(self, kind: str, names: Iterable[Name]) -> None:
        senses = self._phrasebook.senses
        for spelling in (spelling for name in names for spelling in name.spellings):
            written = read_words(spelling)
            forms = [word.form for word in written]
            keys = tuple(map(key_of, forms))
            is_number = len(keys) == 1 and keys[0][0].isdigit()
            doubtful = is_number or not NOMINAL.issuperset(senses(" ".join(forms)))
            self._names.add(keys, _Named(kind, any(word.pause for word in written), doubtful))
            self.forms.update(forms)
            self.pairs.update(pairwise(keys))
            if is_code(keys[-1]) and len(keys) > 1 and LINKS.isdisjoint(senses(forms[-2])):
                self.numbered.add(keys[-2])
            for other in reworded(keys):
                if not senses(" ".join(other)):
                    self._names.add(other, _Named(kind), replace=False)
                    self.synonym_forms.update(other)

    def mark(self, words: list[Word], text: str) -> list[int]:
        """Mark the words of each name, longest first. Gives the length of the name at each word."""
        keys = [word.key for word in words]
        lengths = [0] * len(words)
        for start, key in enumerate(keys):
            if start and words[start].in_names:
                words[start].continues_name = (keys[start - 1], key) in self.pairs
            if words[start].named or key not in self._names.root:
                continue
            for end, named in reversed(self._names.matches(keys, start)):
                if self._is_name(named, words, start, end, text):
                    for word in words[start:end]:
                        word.named = named.kind
                        word.tag = word.symbol = f"<{named.kind}>"
                    for word in words[start + 1 : end]:
                        word.pause = ""
                    lengths[start] = end - start
                    break
        return lengths

    def _is_name(self, named: _Named, words: list[Word], start: int, end: int, text: str) -> bool:
        first = words[start]
        if not named.punctuated and any(
            word.pause and before.form not in ABBREVIATIONS and len(before.form) > 1
            for before, word in pairwise(words[start:end])
        ):
            return False
        if not named.doubtful and not first.senses and first.tag != "<bound>":
            return True
        if _is_quoted(text, first.start, words[end - 1].end):
            return True
        is_unit = "unit" in first.senses and start and words[start - 1].tag == "<number>"
        if is_unit or self._is_within_relation(words, start, end):
            return False
        is_everyday = named.doubtful or (end == start + 1 and not NOMINAL.issuperset(first.senses))
        return not is_everyday or _stands_as_name(words, start, end, named.kind)

    def _is_within_relation(self, words: list[Word], start: int, end: int) -> bool:
        """Whether a relation goes on past the name: "at the entrance of the barn"."""
        offset = max(0, start - _LONGEST_RELATION)
        near = words[offset : end + _LONGEST_RELATION]
        forms = [word.form for word in near]
        return any(
            offset + span.end > end and "relation" in span.senses
            for begin in range(start - offset + 1)
            for span in self._phrasebook.spans(near, begin, forms)
        )


def _is_quoted(text: str, start: int, end: int) -> bool:
    around = text[max(0, start - 3) : start], text[end : end + 3]
    if not all(any(quote in side for quote in _QUOTES) for side in around):
        return False
    return sum(text.count(quote, 0, start) for quote in _QUOTES) % 2 == 1


def _stands_as_name(words: list[Word], start: int, end: int, kind: str) -> bool:
    """Whether an everyday word is where only a name could be: "by the exit", "Will is near on"."""
    before = words[start - 1] if start and not words[start].pause else None
    after = words[end] if end < len(words) and not words[end].pause else None
    if before and before.named:
        return False
    follows, precedes = (set(word.senses if word else ()) for word in (before, after))
    if "determiner" in follows and "relative" not in follows:
        return not (after and after.in_names and not precedes)
    if "relation" in follows or (before and before.form == "of"):
        goes_on = precedes & {"relation", "adverb"} and "relation" not in words[start].senses
        return not after or bool(precedes & _AFTER_LANDMARK or goes_on)
    if follows & {"and", "or", "be"} and not after:
        return "negation" not in words[start].senses
    if precedes & {"be", "was"}:
        return "be" not in follows and "negation" not in words[start].senses
    may_be_subject = kind in ("target", "noun") and (not before or follows & _BEFORE_SUBJECT)
    is_described = kind == "noun" and follows <= NOMINAL  # "a security guard"
    return bool((may_be_subject or is_described) and precedes & _AFTER_SUBJECT)
