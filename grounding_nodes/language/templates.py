"""Fits a clause to the templates: a place, an action, or an action with a place.

What a later assertion leaves out is carried over from the one before: "not in the study or the
library".
"""

from __future__ import annotations

from dataclasses import replace

from grounding_nodes.language.assertion import EARLIER, SELF, Assertion, Fit
from grounding_nodes.language.clauses import is_state
from grounding_nodes.language.relations import PATHS, relation_of
from grounding_nodes.language.statement import (
    ACTIONS,
    HEADINGS,
    NOT_A_TARGET,
    NOT_AN_OBSERVATION,
    SPEEDS,
    UNCLEAR,
    UNKNOWN_ACTION,
    UNKNOWN_RELATION,
)
from grounding_nodes.language.strays import is_stray, is_verb_like, takes_negation
from grounding_nodes.language.subjects import is_noun
from grounding_nodes.language.tagger import Token

_LISTING = frozenset({",", "and", "or", "but", "negation"})
_OBJECT = "object"
"""The relation of a landmark that a verb of motion acts on: "patrolling the yard"."""
_NO_RELATION = 0.88
"""The probability that a bare landmark is where the subject is: "Roy: kitchen"."""
_UNKNOWN_MODIFIER = 0.6


def fit_templates(tokens: list[Token]) -> Fit:
    filler = _Filler()
    for token in tokens:
        if token.pause:
            filler.links.add(",")
            filler.since_negation.add(",")
        elif filler.previous in ("stopped", "stops") and is_verb_like(token):
            filler.ceased = True
        getattr(filler, token.label)(token)
        filler.previous = token.phrase
    return filler.finish()


class _Filler:
    """Reads tokens into the open assertion, a method to a label, and closes it at each landmark."""

    def __init__(self) -> None:
        self.fit = Fit()
        self.open = Assertion()
        self.last: Assertion | None = None
        self.links: set[str] = set()
        """The kinds of what has come since the last slot: commas, conjunctions, verbs."""
        self.since_negation: set[str] = set()
        self.previous = ""
        self.ceased = False  # "stopped going to" is neither stopped nor going
        self.denied = False  # for the whole clause: "I don't think", "neither Roy nor Pris"
        self.nobody = False
        self.hedged = False
        self.ends_in_hedge = False
        self.echoes = False
        self.there = False
        self.state = ""
        self.going = False
        self.is_close = False
        self.past = False
        self.of_thing = False  # "the desk is in the study"

    def none(self, token: Token) -> None:
        senses = token.senses
        self.links.update(senses)
        self.since_negation.update(senses)
        self.echoes |= "too" in senses
        self.there |= "there" in senses and bool(self.fit.subjects)
        self.is_close |= senses.get("distance") == "short"
        self.open.verb |= is_verb_like(token)
        if (
            not senses.keys().isdisjoint(("be", "was"))
            or "now" in token.phrase
            or token.phrase == "has"
        ):
            self._verb(token)
        if self._is_denial() and takes_negation(token) and not self.open.action:
            self.open.fault = UNCLEAR
        if "unrelated" in senses:
            self.open.fault = NOT_AN_OBSERVATION
        elif is_stray(token):
            self.open.strange = f"{self.open.strange} {token.phrase}".strip()
        elif "rest" in senses and self.open.action:
            self._close()

    def _verb(self, token: Token) -> None:
        self.past = "was" in token.senses or (self.past and token.phrase in ("been", "being"))
        last = self.last
        if last and len(self.fit.assertions) == 1 and self.links <= {"be", "was"}:
            if self.fit.subjects and not last.action:
                self.fit.qualifier = last
            self.of_thing = not (self.fit.subjects or last.relation or last.action)

    def target(self, token: Token) -> None:
        subjects = self.fit.subjects
        if subjects and self.open.verb and self.links.isdisjoint(_LISTING):
            return  # the verb's object: "is pushing a cart"
        if (
            subjects
            and self.previous == "not"
            and self.since_negation <= {","}
            and not (self.last or self.denied or "be" in self.links)
        ):
            self.open.negative = False
            return  # "Roy, not Pris, is"
        if subjects and self.links <= {",", "be", "was", "certainty"} and _is_nameless(token):
            return  # the same subject again: "Roy, he is", "Amara the nurse", "Roy is the one"
        if len(subjects) == 1 and self.links <= {",", "filler"} and _is_heading(subjects[0]):
            subjects.clear()  # "target: Roy"
        replaced = subjects.pop() if subjects and self.links.isdisjoint(_LISTING) else None
        if replaced and not (_is_nameless(replaced) or "determiner" in replaced.senses):
            self.open.fault = UNCLEAR  # only "that is Roy by the desk" may have two subjects
        is_contrast = "but" in self.links or (self.links == {","} and not self.nobody)
        if subjects and is_contrast and (self.nobody or self.denied):
            subjects.clear()  # "nobody but Roy", "not Roy, Pris"
            self.nobody = self.denied = False
        self.hedged |= bool(subjects) and "or" in self.links and not self._is_denial()
        if self.open.negative:
            is_parted = not self.since_negation.isdisjoint((",", "but"))
            if not self.denied and (is_parted or subjects):
                self.open.fault = UNCLEAR  # the "not" may be about something else
            self.denied, self.open.negative = True, False
            self.echoes |= "be" in self.links and not subjects  # "nor is Pris"
        self.nobody |= "nobody" in token.senses or token.words[0].form == "no"
        subjects.append(token)
        self.open.strange = ""
        self.of_thing &= self.links <= {"be", "was"}  # "the lathe is broken" names no target
        self.links = set()

    def certainty(self, token: Token) -> None:
        value = token.senses.get("certainty", "think")
        if value == "doubt" and self.open.negative:
            self.open.fault = UNCLEAR  # two negations
        self.denied |= value == "doubt"
        self.ends_in_hedge = value != "know"
        if value != "know" or self.last:
            self.hedged = value != "know"
        self.links.add("certainty")

    def positivity(self, token: Token) -> None:
        if is_state(token):
            self.state = "occupied" if "occupied" in token.senses else "empty"
            return
        if self.open.action and not self.open.relation:
            self._close()
        is_second = self.denied or (self.open.negative and "negation" in self.links)
        if is_second and not token.phrase.endswith(("nor", "either")):
            self.open.fault = UNCLEAR  # two negations
        if self.previous in ("should", "must"):
            self.open.fault = NOT_AN_OBSERVATION  # more often a rule than a guess
        self.open.negative = True
        self.links.add("negation")
        self.since_negation = set()

    def action(self, token: Token) -> None:
        value = token.senses.get("action", "")
        action, _, implied = value.partition(" ") if value.startswith(ACTIONS) else (value, "", "")
        if self.open.action and (self.open.action != action or self.open.negative):
            self._close()
        if self.open.action and token.phrase == "left":
            return  # "is moving left" gives no compass heading
        if not action:
            self.open.fault, self.open.strange = UNKNOWN_ACTION, token.phrase
        self.open.action = action or "moving"
        if self.last and not (self.fit.subjects or self.links) and token.phrase.endswith("s"):
            self.open.relation, self.open.landmark = self.last.relation, self.last.landmark
            self.fit.assertions.pop()  # "down the stairs comes Roy"
        if implied in SPEEDS or implied in HEADINGS:
            self.open.modify(implied)
        elif implied == "going":
            self.going = True
        elif implied:
            self.open.relation = implied
        self.open.negative |= bool(self.last and self.last.negative and "or" in self.links)
        self._filled()

    def modifier(self, token: Token) -> None:
        value = token.senses.get("speed") or token.senses.get("heading")
        if not value:
            self.open.probability *= _UNKNOWN_MODIFIER
        elif self.open.modifier and "or" in self.links:  # "going north or east"
            self.open.hedged |= not self._is_denial()
            self.fit.assertions.append(replace(self.open))
            self.open.modifier = value
        elif self.open.negative and not self.open.action and self.last:  # "north, not south"
            self.open.action, self.open.modifier = self.last.action, value
        else:
            self.open.modify(value)
        self._filled()

    def relation(self, token: Token) -> None:
        value, probability = relation_of(token)
        opened = self.open
        is_parted = not self.links.isdisjoint(("and", "but", "be"))
        if opened.action and is_parted and value not in PATHS:
            self._close()  # "is moving, and is near the desk"
            opened = self.open
        opened.probability *= probability
        value = self._in_context(token, value)
        if value == "unknown":
            opened.fault, opened.strange = UNKNOWN_RELATION, token.phrase
        if token.phrase == "of" and (self.links or opened.strange) and not opened.relation:
            opened.fault, opened.strange = UNKNOWN_RELATION, f"{opened.strange} of".strip()
        if opened.relation == "leaving" and value not in PATHS:  # "nobody left on the pier"
            opened.fault = opened.fault if self.nobody else UNCLEAR
            opened.action = opened.relation = ""
        is_weaker = (value == "at" and token.phrase != "at") or (
            value == "inside" and opened.relation == "toward"
        )
        if not (opened.relation and is_weaker):  # "near the corner of" is near
            opened.relation = value
        if "beside" in token.senses:
            self._place(SELF)

    def _in_context(self, token: Token, value: str) -> str:
        """The relation that the words before a token turn its own into."""
        opened, phrase = self.open, token.phrase
        is_aimed = phrase == "at" and self.previous in ("straight", "right", "directly")
        is_aimed |= phrase in ("in", "inside") and not self.links
        if self.going and opened.action and is_aimed:
            return "toward"  # "going in the study", "coming straight at you"
        if phrase == "for" and not (opened.action or opened.verb or self.last):
            return "unknown"  # "is ready for"
        if self.previous in ("almost", "nearly") and value in ("at", "inside"):
            return "near"
        if phrase.endswith("from") and "distance" in self.links and not opened.action:
            return "near" if self.is_close else "unknown"
        return value

    def landmark(self, token: Token) -> None:
        opened = self.open
        if (
            opened.verb
            and self.fit.subjects
            and not (opened.relation or opened.action or opened.fault)
        ):
            opened.strange = ""
            return  # the verb's object: "is fixing the tractor in the barn"
        refers = "there" in token.senses or (token.senses and token.phrase in ("it", "that"))
        self._place(EARLIER if refers else token)

    def mood(self, token: Token) -> None:
        """The clause has been marked already."""

    def _place(self, landmark: Token | str) -> None:
        opened, last = self.open, self.last
        opened.landmark = landmark
        is_listed = not self.links.isdisjoint(_LISTING)
        is_bare = not opened.relation
        if is_bare:
            self._supply_relation(is_listed)
        if last:
            self._carry_over(last, is_listed, is_bare)
        self._close()
        self._filled()

    def _supply_relation(self, is_listed: bool) -> None:
        opened, last = self.open, self.last
        if last and last.landmark and is_listed and not (opened.action or opened.strange):
            opened.relation, opened.action = last.relation, last.action
            opened.modifier, opened.fault = last.modifier, last.fault
            opened.probability = last.probability
        elif opened.action and not opened.strange and _has_article(opened.landmark):
            opened.relation = _OBJECT
        elif (
            opened.strange
            or "see" in self.links
            or self.links >= {"adverb", "filler"}
            or (last and not opened.action)
        ):
            opened.fault = opened.fault or UNKNOWN_RELATION
        elif (
            isinstance(opened.landmark, Token)
            and not opened.action
            and _is_someone(opened.landmark)
        ):
            opened.fault = opened.fault or UNCLEAR
        elif opened.landmark != EARLIER:
            opened.probability *= _NO_RELATION

    def _carry_over(self, last: Assertion, is_listed: bool, is_bare: bool) -> None:
        opened = self.open
        if last.action and not opened.action and opened.relation in PATHS:
            opened.action, opened.modifier = last.action, opened.modifier or last.modifier
        if last.landmark and not is_listed:
            self._narrow(last)
        # "Not" reaches over "or" and over a list of names, but not over "but" or a new verb.
        is_fresh = not self.links.isdisjoint(("but", "be", "certainty", "adverb"))
        if last.negative and not is_fresh:
            goes_on = "or" in self.links or is_bare or ("and" in self.links and not opened.action)
            opened.negative |= goes_on
        if "or" in self.links and not self._is_denial():
            for assertion in self._alternatives():
                assertion.hedged = True

    def _narrow(self, last: Assertion) -> None:
        """A place that follows another with no "and" or comma may only say where that one is."""
        opened = self.open
        if last.fault == NOT_AN_OBSERVATION or (last.fault and not last.relation):
            opened.fault = last.fault  # "dropped the box in the hall"
        elif last.action and last.relation in ("", _OBJECT):  # "wheeling the cart to the door"
            opened.action, opened.modifier = last.action, opened.modifier or last.modifier
            opened.negative |= self.fit.assertions.pop().negative
        elif opened.action:
            return
        elif last.negative or self.denied or self.nobody:
            opened.fault = UNCLEAR  # "not by the desk in the study" leaves the study open
        elif (
            opened.relation == "toward"
            and last.relation in ("at", "inside")
            and not (last.action or opened.verb)
        ):
            opened.relation = "near"  # "in the hall toward the door" tells of no motion
        elif last.relation == "leaving":
            opened.fault = last.fault = UNCLEAR  # "left the cart in the hall"

    def _alternatives(self) -> list[Assertion]:
        """The open assertion and the list that it ends: "in the hall, the study or the library"."""
        listed = [self.open, *self.fit.assertions[-1:]]
        for earlier in self.fit.assertions[-2:-12:-1]:
            if earlier.relation != self.open.relation:
                break
            listed.append(earlier)
        return listed

    def _is_denial(self) -> bool:
        return self.open.negative or self.denied or self.nobody

    def _filled(self) -> None:
        self.links = set()
        self.ends_in_hedge = False

    def _close(self) -> None:
        self.open.hedged |= self.hedged
        self.open.past = self.past
        self.fit.assertions.append(self.open)
        self.last, self.open = self.open, Assertion()

    def finish(self) -> Fit:
        fit, left_over = self.fit, self.open
        self._finish_open()
        if not fit.assertions and (self.echoes or (left_over.negative and "be" in self.links)):
            negative = left_over.negative or self.denied
            fit.echo = None if left_over.fault else Assertion(negative=negative, hedged=self.hedged)
        for assertion in fit.assertions:
            assertion.hedged |= self.ends_in_hedge
            assertion.negative |= self.denied
            assertion.fault = UNCLEAR if self.ceased else assertion.fault
        if self.state:
            self._state_of_places(left_over.negative)
        elif self.of_thing:
            for assertion in fit.assertions:
                assertion.fault = NOT_A_TARGET
        return fit

    def _finish_open(self) -> None:
        """Deal with what follows the last landmark."""
        opened, last = self.open, self.last
        if last and last.action and _adds_only_manner(opened, last):
            last.modify(opened.modifier)
        elif opened.action:
            is_aimless = (
                opened.relation in ("toward", "around", "through", "past") or opened.modifier
            )
            if is_aimless and not opened.landmark:
                opened.relation = ""  # "is moving around", "is approaching"
            self._close()
        elif not last and (self.there or self.state):
            self._place(EARLIER)
        elif not last and opened.relation:
            self._close()
        elif last and opened.negative and not (self.state or opened.relation):
            last.fault = UNCLEAR  # a "not" with nothing after it must not be dropped

    def _state_of_places(self, negated: bool) -> None:
        """ "The study is empty" says that nobody is there, and "is not empty" that someone is."""
        fit = self.fit
        fit.of_place = True
        fit.subjects = [token for token in fit.subjects if "pronoun" not in token.senses]
        negated = negated or any(assertion.negative for assertion in fit.assertions)
        for assertion in fit.assertions:
            assertion.negative = (self.state == "empty") != negated
            assertion.relation = assertion.relation or "at"
            assertion.probability = 1.0


def _has_article(landmark: Token | str) -> bool:
    return isinstance(landmark, Token) and "determiner" in landmark.words[0].senses


def _is_someone(token: Token) -> bool:
    return token.words[-1].named in ("target", "self") or bool(token.senses)


def _is_nameless(token: Token) -> bool:
    is_role = len(token.words) == 2 and token.words[0].form == "the" and is_noun(token.words[1])
    return is_role or "pronoun" in token.senses


def _is_heading(token: Token) -> bool:
    return _is_nameless(token) or (len(token.words) == 1 and is_noun(token.words[0]))


def _adds_only_manner(opened: Assertion, last: Assertion) -> bool:
    """As in "going toward the desk, moving fast", where one statement can hold both."""
    if not opened.action:
        return bool(opened.modifier)
    return (
        opened.action == last.action
        and opened.negative == last.negative
        and not opened.relation
        and not (last.modifier and opened.modifier)
        and opened.modifier not in HEADINGS
    )
