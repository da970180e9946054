"""The listener: a softmax over the scene's objects, trained on whole phrases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


class Query(NamedTuple):
    """A phrase, as weights on an object's features, its hidden units and the terms' meanings."""

    features: Floats
    hidden: Floats
    terms: Floats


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

    def query(self, tokens: Tokens, terms: Sequence[Term]) -> Query | None:
        """None if a word got its meaning after the listener was trained."""
        if not all(term.word in self.practice for term in terms):
            return None
        known = {f: weight for f, weight in wording(tokens).items() if f in self.vocabulary}
        embeddings = self.network.embeddings.take([self.vocabulary[f] for f in known], axis=0)
        vector = np.array(list(known.values()), np.float32).dot(embeddings)
        # A term that training seldom met, such as a first "not red", counts by its meaning.
        least = self.literal_weight
        weights = [least + (1 - least) * novelty(self.practice.get(term.key, 0)) for term in terms]
        width = len(self.network.hidden_weights)
        return Query(vector[:width], vector[width:], np.array(weights))

    def scores(self, query: Query, likelihoods: Floats, sight: Sight) -> Floats:
        """Logits (objects,), given the terms' own log-likelihoods (terms, objects)."""
        points = [sight.points(group, space)[0] for group, space in self.spaces.items()]
        features = self.contrast(np.concatenate(points, axis=1)[None])[0]
        network = features.dot(query.features) + self.network.hidden(features).dot(query.hidden)
        return network + query.terms.dot(likelihoods)


def novelty(uses: int) -> float:
    return _PRACTICE / (_PRACTICE + uses)


def softmax(scores: Floats) -> Floats:
    odds = heights(scores - np.maximum.reduce(scores, axis=-1, keepdims=True))
    odds /= np.add.reduce(odds, axis=-1, keepdims=True)
    return odds
