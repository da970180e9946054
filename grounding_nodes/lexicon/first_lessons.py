"""Meanings for a word that has come with every pointing so far, as the first word taught does.

Hearing it then tells nothing, so it cannot be grounded. But the objects passed over are a contrast,
and that is enough for `resolve` to use the word.
"""

from __future__ import annotations

from collections import Counter

import numpy as np

from grounding_nodes.lexicon import cues, words
from grounding_nodes.lexicon.evidence import Observation
from grounding_nodes.lexicon.phrase import Meanings
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.table import LEAST_USES
from grounding_nodes.lexicon.verdicts import Verdicts

_LESSONS = 40
_NEARLY_ALL = 0.8


def first_meanings(sample: Sample, known: Meanings) -> Meanings:
    snapshot = sample.snapshot
    pointed = np.flatnonzero(sample.pointed & (sample.sizes > 1))
    lessons = [snapshot.observations[episode] for episode in pointed[-_LESSONS:]]
    uses = Counter(word for seen in lessons for word in set(filter(words.is_said, seen.tokens)))
    constant = {word for word, count in uses.items() if count >= _NEARLY_ALL * len(lessons)}
    constant -= cues.FUNCTION_WORDS | known.keys()
    if len(lessons) < LEAST_USES or not constant:
        return {}
    contrasted = [
        episode
        for turn, seen in enumerate(lessons)
        for episode in (seen, _passed_over(seen, 2 * turn), _passed_over(seen, 2 * turn + 1))
    ]
    meanings = Verdicts(Sample(snapshot.only(contrasted))).meanings()
    return {
        word: own
        for word, own in meanings.items()
        if word in constant and own[0].alpha > _NEARLY_ALL
    }


def _passed_over(seen: Observation, turn: int) -> Observation:
    """The same scene, with nothing said of one of the other objects."""
    others = np.flatnonzero(seen.attention == 0)
    attention = np.zeros_like(seen.attention)
    attention[others[turn % len(others)]] = 1
    return seen._replace(tokens=(words.PAUSE,), attention=attention)
