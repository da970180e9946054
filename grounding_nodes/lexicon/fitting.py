"""From evidence to a lexicon: in full, or quickly for the words heard last."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import replace
from itertools import takewhile

from grounding_nodes.lexicon.evidence import Observation, Snapshot
from grounding_nodes.lexicon.first_lessons import first_meanings
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.schooling import fit_listener
from grounding_nodes.lexicon.table import LEAST_USES, Table
from grounding_nodes.lexicon.usage import word_places
from grounding_nodes.lexicon.verdicts import Verdicts

_YOUNG_USES = 200  # a word heard more often than this gains little by a few uses, and can wait
_RECENT_EPISODES, _RECENT_SIZE = 400, 250_000  # about a fifth of a second of work
_EARLIER_USES = 20


def fit(snapshot: Snapshot) -> Lexicon:
    """The same evidence always gives the same lexicon."""
    if not snapshot.observations:
        return _carried_over(Lexicon.empty(), snapshot)
    sample = Sample(snapshot)
    lexicon = _fit_words(sample)
    return replace(lexicon, listener=fit_listener(sample, lexicon.meanings))


def amend(lexicon: Lexicon, snapshot: Snapshot) -> Lexicon:
    """Bring a lexicon up to date with later evidence, in a time that does not grow with age.

    What was forgotten is dropped, and young words are fitted anew on the latest episodes.
    """
    since = takewhile(lambda seen: seen.number > lexicon.episodes, reversed(snapshot.observations))
    young = {
        token
        for seen in since
        for token in seen.tokens
        if LEAST_USES <= snapshot.counts.get(token, 0) <= _YOUNG_USES
    }
    old = _carried_over(lexicon, snapshot)
    if not young:
        return old
    window = _window(snapshot, young)
    new = _fit_words(Sample(snapshot.only(window)))
    if len(window) == len(snapshot.observations):
        return replace(new, listener=old.listener)
    # The window holds less evidence than the last full fit had, so it takes nothing away.
    adopted = {
        word
        for word in new.table.tested
        if not young.isdisjoint(word.split(" ")) and _standing(new, word) >= _standing(old, word)
    }
    return replace(
        old,
        table=replace(
            old.table, tested={**old.table.tested, **{w: new.table.tested[w] for w in adopted}}
        ),
        meanings={**old.meanings, **{w: own for w, own in new.meanings.items() if w in adopted}},
        places={**{w: place for w, place in new.places.items() if w in adopted}, **old.places},
    )


def _fit_words(sample: Sample) -> Lexicon:
    snapshot = sample.snapshot
    verdicts = Verdicts(sample)
    rows, meanings = verdicts.rows(), verdicts.meanings()
    meanings.update(first_meanings(sample, meanings))
    grounded = {word for word, own in rows.items() if any(row.grounded for row in own)}
    clarity = float(sample.attention @ sample.attention) / len(sample)
    table = Table(snapshot.counts, snapshot.widths, rows, clarity)
    places = word_places(sample.tokens, meanings, grounded)
    return Lexicon(snapshot.episodes, len(snapshot.forgotten), table, meanings, places)


def _standing(lexicon: Lexicon, word: str) -> tuple[bool, bool]:
    return word in lexicon.meanings, any(row.grounded for row in lexicon.table.tested.get(word, ()))


def _carried_over(lexicon: Lexicon, snapshot: Snapshot) -> Lexicon:
    """With the present counts, and without what was forgotten or has changed its width."""
    forgotten = snapshot.forgotten[lexicon.forgettings :]
    widths = snapshot.widths
    words = {name for kind, name in forgotten if kind == "word"}
    groups = {name for kind, name in forgotten if kind == "group"}
    groups |= {name for name, width in lexicon.table.widths.items() if widths.get(name) != width}
    table = replace(lexicon.table, counts=snapshot.counts, widths=widths)
    lexicon = replace(
        lexicon, episodes=snapshot.episodes, forgettings=len(snapshot.forgotten), table=table
    )
    return lexicon.without(words, groups) if words or groups else lexicon


def _window(snapshot: Snapshot, young: Set[str]) -> list[Observation]:
    """The latest episodes, and some earlier uses of the young words."""
    window: list[Observation] = []
    uses: Counter[str] = Counter()
    wanting, size = set(young), 0
    for seen in reversed(snapshot.observations):
        recent = len(window) < _RECENT_EPISODES and size < _RECENT_SIZE
        if recent or not wanting.isdisjoint(seen.tokens):
            window.append(seen)
            size += seen.size
            for word in wanting.intersection(seen.tokens):
                uses[word] += 1
                if uses[word] >= min(_EARLIER_USES, snapshot.counts[word]):
                    wanting.remove(word)
        if not recent and (not wanting or size > 2 * _RECENT_SIZE):
            break
    return window[::-1]
