"""Every word's information about every group, and whether luck could account for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grounding_nodes.lexicon import leads
from grounding_nodes.lexicon.arrays import Floats, Integers, Mask
from grounding_nodes.lexicon.density import Attended, Density
from grounding_nodes.lexicon.randomization import DRAWS, Null, block_length, null_information
from grounding_nodes.lexicon.sample import Readings, Sample
from grounding_nodes.lexicon.table import LEAST_USES

LEAST_STRENGTH = 0.04
"""Nats a use. In real speech, articles and general nouns reach about half of this."""

_CUT_OFF = 0.1  # blocks cut bursts and drift short, so their null falls short by about this power
_QUICK_DRAWS = 40
_JOINT_AXES = 3  # past this, kernels over the whole space miss what one axis alone shows


@dataclass(frozen=True, eq=False)
class Trial:
    """The randomization test of some words, in one view of a group. Arrays are (words,)."""

    density: Density
    words: Integers
    information: Floats
    shuffled: Null
    """The null of episodes that are independent of each other."""
    block: int
    blocked: Null
    """The null that keeps drift and bursts."""
    views: int
    """Among how many views of the group the best is chosen."""

    @classmethod
    def run(cls, density: Density, words: Integers, views: int, quick: bool) -> Trial:
        heard = density.attended.heard[words]
        shuffled = Null(null_information(density, heard, 1, _QUICK_DRAWS if quick else DRAWS))
        block = 1 if quick else block_length(density.heights)
        blocked = Null(null_information(density, heard, block)) if block > 1 else shuffled
        return cls(density, words, density.information(heard), shuffled, block, blocked, views)

    def p_values(self, information: Floats, among: Integers | slice) -> tuple[Floats, Floats]:
        """Against the shuffled null, and against the stricter of both nulls."""
        shuffled = self.shuffled.p_value(information, among)
        burstiness = (self.blocked.mean[among] / self.shuffled.mean[among]).clip(1)
        blocked = self.blocked.p_value(information / burstiness**_CUT_OFF, among)
        strict = np.maximum(shuffled, blocked)
        return np.minimum(shuffled * self.views, 1), np.minimum(strict * self.views, 1)

    def strengths(self, information: Floats, among: Integers | slice) -> Floats:
        """What is left of the information once a lucky draw's worth is taken off."""
        luck = self.shuffled.mean[among] + 2 * self.shuffled.spread[among]
        return strength(self.density, information - luck, self.words[among])


def strength(density: Density, information: Floats, words: Integers) -> Floats:
    """What one use of a word tells of its referent, in nats, had attention been certain.

    Uncertain attention scales information by the square of the focus. Undoing that also magnifies
    what whole scenes have in common, so the result is discounted by up to a half.
    """
    rates, focus = density.attended.rates[words], density.focus
    return information / (rates * (1 - rates) + 1e-9) / (focus**2 * (2 - focus))


def _testable(attended: Attended, among: Mask | bool) -> Integers:
    uses = attended.uses
    return np.flatnonzero(among & (uses >= LEAST_USES) & (uses < len(attended.episodes)))


class GroupTest:
    """For each word of the sample, the trial of the view in which it is strongest."""

    def __init__(self, sample: Sample, readings: Readings, quick: bool = False) -> None:
        """`quick` gives rough p-values, for single words, that do not allow for drift."""
        self.attended = Attended(sample, readings)
        count = len(sample.words)
        self.information, self.strength = np.zeros(count), np.full(count, -np.inf)
        self.p_shuffled, self.p_value = np.ones(count), np.ones(count)
        self.looks = np.ones(count)
        """What a p-value is multiplied by, for the looks that a live node has had at it."""
        self.trials: dict[int, tuple[Trial, int]] = {}
        """By word: its trial, and its place in that."""
        for trial in self._trials(sample, readings, quick):
            self._keep_strongest(trial)

    def _trials(self, sample: Sample, readings: Readings, quick: bool) -> Iterator[Trial]:
        words = _testable(self.attended, sample.single if quick else True)
        if not len(words):
            return
        axes = np.eye(readings.space.axes, dtype=np.float32)
        own = len(axes) - len(readings.leads)
        whole = Density(self.attended, axes[:, :own] if readings.leads else None)
        yield Trial.run(whole, words, 1 if own <= _JOINT_AXES else 2, quick)
        if own <= _JOINT_AXES:
            return
        for axis in range(own):
            yield from self._if_stronger(Density(self.attended, axes[:, [axis]]), words, quick)
        if readings.leads:
            unseen = sample.attention * ~leads.is_scouting(sample.episode_of)
            held_out = Attended(sample.attending(unseen), readings)
            testable = _testable(held_out, True)
            for axis, word in enumerate(readings.leads, own):
                if word in testable:
                    density = Density(held_out, axes[:, [axis]])
                    yield from self._if_stronger(density, np.array([word]), quick)

    def _if_stronger(self, line: Density, words: Integers, quick: bool) -> Iterator[Trial]:
        """A trial of the words that one line through the group may show much better."""
        at_most = strength(line, line.information(line.attended.heard[words]), words)
        hopeful = words[at_most > np.maximum(1.5 * self.strength[words], LEAST_STRENGTH)]
        if len(hopeful):
            yield Trial.run(line, hopeful, 2 * line.attended.space.axes, quick)

    def _keep_strongest(self, trial: Trial) -> None:
        every = slice(None)
        strengths = trial.strengths(trial.information, every)
        p_shuffled, p_value = trial.p_values(trial.information, every)
        surer = p_shuffled <= np.maximum(self.p_shuffled[trial.words], 1e-9)
        places = np.flatnonzero(surer & (strengths > self.strength[trial.words]))
        words = trial.words[places]
        self.information[words], self.strength[words] = trial.information[places], strengths[places]
        self.p_shuffled[words], self.p_value[words] = p_shuffled[places], p_value[places]
        doublings = np.log2(self.attended.uses[words] * trial.density.focus / LEAST_USES)
        self.looks[words] = doublings.clip(1) ** 1.5  # summable, so luck has a bounded chance
        self.trials.update(
            (word, (trial, place))
            for word, place in zip(words.tolist(), places.tolist(), strict=True)
        )
