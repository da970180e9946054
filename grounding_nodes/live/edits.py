"""Taking back what was taught. Each function says in a sentence what it did."""

from __future__ import annotations

from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.storage.state import State


def forget(state: State, lexicon: Lexicon, word: str = "", group: str = "") -> str:
    if bool(word) == bool(group):
        raise GroundingError("name either a word or a group to forget")
    if word:
        if not lexicon.knows(word):
            raise GroundingError(f"the word {word!r} has not been heard")
        state.forget_word(word)
        return f"Forgot the word {word!r}."
    if group not in lexicon.groups:
        known = ", ".join(map(repr, lexicon.groups)) or "none"
        raise GroundingError(f"there is no group {group!r}; the groups are: {known}")
    state.forget_group(group)
    return f"Forgot the group {group!r}."


def undo(state: State) -> str:
    return f"Undid {state.undo()}."
