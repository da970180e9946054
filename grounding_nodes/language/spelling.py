"""Typing slips: which known word a strange word was meant to be, if any."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounding_nodes.errors import GroundingError

_KEYBOARD = {
    letter: (row, column + row / 2)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_SOUND_ALIKE = ("aeiouy", "ck", "csz", "gj", "mn", "fv", "dt", "bp")
_EVERYDAY = frozenset(
    """the is are not in at by on to of and near next behind front inside outside between left right
    toward towards from away north south east west moving going think you someone nobody""".split()
)
"""What operators type most, and so mistype most."""
_TWO_SLIPS_FROM = 7
"""Letters in the shortest word that is still recognised after two slips."""
_RARE = 1_000
"""In the word list's counts ("fern" has 2,000): a rarer word may well be a slip for a known one."""


def installed_file(package: str, pattern: str) -> Path:
    """A data file of an installed package, found without paying for the package's import."""
    spec = find_spec(package)
    found = sorted(Path(spec.origin).parent.glob(pattern)) if spec and spec.origin else []
    if not found:
        raise GroundingError(f"the Python package {package!r} is missing; see the README's install")
    return found[0]


@cache
def english() -> dict[str, int]:
    """How often each English word occurs, from pyspellchecker's list."""
    return json.loads(gzip.decompress(installed_file("spellchecker", "*/en.json.gz").read_bytes()))


class Speller:
    """Corrects toward a fixed set of words. A real word is left alone: "stable" is no "table"."""

    def __init__(self, known: Iterable[str], preferred: Iterable[str]) -> None:
        self._preferred = frozenset(preferred)
        self._known = self._preferred.union(known)
        self._by_length: dict[int, list[str]] = {}
        for word in sorted(self._known):
            if word.isalpha():
                self._by_length.setdefault(len(word), []).append(word)

    def respell(self, word: str) -> tuple[str, ...]:
        """The known word that was meant, the two that were run together, or nothing."""
        if not 3 <= len(word) <= 40 or not word.isalpha():
            return ()
        count = english().get(word, 0)
        if count >= _RARE:
            return ()
        if count:
            return tuple(
                meant
                for meant in self._nearest(word, 1)
                if len(word) >= _TWO_SLIPS_FROM
                or _is_mere_slip(word, meant)
                or meant not in self._preferred
            )
        return (
            self._nearest(word, 1)
            or self._two_words(word)
            or (self._nearest(word, 2) if len(word) >= _TWO_SLIPS_FROM - 1 else ())
        )

    def _nearest(self, word: str, slips: int) -> tuple[str, ...]:
        close = [
            meant
            for length in range(len(word) - slips, len(word) + slips + 1)
            for meant, _, _ in process.extract(
                word,
                self._by_length.get(length, ()),
                scorer=OSA.distance,
                score_cutoff=slips,
                limit=None,
            )
            if _is_plausible(word, meant, slips)
        ]
        names = [meant for meant in close if meant in self._preferred and len(meant) > 2]
        if len({name.rstrip("s") for name in names}) > 1:
            return ()  # halfway between two names: the matcher will offer both
        likeliest = max(
            close,
            key=lambda meant: (
                meant in names or meant in _EVERYDAY,
                _is_mere_slip(word, meant),
                meant in names,
                english().get(meant, 0),
            ),
            default=None,
        )
        return (likeliest,) if likeliest else ()

    def _two_words(self, word: str) -> tuple[str, ...]:
        for cut in range(2, len(word) - 1):
            if word[:cut] in self._known and word[cut:] in self._known:
                return word[:cut], word[cut:]
        return ()


def _is_mere_slip(typed: str, meant: str) -> bool:
    """Whether letters were only swapped or left out, which is how most slips go."""
    return sorted(typed) == sorted(meant) or len(typed) < len(meant)


def _is_plausible(typed: str, meant: str, slips: int) -> bool:
    if slips == 2:
        return len(meant) >= _TWO_SLIPS_FROM and typed[0] == meant[0]
    if len(typed) != len(meant) or len(meant) > 5 or _is_mere_slip(typed, meant):
        return True
    [(wrong, right)] = [pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1]]
    return _are_neighbours(wrong, right) or any(
        wrong in letters and right in letters for letters in _SOUND_ALIKE
    )


def _are_neighbours(first: str, second: str) -> bool:
    if first not in _KEYBOARD or second not in _KEYBOARD:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYBOARD[first], _KEYBOARD[second], strict=True))
