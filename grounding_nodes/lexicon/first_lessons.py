"""Meanings for a word that has come with every pointing so far, as the first word taught does.

Hearing it then tells nothing, so it cannot be grounded. But the objects passed over are a contrast,
and that is enough for `resolve` to use the word.
"""

from __future__ import annotations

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
    if len(pointed) < LEAST_USES:
        return {}
    uses = np.diff(sample.heard[:, pointed].indptr)
    constant = {sample.words[word] for word in np.flatnonzero(uses >= _NEARLY_ALL * len(pointed))}
    varied = {sample.words[word] for word in np.flatnonzero(uses)} - constant
    constant -= cues.FUNCTION_WORDS | known.keys()
    # Beside "red" and a few times "blue", "robot" must not come to mean red.
    if not constant or not varied.isdisjoint(known):
        return {}
    lessons = [
        snapshot.observations[episode] for episode in pointed[:: 1 + len(pointed) // _LESSONS]
    ]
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
