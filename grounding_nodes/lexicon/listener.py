"""The listener: a softmax over the scene's objects, trained on whole phrases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.contrast import Contrast
from grounding_nodes.lexicon.kernels import heights
from grounding_nodes.lexicon.literal import Sight
from grounding_nodes.lexicon.phrase import Term
from grounding_nodes.lexicon.space import Space
from grounding_nodes.lexicon.wording import wording
from grounding_nodes.lexicon.words import Tokens

_PRACTICE = 5  # uses of a term by which the listener is trusted half as much as it will be


@dataclass(frozen=True, eq=False)
class Network:
    """An object's score is the phrase's vector times its features and a hidden layer of them."""

    embeddings: Floats
    """(phrase features, object features + hidden units)"""
    hidden_weights: Floats
    hidden_biases: Floats

    def hidden(self, features: Floats) -> Floats:
        return np.maximum(features @ self.hidden_weights + self.hidden_biases, 0)


@dataclass(frozen=True, eq=False)
class Listener:
    spaces: Mapping[str, Space]
    contrast: Contrast
    vocabulary: Mapping[str, int]
    network: Network
    """Its embeddings include the calibrated temperature."""
    practice: Mapping[str, int]
    """How often training met each term, by `Term.key`. Has every word that had a meaning then."""
    literal_weight: float
    """How much the meaning of a much-used word adds to what the network makes of it."""

    def has_met(self, terms: Sequence[Term]) -> bool:
        return all(term.word in self.practice for term in terms)

    def scores(
        self, tokens: Tokens, terms: Sequence[Term], likelihoods: Floats, sight: Sight
    ) -> Floats:
        """Logits (objects,), given the terms' own log-likelihoods (terms, objects).

        A term that training seldom met, such as a first "not red", counts by its meaning.
        """
        least = self.literal_weight
        weights = [least + (1 - least) * novelty(self.practice.get(term.key, 0)) for term in terms]
        return self._network_scores(tokens, sight) + np.dot(weights, likelihoods)

    def _network_scores(self, tokens: Tokens, sight: Sight) -> Floats:
        rows, weights = [], []
        for feature, weight in wording(tokens).items():
            if (row := self.vocabulary.get(feature)) is not None:
                rows.append(row)
                weights.append(weight)
        query = np.array(weights, np.float32).dot(self.network.embeddings.take(rows, axis=0))
        points = [sight.points(group, space)[0] for group, space in self.spaces.items()]
        features = self.contrast(np.concatenate(points, axis=1)[None])[0]
        width = features.shape[1]
        return features.dot(query[:width]) + self.network.hidden(features).dot(query[width:])


def novelty(uses: int) -> float:
    return _PRACTICE / (_PRACTICE + uses)


def softmax(scores: Floats) -> Floats:
    odds = heights(scores - np.maximum.reduce(scores, axis=-1, keepdims=True))
    odds /= np.add.reduce(odds, axis=-1, keepdims=True)
    return odds
