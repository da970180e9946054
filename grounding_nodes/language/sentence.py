"""A sentence as the models see it: its words, and the known phrases and names among them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from grounding_nodes.language.phrases import Senses


@dataclass(slots=True)
class Word:
    form: str
    """The word as it was meant, with any slip corrected."""
    typed: str
    key: str
    senses: Senses
    tag: str
    """The word's class, which means the same in every world."""
    symbol: str
    """The word itself, or its class if it is only a name in this world."""
    in_names: bool
    pause: str
    start: int
    end: int
    named: str = ""
    """The kind of the name that the word stands in: place, target, self or noun."""
    possessive: bool = False
    continues_name: bool = False
    """Whether some name has this word right after the one before."""


class Span(NamedTuple):
    """Words that make a known phrase or a name, by their places in the sentence."""

    start: int
    end: int
    tag: str
    senses: Senses


@dataclass(slots=True)
class Sentence:
    words: list[Word]
    spans: list[list[Span]]
    """For each word, the spans that start there, shortest first."""
    closing: str
