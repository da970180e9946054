"""Typing slips: which known word a strange word was meant to be, if any."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounding_nodes.language.installed import english
from grounding_nodes.language.phrases import built_in_phrases
from grounding_nodes.language.words import each

_KEYBOARD = {
    letter: (row, column + row / 2)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_SOUND_ALIKE = ("aeiouy", "ck", "csz", "gj", "mn", "fv", "dt", "bp")
_EVERYDAY = frozenset(
    each("""
    the is are not in into at by on to of and near next behind front inside outside between left
    right toward towards from away north south east west moving going think you one someone
    nobody that was has have just with know went side your sure there
    """)
)
"""What operators type most, and so mistype most."""
_SHORT_SLIPS = {
    slip: word
    for word in each("is in at by on to of no or an be")
    for slip in (word[::-1], word[0] + word, word + word[1])
}
"""Words of two letters with those swapped or doubled. Other slips in them could be anything."""
_UNTELLING = frozenset({"the", "a", "in", "on", "at", "to", "of", "up", "by"})
_LONG = 7
"""Letters in the shortest word that is still recognised after two slips."""
_RARE = 1_000
"""In the word list's counts, where "ballroom" has 2,900. A rarer word may well be a slip."""


class Speller:
    """Corrects toward a fixed set of words. A real word is left alone: "stable" is no "table"."""

    def __init__(self, known: Iterable[str], names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._known = self._names.union(known)
        self.respell = lru_cache(maxsize=20_000)(self._respell)
        self._by_length: dict[int, list[str]] = {}
        for word in sorted(self._known):
            if word.isalpha():
                self._by_length.setdefault(len(word), []).append(word)

    def _respell(self, word: str) -> tuple[str, ...]:
        """The known word that was meant, the two that were run together, or nothing."""
        if meant := _SHORT_SLIPS.get(word):
            return (meant,)
        if not 3 <= len(word) <= 40 or not word.isalpha():
            return ()
        count = english().get(word, 0)
        if count >= _RARE:
            return ()
        close = self._within(word, 1)
        if count and len(word) < _LONG:
            close = [meant for meant in close if meant in _EVERYDAY or _is_mere_slip(word, meant)]
        if close or count:
            return self._likeliest(word, close)
        if halves := self._two_words(word):
            return halves
        close = self._within(word, 2) if len(word) >= _LONG - 1 else []
        return self._likeliest(word, close) if close and not nearest_english(word) else ()

    def _within(self, word: str, slips: int) -> list[str]:
        return [
            meant
            for length in range(len(word) - slips, len(word) + slips + 1)
            for meant, _, _ in process.extract(
                word,
                self._by_length.get(length, ()),
                scorer=OSA.distance,
                score_cutoff=slips,
                limit=None,
            )
            if _is_plausible(word, meant, slips) and (len(word) > 3 or self._is_expected(meant))
        ]

    def _likeliest(self, word: str, close: list[str]) -> tuple[str, ...]:
        def likelihood(meant: str) -> tuple[bool, ...]:
            is_swap = sorted(word) == sorted(meant)
            return (
                self._is_expected(meant),
                is_swap,
                _is_mere_slip(word, meant),
                meant in self._names,
            )

        top = max(map(likelihood, close), default=None)
        best = [meant for meant in close if likelihood(meant) == top]
        if not best or len({meant.rstrip("s") for meant in best if meant in self._names}) > 1:
            return ()  # halfway between two names: the matcher will offer both
        return (max(best, key=lambda meant: english().get(meant, 0)),)

    def _is_expected(self, word: str) -> bool:
        return word in _EVERYDAY or (word in self._names and len(word) > 2)

    def _two_words(self, word: str) -> tuple[str, ...]:
        for cut in range(2, len(word) - 1):
            halves = word[:cut], word[cut:]
            if all(h in self._known and (len(h) > 3 or self._is_expected(h)) for h in halves):
                return halves
        return ()


def respell_in_relation(before: str, word: str, after: str) -> str:
    """Even a real word is a slip if it spoils a relation by one letter: "away form", "net to"."""
    following, preceding = _neighbours_in_relations()
    expected = (*following.get(before, ()), *preceding.get(after, ()))
    close = (m for m in expected if OSA.distance(word, m) == 1 and _is_plausible(word, m, 1))
    return next(close, word) if len(word) > 2 else word


@cache
def _neighbours_in_relations() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    following: dict[str, set[str]] = {}
    preceding: dict[str, set[str]] = {}
    for phrase, senses in built_in_phrases().items():
        for first, second in pairwise(phrase.split() if "relation" in senses else ()):
            if first not in _UNTELLING and second in _EVERYDAY and len(second) > 3:
                following.setdefault(first, set()).add(second)
            if first in _EVERYDAY and len(first) > 3 and second in ("of", "to", "from"):
                preceding.setdefault(second, set()).add(first)
    return following, preceding


def _is_mere_slip(typed: str, meant: str) -> bool:
    """Whether letters were only swapped, left out or doubled, which is how most slips go."""
    return len(typed) < len(meant) or set(typed) == set(meant)


def _is_plausible(typed: str, meant: str, slips: int) -> bool:
    if slips == 2:
        return len(meant) >= _LONG and typed[0] == meant[0]
    if len(typed) != len(meant) or len(meant) > 5 or sorted(typed) == sorted(meant):
        return True
    [(wrong, right)] = [pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1]]
    return _are_neighbours(wrong, right) or any(
        wrong in letters and right in letters for letters in _SOUND_ALIKE
    )


def _are_neighbours(first: str, second: str) -> bool:
    if first not in _KEYBOARD or second not in _KEYBOARD:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYBOARD[first], _KEYBOARD[second], strict=True))


def nearest_english(word: str) -> str:
    """The commonest real word within one slip, if any: "bayhroom" is a bathroom, not a ballroom."""
    counts = english()
    mended = []
    for start, end in ((word[:cut], word[cut:]) for cut in range(len(word))):
        mended += [start + end[1:], start + end[1:2] + end[0] + end[2:]]
        mended += [start + letter + rest for letter in ascii_lowercase for rest in (end, end[1:])]
    real = [(counts[other], other) for other in mended if counts.get(other, 0) >= _RARE]
    return max(real, default=(0, ""))[1]
