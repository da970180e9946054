"""Reads a phrase as terms: known words, each perhaps denied or compared."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grounding_nodes.lexicon import cues, words
from grounding_nodes.lexicon.meaning import Meaning

Meanings = Mapping[str, tuple[Meaning, ...]]


class Term(NamedTuple):
    word: str
    denied: bool = False
    degree: int = 0
    """1 for "redder" and "most red", -1 for "less red"."""

    @property
    def key(self) -> str:
        return words.DENIED * self.denied + self.word + ("", "+", "-")[self.degree]


class Phrase(NamedTuple):
    terms: list[Term]
    others: list[str]
    """Words that have no meaning, and are not function words."""


def read_phrase(tokens: words.Tokens, meanings: Meanings) -> Phrase:
    phrase = Phrase([], [])
    degree = 0
    for word, denied in _words_and_names(tokens, meanings):
        if word in cues.MORE or word in cues.LESS:
            degree = 1 if word in cues.MORE else -1
        elif word in cues.FUNCTION_WORDS or (word in cues.RELATIONS and word not in meanings):
            continue
        elif stem := _stem_of_degree(word, meanings):
            phrase.terms.append(Term(stem, denied, degree or 1))
            degree = 0
        elif word in meanings:
            phrase.terms.append(Term(word, denied, degree))
            degree = 0
        else:
            phrase.others.append(word)
    return phrase


def _words_and_names(tokens: words.Tokens, meanings: Meanings) -> Iterator[tuple[str, bool]]:
    """What is said or denied of the referent, with "light blue" as one if that is a name."""
    position = 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token[0] in (words.PAUSE, words.ASIDE):
            continue
        word, denied = words.bare(token), token[0] == words.DENIED
        following = tokens[position] if position < len(tokens) else words.PAUSE
        if word in cues.SIDES and following in cues.LINKS:
            continue
        if word in cues.RELATIONS and following[0] == words.ASIDE:
            continue
        if (name := f"{word} {following.removeprefix(words.DENIED)}") in meanings:
            word = name
            position += 1
        yield word, denied


def _stem_of_degree(word: str, meanings: Meanings) -> str | None:
    """The known word of which this is the comparative or superlative: "big" for "biggest"."""
    if not word.endswith(cues.DEGREE_ENDINGS):
        return None
    own = meanings.get(word)
    for ending in cues.DEGREE_ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 3:
            continue
        undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
        for form in (stem, stem + "e", undoubled, stem + "y" * ending.startswith("i")):
            if form in meanings and (not own or own[0].view.group == meanings[form][0].view.group):
                return form
    return None
