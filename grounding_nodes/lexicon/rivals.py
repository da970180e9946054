"""A word that depends on a group, and the rival explanations of that: other groups, other words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.density import Density, divergence, entropy
from grounding_nodes.lexicon.meaning import UNSEEN_LOGIT, Meaning, logistic
from grounding_nodes.lexicon.recovery import recover
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.significance import LEAST_STRENGTH, GroupTest, Trial

_LEAST_REMAINDER = 0.2  # of a word's strength; less is what an imperfect rival leaves behind
_LEAST_NAME_STRENGTH = 0.25  # nats a use that a name must add to each of its words
_COMPANIONS = 6


@dataclass(frozen=True, eq=False)
class Dependence:
    word: int
    test: GroupTest
    meaning: Meaning

    @property
    def group(self) -> str:
        return self.test.attended.group

    @property
    def trial(self) -> Trial:
        return self.test.trials[self.word][0]

    @property
    def strength(self) -> float:
        return float(self.test.strength[self.word])

    @property
    def rate(self) -> float:
        return float(self.trial.density.attended.rates[self.word])

    @property
    def share(self) -> float:
        """How much of the uncertainty about hearing the word the group removes."""
        return float(self.test.information[self.word] / entropy(np.array([self.rate]))[0])

    @property
    def merit(self) -> float:
        """The information beyond what drift and luck would give, summed over the episodes."""
        trial, place = self.test.trials[self.word]
        luck = max(trial.shuffled.mean[place], trial.blocked.mean[place])
        return float(trial.information[place] - luck) * len(self.test.attended.episodes)

    def lift(self, episodes: int) -> Floats:
        """(episodes,): how many times likelier than usual the word is in each, by its meaning."""
        density, meaning = self.trial.density, self.meaning
        utter = logistic(meaning.view.heights(density.cells) @ meaning.weights + UNSEEN_LOGIT)
        chances = density.cell_attention @ utter + meaning.stray / (1.001 - meaning.stray) + 0.02
        lift = np.ones(episodes)
        for stratum in density.attended.strata:
            lift[density.attended.episodes[stratum]] = chances[stratum] / chances[stratum].mean()
        return lift

    def remainder(self, expected: Floats) -> tuple[float, float]:
        """The strength and p-value left over beyond a hear-W (kernels,) that a rival expects."""
        trial, place = self.test.trials[self.word]
        information = trial.density.information(trial.density.attended.heard[self.word], expected)
        among = np.array([place])
        return trial.strengths(information, among)[0], trial.p_values(information, among)[1][0]


def dependences(test: GroupTest, words: Iterable[int]) -> list[Dependence]:
    by_trial: defaultdict[Trial, list[int]] = defaultdict(list)
    for word in words:
        by_trial[test.trials[word][0]].append(word)
    return [
        Dependence(word, test, meaning)
        for trial, own in by_trial.items()
        for word, meaning in zip(own, recover(trial.density, np.array(own)), strict=True)
    ]


def survives_groups(
    sample: Sample, dependence: Dependence, stronger: Sequence[Dependence], level: float
) -> bool:
    """Whether a word still depends on a group, given its meanings in stronger groups."""
    density = dependence.trial.density
    attended = density.attended
    lifts = np.array([rival.lift(len(sample))[attended.episodes] for rival in stronger])
    hear = (1 + (lifts - 1).sum(axis=0)).clip(0.02)
    for stratum in attended.strata:
        hear[stratum] *= attended.heard[dependence.word][:, stratum].nnz / hear[stratum].sum()
    strength, p_value = dependence.remainder(hear @ density.heights / density.totals)
    least = max(LEAST_STRENGTH, _LEAST_REMAINDER * min(rival.strength for rival in stronger))
    return strength >= least and p_value <= level


def explaining_word(dependence: Dependence, stronger: Sequence[int]) -> int | None:
    """The word, if any, whose company accounts for this one's dependence: "a" in "a black dot"."""
    density = dependence.trial.density
    heard, rates = density.attended.heard, density.attended.rates
    words = np.array([dependence.word, *stronger])
    overlap = (heard[words] @ heard[words[0]].T).toarray()[:, 0] / heard.shape[1]
    correlation = (overlap - rates[words] * rates[words[0]]) / np.sqrt(rates[words] + 1e-9)
    closest = 1 + np.argsort(-correlation[1:])[:_COMPANIONS]
    words = words[[0, *closest[correlation[closest] > 0]]]
    if len(words) == 1:
        return None
    covariance = _covariance(heard[words], rates[words])
    ridge = 1e-9 * np.eye(len(words) - 1)
    slopes = np.linalg.solve(covariance[1:, 1:] + ridge, covariance[1:, 0]).clip(0)
    baselines = density.baseline(heard[words])
    expected = baselines[0] + slopes @ (density.hear(heard[words[1:]]) - baselines[1:])
    strength, _ = dependence.remainder(expected.clip(dependence.rate / 50))
    survives = strength >= max(LEAST_STRENGTH, _LEAST_REMAINDER * dependence.strength)
    return None if survives else int(words[1])


def _covariance(heard: sparse.csr_matrix, rates: Floats) -> Floats:
    return (heard @ heard.T).toarray().astype(np.float64) / heard.shape[1] - np.outer(rates, rates)


def adds_to(density: Density, name: int, part: int, chance: float) -> bool:
    """Whether a name differs in meaning from one of its words: "light blue" from "blue".

    `chance` is the information that luck gives, summed over the episodes.
    """
    heard, uses = density.attended.heard, density.attended.uses
    if uses[part] <= 1.1 * uses[name]:  # the word is hardly heard outside the name
        return True
    named, whole = density.hear(heard[[name, part]])
    rate = uses[name] / uses[part]
    weights = density.mass * whole
    information = float(divergence(named / whole, np.array([rate])) @ weights / weights.sum())
    least = _LEAST_NAME_STRENGTH * rate * (1 - rate) * density.focus**2
    return information >= least and information * uses[part] >= chance + 3
