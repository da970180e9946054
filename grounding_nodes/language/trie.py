"""Finds runs of words in a sentence, in a time that does not depend on how many are sought."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

_Entry = TypeVar("_Entry")
_END = ""
"""The key of the entry that ends at a node. No word is empty."""


class Trie(Generic[_Entry]):
    def __init__(self) -> None:
        self.root: dict[str, Any] = {}

    def add(self, words: Sequence[str], entry: _Entry, replace: bool = True) -> None:
        node = self.root
        for word in words:
            node = node.setdefault(word, {})
        if replace or _END not in node:
            node[_END] = entry

    def matches(self, words: Sequence[str], start: int) -> list[tuple[int, _Entry]]:
        """The end and the entry of each run that starts at `start`, shortest first."""
        found = []
        node = self.root
        for end in range(start, len(words)):
            if words[end] not in node:
                break
            node = node[words[end]]
            if _END in node:
                found.append((end + 1, node[_END]))
        return found
