"""Self-corrections: of "by the desk, sorry, the fern" only "by the fern" remains."""

from __future__ import annotations

from dataclasses import replace

from grounding_nodes.language.phrases import (
    CERTAINTY,
    LANDMARK,
    MODIFIER,
    NONE,
    POSITIVITY,
    RELATION,
    REPAIR,
    TARGET,
)
from grounding_nodes.language.tagger import Token

_APOLOGIES = frozenset({"sorry", "actually", "rather", "pardon", "my bad"})
"""At the end of a sentence these take nothing back, as "no, wait" does."""


def apply_repairs(tokens: list[Token]) -> list[Token]:
    markers = [place for place, token in enumerate(tokens) if token.label == REPAIR]
    if not markers:
        return tokens
    kept = tokens[: markers[0]]
    for marker, end in zip(markers, [*markers[1:], len(tokens)], strict=True):
        mending = _without_echo(tokens[marker + 1 : end])
        if _content(mending):
            kept = _mend(kept, mending)
        elif end == len(tokens) and tokens[marker].phrase not in _APOLOGIES:
            kept = kept[: _last(kept, TARGET) or 0]
    return kept


def _mend(said: list[Token], mending: list[Token]) -> list[Token]:
    content = _content(mending)
    first, label = content[0], content[0].label
    if len(content) == 1 and first.words[-1].named == "target":
        label = _slot_of_name(said)
    place = _last(said, label)
    if place is not None and len(content) == 1 and label in (TARGET, LANDMARK, MODIFIER, RELATION):
        hedges = [token for token in mending if token.label == CERTAINTY]
        mended = replace(first, label=label, pause=said[place].pause)
        return said[:place] + [mended] + said[place + 1 :] + hedges
    subject = _last(said, TARGET)
    if label == TARGET and "pronoun" in first.senses and subject is not None:
        mending = [token for token in mending if token is not first]
        place = None
    if place is None or label == POSITIVITY:
        place = 0 if subject is None else subject + 1
    elif label == RELATION:
        place = _start_of_place(said, place)
    elif label == TARGET:
        while place and said[place - 1].label in (CERTAINTY, POSITIVITY) and len(content) > 1:
            if len(_content(said[place:])) == 1:
                break
            place -= 1
    pause = said[place].pause if place < len(said) else ""
    return [*said[:place], replace(mending[0], pause=pause), *mending[1:]]


def _slot_of_name(said: list[Token]) -> str:
    """A target's name alone replaces the last such name, be that the subject or a landmark."""
    names = [token for token in said if token.words[-1].named == "target"]
    return LANDMARK if names and names[-1].label == LANDMARK else TARGET


def _start_of_place(said: list[Token], relation: int) -> int:
    while relation and said[relation - 1].label == RELATION:
        relation -= 1
    return relation


def _without_echo(mending: list[Token]) -> list[Token]:
    """Leave out "not the desk" from "not the desk, the fern" and from "the fern, not the desk"."""
    content = _content(mending)
    labels = [token.label for token in content]
    if len(labels) == 3 and labels[0] == POSITIVITY and labels[1] == labels[2]:
        return mending[mending.index(content[2]) :]
    if len(labels) == 3 and labels[1] == POSITIVITY and labels[0] == labels[2]:
        return mending[: mending.index(content[1])]
    return mending


def _content(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.label not in (NONE, CERTAINTY)]


def _last(tokens: list[Token], label: str) -> int | None:
    return next((i for i in range(len(tokens) - 1, -1, -1) if tokens[i].label == label), None)
