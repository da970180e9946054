"""Looks up the words of an utterance: in the world's names, and in the known phrases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from grounding_nodes.language.phrases import NOMINAL, Senses, built_in_phrases
from grounding_nodes.language.spelling import Speller
from grounding_nodes.language.statement import HEADINGS
from grounding_nodes.language.synonyms import reworded
from grounding_nodes.language.words import (
    ABBREVIATIONS,
    COMMA,
    STOP,
    Written,
    key_of,
    keys_of,
    pause_of,
    read_words,
    split_words,
)
from grounding_nodes.language.world import Name, World

Trie = dict[str, Any]
"""Maps a word to the trie of what may follow it, and "" to the entry that ends here."""

_OPENING_QUOTES, _CLOSING_QUOTES = '"“', '"”'
_BEFORE_NAME = frozenset({"determiner", "relation"})
_AFTER_NAME = frozenset({"be", "was", "and", "or", "but"})
_SIDES = frozenset({"left", "right", "front", "back", "middle", "rear", "direction", *HEADINGS})
_NO_SENSES: Senses = {}


@dataclass(slots=True)
class Word:
    form: str
    """The word as it was meant, with any slip corrected."""
    typed: str
    key: str
    senses: Senses
    tag: str
    """The word's class, which means the same in every world."""
    symbol: str
    """The word itself, or its class if it is only a name in this world."""
    in_names: bool
    pause: str
    start: int
    end: int
    named: str = ""
    """The kind of the name that the word stands in: place, target, self or noun."""
    possessive: bool = False
    continues_name: bool = False
    """Whether some name has this word right after the one before."""


class Span(NamedTuple):
    """Words that make a known phrase or a name."""

    start: int
    end: int
    tag: str
    senses: Senses


@dataclass(slots=True)
class Sentence:
    words: list[Word]
    spans: list[list[Span]]
    """For each word, the spans that start there, shortest first. Ends count from the sentence."""
    closing: str


class _Entry(NamedTuple):
    """What is known of a word wherever it stands: the first fields of `Word`."""

    form: str
    typed: str
    key: str
    senses: Senses
    tag: str
    symbol: str
    in_names: bool


class _Known(NamedTuple):
    senses: Senses
    tag: str


class _Named(NamedTuple):
    kind: str
    punctuated: bool
    doubtful: bool
    """Whether the name is also an everyday phrase, such as "no" or "exit"."""


class Vocabulary:
    """Everything that has a meaning in one world. With `respell`, typing slips are corrected."""

    def __init__(self, world: World, respell: bool = True) -> None:
        self._respell = respell
        self._own_phrases = _own_phrases(world)
        self._phrase_tries = [_built_in_trie()]
        if self._own_phrases:
            self._phrase_tries.append(_phrase_trie(self._own_phrases))
        self._synonyms: Trie = {}
        for said, meant in world.synonyms.items():
            _insert(self._synonyms, split_words(said), split_words(meant))
        self._names: Trie = {}
        self._name_forms: set[str] = set()
        self._synonym_forms = {word for said in world.synonyms for word in split_words(said)}
        self._name_pairs: set[tuple[str, str]] = set()
        """The keys of each two words that are neighbours in some name."""
        for kind, names in (
            ("noun", world.target_nouns),
            ("place", (*world.areas, *world.objects)),
            ("self", filter(None, [world.robot])),
            ("target", world.targets),
        ):
            self._add_names(kind, names)
        self._name_keys = set(map(key_of, self._name_forms))
        self._target_keys = {key for name in world.targets for key in keys_of(name.name)}
        self._phrase_words = _built_in_words().union(*map(str.split, self._own_phrases))
        self._look_up = lru_cache(maxsize=20_000)(self._look_up_anew)

    def senses(self, phrase: str) -> Senses:
        return self._own_phrases.get(phrase) or built_in_phrases().get(phrase, _NO_SENSES)

    def read(self, text: str) -> list[Sentence]:
        written = read_words(text)
        if not written:
            return []
        if self._synonyms:
            written = list(self._replace_synonyms(written))
        has_apostrophe = "'" in text or "\u2019" in text
        words = self._words(self._expand_is(written, text) if has_apostrophe else written)
        for word in words if has_apostrophe else ():
            word.possessive = _ends_in_clitic(text, word.start, word.end)
        names = self._find_names(words, text)
        for place, word in enumerate(words):
            if word.pause == STOP and _opens_repair(words[place : place + 3]):
                word.pause = COMMA  # a repair belongs to the sentence that it mends
        words[0].pause = STOP
        starts = [place for place, word in enumerate(words) if word.pause not in ("", COMMA)]
        closings = [words[i].pause for i in starts[1:]] + [pause_of(text[words[-1].end :])]
        return [
            self._sentence(words[start:end], names[start:end], closing)
            for start, end, closing in zip(starts, [*starts[1:], len(words)], closings, strict=True)
        ]

    def _add_names(self, kind: str, names: Iterable[Name]) -> None:
        for spelling in (spelling for name in names for spelling in name.spellings):
            written = read_words(spelling)
            forms = [word.form for word in written]
            keys = tuple(map(key_of, forms))
            punctuated = any(word.pause for word in written)
            doubtful = bool(self.senses(" ".join(forms)).keys() - NOMINAL) or (
                forms[0][0].isdigit() and len(forms) == 1
            )
            _insert(self._names, keys, _Named(kind, punctuated, doubtful))
            self._name_forms.update(forms)
            self._name_pairs.update(pairwise(keys))
            for other in reworded(keys):
                if not self.senses(" ".join(other)):
                    _insert(self._names, other, _Named(kind, False, False), replace=False)
                    self._synonym_forms.update(other)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._phrase_words | self._synonym_forms, self._name_forms)

    def _replace_synonyms(self, written: list[Written]) -> Iterator[Written]:
        forms = [word.form for word in written]
        start = 0
        while start < len(written):
            end, meant = max(_matches(self._synonyms, forms, start), default=(start + 1, None))
            for place, form in enumerate(meant or [forms[start]]):
                pause = "" if place else written[start].pause
                yield Written(form, pause, written[start].start, written[end - 1].end)
            start = end

    def _expand_is(self, written: list[Written], text: str) -> Iterator[Written]:
        """Tell "Roy's by the desk" from "Roy's desk" by the word that follows."""
        for word, after in zip(written, [*written[1:], None], strict=True):
            if after and not after.pause and _ends_in_clitic(text, word.start, word.end):
                is_named = (key_of(word.form), key_of(after.form)) in self._name_pairs
                is_verbal = self.senses(after.form).keys() - NOMINAL or after.form.endswith("ing")
                if is_verbal and not is_named and len(word.form) > 1:
                    yield word._replace(form=word.form[:-1], end=word.end - 2)
                    word = Written("is", "", word.end - 2, word.end)
            yield word

    def _words(self, written: Iterable[Written]) -> list[Word]:
        words: list[Word] = []
        for typed, pause, start, end in written:
            if words and not pause and self._is_stutter(words[-1], typed):
                continue
            if words and not pause and self._is_one_name_word(words[-1].typed, typed):
                first = words.pop()
                typed, pause, start = first.typed + typed, first.pause, first.start
            entries = self._look_up(typed, self._respell)
            if entries[0].form != typed and words and self._may_describe(words[-1], entries[0]):
                entries = self._look_up(typed, False)
            for entry in entries:
                words.append(Word(*entry, pause, start, end))
                pause = ""
        return words

    def _may_describe(self, before: Word, respelled: _Entry) -> bool:
        """Whether a strange word is more likely a learned one than a slip: "the dax" is no "the day"."""
        in_noun_phrase = "adjective" in before.senses or before.form in ("the", "a", "an")
        is_noun = (
            respelled.in_names
            or respelled.form in self._synonym_forms
            or not NOMINAL.isdisjoint(respelled.senses)
        )
        return in_noun_phrase and not is_noun and respelled.form not in _SIDES

    def _is_stutter(self, before: Word, typed: str) -> bool:
        return (
            before.typed == typed
            and typed != "not"
            and not before.key.isdigit()
            and (before.key, before.key) not in self._name_pairs
            and (
                before.key not in self._names
                or "" not in self._names[before.key]
                or not before.senses
            )
        )

    def _is_one_name_word(self, first: str, second: str) -> bool:
        """Whether two words are one that was typed apart, as in "book case"."""
        return (
            first + second in self._name_forms
            and first.isalpha()
            and min(len(first), len(second)) > 2
            and (key_of(first), key_of(second)) not in self._name_pairs
        )

    def _look_up_anew(self, typed: str, respell: bool) -> list[_Entry]:
        is_known = (
            typed in self._phrase_words
            or typed in self._synonym_forms
            or key_of(typed) in self._name_keys
        )
        forms = () if is_known or not respell else self._speller.respell(typed)
        entries = []
        for form in forms or (typed,):
            key, senses = key_of(form), self.senses(form)
            in_names = key in self._name_keys
            if key[0].isdigit() and not senses:
                tag = symbol = "<number>"
            elif senses or form in _built_in_words():
                tag, symbol = _tag_of(senses) or "<bound>", form
            elif in_names:
                tag = symbol = "<target_part>" if key in self._target_keys else "<part>"
            else:
                tag, symbol = _suffix_tag(form), form
            entries.append(
                _Entry(form, form if len(forms) > 1 else typed, key, senses, tag, symbol, in_names)
            )
        return entries

    def _find_names(self, words: list[Word], text: str) -> list[int]:
        """Mark the words of each name, longest first. Gives the length of the name at each word."""
        keys = [word.key for word in words]
        lengths = [0] * len(words)
        free_from = 0
        for start, key in enumerate(keys):
            if start < free_from or key not in self._names:
                continue
            for end, named in reversed(list(_matches(self._names, keys, start))):
                if self._is_name(named, words, start, end, text):
                    for word in words[start:end]:
                        word.named = named.kind
                        word.tag = word.symbol = f"<{named.kind}>"
                    for word in words[start + 1 : end]:
                        word.pause = ""
                    lengths[start], free_from = end - start, end
                    break
        for before, word in pairwise(words):
            word.continues_name = word.in_names and (before.key, word.key) in self._name_pairs
            if word.pause == STOP and before.form in ABBREVIATIONS and text[word.start].islower():
                word.pause = ""
        return lengths

    def _is_name(self, named: _Named, words: list[Word], start: int, end: int, text: str) -> bool:
        if not named.punctuated and any(
            words[i].pause and words[i - 1].form not in ABBREVIATIONS and len(words[i - 1].form) > 1
            for i in range(start + 1, end)
        ):
            return False
        if not named.doubtful and not words[start].senses and words[start].tag != "<bound>":
            return True
        if _is_quoted(text, words[start].start, words[end - 1].end):
            return True
        if self._is_within_phrase(words, start, end):
            return False
        return not named.doubtful or _stands_as_name(words, start, end)

    def _is_within_phrase(self, words: list[Word], start: int, end: int) -> bool:
        """Whether a relation goes on past the name: "at the entrance of the barn"."""
        first = max(0, start - 3)
        forms = [word.form for word in words[first : end + 4]]
        return any(
            first + phrase_end > end and "relation" in known.senses
            for begin in range(start - first + 1)
            for phrase_end, known in _matches(_built_in_trie(), forms, begin)
            if not any(word.pause for word in words[first + begin + 1 : first + phrase_end])
        )

    def _sentence(self, words: list[Word], names: list[int], closing: str) -> Sentence:
        words[0].pause = ""
        spans: list[list[Span]] = []
        for start, word in enumerate(words):
            if word.named:
                name = Span(start, start + names[start], word.tag, _NO_SENSES)
                spans.append([name] if names[start] else [])
                continue
            found = []
            for trie in self._phrase_tries:
                node, end = trie.get(word.form), start + 1
                while node:
                    if known := node.get(""):
                        found.append(Span(start, end, known.tag, known.senses))
                    if end == len(words) or words[end].pause or words[end].named:
                        break
                    node, end = node.get(words[end].form), end + 1
            if word.key.isdigit() and start + 1 < len(words) and "unit" in words[start + 1].senses:
                found = [_distance(word, words[start + 1], start)] * (not words[start + 1].pause)
            if len(self._phrase_tries) > 1:
                found = sorted({span.end: span for span in found}.values())
            spans.append(found)
        return Sentence(words, spans, closing)


def _distance(number: Word, unit: Word, start: int) -> Span:
    is_short = len(number.key) == 1 or number.key == "10"
    value = "short" if is_short and unit.senses["unit"] == "short" else ""
    return Span(start, start + 2, "distance", {"distance": value})


def _opens_repair(words: list[Word]) -> bool:
    phrases = [known for _, known in _matches(_built_in_trie(), [word.form for word in words], 0)]
    return bool(phrases) and not phrases[-1].senses.keys().isdisjoint(("repair", "retraction"))


def _ends_in_clitic(text: str, start: int, end: int) -> bool:
    return text[start + 1 : end].lower().endswith(("'s", "\u2019s"))


def _is_quoted(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 3) : start], text[end : end + 3]
    return any(q in before for q in _OPENING_QUOTES) and any(q in after for q in _CLOSING_QUOTES)


def _stands_as_name(words: list[Word], start: int, end: int) -> bool:
    """Whether an everyday word is where only a name could be: "by the exit", "Will is near on"."""
    before = words[start - 1] if start and not words[start].pause else None
    after = words[end] if end < len(words) and not words[end].pause else None
    if before and before.named:
        return False
    follows = before.senses.keys() if before else set()
    precedes = after.senses.keys() if after and not after.named else set()
    if "determiner" in follows and "relative" not in follows:
        return not (after and after.in_names and not precedes)
    if before and not follows.isdisjoint(_BEFORE_NAME):
        return not after or not precedes.isdisjoint(_AFTER_NAME)
    if before and before.form in ("and", "or") and not after:
        return True
    return not precedes.isdisjoint(("be", "was")) and follows.isdisjoint(("be", "certainty"))


def _suffix_tag(form: str) -> str:
    if len(form) == 1:
        return "<letter>"
    suffix = next((s for s in ("ing", "ed", "ly", "s") if form.endswith(s) and len(form) > 4), "")
    return f"<word>{suffix}"


def _tag_of(senses: Senses) -> str:
    return "+".join(sorted(senses))


def _own_phrases(world: World) -> dict[str, Senses]:
    """The world's relations and actions. They replace any built-in meaning of the same words."""
    return {
        " ".join(split_words(spelling)): {kind: name.name}
        for kind, names in (("relation", world.relations), ("action", world.actions))
        for name in names
        for spelling in name.spellings
    }


def _phrase_trie(phrases: dict[str, Senses]) -> Trie:
    trie: Trie = {}
    for phrase, senses in phrases.items():
        _insert(trie, phrase.split(), _Known(senses, _tag_of(senses)))
    return trie


@cache
def _built_in_trie() -> Trie:
    return _phrase_trie(built_in_phrases())


@cache
def _built_in_words() -> frozenset[str]:
    return frozenset(word for phrase in built_in_phrases() for word in phrase.split())


def _insert(trie: Trie, words: Sequence[str], entry: object, replace: bool = True) -> None:
    for word in words:
        trie = trie.setdefault(word, {})
    if replace or "" not in trie:
        trie[""] = entry


def _matches(trie: Trie, words: Sequence[str], start: int) -> Iterator[tuple[int, Any]]:
    """The end and the entry of each phrase in the trie that starts at `start`, shortest first."""
    for end in range(start, len(words)):
        if words[end] not in trie:
            return
        trie = trie[words[end]]
        if "" in trie:
            yield end + 1, trie[""]
