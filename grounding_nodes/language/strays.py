"""How far a clause can be trusted when some of its words fit no slot.

An unknown word may turn a report into something else ("pretend Roy is …", "Roy's bag is …"), and
its place in the clause tells how likely that is.
"""

from __future__ import annotations

from rapidfuzz.distance import OSA

from grounding_nodes.language.phrases import (
    ACTION,
    CERTAINTY,
    HARMLESS,
    LANDMARK,
    NONE,
    POSITIVITY,
    RELATION,
    TARGET,
    VERBS,
)
from grounding_nodes.language.tagger import Token

_FATAL, _DOUBTFUL, _MILD = 0.25, 0.75, 0.95
_VITAL = frozenset({"negation", "nobody", "empty", "condition", "past", "future", "question"})
"""The kinds that reverse or void a statement, so that they must not be dropped."""
_NO_SLOT = frozenset({NONE, CERTAINTY, POSITIVITY})
_PREPOSITIONS = frozenset({"after", "as", "with", "for", "without", "like", "to", "and", "trying"})
"""After a landmark these start an aside, and cannot be the rest of its name."""
_LOOK_BACK = 6


def is_stray(token: Token) -> bool:
    return token.label == NONE and HARMLESS.isdisjoint(token.senses)


def is_verb_like(token: Token) -> bool:
    return token.words[0].form.endswith("ing")


def takes_negation(token: Token) -> bool:
    """Whether a "not" before the word is about it, and says nothing of a place: "not alone in"."""
    is_remark = token.phrase.endswith(("like", "ingly")) and "adverb" not in token.senses
    return is_stray(token) or is_remark or token.senses.get("rest") == ""


def trust(tokens: list[Token]) -> float:
    """The probability that no word which was left over, or forced into a slot, matters."""
    strays = [i for i, token in enumerate(tokens) if is_stray(token) and not _addresses(tokens, i)]
    is_void = _asks(tokens) or _is_dated(tokens) or _is_framed(tokens)
    probability = _FATAL if is_void or any(token.is_misfit for token in tokens) else 1.0
    if not strays:
        return probability
    slots = [place for place, token in enumerate(tokens) if token.label not in _NO_SLOT]
    first_predicate = next((place for place in slots if tokens[place].label != TARGET), len(tokens))
    opening_ends = _end_of_opening(tokens, slots[0] if slots else 0)
    for place in strays:
        token = tokens[place]
        if (
            not _VITAL.isdisjoint(token.senses) and (place or "repair" not in token.senses)
        ) or _may_be_negation(token):
            probability *= _FATAL
        elif place < opening_ends or "repair" in token.senses or token.phrase.endswith("ly"):
            probability *= _MILD
        elif not slots or place < slots[0]:
            probability *= _FATAL
        elif place < first_predicate:
            probability *= _after_subject(tokens, place)
        else:
            probability *= _after_predicate(tokens, place)
    return probability


def _may_be_negation(token: Token) -> bool:
    """Whether a strange word is "no" or "not", mistyped past mending."""
    is_strange = token.words[0].tag == "<word>" and len(token.words) == 1
    return is_strange and (len(token.phrase) == 2 or OSA.distance(token.phrase, "not") == 1)


def _addresses(tokens: list[Token], place: int) -> bool:
    """Whether the robot's name only calls it: it ends the clause, or a subject follows."""
    return tokens[place].words[-1].named == "self" and all(
        after.label == TARGET or "there" in after.senses for after in tokens[place + 1 : place + 2]
    )


def _asks(tokens: list[Token]) -> bool:
    """ "Where" may be harmless, but not in "where did …"."""
    is_inverted = len(tokens) > 1 and not VERBS.isdisjoint(tokens[1].senses)
    return is_inverted and "question" in tokens[0].senses


def _is_framed(tokens: list[Token]) -> bool:
    """Unknown words may pass for a landmark that opens the clause: "it is a lie that Roy is …"."""
    first = next((token for token in tokens if token.label not in _NO_SLOT), tokens[0])
    is_unknown = not (first.senses or any(word.in_names or word.named for word in first.words))
    return first.label == LANDMARK and is_unknown and "that" in [token.phrase for token in tokens]


def _is_dated(tokens: list[Token]) -> bool:
    """ "Was" reports the present, but not with "at 9am", "in 2019" or "before lunch"."""
    verb = next((place for place, token in enumerate(tokens) if "was" in token.senses), len(tokens))
    return any(
        token.phrase in ("before", "after", "during")
        or (token.words[0].key.isdigit() and not (token.senses or token.words[0].in_names))
        for token in tokens[verb:]
        if token.label != TARGET
    )


def _end_of_opening(tokens: list[Token], first_slot: int) -> int:
    """Words before a comma or a verb of seeing only introduce a subject: "camera 2 shows Roy"."""
    if not any(token.label == TARGET for token in tokens):
        return 0
    ends = (i for i in range(first_slot, 0, -1) if tokens[i].pause or "see" in tokens[i].senses)
    return next(ends, 0)


def _after_subject(tokens: list[Token], place: int) -> float:
    token, before = tokens[place], tokens[place - 1]
    if any(
        not after.senses.keys().isdisjoint(("be", "was")) for after in tokens[place + 1 : place + 3]
    ):
        return _FATAL  # the word is part of the subject
    if any(earlier.phrase == "it" for earlier in tokens[max(0, place - 3) : place]):
        return _FATAL  # "it is freezing in"
    if _follows_verb(tokens, place + 1):
        return _MILD  # "is mending a net by"
    is_object = is_stray(before) or "determiner" in before.senses or len(token.words) > 1
    is_owned = "have" in before.senses and not token.phrase.endswith(("ed", "en"))
    return _FATAL if is_object or is_owned else _DOUBTFUL


def _after_predicate(tokens: list[Token], place: int) -> float:
    token, before = tokens[place], tokens[place - 1]
    if token.pause or _follows_verb(tokens, place + 1) or "unrelated" in token.senses:
        return _MILD
    if before.label == RELATION or (before.phrase == "to" and before.label == NONE):
        return _FATAL  # "is going to rain on"
    if before.label == LANDMARK and token.phrase not in _PREPOSITIONS:
        return _FATAL  # "the kitchen cupboard" is not the kitchen
    if before.label == ACTION and token.phrase not in _PREPOSITIONS and not is_verb_like(token):
        return _FATAL  # "is running diagnostics"
    return _MILD if before.label == NONE else _DOUBTFUL


def _follows_verb(tokens: list[Token], place: int) -> bool:
    for token in reversed(tokens[max(0, place - _LOOK_BACK) : place]):
        if token.label != NONE:
            break
        if is_verb_like(token):
            return True
    return False
