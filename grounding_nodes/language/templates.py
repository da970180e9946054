"""Fits a clause to the templates: a place, an action, or an action with a place.

Each fit is a target description clause (TDC), here called an assertion. What a later assertion
leaves out is carried over from the one before: "not in the study or the library".
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from grounding_nodes.language.clauses import is_state
from grounding_nodes.language.phrases import (
    ACTION,
    CERTAINTY,
    LANDMARK,
    MODIFIER,
    NONE,
    POSITIVITY,
    RELATION,
    TARGET,
)
from grounding_nodes.language.statement import HEADINGS, SPEEDS
from grounding_nodes.language.strays import is_stray, is_verb_like
from grounding_nodes.language.tagger import Token

INCOMPLETE, UNKNOWN_RELATION, UNKNOWN_ACTION = "incomplete", "unknown relation", "unknown action"
UNCLEAR = "unclear"
SELF, EARLIER = "self", "earlier"
"""The landmarks that no token names: "on your left", and "there"."""

PATHS = frozenset({"toward", "to", "away_from", "from", "around", "through", "past"})
_NO_RELATION = 0.85
"""The probability that a bare landmark is where the subject is: "Roy: kitchen"."""


@dataclass(slots=True)
class Assertion:
    action: str = ""
    modifier: str = ""
    relation: str = ""
    """As the words give it. What "at" or "from" comes to depends on the landmark and the action."""
    landmark: Token | str = ""
    negative: bool = False
    hedged: bool = False
    probability: float = 1.0
    fault: str = ""
    strange: str = ""
    """Unknown words that stand where a relation or an action would."""
    verb: bool = False
    """Whether an unknown "-ing" word came before, which may well be a way of moving."""

    @property
    def template(self) -> str:
        return " with ".join(filter(None, [self.action and "action", self.landmark and "place"]))


@dataclass(slots=True)
class Fit:
    subjects: list[Token] = field(default_factory=list)
    assertions: list[Assertion] = field(default_factory=list)
    negative: bool = False
    hedged: bool = False
    """With `negative`, what applies to assertions that are borrowed from the clause before."""
    echoes: bool = False
    """Whether the clause borrows them: "and so is Pris"."""
    past: bool = False


def fit_templates(tokens: list[Token]) -> Fit:
    filler = _Filler()
    for token in tokens:
        if token.pause:
            filler.links.add(",")
        _HANDLERS[token.label](filler, token)
    return filler.finish()


class _Filler:
    """Reads tokens from left to right into the open assertion, and closes it at each landmark."""

    def __init__(self) -> None:
        self.fit = Fit()
        self.open = Assertion()
        self.links: set[str] = set()
        """What has come since the last slot: commas, conjunctions, verbs."""
        self.denied = False  # for the whole clause: "I don't think", "neither Roy nor Pris"
        self.hedged = False
        self.trailing_hedge = False
        self.state = ""
        self.there = False

    @property
    def last(self) -> Assertion | None:
        return self.fit.assertions[-1] if self.fit.assertions else None

    def none(self, token: Token) -> None:
        senses = token.senses
        self.links.update(senses)
        self.fit.past |= "was" in senses
        self.fit.echoes |= "too" in senses
        self.there |= "there" in senses and bool(self.fit.subjects)
        if "unrelated" in senses:
            self.open.fault = UNCLEAR
        elif is_stray(token):
            self.open.verb |= is_verb_like(token)
            self.open.strange = f"{self.open.strange} {token.phrase}".strip()
        elif "rest" in senses and self.open.action:
            self._close()

    def target(self, token: Token) -> None:
        subjects = self.fit.subjects
        if subjects and self.links.isdisjoint((",", "and", "or", "negation")):
            dummy = subjects.pop()  # "that is Roy by the desk"
            if "pronoun" not in dummy.senses and "determiner" not in dummy.senses:
                self.open.fault = UNCLEAR
        if subjects and "or" in self.links and not (self.open.negative or self.denied):
            self.hedged = True
        if self.open.negative:
            self.denied, self.open.negative = True, False
            self.fit.echoes |= "be" in self.links and not subjects
        if not (subjects and "pronoun" in token.senses and self.links <= {","}):
            subjects.append(token)
        self.open.strange = ""
        self.links = set()

    def certainty(self, token: Token) -> None:
        value = token.senses.get("certainty", "think")
        self.denied |= value == "doubt"
        self.trailing_hedge = value != "know"
        if value != "know" or self.last:
            self.hedged = value != "know"

    def positivity(self, token: Token) -> None:
        if is_state(token):
            self.state = "occupied" if "occupied" in token.senses else "empty"
            return
        if self.open.action and not self.open.relation:
            self._close()
        if self.denied and not token.phrase.endswith(("nor", "neither", "either")):
            self.open.fault = UNCLEAR
        self.open.negative = True
        self.links.add("negation")

    def action(self, token: Token) -> None:
        action, _, implied = token.senses.get("action", "").partition(" ")
        if action not in ("moving", "stopped"):
            action, implied = token.senses.get("action", ""), ""
        if self.open.action and self.open.action != action:
            self._close()
        if not action:
            self.open.fault, self.open.strange = UNKNOWN_ACTION, token.phrase
        self.open.action = action or "moving"
        if implied in SPEEDS or implied in HEADINGS:
            self._modify(self.open, implied)
        elif implied:
            self.open.relation = implied
        self._carry_negation()
        self._filled()

    def modifier(self, token: Token) -> None:
        value = token.senses.get("speed") or token.senses.get("heading")
        last = self.last
        if not value:
            self.open.probability *= 0.6
        elif last and last.action and not self.open.action and "or" in self.links:
            last.hedged = not last.negative
            self.fit.assertions.append(replace(last, modifier=value))
        elif self.open.modifier in HEADINGS and value in HEADINGS and "or" in self.links:
            self.open.hedged = not self.open.negative
            self.fit.assertions.append(replace(self.open))
            self.open.modifier = value
        else:
            self._modify(self.open, value)
        self._filled()

    def relation(self, token: Token) -> None:
        senses = token.senses
        value = senses.get("relation") or senses.get("beside") or ("reach" in senses and "at") or ""
        parted = not self.links.isdisjoint(("and", "but", "be"))
        if self.open.action and parted and value not in PATHS and not self.open.relation:
            self._close()
        if value in ("", "unknown"):
            self.open.fault, self.open.strange = UNKNOWN_RELATION, token.phrase
        if not self.open.relation or not (value == "at" or token.phrase == "of"):
            is_implied = self.open.relation in ("toward", "away_from") and value == "inside"
            self.open.relation = self.open.relation if is_implied else value or "unknown"
        if "beside" in senses:
            self._place(SELF)

    def landmark(self, token: Token) -> None:
        refers = "there" in token.senses or "pronoun" in token.senses or token.phrase == "that"
        self._place(EARLIER if refers and token.phrase not in ("him", "her", "them") else token)

    def ignore(self, token: Token) -> None:
        """Moods and repairs have been dealt with before."""

    def _place(self, landmark: Token | str) -> None:
        opened, last = self.open, self.last
        opened.landmark = landmark
        is_listed = not self.links.isdisjoint((",", "and", "or", "but", "negation"))
        if not opened.relation:
            if last and last.landmark and is_listed and not (opened.action or opened.strange):
                opened.relation, opened.action = last.relation, last.action
                opened.modifier, opened.fault = last.modifier, last.fault
                opened.probability = last.probability
            elif opened.strange or (last and landmark != EARLIER) or "see" in self.links:
                opened.fault = opened.fault or UNKNOWN_RELATION
            elif landmark != EARLIER:
                opened.probability *= _NO_RELATION
        if last and last.action and not opened.action and opened.relation in PATHS:
            opened.action, opened.modifier = last.action, opened.modifier or last.modifier
        if last and last.negative and last.landmark and not is_listed and not opened.action:
            opened.fault = opened.fault or UNCLEAR  # "not by the desk in the study"
        self._carry_negation()
        if last and "or" in self.links and not (opened.negative or self.denied):
            last.hedged = opened.hedged = True
        self._close()
        self._filled()

    def _carry_negation(self) -> None:
        """ "Not" reaches over "or" and over a list, but not over "but" or a new verb."""
        last = self.last
        if not last or not last.negative or not self.links.isdisjoint(("but", "be", "certainty")):
            return
        is_new_place = "," in self.links and self.open.relation and self.links.isdisjoint(("or",))
        if "or" in self.links or not (is_new_place or self.open.action):
            self.open.negative = True
        elif self.open.action == last.action and self.open.landmark and not is_new_place:
            self.open.negative = True

    def _modify(self, assertion: Assertion, value: str) -> None:
        """A statement has one modifier, and a heading tells a tracker more than a speed."""
        if assertion.modifier not in HEADINGS or value in HEADINGS:
            assertion.modifier = value

    def _filled(self) -> None:
        self.links = set()
        self.trailing_hedge = False

    def _close(self) -> None:
        self.open.hedged |= self.hedged
        self.fit.assertions.append(self.open)
        self.open = Assertion()

    def finish(self) -> Fit:
        fit, opened, last = self.fit, self.open, self.last
        if (
            opened.action
            and last
            and last.action == opened.action
            and _adds_only_manner(opened, last)
        ):
            self._modify(last, opened.modifier or last.modifier)
        elif opened.action:
            if opened.relation in PATHS - {"away_from"} or opened.modifier:
                opened.relation = ""  # "is moving around", "is approaching"
            self._close()
        elif opened.modifier and last and last.action:
            self._modify(last, opened.modifier)
        elif not last and (self.there or self.state):
            self._place(EARLIER)
        elif opened.relation and not last:
            self._close()
        elif opened.negative and last and not self.state:
            last.fault = UNCLEAR  # a "not" with nothing after it must not be dropped
        fit.negative, fit.hedged = opened.negative or self.denied, self.hedged
        fit.echoes |= opened.negative and "be" in self.links
        for assertion in fit.assertions:
            assertion.hedged |= self.trailing_hedge
            assertion.negative |= self.denied
        if self.state:
            self._state_of_places(opened.negative)
        return fit

    def _state_of_places(self, negated: bool) -> None:
        """ "The study is empty" says that nobody is there, and "is not empty" that someone is."""
        fit = self.fit
        fit.subjects = [token for token in fit.subjects if "pronoun" not in token.senses]
        for assertion in fit.assertions:
            assertion.negative = (self.state == "empty") != (negated or self.denied)
            assertion.probability = 1.0
            assertion.relation = assertion.relation or "at"


def _adds_only_manner(opened: Assertion, last: Assertion) -> bool:
    """As in "going toward the desk, moving fast", where one statement can hold both."""
    return (
        not opened.relation
        and opened.negative == last.negative
        and (not last.modifier or not opened.modifier)
        and opened.modifier not in HEADINGS
    )


_HANDLERS = {
    NONE: _Filler.none,
    TARGET: _Filler.target,
    CERTAINTY: _Filler.certainty,
    POSITIVITY: _Filler.positivity,
    ACTION: _Filler.action,
    MODIFIER: _Filler.modifier,
    RELATION: _Filler.relation,
    LANDMARK: _Filler.landmark,
    "mood": _Filler.ignore,
    "repair": _Filler.ignore,
}
