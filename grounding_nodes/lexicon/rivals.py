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
        return float(self.test.attended.rates[self.word])

    @property
    def share(self) -> float:
        """How much of the uncertainty about hearing the word the group removes."""
        return float(self.test.information[self.word] / entropy(np.array([self.rate]))[0])

    def excess_hearing(self, episodes: int) -> Floats:
        """(episodes,): how much likelier than usual the word is in each, by its meaning."""
        density, meaning = self.trial.density, self.meaning
        utter = logistic(density.cell_heights @ meaning.weights + UNSEEN_LOGIT)
        fits = density.cell_attention @ utter
        excess = np.zeros(episodes)
        excess[density.attended.episodes] = meaning.alpha * (fits - fits.mean()) / density.focus
        return excess

    def remainder(self, expected: Floats) -> tuple[float, float]:
        """The strength and p-value left over beyond a hear-W (kernels,) that a rival expects."""
        trial, place = self.test.trials[self.word]
        hear = trial.density.hear(self.test.attended.heard[self.word])
        information = divergence(hear, expected) @ trial.density.mass
        among = np.array([place])
        return trial.strengths(information, among)[0], trial.p_values(information, among)[0][0]


def dependences(test: GroupTest, words: Iterable[int]) -> list[Dependence]:
    by_trial: defaultdict[Trial, list[int]] = defaultdict(list)
    for word in words:
        by_trial[test.trials[word][0]].append(word)
    return [
        Dependence(word, test, meaning)
        for trial, own in by_trial.items()
        for word, meaning in zip(own, recover(trial.density, np.array(own)), strict=True)
    ]


def gain(sample: Sample, dependence: Dependence) -> float:
    """The log-likelihood that a meaning adds, less what fitting noise would have added."""
    episodes = sample.episodes_with(dependence.word)
    rate = len(episodes) / len(sample)
    hear = (rate + dependence.excess_hearing(len(sample))).clip(rate / 50, 1 - (1 - rate) / 50)
    likelihood = np.log1p(-hear).sum() + np.log(hear[episodes] / (1 - hear[episodes])).sum()
    trial, place = dependence.test.trials[dependence.word]
    chance = trial.shuffled.mean[place] * len(dependence.test.attended.episodes)
    return float(likelihood + len(sample) * entropy(np.array([rate]))[0] - chance)


def survives_groups(
    sample: Sample, dependence: Dependence, stronger: Sequence[Dependence], level: float
) -> bool:
    """Whether a word still depends on a group, given its meanings in stronger groups."""
    density = dependence.trial.density
    excess = np.sum([rival.excess_hearing(len(sample)) for rival in stronger], axis=0)
    hear = (dependence.rate + excess[density.attended.episodes]).clip(dependence.rate / 50, 1)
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
    expected = dependence.rate + slopes @ (density.hear(heard[words[1:]]) - rates[words[1:], None])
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
