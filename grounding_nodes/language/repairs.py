"""Takes out what the speaker does not assert: of "by the desk, sorry, the fern", the desk."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from grounding_nodes.language.phrases import (
    ACTION,
    CERTAINTY,
    LANDMARK,
    MODIFIER,
    NONE,
    POSITIVITY,
    RELATION,
    REPAIR,
    TARGET,
    built_in_phrases,
)
from grounding_nodes.language.sentence import Word
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.vocabulary import Vocabulary
from grounding_nodes.language.words import split_words

_APOLOGIES = frozenset(
    {"sorry", "actually", "rather", "pardon", "my bad", "wait", "hang on", "err"}
)
"""These take nothing back by themselves, as "no, wait" does, and may open a fresh report."""
_HESITATIONS = frozenset({"uh", "uhh", "um", "umm", "uhm", "er", "erm"})
_LONGEST_OPENING = 16
"""Characters that are sure to hold the first word of a repair."""


def apply_repairs(tokens: list[Token]) -> list[Token]:
    if len(tokens) > 1 and tokens[0].phrase == "no" and _is_denied_by_no(tokens):
        tokens = [replace(tokens[0], label=POSITIVITY), *tokens[1:]]
    markers = [place for place in range(len(tokens)) if _is_marker(tokens, place)]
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


def drop_sources(tokens: list[Token]) -> list[Token]:
    """Leave out who is quoted, in "Pris says that …" and "according to Pris". The hedge stays."""
    kept: list[Token] = []
    skipping = False
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        if skipping and token.label != CERTAINTY:
            skipping = False
            continue
        if token.senses.get("certainty") == "hearsay" and token.label == CERTAINTY:
            skipping = token.phrase == "according to"
            is_of_self = after and "pronoun" in after.senses  # "Roy says he is"
            if kept and not (skipping or is_of_self) and kept[-1].label in (TARGET, NONE):
                token = replace(token, pause=kept.pop().pause)
        kept.append(token)
    return kept


def _is_denied_by_no(tokens: list[Token]) -> bool:
    """As in "no running in the hall", but not in "no he is in the hall"."""
    following = tokens[1]
    is_described = following.label == TARGET and "adjective" in following.words[0].senses
    has_verb = any("be" in token.senses for token in tokens)
    return (is_described or following.label == ACTION) and not (following.pause or has_verb)


def _is_marker(tokens: list[Token], place: int) -> bool:
    """A hesitation between two of a kind mends too: "Roy, uh, Pris is by the desk"."""
    if tokens[place].label == REPAIR:
        return True
    if tokens[place].phrase not in _HESITATIONS or not 0 < place < len(tokens) - 1:
        return False
    label = tokens[place - 1].label
    return label in (TARGET, LANDMARK) and label == tokens[place + 1].label


def _mend(said: list[Token], mending: list[Token]) -> list[Token]:
    content = _content(mending)
    first, label = content[0], content[0].label
    if len(content) == 1 and first.words[-1].named == "target":
        label = _slot_of_name(said)
    elif len(content) == 1 and first.words[-1].tag == "<number>":
        label = LANDMARK if _last(said, LANDMARK) is not None else label
    place = _last(said, label)
    if place is not None and len(content) == 1 and label in (TARGET, LANDMARK, MODIFIER, RELATION):
        hedges = [token for token in mending if token.label == CERTAINTY]
        mended = replace(first, label=label, pause=said[place].pause)
        old = said[place].words
        if len(old) > 1 and all(w.key.isdigit() for w in (old[-1], *first.words)):
            mended = replace(mended, words=[*old[:-1], *first.words])  # "room 4, no, 7"
        return [*said[:place], mended, *said[place + 1 :], *hedges]
    subject = _last(said, TARGET)
    if label == TARGET and "pronoun" in first.senses and subject is not None:
        mending = [token for token in mending if token is not first]
        place = None
    if place is None or label == POSITIVITY:
        place = 0 if subject is None else subject + 1
    elif label == RELATION:
        place = _start_of_place(said, place)
    elif label == TARGET:
        is_restated = len(_content(said[place:])) > 1  # the old hedge goes with the old clause
        while is_restated and place and said[place - 1].label in (CERTAINTY, POSITIVITY):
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


def opening_repair(text: str, vocabulary: Vocabulary) -> tuple[str, bool] | None:
    """If an utterance opens like "no, I meant": what follows, and whether that is emphatic."""
    if _opening_words().isdisjoint(split_words(text[:_LONGEST_OPENING])[:1]):
        return None
    sentences = vocabulary.read(text)
    if not sentences:
        return None
    words, spans = [w for sentence in sentences for w in sentence.words], sentences[0].spans
    place, markers = 0, []
    while place < len(spans) and spans[place]:
        span = spans[place][-1]
        if not span.senses.keys().isdisjoint(("repair", "retraction")):
            markers.append(" ".join(word.form for word in words[place : span.end]))
        elif span.tag != "filler" or (markers and span.end == len(words)):
            break
        place = span.end
    rest = words[place:]
    if not markers or (markers == ["no"] and rest and _is_counted(rest[0])):
        return None
    return text[rest[0].start :] if rest else "", not _APOLOGIES.issuperset(markers)


def _is_counted(word: Word) -> bool:
    """Whether the word makes the "no" before it a quantity, as in "no robots in the study"."""
    return not word.pause and word.senses.keys().isdisjoint(("determiner", "pronoun", "relation"))


@cache
def _opening_words() -> frozenset[str]:
    """Lets most utterances skip the search for a repair."""
    kinds = ("repair", "retraction", "filler")
    phrases = (p for p, senses in built_in_phrases().items() if not senses.keys().isdisjoint(kinds))
    return frozenset(phrase.split()[0] for phrase in phrases)
