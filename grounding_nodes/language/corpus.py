"""Labelled sentences as the models see them: looked up in a world, and cut into tokens."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from grounding_nodes.language.corpus_file import Example, read_corpus
from grounding_nodes.language.grammar import generate
from grounding_nodes.language.phrases import (
    ACTION,
    CERTAINTY,
    DATA,
    LANDMARK,
    MODIFIER,
    MOOD,
    NONE,
    POSITIVITY,
    RELATION,
    REPAIR,
    TARGET,
    built_in_phrases,
)
from grounding_nodes.language.sentence import Sentence
from grounding_nodes.language.vocabulary import Vocabulary
from grounding_nodes.language.words import read_words, split_words
from grounding_nodes.language.world import Name, World

_KINDS = {
    RELATION: ("relation", None),
    ACTION: ("action", None),
    MODIFIER: ("speed", None),
    CERTAINTY: ("certainty", "think"),
    POSITIVITY: ("negation", ""),
    MOOD: ("command", ""),
    REPAIR: ("repair", ""),
}
"""For a label, the kind of phrase that it teaches, and the value to assume, if one can be."""
_WRITTEN_REPEATS = 3
"""The written sentences are few beside the generated ones, and closer to how people type."""


class Labelled(NamedTuple):
    sentence: Sentence
    ends: tuple[int, ...]
    labels: list[str]

    def stretches(self) -> Iterator[list[str]]:
        """The symbols of the words from one pause to the next."""
        stretch: list[str] = []
        for word in self.sentence.words:
            if word.pause and stretch:
                yield stretch
                stretch = []
            stretch.append(word.symbol)
        yield stretch


def project_corpus(generated: int, seed: int = 0) -> list[Labelled]:
    """That many sentences from the grammar, and those written for the project."""
    corpus = []
    for world, pairs in groupby(generate(generated, seed), key=lambda pair: pair[0]):
        vocabulary = Vocabulary(world, respell=False)
        corpus += [labelled for _, example in pairs for labelled in _align(example, vocabulary)]
    return corpus + user_corpus(read_corpus(DATA / "sentences.txt"), _WRITTEN_REPEATS)


def user_corpus(
    examples: Sequence[Example], repeats: int, phrases: Iterable[list[str]] = ()
) -> list[Labelled]:
    """These come with no world, so each is read in one that has the names labelled in it."""
    taught = World().with_phrases(phrases)
    corpus: list[Labelled] = []
    for example in examples:
        world = replace(taught, targets=_names(example, TARGET), areas=_names(example, LANDMARK))
        corpus += _align(example, Vocabulary(world, respell=False))
    return corpus * repeats


def new_phrases(example: Example) -> Iterator[tuple[str, str, str]]:
    """The kind, value and words of what a sentence teaches beyond its labels.

    Unlabelled words in a report have been shown to be harmless, so they become fillers.
    """
    text, known = example["text"], built_in_phrases()
    for start, end, label, value in example["tokens"]:
        phrase = " ".join(split_words(text[start:end]))
        if label in _KINDS and (value or phrase not in known):
            kind, usual = _KINDS[label]
            if value or usual is not None:
                yield kind, value or usual or "", phrase
    labels = {label for _, _, label, _ in example["tokens"]}
    if TARGET in labels and MOOD not in labels and not labels.isdisjoint((RELATION, ACTION)):
        for word in read_words(text):
            is_labelled = any(start <= word.start < end for start, end, _, _ in example["tokens"])
            if not is_labelled and word.form not in known and word.form.isalpha():
                yield "filler", "", word.form


def _names(example: Example, label: str) -> tuple[Name, ...]:
    """The labelled tokens that are names: "the desk" is one, and "you" or "the red one" is not."""
    phrases, names = built_in_phrases(), []
    for start, end, given, _ in example["tokens"]:
        words = split_words(example["text"][start:end])
        while words and "determiner" in phrases.get(words[0], ()):
            words.pop(0)
        if given != label or not words or " ".join(words) in phrases:
            continue
        if label == LANDMARK or "noun" not in phrases.get(words[-1], ()):
            names.append(Name(" ".join(words)))
    return tuple(names)


def _align(example: Example, vocabulary: Vocabulary) -> Iterator[Labelled]:
    for sentence in vocabulary.read(example["text"]):
        words = sentence.words
        owners = [
            next((token for token in example["tokens"] if token[0] <= word.start < token[1]), None)
            for word in words
        ]
        ends, labels = [], []
        start = 0
        while start < len(words):
            owner, limit = owners[start], start + 1
            while limit < len(words) and owners[limit] is owner and not words[limit].pause:
                limit += 1
            if owner is None:  # unlabelled words are tokens of their own, or a known phrase
                fitting = [span.end for span in sentence.spans[start] if span.end <= limit]
                limit = max(fitting, default=start + 1)
            ends.append(limit)
            labels.append(owner[2] if owner else NONE)
            start = limit
        yield Labelled(sentence, tuple(ends), labels)
