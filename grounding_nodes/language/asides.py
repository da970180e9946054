"""Takes out remarks whose "not" denies nothing of the report beside them: "not good, Roy is …"."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from grounding_nodes.language.clauses import is_state
from grounding_nodes.language.phrases import CERTAINTY, NONE, POSITIVITY, TARGET
from grounding_nodes.language.strays import is_stray
from grounding_nodes.language.tagger import Token

_OF_KNOWING = frozenset({"sure", "certain", "confident", "convinced", "know", "swear", "promise"})


def drop_asides(tokens: list[Token]) -> list[Token]:
    if not any(token.label == POSITIVITY for token in tokens):
        return tokens
    starts = [i for i, token in enumerate(tokens) if not i or token.pause or token.phrase == "but"]
    stretches = [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]
    kept: list[Token] = []
    for stretch, following in zip(stretches, [*stretches[1:], []], strict=True):
        if not (_is_aside(stretch) and _opens_with_subject(following)):
            kept += stretch
        elif any(word.form in _OF_KNOWING for token in stretch for word in token.words):
            kept.append(replace(stretch[0], label=CERTAINTY, senses={"certainty": "think"}))
    return kept


def _is_aside(stretch: list[Token]) -> bool:
    """Whether all that is denied is some word that fits no slot."""
    if any(token.label not in (NONE, POSITIVITY) or is_state(token) for token in stretch):
        return False
    negated = [place for place, token in enumerate(stretch) if token.label == POSITIVITY]
    denied = stretch[negated[0] + 1 :] if negated else []
    return any(is_stray(token) or "filler" in token.senses for token in denied[-1:])


def _opens_with_subject(stretch: list[Token]) -> bool:
    return next((t.label for t in stretch if t.label not in (NONE, CERTAINTY)), "") == TARGET
