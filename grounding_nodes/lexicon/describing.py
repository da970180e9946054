"""Proposes short phrases for an object. `Lexicon.describe` tries them on its own `resolve`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from grounding_nodes.lexicon import words
from grounding_nodes.lexicon.listener import softmax
from grounding_nodes.lexicon.literal import Sight, interpret
from grounding_nodes.lexicon.phrase import Meanings, Term, read_phrase
from grounding_nodes.lexicon.table import Table

_LONGEST, _SHORTLIST = 3, 7  # words in a phrase, and to choose from: at most 63 phrases


class _Choice(NamedTuple):
    spelling: str
    term: Term
    group: str
    place: float
    familiarity: float


class Describer:
    def __init__(self, places: Mapping[str, float], meanings: Meanings, table: Table) -> None:
        self._meanings = meanings
        self._choices = []
        for word, place in places.items():
            match read_phrase(words.tokenize(word), meanings).terms:
                case [term]:
                    group = meanings[term.word][0].view.group
                    familiarity = float(np.log1p(table.count(word)))
                    self._choices.append(_Choice(word, term, group, place, familiarity))

    def phrases(self, target: int, sight: Sight) -> list[list[str]]:
        """Phrases of one word that fit an object, then of two, and so on; the likeliest first."""
        shortlist = self._shortlist(target, sight)
        phrases = [
            " ".join(choice.spelling for choice in sorted(chosen, key=lambda choice: choice.place))
            for count in range(1, _LONGEST + 1)
            for chosen in combinations(shortlist, count)
            if _go_together(chosen)
        ]
        return [[p for p in phrases if p.count(" ") == spaces] for spaces in range(_LONGEST)]

    def _shortlist(self, target: int, sight: Sight) -> list[_Choice]:
        """Common words that fit the object and few others, taken from each group in turn."""
        merits = {}
        for choice in self._choices:
            [likelihood], fitting = interpret([choice.term], self._meanings, sight)
            if fitting[target] and likelihood[target] > np.log(0.5):
                merits[choice] = softmax(likelihood)[target] * choice.familiarity
        taken: Counter[str] = Counter()
        turns = {}
        for choice in sorted(merits, key=lambda choice: -merits[choice]):
            taken[choice.group] += 1
            turns[choice] = taken[choice.group]
        return sorted(turns, key=turns.__getitem__)[:_SHORTLIST]


def _go_together(chosen: Sequence[_Choice]) -> bool:
    """Two words may share a group, as in "dull green", but not a stem, as in "dark darkest"."""
    stems = [stem for choice in chosen for stem in choice.term.word.split(" ")]
    groups = Counter(choice.group for choice in chosen for _ in choice.spelling.split(" "))
    return len(set(stems)) == len(stems) and max(groups.values()) <= 2
