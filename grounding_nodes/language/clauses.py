"""Cuts a labelled sentence into clauses, each with its own subject, and finds the mood of each."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from grounding_nodes.language.phrases import (
    ACTION,
    CERTAINTY,
    LANDMARK,
    LINKS,
    MODIFIER,
    MOOD,
    MOODS,
    NONE,
    POSITIVITY,
    RELATION,
    TARGET,
    VERBS,
)
from grounding_nodes.language.strays import is_verb_like
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.words import QUESTION

_PREDICATE = frozenset({LANDMARK, RELATION, ACTION, MODIFIER})
_LEAD_IN = frozenset({NONE, CERTAINTY, MOOD, POSITIVITY})
_STATES = frozenset({"empty", "free", "occupied"})
_LOOK_AHEAD, _LOOK_BACK = 8, 16
"""Tokens. Bounds keep the time linear."""


@dataclass(slots=True)
class Clause:
    tokens: list[Token]
    mood: str = ""
    """Why this is no observation: it is a question, command, wish, condition, past or future."""


@dataclass(slots=True)
class _Open:
    """What the clause that is being read has so far."""

    start: int
    mood: bool = False
    subject: bool = False
    predicate: bool = False
    inverted: bool = False
    """Whether the subject came last: "in the study is Roy"."""

    def add(self, tokens: list[Token], place: int) -> None:
        token = tokens[place]
        if token.label == TARGET:
            self.inverted |= self.predicate and not self.subject and not _has_verb(tokens, place)
            self.subject = True
        elif token.label == MOOD:
            self.mood = True
        elif token.label in _PREDICATE:
            self.predicate = True
        elif is_state(token):
            self.subject = self.predicate = True

    def ends_before(self, tokens: list[Token], place: int) -> bool:
        label = tokens[place].label
        if label == TARGET:
            return self._is_new_subject(tokens, place)
        if label == MOOD:
            return (self.subject or self.predicate) and _opens_clause(tokens, place, self.predicate)
        if label == LANDMARK:
            return self.predicate and _is_topic(tokens, place)
        return label == RELATION and self.inverted and _is_linked(tokens, self.start, place)

    def _is_new_subject(self, tokens: list[Token], place: int) -> bool:
        if self.subject and self.predicate:
            is_listed = self.inverted and tokens[place - 1].label != LANDMARK
            is_listed |= tokens[place - 1].phrase == "is" and tokens[place - 2].label == LANDMARK
            return not is_listed or _has_own_predicate(tokens, place)
        if not (self.subject or self.predicate or self.mood) or not _has_own_predicate(
            tokens, place
        ):
            return False
        before = tokens[max(self.start, place - _LOOK_BACK) : place]
        parted = _is_linked(tokens, self.start, place)
        if self.subject:  # "find Roy, he is in the study", but not "Roy, Pris and Zhora are"
            is_begun = any(_is_verb(token) or token.label == MOOD for token in before)
            after_order = self.mood and _is_order(before) and "pronoun" in tokens[place].senses
            return is_begun and (parted or after_order)
        if self.mood:
            return _is_order(before) and (parted or _is_complete(tokens, place, self.predicate))
        return any(map(is_link, before)) and _has_verb(tokens, place)


def split_clauses(tokens: list[Token], closing: str) -> list[Clause]:
    clauses = []
    opened = _Open(0)
    for place, token in enumerate(tokens):
        if token.label == NONE or (token.label == TARGET and _is_object(tokens, place)):
            continue
        if opened.ends_before(tokens, place):
            boundary = _boundary(tokens, opened.start, place)
            if boundary > opened.start:
                clauses.append(Clause(tokens[opened.start : boundary]))
                opened = _Open(boundary, any(t.label == MOOD for t in tokens[boundary:place]))
        opened.add(tokens, place)
    clauses.append(Clause(tokens[opened.start :]))
    _set_moods(clauses, closing)
    return clauses


def is_state(token: Token) -> bool:
    """Whether the token says of a place that it is empty, or occupied."""
    return token.label == POSITIVITY and not _STATES.isdisjoint(token.senses)


def is_link(token: Token) -> bool:
    return token.label == NONE and not LINKS.isdisjoint(token.senses)


def _is_object(tokens: list[Token], place: int) -> bool:
    """As in "is pushing a cart", "clear of robots" and "occupied by Roy"."""
    if not place or tokens[place].pause or _has_verb(tokens, place):
        return False
    before = tokens[place - 1]
    is_verb = before.label == NONE and is_verb_like(before) and "see" not in before.senses
    return (
        is_verb or "free" in before.senses or "occupied" in before.senses or before.phrase == "by"
    )


def _is_complete(tokens: list[Token], place: int, predicate: bool) -> bool:
    """Whether an order ends without a comma: "go left Roy is …", but not "confirm Roy is …"."""
    takes_no_clause = tokens[place - 1].phrase.endswith(("left", "right", "around", "back", "on"))
    is_there = place > 1 and tokens[place - 2].phrase == "there"
    return (predicate or takes_no_clause) and (is_there or _has_verb(tokens, place))


def _is_order(tokens: list[Token]) -> bool:
    return all(_mood_of(token) == "command" for token in tokens if token.label == MOOD)


def _opens_clause(tokens: list[Token], place: int, predicate: bool) -> bool:
    """Whether a mood starts something new ("go and get him") or spoils what went before."""
    mood = _mood_of(tokens[place])
    parted = _is_linked(tokens, 0, place)
    if mood in ("command", "question"):
        is_noun = place == len(tokens) - 1 and tokens[place - 1].label == MODIFIER
        return parted or (predicate and not is_noun)  # "toward the north exit"
    ahead = tokens[place + 1 : place + _LOOK_AHEAD]
    if mood == "wish":
        return predicate and (parted or any(token.label != NONE for token in ahead))
    return mood != "condition" and parted and any(token.label in _PREDICATE for token in ahead)


def _is_topic(tokens: list[Token], place: int) -> bool:
    """Whether a landmark heads a clause of its own, as in "and the study is empty"."""
    if tokens[place - 1].label in (RELATION, ACTION):
        return False
    for token in tokens[place + 1 : place + _LOOK_AHEAD]:
        if is_state(token) or "have" in token.senses:
            return _follows_relation(tokens, place)
        if token.label not in (NONE, LANDMARK, CERTAINTY, POSITIVITY):
            break
    return False


def _follows_relation(tokens: list[Token], place: int) -> bool:
    """False for the second landmark in "the study and the library are empty"."""
    for earlier in range(place - 1, max(-1, place - _LOOK_AHEAD), -1):
        if tokens[earlier].label == LANDMARK:
            return earlier > 0 and tokens[earlier - 1].label in (RELATION, ACTION)
        if tokens[earlier].label not in (NONE, CERTAINTY):
            return True
    return False


def _has_own_predicate(tokens: list[Token], place: int) -> bool:
    for token in tokens[place + 1 : place + _LOOK_AHEAD]:
        if (
            token.label in _PREDICATE
            or _is_verb(token)
            or is_state(token)
            or "there" in token.senses
        ):
            return True
        if token.label == TARGET or is_link(token):
            continue
        if token.pause:
            return False
    return False


def _has_verb(tokens: list[Token], place: int) -> bool:
    return any(map(_is_verb, tokens[place + 1 : place + 3])) and place + 2 < len(tokens)


def _is_verb(token: Token) -> bool:
    return token.label == NONE and not VERBS.isdisjoint(token.senses)


def _lead_in(tokens: list[Token], start: int, place: int) -> int:
    """Where the run of words that could introduce the token at `place` begins."""
    while place > start and tokens[place - 1].label in _LEAD_IN and not is_state(tokens[place - 1]):
        place -= 1
    return place


def _is_linked(tokens: list[Token], start: int, place: int) -> bool:
    """Whether a comma or a conjunction parts the token from the last telling one."""
    for earlier in range(place, start, -1):
        if tokens[earlier].pause or is_link(tokens[earlier - 1]):
            return True
        if tokens[earlier - 1].label not in (NONE, CERTAINTY):
            break
    return False


def _boundary(tokens: list[Token], start: int, place: int) -> int:
    """Where the clause of the token at `place` starts: at a conjunction, or else a comma."""
    first = _lead_in(tokens, start, place)
    links = [i for i in range(first, place) if is_link(tokens[i])]
    pauses = [i for i in range(max(first, start + 1), place + 1) if tokens[i].pause]
    moods = [i for i in range(first, place) if tokens[i].label == MOOD]
    if links:
        return links[-1]
    if pauses:
        return next((i for i in pauses if not moods or i > moods[-1]), pauses[0])
    return moods[-1] + 1 if moods else first


def _mood_of(token: Token) -> str:
    for mood in MOODS:
        if mood in token.senses:
            return mood
    return "question" if token.senses.keys() & {*VERBS, "certainty"} else "command"


def _set_moods(clauses: list[Clause], closing: str) -> None:
    for clause in clauses:
        moods = [_mood_of(token) for token in clause.tokens if token.label == MOOD]
        clause.mood = min(moods, key=MOODS.index) if moods else ""
    moods = [clause.mood for clause in clauses]
    if "condition" in moods:
        for clause in clauses:
            clause.mood = "condition"
    elif closing == QUESTION:
        asking = [place for place, mood in enumerate(moods) if mood in ("question", "command")]
        is_tag = asking and not any(t.label in _PREDICATE for t in clauses[asking[0]].tokens)
        is_tag = is_tag and any("pronoun" in t.senses for t in clauses[asking[0]].tokens[:3])
        for clause in clauses[asking[0] if asking and not is_tag else 0 :]:
            clause.mood = "question"
    for before, clause in pairwise(clauses):
        if before.mood in ("wish", "past", "question") and _continues(clause):
            clause.mood = clause.mood or before.mood


def _continues(clause: Clause) -> bool:
    """Whether a clause is in the same mood as the one before: "I hope … and Pris is …"."""
    joined = not clause.tokens[0].senses.keys().isdisjoint(("and", "or"))
    return joined and not any("now" in token.phrase.split() for token in clause.tokens)
