"""P(H | TDC, O): maps each slot of an assertion to the world, and so gives claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from grounding_nodes.language.assertion import EARLIER, SELF, Assertion, Fit
from grounding_nodes.language.clauses import Clause
from grounding_nodes.language.names import NameIndex, NameMatch
from grounding_nodes.language.phrases import LANDMARK, TARGET
from grounding_nodes.language.relations import settle
from grounding_nodes.language.statement import (
    AMBIGUOUS,
    ANY,
    INCOMPLETE,
    NOT_A_TARGET,
    NOT_AN_OBSERVATION,
    UNCLEAR,
    UNKNOWN_LANDMARK,
    UNKNOWN_RELATION,
    Claim,
)
from grounding_nodes.language.strays import trust
from grounding_nodes.language.subjects import Subject, SubjectMatcher, each_described, is_adjective
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.templates import fit_templates
from grounding_nodes.language.words import is_cardinal, split_words
from grounding_nodes.language.world import World

MOST_CLAIMS = 1_000
"""From one clause. Subjects times places could otherwise make a short text very costly."""
_MOST_CARRIED = 8
"""Subjects or places that "they" or "so is" may stand for, for the same reason."""
_RESPELLED, _REFERRED = 0.97, 0.93

Place = tuple[Assertion, NameMatch]


@dataclass(slots=True)
class Finding:
    """A claim that a clause makes, or would make but for `reason`."""

    clause: Clause
    subject: Subject
    assertion: Assertion
    landmark: NameMatch
    claim: Claim
    probability: float
    reason: str = ""

    @property
    def alternatives(self) -> tuple[str, ...]:
        """The names to offer, where a choice among them would complete the claim."""
        if self.subject.reason:
            return self.subject.alternatives if self.assertion.template else ()
        return self.landmark.alternatives if self.reason in (AMBIGUOUS, UNKNOWN_LANDMARK) else ()


class Context(NamedTuple):
    """What "he", "there" and "so is Pris" can refer to."""

    subjects: tuple[Subject, ...] = ()
    places: tuple[Place, ...] = ()
    carries: bool = False
    """Whether a clause with no subject is about `subjects`, as it is within one utterance."""


class Matcher:
    def __init__(self, world: World, vectors: bool = True) -> None:
        self.landmarks = NameIndex(world.landmarks, world.areas, vectors)
        self.targets = NameIndex(world.targets, (), vectors=False)
        self._subjects = SubjectMatcher(self.targets, self.landmarks, vectors)
        self._areas = {area.name for area in world.areas}
        self._target_names = {target.name for target in world.targets}
        self._self = NameMatch(world.robot.name, 1.0, (), "exact") if world.robot else NameMatch()

    def match(self, clause: Clause, context: Context) -> tuple[list[Finding], Context]:
        """The clause's findings, and the context for the clause after it."""
        fit = fit_templates(clause.tokens)
        named = [subject for token in fit.subjects for subject in self._subjects_of(token, context)]
        places = self._places(fit, context)
        if fit.qualifier and len(places) > 1 and [s.target for s in named] == [ANY]:
            named, places = _qualified(named[0], places)
        carried = context.subjects if context.carries and not fit.of_place else ()
        subjects = named or carried or [Subject(probability=0.98)]
        is_bare = not named and any(_lacks_relation(a) for a, _ in places[:1])
        if clause.mood or not places or is_bare or len(subjects) * len(places) > MOST_CLAIMS:
            findings = [_no_claim(clause, subjects[0])]
        else:
            probability = trust(clause.tokens)
            in_turn = clause.tokens[-1].phrase == "respectively"
            pairs = zip(subjects, places, strict=False) if in_turn else product(subjects, places)
            findings = [
                self.find(clause, who, said, name, probability) for who, (said, name) in pairs
            ]
        return findings, _advanced(context, named, places, clause)

    def find(
        self,
        clause: Clause,
        subject: Subject,
        assertion: Assertion,
        landmark: NameMatch,
        probability: float,
    ) -> Finding:
        action, relation, negative = assertion.action, "", assertion.negative
        if assertion.landmark:
            is_area = landmark.name in self._areas and landmark.method != "edge"
            leads_to = assertion.verb and is_area and assertion.relation in ("to", "through")
            leads_to |= bool(assertion.strange) and assertion.relation == "away_from"
            action = action or ("moving" if leads_to or assertion.relation == "toward" else "")
            relation = settle(assertion.relation, action == "moving", is_area)
            if relation == "far":
                relation, negative = "near", not negative
            probability *= landmark.probability
        claim = Claim(
            "think" if assertion.hedged else "know",
            subject.target,
            subject.description,
            not (negative or subject.nobody),
            action,
            assertion.modifier if action else "",
            relation,
            landmark.name,
        )
        reason = subject.reason or assertion.fault or _gap(claim, assertion, landmark)
        if not reason and not self._is_sound(claim, subject, assertion, landmark):
            reason = UNCLEAR
        probability *= subject.probability * assertion.probability
        return Finding(clause, subject, assertion, landmark, claim, probability, reason)

    def _is_sound(
        self, claim: Claim, subject: Subject, assertion: Assertion, landmark: NameMatch
    ) -> bool:
        denies_all = claim.target == ANY and not claim.positive
        if denies_all and (subject.particular or (subject.nobody and assertion.negative)):
            return False  # "he is not in the study" does not make the study empty
        if claim.target and claim.target == claim.landmark:
            return False
        if landmark.method == "edge":
            return claim.relation in ("near", "outside")  # by the kitchen door is near the kitchen
        if landmark.method == "loose part" and assertion.relation in ("", "at"):
            said = assertion.landmark  # "at six" and "got home" name no place, but "on 6th" does
            is_number = isinstance(said, Token) and is_cardinal(said.words[0].form)
            return bool(assertion.relation) and not is_number
        if claim.relation == "inside" and landmark.method == "loose part":
            return landmark.name in self._areas  # "in the kitchen" is not in the kitchen table
        return True

    def _subjects_of(self, token: Token, context: Context) -> Iterator[Subject]:
        if "pronoun" not in token.senses or token.words[0].named:
            yield from map(self._subjects.match, each_described(token))
            return
        plural = token.phrase.startswith("the")
        names = [subject.target for subject in context.subjects]
        names += [match.name for _, match in context.places[-1:] if self._is_target(match.name)]
        if names and not (context.subjects or plural):  # "keep an eye on Roy, he is …"
            yield Subject(names[0], probability=_REFERRED)
        elif not context.subjects or (plural and len(names) == 1 and not context.carries):
            yield Subject(probability=_REFERRED, particular=not plural)
        elif plural or len(set(names)) == 1:
            for subject in context.subjects:
                yield subject._replace(particular=not plural)
        elif all(map(self._is_target, names)):
            yield Subject(reason=AMBIGUOUS, alternatives=tuple(dict.fromkeys(names)))
        else:
            yield Subject(reason=UNCLEAR)

    def _places(self, fit: Fit, context: Context) -> list[Place]:
        if fit.echo and fit.subjects:
            return [(_echoed(earlier, fit.echo), match) for earlier, match in context.places]
        places: list[Place] = []
        for assertion in fit.assertions:
            if assertion.landmark != EARLIER:
                landmark = self._landmark(assertion.landmark, context)
                if places and landmark.method in ("", "loose part", AMBIGUOUS):
                    landmark = self._sibling(assertion.landmark, places[-1][1]) or landmark
                places.append((assertion, landmark))
            elif not (places and assertion.relation in ("", "inside")):  # "has Roy in it"
                places.append(_referred(assertion, places or context.places))
        return places

    def _landmark(self, token: Token | str, context: Context) -> NameMatch:
        if isinstance(token, str):
            return self._self if token == SELF else NameMatch()
        if "you" in token.senses:
            return self._self
        if "pronoun" in token.senses:
            names = [s.target for s in context.subjects if self._is_target(s.target)]
            return NameMatch(names[0], _REFERRED, (), "exact") if len(names) == 1 else NameMatch()
        found = self.landmarks.match(tuple([word.form for word in token.words]))
        if found.name and any(word.form != word.typed for word in token.words):
            method = "spelling" if found.method == "exact" else found.method
            return found._replace(probability=found.probability * _RESPELLED, method=method)
        return found

    def _sibling(self, token: Token | str, before: NameMatch) -> NameMatch | None:
        """In "aisle 1 or 2", the second is aisle 2."""
        if isinstance(token, str) or len(token.words) > 1:
            return None
        names = self.landmarks.exact((*split_words(before.name)[:-1], token.phrase))
        return NameMatch(names[0], _REFERRED, (), "part") if len(names) == 1 else None

    def _is_target(self, name: str) -> bool:
        return name in self._target_names


def _lacks_relation(assertion: Assertion) -> bool:
    return not (assertion.relation or assertion.action or assertion.fault == NOT_A_TARGET)


def _qualified(subject: Subject, places: list[Place]) -> tuple[list[Subject], list[Place]]:
    """ "The one by the desk" is someone in particular, and "the one in red" is described."""
    (qualifier, landmark), *others = places
    if subject.nobody:
        return [subject._replace(reason=UNCLEAR)], places
    token = qualifier.landmark
    if landmark.method or isinstance(token, str) or not any(map(is_adjective, token.words)):
        return [subject._replace(particular=True)], places
    description = " ".join(word.typed for word in token.words if "determiner" not in word.senses)
    return [Subject("", description)], others


def _referred(assertion: Assertion, earlier: Sequence[Place]) -> Place:
    """The place that "there" or "it" stands for: the last one named."""
    if not earlier or not earlier[-1][0].landmark:
        return replace(assertion, fault=assertion.fault or INCOMPLETE), NameMatch()
    before, landmark = earlier[-1]
    relation = assertion.relation or (before.relation if not before.action else "") or "at"
    referred = landmark._replace(probability=landmark.probability * _REFERRED)
    return replace(assertion, relation=relation), referred


def _echoed(earlier: Assertion, echo: Assertion) -> Assertion:
    return replace(
        earlier, negative=echo.negative or earlier.negative, hedged=echo.hedged or earlier.hedged
    )


def _advanced(
    context: Context, named: list[Subject], places: list[Place], clause: Clause
) -> Context:
    recent = tuple(places[-_MOST_CARRIED:]) or context.places
    if not named:
        return Context(context.subjects, recent, context.carries and not clause.mood)
    subjects = tuple([subject for subject in named if not subject.nobody])
    if len(subjects) > _MOST_CARRIED:
        subjects = (Subject(reason=UNCLEAR),)
    return Context(subjects, recent, bool(subjects) and not clause.mood)


def _gap(claim: Claim, assertion: Assertion, landmark: NameMatch) -> str:
    """Why the slots do not add up to a statement, if they do not."""
    if assertion.landmark and not landmark.name:
        return AMBIGUOUS if landmark.method == AMBIGUOUS else UNKNOWN_LANDMARK
    if not assertion.landmark and (assertion.relation or not claim.action):
        return INCOMPLETE
    return UNKNOWN_RELATION if claim.relation == "unknown" else ""


def _no_claim(clause: Clause, subject: Subject) -> Finding:
    has_slot = any(token.label in (TARGET, LANDMARK) for token in clause.tokens)
    is_fragment = has_slot and not clause.mood and not subject.reason and not subject.proviso
    reason = INCOMPLETE if is_fragment else NOT_AN_OBSERVATION
    claim = Claim(target=subject.target, description=subject.description)
    return Finding(clause, subject, Assertion(), NameMatch(), claim, 0.0, reason)
