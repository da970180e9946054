"""Trains the listener's network by stochastic gradient descent."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.listener import Network, softmax

HIDDEN_UNITS = 32

_PASSES = 9
_LEAST_STEPS, _LARGEST_BATCH = 20, 128  # in a pass
_DROPOUT = 0.2
_EMBEDDING_RATE, _FIRST_SQUARES = 0.18, 0.5  # Adagrad
_HIDDEN_RATE = 0.005  # RMSprop
_HIDDEN_GATE = 0.25  # the hidden layer learns slowly, and so matters only with much evidence
_LUCKY_SCORE, _CLEAR_SCORE, _LEAST_GATE = 1.3, 4.3, 0.02  # a score is about 1 by chance


@dataclass(frozen=True, eq=False)
class Exercises:
    """Phrases with their scenes, padded to one number of objects."""

    phrases: sparse.csr_matrix
    """(episodes, phrase features)"""
    features: Floats
    """(episodes, objects, object features)"""
    padding: Floats
    """(episodes, objects): 0 for an object, and a large negative logit for none."""
    targets: Floats
    """(episodes, objects): the chance that each is the referent."""
    feature_groups: Integers

    def scores(self, network: Network, episodes: Integers) -> Floats:
        """(episodes, objects), without the padding."""
        features = self.features[episodes]
        both = np.concatenate([features, network.hidden(features)], axis=2)
        return (both @ (self.phrases[episodes] @ network.embeddings)[:, :, None])[:, :, 0]


def train(exercises: Exercises, episodes: Integers) -> Network:
    rng = np.random.default_rng(0)
    descent = _Descent(exercises, episodes, rng)
    batch = int(np.clip(len(episodes) // _LEAST_STEPS, 4, _LARGEST_BATCH))
    for done in range(_PASSES):
        order = rng.permutation(episodes)
        phrases = exercises.phrases[order]
        phrases.data *= (rng.random(phrases.nnz) > _DROPOUT) / np.float32(1 - _DROPOUT)
        for start in range(0, len(order), batch):
            part = slice(start, start + batch)
            left = 1 - (done + start / len(order)) / _PASSES
            descent.step(phrases[part], order[part], pace=min(1.0, 2 * left))
    return descent.network


class _Descent:
    def __init__(self, exercises: Exercises, episodes: Integers, rng: np.random.Generator) -> None:
        self._exercises = exercises
        words, width = exercises.phrases.shape[1], exercises.features.shape[2]
        self._gates = _gates(exercises, episodes)
        embeddings = np.zeros((words, width + HIDDEN_UNITS), dtype=np.float32)
        weights = rng.standard_normal((width, HIDDEN_UNITS), dtype=np.float32) / width**0.5
        self.network = Network(embeddings, weights, np.zeros(HIDDEN_UNITS, dtype=np.float32))
        self._embedding_squares = np.full(words, _FIRST_SQUARES, dtype=np.float32)
        self._hidden_squares = [np.zeros_like(weights), np.zeros(HIDDEN_UNITS, dtype=np.float32)]
        self._steps = 0

    def step(self, phrases: sparse.csr_matrix, episodes: Integers, pace: float) -> None:
        network, exercises = self.network, self._exercises
        features = exercises.features[episodes]
        width = features.shape[2]
        flat = features.reshape(-1, width)
        hidden = network.hidden(flat).reshape(len(episodes), -1, HIDDEN_UNITS)
        both = np.concatenate([features, hidden], axis=2)
        queries = phrases @ network.embeddings
        scores = (both @ queries[:, :, None])[:, :, 0] + exercises.padding[episodes]
        errors = softmax(scores) - exercises.targets[episodes]
        self._move_embeddings(phrases, (errors[:, None, :] @ both)[:, 0], pace)
        blame = (errors[:, :, None] * queries[:, None, width:] * (hidden > 0)).reshape(
            len(flat), -1
        )
        self._move_hidden([flat.T @ blame, blame.sum(axis=0)], pace)

    def _move_embeddings(self, phrases: sparse.csr_matrix, blame: Floats, pace: float) -> None:
        rows, places = np.unique(phrases.indices, return_inverse=True)
        shape = (len(rows), phrases.shape[0])
        gradient = sparse.csc_matrix((phrases.data, places, phrases.indptr), shape) @ blame
        self._embedding_squares[rows] += np.square(gradient).mean(axis=1)
        gradient *= self._gates[rows]
        gradient *= (_EMBEDDING_RATE * pace / np.sqrt(self._embedding_squares[rows]))[:, None]
        self.network.embeddings[rows] -= gradient

    def _move_hidden(self, gradients: list[Floats], pace: float) -> None:
        self._steps += 1
        parameters = self.network.hidden_weights, self.network.hidden_biases
        for values, squares, gradient in zip(
            parameters, self._hidden_squares, gradients, strict=True
        ):
            squares += (np.square(gradient) - squares) / min(self._steps, 100)
            values -= _HIDDEN_RATE * pace * gradient / (np.sqrt(squares) + 1e-6)


def _gates(exercises: Exercises, episodes: Integers) -> Floats:
    """How fast each embedding may learn (phrase features, object features + hidden units).

    Most words are about one group or none. A score test of each phrase feature in each group opens
    the gate, and keeps "red" from learning where the few red things happened to lie.
    """
    phrases = exercises.phrases[episodes]
    referents = np.einsum("eo,eof->ef", exercises.targets, exercises.features)[episodes]
    referents -= referents.mean(axis=0)
    groups = np.eye(exercises.feature_groups.max() + 1, dtype=np.float32)[exercises.feature_groups]
    by_chance = phrases.multiply(phrases).T @ (np.square(referents) @ groups)
    scores = np.square(phrases.T @ referents) @ groups / (by_chance + 1e-9)
    opening = ((scores - _LUCKY_SCORE) / (_CLEAR_SCORE - _LUCKY_SCORE)).clip(0, 1)
    gates = np.maximum(opening * scores / (scores.max(axis=1, keepdims=True) + 1e-9), _LEAST_GATE)
    gates[0] = 1  # the feature of every phrase
    hidden = np.tile(_HIDDEN_GATE * gates.max(axis=1, keepdims=True), HIDDEN_UNITS)
    return np.concatenate([gates[:, exercises.feature_groups], hidden], axis=1).astype(np.float32)
