"""Turns a sample into exercises for the listener, trains it on them, and calibrates it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from grounding_nodes.lexicon.arrays import Floats, Integers
from grounding_nodes.lexicon.attribution import attribute
from grounding_nodes.lexicon.calibration import calibrate
from grounding_nodes.lexicon.contrast import Contrast
from grounding_nodes.lexicon.descent import HIDDEN_UNITS, Exercises, train
from grounding_nodes.lexicon.kernels import Kernels
from grounding_nodes.lexicon.listener import Listener, novelty
from grounding_nodes.lexicon.literal import Sight, interpret
from grounding_nodes.lexicon.phrase import Meanings, Term, read_phrase
from grounding_nodes.lexicon.sample import Readings, Sample
from grounding_nodes.lexicon.wording import ALWAYS, wording

_LEAST_EPISODES = 40  # with fewer, the meanings alone do better
_KERNELS = (8, 28, 48)  # for one axis, two, and more
_BROADENING = 2.0  # a discriminative model sharpens its own boundaries
_MOST_EPISODES = 20_000
_FEATURE_VALUES, _EMBEDDING_VALUES = 12_000_000, 2_000_000  # 48 MB and 8 MB
_LEAST_OBJECTS = 8  # that are kept of each scene when memory is short
_NO_OBJECT = -1e4


def fit_listener(sample: Sample, meanings: Meanings) -> Listener | None:
    """None while there is too little to learn from."""
    practice = Counter(dict.fromkeys(meanings, 0))
    spaces = {group.name: group.space for group in sample.groups}
    # A first lesson's meaning has a space of its own, in which the sample's points mean nothing.
    meanings = {w: own for w, own in meanings.items() if own[0].view.space in spaces.values()}
    terms = {tokens: read_phrase(tokens, meanings).terms for tokens in set(sample.tokens)}
    pointed = sample.pointed
    telling = pointed | np.array([bool(terms[tokens]) for tokens in sample.tokens])
    episodes: Integers = np.flatnonzero(telling & (sample.sizes > 1))
    if len(episodes) < _LEAST_EPISODES or not sample.groups:
        return None
    contrast = Contrast.of([_broad_kernels(group, len(episodes)) for group in sample.groups])
    episodes, objects = _within_memory(sample, episodes, len(contrast.feature_groups))
    said = [terms[sample.tokens[episode]] for episode in episodes]
    practice.update(term.key for own in said for term in own)

    referents = attribute(sample, episodes, meanings)
    features, rows = _object_features(sample, contrast, episodes, objects)
    vocabulary, phrases = _phrase_features(sample, episodes, features.shape[2])
    padding = np.where(rows < 0, _NO_OBJECT, 0).astype(np.float32)
    targets = referents[rows] * (rows >= 0)
    targets /= targets.sum(axis=1, keepdims=True)
    exercises = Exercises(phrases, features, padding, targets, contrast.feature_groups)

    def literal(place: int) -> Floats:
        return _literal_scores(sample, meanings, said[place], rows[place], practice)

    temperature, literal_weight = calibrate(exercises, np.flatnonzero(pointed[episodes]), literal)
    network = train(exercises, np.arange(len(episodes)))
    network = replace(network, embeddings=network.embeddings * np.float32(temperature))
    return Listener(spaces, contrast, vocabulary, network, dict(practice), literal_weight)


def _broad_kernels(group: Readings, episodes: int) -> Kernels:
    count = _KERNELS[min(group.space.axes, len(_KERNELS)) - 1]
    some = np.random.default_rng(0).choice(len(group.points), min(len(group.points), 2_000), False)
    kernels = Kernels.covering(group.points[some], count, episodes)
    return Kernels(kernels.centres, kernels.bandwidths * _BROADENING)


def _within_memory(sample: Sample, episodes: Integers, width: int) -> tuple[Integers, int]:
    """The episodes to train on, rare words first, and how many objects to keep of each."""
    rows = _FEATURE_VALUES // width
    objects = int(min(sample.sizes[episodes].max(), max(_LEAST_OBJECTS, rows // len(episodes))))
    lots = np.random.default_rng(0).random(len(episodes)) / sample.rarity[episodes]
    return np.sort(episodes[np.argsort(lots)[: min(rows // objects, _MOST_EPISODES)]]), objects


def _object_features(
    sample: Sample, contrast: Contrast, episodes: Integers, objects: int
) -> tuple[Floats, Integers]:
    """(episodes, objects, features), and the sample's row for each object; -1 for padding."""
    rng = np.random.default_rng(0)
    width = len(contrast.feature_groups)
    features = np.zeros((len(episodes), objects, width), dtype=np.float32)
    kept_rows = np.full((len(episodes), objects), -1)
    sizes = sample.sizes[episodes]
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        batch = max(1, 500_000 // (size * (width + size * len(sample.groups))))
        for start in range(0, len(alike), batch):
            places = alike[start : start + batch]
            rows = sample.starts[episodes[places], None] + np.arange(size)
            points = np.concatenate([group.at(rows)[0] for group in sample.groups], axis=2)
            lots = rng.random(rows.shape) / (sample.attention[rows] + 1e-6)
            kept = np.arange(len(places))[:, None], np.sort(lots.argsort(axis=1)[:, :objects])
            features[places, :size], kept_rows[places, :size] = contrast(points)[kept], rows[kept]
    return features, kept_rows


def _phrase_features(
    sample: Sample, episodes: Integers, width: int
) -> tuple[dict[str, int], sparse.csr_matrix]:
    numbers = {ALWAYS: 0}
    distinct: dict[tuple[str, ...], int] = {}
    order = [distinct.setdefault(sample.tokens[episode], len(distinct)) for episode in episodes]
    weights: list[float] = []
    columns, starts = [], [0]
    for tokens in distinct:
        features = wording(tokens)
        columns += [numbers.setdefault(feature, len(numbers)) for feature in features]
        weights += features.values()
        starts.append(len(columns))
    phrases = sparse.csr_matrix((weights, columns, starts), dtype=np.float32)[order]
    counts = np.bincount(phrases.indices)
    kept = np.argsort(-counts, kind="stable")[: _EMBEDDING_VALUES // (width + HIDDEN_UNITS)]
    kept = kept[counts[kept] > 1]
    names = list(numbers)
    return {names[number]: row for row, number in enumerate(kept)}, phrases[:, kept]


def _literal_scores(
    sample: Sample, meanings: Meanings, terms: list[Term], rows: Integers, practice: Counter[str]
) -> Floats:
    """(2, objects): the log-likelihood of an episode's novel terms, and of its practised ones."""
    groups = {group.name: group for group in sample.groups}
    real = rows[rows >= 0]
    sight = Sight(len(real), lambda group, _: groups[group].at(real))
    novel = np.array([novelty(practice[term.key] - 1) for term in terms])
    scores = np.zeros((2, len(rows)))
    scores[:, : len(real)] = np.stack([novel, 1 - novel]) @ interpret(terms, meanings, sight)[0]
    return scores
