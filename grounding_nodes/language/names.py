"""Which of the world's names some words mean: by spelling first, and then by meaning."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounding_nodes.language.installed import english
from grounding_nodes.language.phrases import built_in_phrases
from grounding_nodes.language.spelling import nearest_english
from grounding_nodes.language.synonyms import Keys, reworded
from grounding_nodes.language.vectors import embed, share_a_piece
from grounding_nodes.language.words import each, is_code, key_of, split_words
from grounding_nodes.language.world import Name

MOST_ALTERNATIVES = 5
_SAME_MEANING = 0.5
"""The cosine of sofa and couch is 0.51. Related things such as freezer and fridge reach 0.42."""
_RELATED = 0.3
_CLEAR_LEAD = 0.1
_COMMON = 20_000
"""In the counts of the English word list."""
_LINKING = frozenset({"the", "of", "and"})
_NUMBERING = frozenset({"number", "no", "nr"})
_VAGUEST = frozenset({"area", "zone", "spot", "side", "edge", "end"})
_STREETS = frozenset({"street", "road", "avenue"})
_CONTRASTS = frozenset(
    each("""
    north south east west northeast northwest southeast southwest left right front back rear
    side upper lower inner outer top bottom main man woman male female boy girl lady gent
    entrance exit arrival departure inbound outbound incoming outgoing indoor outdoor upstair
    downstair loading unloading import export input output port starboard fore aft day night
    """)
)
"""Word vectors put opposites close together, and spelling does too: east and west."""


class NameMatch(NamedTuple):
    name: str = ""
    probability: float = 0.0
    alternatives: tuple[str, ...] = ()
    """With no name: several that fit, or the one that comes closest."""
    method: str = ""
    """Exact, synonym, part, loose part, edge, spelling or meaning; or else ambiguous."""


class _Spelling(NamedTuple):
    name: str
    forms: Keys
    keys: frozenset[str]
    head: str
    proper: frozenset[str]
    """The keys of the words that the world writes with a capital."""


class NameIndex:
    """Answers in a time that hardly depends on the number of names."""

    def __init__(self, names: Iterable[Name], areas: Iterable[Name], vectors: bool) -> None:
        self._areas = {area.name for area in areas}
        self._use_vectors = vectors
        self._spellings: list[_Spelling] = []
        self._by_form: dict[Keys, list[str]] = {}
        self._by_key: dict[str, list[str]] = {}
        self._by_synonym: dict[str, list[str]] = {}
        self._containing: dict[str, set[int]] = {}
        names = list(names)
        for name in names:
            for spelling in name.spellings:
                self._add(name.name, spelling)
        self._by_form.update({tuple(split_words(name.name)): [name.name] for name in names})
        self.match = lru_cache(maxsize=5_000)(self._match)

    def _add(self, name: str, spelling: str) -> None:
        forms = tuple(split_words(spelling))
        keys = tuple(map(key_of, forms))
        _append_new(self._by_form.setdefault(forms, []), name)
        _append_new(self._by_key.setdefault(_joined(keys), []), name)
        for other in reworded(keys):
            _append_new(self._by_synonym.setdefault(_joined(other), []), name)
        for key in keys:
            self._containing.setdefault(key, set()).add(len(self._spellings))
        capitalised = " ".join(word for word in spelling.split() if word[0].isupper())
        head = next((key for key in reversed(keys) if not is_code(key)), keys[-1])
        proper = frozenset(map(key_of, split_words(capitalised)))
        self._spellings.append(_Spelling(name, forms, frozenset(keys) - _LINKING, head, proper))

    def exact(self, forms: Keys) -> list[str]:
        """The names or aliases spelled so, with or without a determiner."""
        while forms:
            names = self._by_form.get(forms) or self._by_key.get(_joined(map(key_of, forms)))
            if names or not _has(forms[0], "determiner"):
                return names or []
            forms = forms[1:]
        return []

    def containing(self, keys: Iterable[str]) -> list[str]:
        """The names that have all of these words."""
        return list(dict.fromkeys(spelling.name for spelling in self._with_all(set(keys))))

    def _match(self, forms: Keys) -> NameMatch:
        if names := self.exact(forms):
            return _one_of(names, 1.0, "exact")
        while forms and _has(forms[0], "determiner"):
            forms = forms[1:]
        forms = tuple(form for form in forms if form not in _NUMBERING)
        if not forms or len(forms) > 16:
            return NameMatch()
        offer = NameMatch()
        by_parts = (self._by_words, self._by_fewer_words, self._by_reworded_part)
        for method in (*by_parts, self._by_spelling, self._by_meaning):
            found = method(forms)
            if found.method:
                return found
            offer = offer if offer.alternatives else found
        return offer

    def _by_words(self, forms: Keys) -> NameMatch:
        """The same words in another order, a part of a long name, or a listed synonym."""
        if names := self.exact(forms):
            return _one_of(names, 0.97, "part")
        keys = set(map(key_of, forms)) - _LINKING
        synonyms = self._by_synonym.get(_joined(map(key_of, forms)), [])
        holders = self._with_all(keys)
        if whole := [spelling.name for spelling in holders if spelling.keys == keys]:
            return _one_of(whole, 0.97, "part")
        fitting = [spelling.name for spelling in holders if _can_stand_for(keys, spelling)]
        if len(fitting) == 1 and not synonyms and not any(_is_core(keys, s) for s in holders):
            return _one_of(fitting, 0.85, "loose part")
        if fitting or synonyms:
            return _one_of(fitting + synonyms, 0.96, "part" if fitting else "synonym")
        offered = _one_of([spelling.name for spelling in holders], 0.0, "")
        return NameMatch(alternatives=(offered.name,)) if offered.name else offered

    def _by_fewer_words(self, forms: Keys) -> NameMatch:
        """Without an adjective before the name, or a word such as "building" after it."""
        plain = forms
        while plain and _has(plain[0], "adjective") and plain[0] not in self._containing:
            plain = plain[1:]
        if len(plain) == 3 and _is_optional(plain[1]) and (names := self.exact(plain[::2])):
            return _one_of(names, 0.92, "part")  # "dining room table"
        for kept in dict.fromkeys((plain, plain[:-1], plain[:-2], plain[1:])):
            extra = " ".join(plain[len(kept) :] if kept == plain[: len(kept)] else plain[:1])
            if not kept or kept == forms or (extra and not _is_optional(extra)):
                continue
            found = self._by_words(kept)
            names = [found.name] if found.name else list(found.alternatives)
            if extra and extra not in _VAGUEST:
                names = [name for name in names if name in self._areas]
            if plain != forms:
                names = [name for name in names if not _has_adjective(name)]
            if kept != plain[: len(kept)]:  # "the site office" is not the box office
                names = self.exact(kept)
            is_far_fetched = found.method == "loose part" and extra not in _VAGUEST
            if found.method and names and not is_far_fetched:
                return _one_of(names, 0.92, "edge" if _generic(extra) == "edge" else "part")
        return NameMatch()

    def _by_reworded_part(self, forms: Keys) -> NameMatch:
        """ "The boulder" is the big rock, but "the shelf" only may be the bike rack."""
        rests = {
            spelling.name: spelling.keys - other
            for other in map(set, reworded(tuple(map(key_of, forms))))
            for spelling in self._with_all(other)
            if spelling.head in other and _can_stand_for(other, spelling)
        }
        if all(_is_vague(key) or key in _CONTRASTS for rest in rests.values() for key in rest):
            return _one_of(list(rests), 0.9, "synonym")
        return NameMatch(alternatives=tuple(rests)[:MOST_ALTERNATIVES])

    def _by_spelling(self, forms: Keys) -> NameMatch:
        """All words but one are right. The more of them, the further off that one may be."""
        keys = [key for key in map(key_of, forms) if key not in _LINKING]
        if len(keys) == 1:
            if len(keys[0]) > 4 and (alike := self._by_stem.get(keys[0])):
                return self._by_words((alike,))._replace(probability=0.88)
            close = process.extract(keys[0], self._keys, scorer=OSA.distance, score_cutoff=1)
            names = [n for key, _, _ in close if not is_code(key) for n in self.containing([key])]
            return NameMatch(alternatives=tuple(dict.fromkeys(names))[:MOST_ALTERNATIVES])
        names = []
        for odd in keys:
            others = set(keys) - {odd}
            if not is_code(odd) and others:
                names += [
                    spelling.name
                    for spelling in self._with_all(others)
                    if any(_may_be(odd, key, len(others)) for key in spelling.keys - others)
                ]
        return _one_of(names, 0.88, "spelling")

    def _by_meaning(self, forms: Keys) -> NameMatch:
        keys = set(map(key_of, forms))
        if not self._use_vectors or not self._spellings or any(map(is_code, keys)):
            return NameMatch()
        forms = tuple(
            f if f in english() or len(f) > 20 else nearest_english(f) or f for f in forms
        )
        cosines = self.vectors @ embed(" ".join(forms))
        ranked: dict[str, tuple[float, bool]] = {}
        for place in np.argsort(-cosines)[:3]:
            if cosines[place] >= _RELATED:
                spelling = self._spellings[place]
                likeness = _likeness(forms, spelling)
                ranked[spelling.name] = max(likeness, ranked.get(spelling.name, likeness))
        best = max((cosine for cosine, _ in ranked.values()), default=0.0)
        close = [n for n, (c, _) in ranked.items() if c >= max(_RELATED, best - _CLEAR_LEAD)]
        if best >= _SAME_MEANING and all(ranked[name][1] for name in close):
            return _one_of(close, min(0.95, 0.5 + 0.6 * best), "meaning")
        return NameMatch(alternatives=tuple(close))

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        """(spellings, 256), worked out when first needed."""
        return np.array([embed(" ".join(spelling.forms)) for spelling in self._spellings])

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        """So that "scaffold" finds the scaffolding."""
        return {_stem(key): key for key in self._containing if key.endswith("ing")}

    @cached_property
    def _keys(self) -> list[str]:
        return list(self._containing)

    def _with_all(self, keys: set[str]) -> list[_Spelling]:
        places = sorted((self._containing.get(key, set()) for key in keys), key=len)
        shared = places[0].intersection(*places[1:]) if places else set()
        return [self._spellings[place] for place in sorted(shared)[: 8 * MOST_ALTERNATIVES]]


def _one_of(names: Sequence[str], probability: float, method: str) -> NameMatch:
    names = list(dict.fromkeys(names))
    if len(names) > 1:
        return NameMatch(alternatives=tuple(names[:MOST_ALTERNATIVES]), method="ambiguous")
    return NameMatch(names[0], probability, (), method) if names else NameMatch()


def _can_stand_for(part: set[str], spelling: _Spelling) -> bool:
    """Whether a part is more than "the room", "the big" or a bare letter."""
    telling = {key for key in part if not _is_vague(key)} - _CONTRASTS
    if len(part) > 1:
        return bool(telling) or spelling.head in part
    return bool(telling) and not all(len(key) == 1 and key.isalpha() for key in part)


def _is_core(part: set[str], spelling: _Spelling) -> bool:
    """ "Cassini" is the Cassini poster, but "the kitchen" is only where the kitchen table is."""
    is_number = all(map(is_code, part))
    return not is_number and (len(part) > 1 or spelling.head in part or part <= spelling.proper)


def _may_be(said: str, key: str, agreeing: int) -> bool:
    """Whether a word could be a slip for a word of a name that agrees in its other words."""
    if is_code(key) or (said in _CONTRASTS and key in _CONTRASTS):
        return False
    short, long = sorted((said, key), key=len)
    is_clipped = len(short) >= 3 and long.startswith(short) and len(long) > len(short) + 3
    is_clipped = (
        is_clipped and english().get(short, 0) < _COMMON
    )  # "info", but not "car" for "carpet"
    if agreeing >= 3 or is_clipped or _stem(said) == _stem(key):
        return True
    distance = OSA.distance(said, key)
    if said in english() and key in english():
        swapped_or_missed = len(said) != len(key) or sorted(said) == sorted(key)
        return distance == 1 and swapped_or_missed and min(len(said), len(key)) >= 3
    return distance <= (2 if min(len(said), len(key)) >= 6 else 1)


def _likeness(forms: Keys, spelling: _Spelling) -> tuple[float, bool]:
    """The cosine of the words in which two phrases differ, and whether it can be trusted.

    Shared words and word pieces raise a cosine whatever is meant: bedroom scores 0.72 on bed.
    """
    keys = set(map(key_of, forms))
    said = [form for form in forms if key_of(form) not in spelling.keys | _LINKING]
    named = [form for form in spelling.forms if key_of(form) not in keys | _LINKING]
    if not said or not named:
        return _RELATED, False
    if any(key_of(word) in _CONTRASTS or _has(word, "adjective") for word in said + named):
        return 0.0, False
    pairs = list(product(said, named))
    overlap = any(_overlap(*pair) for pair in pairs)
    if not overlap and any(share_a_piece(*pair) for pair in pairs):
        return 0.0, False
    trusted = len(pairs) == 1 and not overlap and not is_code(key_of(named[0]))
    return float(embed(" ".join(said)) @ embed(" ".join(named))), trusted


def _overlap(first: str, second: str) -> bool:
    return any(first[start : start + 3] in second for start in range(max(1, len(first) - 2)))


def _stem(word: str) -> str:
    return word.removesuffix("ing").removesuffix("e")


def _is_vague(word: str) -> bool:
    return _generic(word) == "" or _has(word, "adjective")


def _generic(phrase: str) -> str | None:
    return built_in_phrases().get(phrase, {}).get("generic")


def _is_optional(words: str) -> bool:
    return _has(words, "generic") and key_of(words) not in _STREETS


def _has_adjective(name: str) -> bool:
    return any(_has(word, "adjective") for word in split_words(name))


def _has(phrase: str, *kinds: str) -> bool:
    return not built_in_phrases().get(phrase, {}).keys().isdisjoint(kinds)


def _joined(keys: Iterable[str]) -> str:
    """Spaces count between numbers only: "book case" is "bookcase", but "1 2" is not "12"."""
    return "".join(f"{key} " if key[0].isdigit() else key for key in keys)


def _append_new(names: list[str], name: str) -> None:
    if name not in names[-1:]:
        names.append(name)
