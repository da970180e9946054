"""How far a clause can be trusted when some of its words fit no slot.

An unknown word may turn a report into something else ("pretend Roy is …", "Roy's bag is …"), and
its place in the clause tells how likely that is.
"""

from __future__ import annotations

from grounding_nodes.language.phrases import (
    CERTAINTY,
    HARMLESS,
    LANDMARK,
    NONE,
    POSITIVITY,
    TARGET,
)
from grounding_nodes.language.tagger import Token

_FATAL, _DOUBTFUL, _MILD = 0.25, 0.75, 0.96
_VITAL = frozenset({"negation", "nobody", "empty", "condition", "past", "future", "question"})
"""The kinds that reverse or void a statement, so that they must not be dropped."""


def is_stray(token: Token) -> bool:
    return token.label == NONE and HARMLESS.isdisjoint(token.senses)


def is_verb_like(token: Token) -> bool:
    return token.words[0].form.endswith(("ing", "ly"))


def trust(tokens: list[Token]) -> float:
    """The probability that the clause means what its slots say, whatever the words left over."""
    strays = [place for place, token in enumerate(tokens) if is_stray(token)]
    if not strays:
        return 1.0
    slots = [
        i for i, token in enumerate(tokens) if token.label not in (NONE, CERTAINTY, POSITIVITY)
    ]
    if not slots:
        return _FATAL
    first_predicate = next((i for i in slots if tokens[i].label != TARGET), len(tokens))
    probability = 1.0
    for place in strays:
        token, after = tokens[place], tokens[place + 1 : place + 2]
        if after and "unit" in after[0].senses:
            continue
        if not _VITAL.isdisjoint(token.senses) and (place or "repair" not in token.senses):
            probability *= _FATAL
        elif place < slots[0]:
            probability *= _before_everything(tokens, place, slots[0])
        elif place < first_predicate:
            probability *= _after_subject(tokens, place, first_predicate)
        else:
            probability *= _after_predicate(tokens, place)
    return probability


def _before_everything(tokens: list[Token], place: int, first_slot: int) -> float:
    between = tokens[place + 1 : first_slot + 1]
    if any("see" in token.senses for token in between) or "repair" in tokens[place].senses:
        return _MILD  # "camera 2 shows"
    has_subject = any(token.label == TARGET for token in tokens)
    return _MILD if has_subject and any(token.pause for token in between) else _FATAL


def _after_subject(tokens: list[Token], place: int, first_predicate: int) -> float:
    earlier = tokens[max(0, place - 5) : place]
    if any(not token.senses.keys().isdisjoint(("be", "was")) for token in tokens[place + 1 :][:2]):
        return _FATAL
    if any(is_verb_like(token) for token in (*earlier, tokens[place]) if token.label == NONE):
        return _MILD  # "is mending a net by"
    if earlier[-1].label == TARGET and not tokens[place].phrase.endswith(("s", "ed")):
        return _FATAL
    return _DOUBTFUL


def _after_predicate(tokens: list[Token], place: int) -> float:
    token, before = tokens[place], tokens[place - 1]
    if token.pause or is_verb_like(token) or "unrelated" in token.senses:
        return _MILD
    if before.label == LANDMARK:
        return _FATAL  # "the kitchen cupboard" is not the kitchen
    return _MILD if before.label == NONE else _DOUBTFUL
