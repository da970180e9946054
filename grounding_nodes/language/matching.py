"""P(H | TDC, O): maps each slot of an assertion to the world, and so gives claims."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from grounding_nodes.language.clauses import Clause
from grounding_nodes.language.names import NameIndex, NameMatch
from grounding_nodes.language.phrases import LANDMARK, TARGET
from grounding_nodes.language.statement import ANY, PATH_RELATIONS, Claim
from grounding_nodes.language.strays import trust
from grounding_nodes.language.subjects import AMBIGUOUS, Subject, SubjectMatcher
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.templates import (
    EARLIER,
    INCOMPLETE,
    SELF,
    UNCLEAR,
    UNKNOWN_RELATION,
    Assertion,
    Fit,
    fit_templates,
)
from grounding_nodes.language.world import World

NOT_AN_OBSERVATION, UNKNOWN_LANDMARK = "not an observation", "unknown landmark"
MOST_CLAIMS = 1_000
"""From one clause. Subjects times places could otherwise make a short text very costly."""

_AT_REST = {
    "through": "at",
    "past": "unknown",
    "around": "near",
    "from": "unknown",
    "to": "unknown",
}
_MOVING = {"through": "at", "past": "near", "to": "toward", "from": "away_from"}
_BY_LANDMARK = {"at": ("inside", "near"), "back": ("inside", "behind"), "": ("inside", "near")}
"""What a relation comes to for an area, and for anything else."""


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
        if self.reason not in (AMBIGUOUS, UNKNOWN_LANDMARK):
            return ()
        return self.subject.alternatives or self.landmark.alternatives


class Context(NamedTuple):
    """What "he", "there" and "so is Pris" can refer to."""

    subjects: tuple[Subject, ...] = ()
    places: tuple[tuple[Assertion, NameMatch], ...] = ()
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
        fit = fit_templates(clause.tokens)
        subjects = [s for token in fit.subjects for s in self._subjects_of(token, context)]
        places = [(a, self._landmark_of(a, context)) for a in fit.assertions]
        if not places and fit.echoes and subjects:
            places = [(_echoed(a, fit), landmark) for a, landmark in context.places]
        probability = trust(clause.tokens) * min([token.probability for token in clause.tokens])
        is_bare = not subjects and all(a.relation == "" and a.landmark for a, _ in places)
        if not subjects:
            is_state = any(a.relation == "at" and a.negative for a, _ in places)
            carried = context.subjects if context.carries and not is_state else ()
            subjects = list(carried) or [Subject(probability=0.97)]
        if clause.mood or not places or is_bare or len(subjects) * len(places) > MOST_CLAIMS:
            findings = [_no_claim(clause, subjects[0])]
        else:
            findings = [
                self.find(clause, subject, assertion, landmark, probability)
                for subject in subjects
                for assertion, landmark in places
            ]
        antecedents = tuple(subject for subject in subjects if not subject.nobody)
        return findings, Context(
            antecedents if fit.subjects else context.subjects,
            tuple(places) or context.places,
            carries=bool(fit.subjects and antecedents and not clause.mood)
            or (context.carries and not fit.subjects),
        )

    def find(
        self,
        clause: Clause,
        subject: Subject,
        assertion: Assertion,
        landmark: NameMatch,
        probability: float,
    ) -> Finding:
        action, relation, negative = self._settle(assertion, landmark.name in self._areas)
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
        reason = subject.reason or assertion.fault or _fault(claim, subject, assertion, landmark)
        probability *= subject.probability * assertion.probability
        if landmark.name:
            probability *= landmark.probability
        return Finding(clause, subject, assertion, landmark, claim, probability, reason)

    def _settle(self, assertion: Assertion, is_area: bool) -> tuple[str, str, bool]:
        """The action, the relation and the negation, now that the landmark's kind is known."""
        action, relation, negative = assertion.action, assertion.relation, assertion.negative
        if not assertion.landmark:
            return action, "", negative
        if not action and (
            relation == "toward" or (assertion.verb and relation == "to" and is_area)
        ):
            action = "moving"
        if action == "moving":
            relation = _MOVING.get(relation, relation) or "toward"
        elif relation == "away_from":
            relation = "outside" if is_area else "far"
        elif relation == "toward":
            relation = "near"
        else:
            relation = _AT_REST.get(relation, relation)
        if relation == "far":
            relation, negative = "near", not negative
        if relation in _BY_LANDMARK:
            relation = _BY_LANDMARK[relation][not is_area]
        return action, relation, negative

    def _subjects_of(self, token: Token, context: Context) -> Iterator[Subject]:
        if "pronoun" not in token.senses:
            yield self._subjects.match(token)
            return
        plural = token.phrase.startswith("the")
        names = [subject.target for subject in context.subjects]
        names += [m.name for _, m in context.places[-1:] if m.name in self._target_names]
        if not context.subjects:
            yield Subject(probability=0.95, particular=not plural)
        elif plural or len(set(names)) == 1:
            for subject in context.subjects:
                yield subject._replace(
                    particular=not plural, probability=subject.probability * 0.98
                )
        elif self._target_names.issuperset(names):
            yield Subject(reason=AMBIGUOUS, alternatives=tuple(dict.fromkeys(names)))
        else:
            yield Subject(reason=UNCLEAR)

    def _landmark_of(self, assertion: Assertion, context: Context) -> NameMatch:
        token = assertion.landmark
        if token == EARLIER:
            if not context.places or not context.places[-1][0].landmark:
                assertion.fault = assertion.fault or INCOMPLETE
                return NameMatch()
            earlier, landmark = context.places[-1]
            assertion.relation = assertion.relation or earlier.relation or "at"
            return landmark._replace(probability=landmark.probability * 0.9)
        if isinstance(token, str):
            return self._self if token == SELF else NameMatch()
        if "you" in token.senses:
            return self._self
        if "pronoun" in token.senses:
            names = [s.target for s in context.subjects if s.target in self._target_names]
            return NameMatch(names[0], 0.9, (), "exact") if len(names) == 1 else NameMatch()
        found = self.landmarks.match(tuple([word.form for word in token.words]))
        if found.name and any([word.form != word.typed for word in token.words]):
            return found._replace(probability=found.probability * 0.96, method="spelling")
        return found


def _echoed(assertion: Assertion, fit: Fit) -> Assertion:
    return replace(
        assertion,
        negative=fit.negative or assertion.negative,
        hedged=fit.hedged or assertion.hedged,
    )


def _fault(claim: Claim, subject: Subject, assertion: Assertion, landmark: NameMatch) -> str:
    if assertion.landmark and not landmark.name:
        return AMBIGUOUS if landmark.method == AMBIGUOUS else UNKNOWN_LANDMARK
    if not assertion.landmark and (assertion.relation or not claim.action):
        return INCOMPLETE
    if claim.relation == "unknown":
        return UNKNOWN_RELATION
    denies_all = claim.target == ANY and not claim.positive
    if (
        (denies_all and subject.particular)
        or (subject.nobody and assertion.negative)
        or (claim.target == claim.landmark)
        or (claim.relation in PATH_RELATIONS and claim.action != "moving")
    ):
        return UNCLEAR
    return ""


def _no_claim(clause: Clause, subject: Subject) -> Finding:
    has_slot = any(token.label in (TARGET, LANDMARK) for token in clause.tokens)
    is_fragment = has_slot and not clause.mood and not subject.reason and not subject.proviso
    reason = INCOMPLETE if is_fragment else NOT_AN_OBSERVATION
    claim = Claim(target=subject.target, description=subject.description)
    return Finding(clause, subject, Assertion(), NameMatch(), claim, 0.0, reason)
