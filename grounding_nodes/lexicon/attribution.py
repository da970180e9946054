"""Works out which object was meant when nobody pointed, so that the listener can learn from it.

In "large dark dot", "large" shows whose shade "dark" is about. Each group is therefore attended
through the words of the other groups only: a word that votes on its own evidence confirms itself.
The lexicon's table is not touched, as attention that depends on the words would spoil its test.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.phrase import Meanings, Term, read_phrase
from grounding_nodes.lexicon.rivals import Dependence, dependences
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.significance import LEAST_STRENGTH, GroupTest

_ROUNDS = 2
_LEVEL = 1e-3
_SHARPENING = 1.5  # meanings learned under uncertain attention come out too flat
_LEAST_SHARE = 0.5  # of episodes without pointing; with fewer, the pointed ones teach enough


def attribute(sample: Sample, episodes: Integers, meanings: Meanings) -> Floats:
    """The chance (rows,) that each object was the referent; 0 outside `episodes`."""
    prior = sample.attention * np.isin(sample.episode_of, episodes)
    unpointed = episodes[~sample.pointed[episodes]]
    votes = _votes(sample, unpointed, meanings)
    if len(sample.groups) > 1 and len(unpointed) >= _LEAST_SHARE * len(episodes):
        for _ in range(_ROUNDS):
            votes = _votes(sample, unpointed, {**meanings, **_relearned(sample, prior, votes)})
    return _posterior(sample, prior, list(votes.values()))


def _relearned(sample: Sample, prior: Floats, votes: dict[str, Floats]) -> Meanings:
    best: dict[int, Dependence] = {}
    for readings in sample.groups:
        others = [own for group, own in votes.items() if group != readings.name]
        test = GroupTest(sample.attending(_posterior(sample, prior, others)), readings, quick=True)
        passing = np.flatnonzero((test.p_value < _LEVEL) & (test.strength >= LEAST_STRENGTH))
        for found in dependences(test, passing.tolist()):
            if found.word not in best or found.merit > best[found.word].merit:
                best[found.word] = found
    return {sample.words[word]: (found.meaning,) for word, found in best.items()}


def _votes(sample: Sample, episodes: Integers, meanings: Meanings) -> dict[str, Floats]:
    """For each group, the log-likelihood (rows,) of the words about it."""
    terms = {
        tokens: read_phrase(tokens, meanings).terms
        for tokens in {sample.tokens[episode] for episode in episodes}
    }
    uses: defaultdict[Term, list[int]] = defaultdict(list)
    for episode in episodes.tolist():
        for term in dict.fromkeys(terms[sample.tokens[episode]]):
            uses[term].append(episode)
    groups = {readings.name: readings for readings in sample.groups}
    votes: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(sample.attention), "f"))
    for term, own in uses.items():
        meaning = meanings[term.word][0]
        rows = sample.rows_of(np.array(own))
        points, present = groups[meaning.view.group].at(rows)
        utter = meaning.utter(points) if present is None else meaning.utter(points) * present
        contrary = term.denied != (term.degree < 0)
        votes[meaning.view.group][rows] += np.log(meaning.chance(1 - utter if contrary else utter))
    return votes


def _posterior(sample: Sample, prior: Floats, votes: list[Floats]) -> Floats:
    scores = _SHARPENING * sum(votes, np.zeros_like(prior))
    scores -= np.maximum.reduceat(scores, sample.starts)[sample.episode_of]
    weights = prior * np.exp(scores.clip(-20))
    return weights / (np.add.reduceat(weights, sample.starts)[sample.episode_of] + 1e-30)
