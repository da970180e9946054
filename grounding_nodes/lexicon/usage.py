"""How people put the meaningful words together, so that the robot's own phrases sound right."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from grounding_nodes.lexicon import words
from grounding_nodes.lexicon.phrase import Meanings, read_phrase

_MODIFIER_SHARE = 0.75  # a word this often beside another of its group cannot stand alone: "very"


def word_places(
    utterances: Iterable[words.Tokens], meanings: Meanings, grounded: Collection[str]
) -> dict[str, float]:
    """The words that can describe, with where they go: from -1 (first) to 1 (last).

    These are the grounded words and names, and such forms of them ("biggest") as have been heard.
    """
    repeats = Counter(utterances)
    group_of = {}
    for word in {*grounded, *(token for tokens in repeats for token in tokens)}:
        terms = read_phrase(tuple(word.split(" ")), meanings).terms if words.is_said(word) else []
        if len(terms) == 1 and terms[0].word in grounded:
            group_of[word] = meanings[terms[0].word][0].view.group
    uses: Counter[str] = Counter()
    accompanied: Counter[str] = Counter()
    leanings: defaultdict[str, float] = defaultdict(float)
    for tokens, count in repeats.items():
        said = [token for token in tokens if token in group_of]
        groups = Counter(group_of[word] for word in said)
        for index, word in enumerate(said):
            uses[word] += count
            accompanied[word] += count * (groups[group_of[word]] > 1)
            leanings[word] += count * (2 * index + 1 - len(said)) / max(len(said) - 1, 1)
    group_uses: Counter[str] = Counter()
    group_leanings: defaultdict[str, float] = defaultdict(float)
    for word in sorted(uses):
        group_uses[group_of[word]] += uses[word]
        group_leanings[group_of[word]] += leanings[word]
    return {
        word: (leanings[word] + 3 * group_leanings[group] / (group_uses[group] or 1))
        / (uses[word] + 3)
        for word, group in sorted(group_of.items())
        if accompanied[word] <= _MODIFIER_SHARE * uses[word]
    }
