"""Splits text into words, and marks those that are not said of the referent."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from grounding_nodes.lexicon import cues

Tokens = tuple[str, ...]
"""An utterance's words and pauses. A word may carry one of the two marks below in front."""

PAUSE = ","
DENIED = "!"
ASIDE = "@"

_PAUSES = ",.;:!?~()[]\n–—…،؛؟।。、¡¿"  # noqa: RUF001
_APOSTROPHES = "'’ʼ`"  # noqa: RUF001


class _Folding(dict[int, str]):
    """A `str.translate` table. The pattern `\\w` would cut words at the vowel signs of Hindi."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in _PAUSES:
            folded = f" {PAUSE} "
        elif character in _APOSTROPHES or category in ("Cf", "Me") or 0xFE00 <= code <= 0xFE0F:
            folded = ""
        else:
            folded = character if category[0] in "LMN" else " "
        if code <= 0xFFFF:  # bounds the table
            self[code] = folded
        return folded


_FOLDING = _Folding()


def split(text: str) -> list[str]:
    """The case-folded words and pauses of a text. Emoji and control characters are dropped."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_FOLDING).split()


def fold(name: str) -> str:
    """A word, or a name of several words, as the lexicon spells it."""
    return " ".join(word for word in split(name) if word != PAUSE)


def tokenize(text: str) -> Tokens:
    """Words with their marks: "not red, near the fern" gives not !red , near @the @fern."""
    return _marked(split(text))


def _marked(words: list[str]) -> Tokens:
    tokens = []
    mark = ""
    for before, word in pairwise([PAUSE, *words]):
        if word == PAUSE or word in cues.RESUMPTIONS:
            mark = ""
        tokens.append(sys.intern(mark + word))
        if _opens_aside(before, word):
            mark = ASIDE
        elif word in cues.NEGATIONS and mark != ASIDE:
            mark = DENIED
    return tuple(tokens)


def _opens_aside(before: str, word: str) -> bool:
    if word in cues.LINKS:
        return before in cues.SIDES
    if before in cues.BEARINGS and word in cues.ARTICLES:
        return True
    return word in cues.RELATIONS and before not in cues.ARTICLES  # unlike "the near one"


def bare(token: str) -> str:
    return token.lstrip(DENIED + ASIDE)


def is_said(token: str) -> bool:
    """Whether a token is a word that is said of the referent."""
    return token[0] not in (PAUSE, DENIED, ASIDE)


def pairs(tokens: Tokens) -> Iterator[str]:
    """Neighbouring words that could be one name, such as "light blue"."""
    for first, second in pairwise(tokens):
        if is_said(first) and is_said(second) and cues.FUNCTION_WORDS.isdisjoint((first, second)):
            yield f"{first} {second}"


def without(tokens: Tokens, name: str) -> Tokens:
    """Drop a folded word. The words of a longer name stay, but are parted."""
    kept: list[str] = []
    for token in tokens:
        if kept and f"{bare(kept[-1])} {bare(token)}" == name:
            kept.append(PAUSE)
        if bare(token) != name:
            kept.append(token)
    while True:  # a word whose mark depended on the dropped one would teach something else
        remarked = _marked([bare(token) for token in kept])
        if remarked == tuple(kept):
            return remarked
        kept = [token for token, again in zip(kept, remarked, strict=True) if token == again]


def without_word(text: str, name: str) -> str:
    """A text that teaches what this one does, but for a forgotten word or name."""
    tokens = tokenize(text)
    kept = without(tokens, fold(name))
    return text if kept == tokens else " ".join(map(bare, kept))
