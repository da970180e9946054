"""How well each object of a scene fits a phrase, by the meanings of its words alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from grounding_nodes.episode import Scene
from grounding_nodes.lexicon.arrays import Floats, Mask
from grounding_nodes.lexicon.meaning import Meaning, View, logistic
from grounding_nodes.lexicon.phrase import Meanings, Term
from grounding_nodes.lexicon.space import Placed, Space

FITS = 0.3
"""The utter-W from which a word applies. Below a half, as a boundary case may well be meant."""

_RUNNER_UP = 0.5  # an object that fits half as well as the best is still a candidate
_EITHER = 0.1  # a word that strays this much from each of its meanings has several senses
_NOTICEABLE = 0.12  # standard deviations by which "bigger" must be bigger
_ALIKE = 0.5  # standard deviations an axis, within which no word prefers one object


class Sight:
    """A scene, with each group placed in its space once however many words ask."""

    def __init__(self, objects: int, place: Callable[[str, Space], Placed]) -> None:
        self.objects = objects
        self._place = place
        self._placed: dict[Space, Placed] = {}

    @classmethod
    def of(cls, scene: Scene) -> Sight:
        return cls(len(scene), partial(_place, scene))

    def points(self, group: str, space: Space) -> Placed:
        if space not in self._placed:
            self._placed[space] = self._place(group, space)
        return self._placed[space]

    def utter(self, meanings: Sequence[Meaning], absent: float = 0.0) -> Floats:
        """(objects,): how well a word fits each. `absent` is for objects that lack its group."""
        fields = []
        for meaning in meanings:
            points, present = self.points(meaning.view.group, meaning.view.space)
            utter = meaning.utter(points)
            fields.append(utter if present is None else np.where(present, utter, absent))
        if len(fields) == 1:
            return fields[0]
        either = min(meaning.stray for meaning in meanings) > _EITHER
        return np.max(fields, axis=0) if either else np.min(fields, axis=0)

    def alike(self, view: View, row: int) -> Mask:
        """Which objects look much the same as one of them."""
        points = view.project(self.points(view.group, view.space)[0])
        return np.square(points - points[row]).mean(axis=1) <= _ALIKE**2

    def grade(self, meaning: Meaning) -> Floats:
        """(objects,): how much so each is, in about standard deviations; NaN without the group."""
        points, present = self.points(meaning.view.group, meaning.view.space)
        if _is_scale(meaning):
            grades = meaning.view.project(points) @ meaning.gradient
        else:
            grades = meaning.logit(points) / 8
        return grades if present is None else np.where(present, grades, np.nan)


def _place(scene: Scene, group: str, space: Space) -> Placed:
    values = scene.groups.get(group)
    if values is None or values.shape[1] != space.width:
        values = np.full((len(scene), space.width), np.nan, dtype=np.float32)
    return space.locate(values)


def interpret(terms: Sequence[Term], meanings: Meanings, sight: Sight) -> tuple[Floats, Mask]:
    """The log-likelihood (terms, objects) of each term, and the objects that they all fit."""
    likelihoods = np.empty((len(terms), sight.objects), dtype=np.float32)
    fit = None
    for row, term in enumerate(terms):
        if not term.degree:
            own = meanings[term.word]
            utter = 1 - sight.utter(own, absent=1) if term.denied else sight.utter(own)
            likelihoods[row] = own[0].chance(utter)
            fit = utter if fit is None else np.minimum(fit, utter)
    fit = np.ones(sight.objects) if fit is None else fit
    candidates = fit >= max(FITS, _RUNNER_UP * float(np.maximum.reduce(fit)))
    for row, term in enumerate(terms):
        if term.degree:
            shortfall, applies = _compare(term, meanings[term.word][0], sight, candidates)
            utmost = logistic(8 - 8 * shortfall / _NOTICEABLE) * applies
            utter = 1 - utmost if term.denied else utmost
            likelihoods[row] = utter + 0.05 / (1 + shortfall)
            candidates &= utter >= 0.5
    return np.log(likelihoods), candidates


def _compare(term: Term, meaning: Meaning, sight: Sight, among: Mask) -> tuple[Floats, Mask]:
    """How far each object falls short of the utmost candidate, and which can be compared at all."""
    grades = term.degree * sight.grade(meaning)
    applies = ~np.isnan(grades)
    if term.degree > 0 and not _is_scale(meaning):  # "the reddest" must be somewhat red
        applies &= sight.utter([meaning]) >= FITS / 3
    rivals = grades[among & applies]
    if not len(rivals):
        return np.zeros(len(grades)), np.zeros(len(grades), dtype=bool)
    return np.nan_to_num(rivals.max() - grades, nan=1.0).clip(0), applies


def _is_scale(meaning: Meaning) -> bool:
    """Whether the word names one end of a line or a plane, as "big" and "left" do."""
    return len(meaning.gradient) <= 2 and bool(meaning.gradient.any())
