"""The other ways to say a name, by the built-in list of common synonyms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from grounding_nodes.language.phrases import data_lines
from grounding_nodes.language.words import keys_of

Keys = tuple[str, ...]


def reworded(name: Keys) -> Iterator[Keys]:
    """The name with one run of its words replaced: "east hallway" gives "east corridor"."""
    synonyms = _synonyms()
    for start in range(len(name)):
        for end in range(start + 1, min(start + 3, len(name)) + 1):
            for other in synonyms.get(name[start:end], ()):
                yield name[:start] + other + name[end:]


@cache
def _synonyms() -> dict[Keys, list[Keys]]:
    synonyms: dict[Keys, list[Keys]] = {}
    for line in data_lines("synonyms.txt"):
        group = [keys_of(phrase) for phrase in line.split(",")]
        for phrase in group:
            synonyms.setdefault(phrase, []).extend(other for other in group if other != phrase)
    return synonyms
