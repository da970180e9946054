"""Trains the tokenizer and the tagger on the project's corpus, and on a user's sentences.

`python -m grounding_nodes.language.training` rebuilds the default models.
"""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from grounding_nodes.errors import GroundingError
from grounding_nodes.language import tokenizer
from grounding_nodes.language.association import Counts
from grounding_nodes.language.corpus import Labelled, new_phrases, project_corpus, user_corpus
from grounding_nodes.language.corpus_file import Example
from grounding_nodes.language.models import DEFAULT_MODELS, Models
from grounding_nodes.language.phrases import data_lines, listed_phrases
from grounding_nodes.language.tagger import Tagger, cut, token_features

GENERATED = 30_000
"""Sentences behind the default models. Twice as many gained nothing on held-out phrasings."""
GENERATED_BESIDE_USERS = 12_000
GENERATED_IN_FOLD = 2_000
"""Cross-validation trains several times, so each fold gets a smaller share of the grammar."""
_FOLDS = 5
_USER_REPEATS = 5
"""A user's sentence must outweigh the generated ones that it contradicts."""
_SMALLEST_WEIGHT = 0.02


class Scores(NamedTuple):
    """On the user's sentences, each scored by models that did not see it."""

    sentences: int
    folds: int
    token_f1: float
    """Of tokens with the right bounds."""
    label_f1: float
    """Of tokens, other than none, with the right bounds and label."""
    exact: float
    """The share of sentences with all of those right."""


def train(examples: Sequence[Example]) -> tuple[bytes, Scores]:
    """Models that know the user's sentences as well as the project's, and how well they do."""
    if not examples:
        raise GroundingError("there are no labelled sentences to train on")
    folds = min(_FOLDS, len(examples))
    base = project_corpus(GENERATED_IN_FOLD)
    results: list[tuple[_Tokens, _Tokens]] = []
    for fold in range(folds):
        seen = [example for place, example in enumerate(examples) if place % folds != fold]
        models = _fit_with(base, seen)
        results += _predict(models, user_corpus(examples[fold::folds], 1, models.phrases))
    models = _fit_with(project_corpus(GENERATED_BESIDE_USERS), examples)
    return models.to_bytes(), _scores(results, folds)


def _fit_with(base: list[Labelled], examples: Sequence[Example]) -> Models:
    phrases = _taught_phrases(examples)
    return fit(base + user_corpus(examples, _USER_REPEATS, phrases), phrases)


def fit(
    corpus: Sequence[Labelled], phrases: Iterable[list[str]] = (), measures: bool = True
) -> Models:
    """Fit both models. `measures=False` leaves the association measures out, for the ablation."""
    stretches = (stretch for labelled in corpus for stretch in labelled.stretches())
    counts = Counts.of(stretches if measures else ())
    weights = _fit_tokenizer(corpus, counts)
    return Models(weights, counts, _fit_tagger(corpus), list(phrases))


def rebuild_default_models() -> None:
    models = replace(fit(project_corpus(GENERATED)), fingerprint=fingerprint())
    DEFAULT_MODELS.write_bytes(models.to_bytes())


def fingerprint() -> str:
    """Changes with the grammar, the phrases and the features. A sample of sentences shows those."""
    digest = hashlib.sha256(
        repr([GENERATED, listed_phrases(), *data_lines("grammar.txt")]).encode()
    )
    for labelled in project_corpus(GENERATED_IN_FOLD):
        gaps = list(_gaps(labelled, Counts({}, 0)))
        digest.update(repr((gaps, _token_features(labelled), labelled.labels)).encode())
    return digest.hexdigest()


def _fit_tokenizer(corpus: Sequence[Labelled], counts: Counts) -> dict[str, float]:
    rows, joined = zip(
        *(gap for labelled in corpus for gap in _gaps(labelled, counts)), strict=True
    )
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LogisticRegression(C=0.5, solver="liblinear", fit_intercept=False, random_state=0)
    weights = model.fit(matrix, joined).coef_[0]
    return {
        name: round(float(weight), 3)
        for name, weight in zip(vectorizer.feature_names_, weights, strict=True)
        if abs(weight) >= _SMALLEST_WEIGHT or name.startswith("measure")
    }


def _gaps(labelled: Labelled, counts: Counts) -> Iterator[tuple[dict[str, float], bool]]:
    words, start = labelled.sentence.words, 0
    for gap, setting in enumerate(tokenizer.settings(labelled.sentence), start=1):
        if setting:
            run = tokenizer.run_features(counts, *tokenizer.run_at(words, start, gap))
            yield tokenizer.setting_features(setting) | run, gap not in labelled.ends
        if gap in labelled.ends:
            start = gap


def _token_features(labelled: Labelled) -> list[list[str]]:
    return token_features(cut(labelled.sentence, labelled.ends), labelled.sentence.closing)


def _fit_tagger(corpus: Sequence[Labelled]) -> bytes:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params(
        {
            "c1": 0.15,
            "c2": 0.3,
            "max_iterations": 80,
            "feature.possible_transitions": True,
            "feature.possible_states": True,
        }
    )
    for labelled in corpus:
        trainer.append(_token_features(labelled), labelled.labels)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tagger.crfsuite")
        trainer.train(str(path))
        return path.read_bytes()


def _taught_phrases(examples: Iterable[Example]) -> list[list[str]]:
    """The tagger can label a new phrase, but what the phrase means has to be kept beside it."""
    taught = {
        phrase: [label, value, phrase]
        for example in examples
        for label, value, phrase in new_phrases(example)
    }
    return list(taught.values())


_Tokens = set[tuple[int, int, str]]


def _predict(models: Models, corpus: Iterable[Labelled]) -> Iterator[tuple[_Tokens, _Tokens]]:
    """For each sentence, its true tokens and the predicted ones."""
    splitter = tokenizer.Tokenizer(models.joining_weights, models.counts)
    tagger = Tagger(models.tagger)
    for sentence, ends, labels in corpus:
        [best] = splitter.best(sentence, 1)
        tokens = cut(sentence, best.ends)
        tagger.labellings(tokens, sentence.closing)
        yield (
            set(zip((0, *ends), ends, labels, strict=False)),
            set(zip((0, *best.ends), best.ends, (token.label for token in tokens), strict=False)),
        )


def _scores(results: Sequence[tuple[_Tokens, _Tokens]], folds: int) -> Scores:
    bounds = [[{token[:2] for token in side} for side in pair] for pair in results]
    labels = [
        [{token for token in side if token[2] != "none"} for side in pair] for pair in results
    ]
    exact = sum(true == found for true, found in labels) / len(labels)
    return Scores(len(results), folds, _f1(bounds), _f1(labels), exact)


def _f1(pairs: Sequence[Sequence[set[tuple[int, int]] | _Tokens]]) -> float:
    total = sum(len(true) + len(found) for true, found in pairs)
    return 2 * sum(len(true & found) for true, found in pairs) / total if total else 1.0


if __name__ == "__main__":
    rebuild_default_models()
