"""What the listener reads in a phrase: words, word parts and word pairs, each with a weight."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from grounding_nodes.lexicon import cues, words

ALWAYS = ""
"""The feature of every phrase: it learns which objects people speak of, whatever they say."""

_WHOLE, _PARTS, _PAIR = 0.6, 0.7, 0.3
_CONTRARY = -0.5  # "not red" and "less red" start out as half the opposite of "red"
_FADING = 0.98  # a word at a time, as long descriptions drift on to other objects
_MOST_TOKENS = 100


def wording(tokens: words.Tokens) -> dict[str, float]:
    features: defaultdict[str, float] = defaultdict(float)
    tokens = tokens[:_MOST_TOKENS]
    loudness = max(len(tokens) - tokens.count(words.PAUSE), 1) ** -0.4
    before, read = words.PAUSE, set()
    for token in tokens:
        if token != words.PAUSE and token not in read:
            read.add(token)
            weight = loudness * _CONTRARY if before in cues.LESS else loudness
            for feature, share in _token_features(token):
                features[feature] += weight * share
        if words.PAUSE not in (before, token):
            features[f"{before} {token}"] = loudness * _PAIR
        before = token
        loudness *= _FADING
    features[ALWAYS] = 1.0
    return features


@lru_cache(maxsize=4_096)
def _token_features(token: str) -> tuple[tuple[str, float], ...]:
    """Parts let "greenish", "gren" and "grünes" share what "green" and "grün" have taught."""
    if token[0] == words.ASIDE:
        return ((token, 1.0),)
    if token[0] == words.DENIED:
        plain = _token_features(token[1:])
        return ((token, 1.0), *((feature, _CONTRARY * share) for feature, share in plain))
    edged = f"<{token[:30]}>"
    parts = [edged[:3], edged[-3:], *(edged[i : i + 4] for i in range(len(edged) - 3))]
    return ((token, _WHOLE), *((f"#{part}", _PARTS / len(parts) ** 0.5) for part in parts))
