"""Weighs the listener's network and the words' meanings so that probabilities come out true."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.descent import Exercises, train
from grounding_nodes.lexicon.listener import softmax

_LEAST_POINTED = 40
_FOLDS, _HELD_OUT = 5, 1_000  # enough episodes to fit two numbers

# A prior on the weights of network and meanings. The meanings were fitted to the held-out episodes
# too, so theirs is the firmer.
_USUAL = (1.0, 0.5)
_PRECISIONS = np.array([10.0, 40.0])
_UNCHECKED = (1.0, 0.25)  # without pointing the network learned from the meanings, and holds them


def calibrate(
    exercises: Exercises, pointed: Integers, literal: Callable[[int], Floats]
) -> tuple[float, float]:
    """The two weights that best predict the referents of episodes left out of training.

    `literal` gives an episode's scores (2, objects): those that count in full, and those to weigh.
    """
    if len(pointed) < _LEAST_POINTED:
        return _UNCHECKED
    every = np.arange(len(exercises.targets))
    folds = np.array_split(pointed, max(_FOLDS, len(pointed) // _HELD_OUT))
    folds = folds[-(1 + _HELD_OUT // (len(folds[0]) + 1)) :]
    network = np.concatenate(
        [exercises.scores(train(exercises, np.setdiff1d(every, fold)), fold) for fold in folds]
    )
    held = np.concatenate(folds)
    fixed, weighed = np.stack([literal(episode) for episode in held.tolist()], axis=1)
    parts = np.stack([network, weighed], axis=2)
    weights = np.array(_USUAL)
    for _ in range(8):  # Newton's method
        chances = softmax(parts @ weights + fixed + exercises.padding[held])
        offsets = parts - np.einsum("eo,eow->ew", chances, parts)[:, None]
        gradient = np.einsum("eo,eow->w", exercises.targets[held], offsets)
        gradient -= _PRECISIONS * (weights - _USUAL)
        hessian = np.einsum("eo,eow,eov->wv", chances, offsets, offsets) + np.diag(_PRECISIONS)
        weights += np.linalg.solve(hessian, gradient).clip(-0.3, 0.3)
    return max(float(weights[0]), 0.0), float(weights[1].clip(0, 1))
