"""From words as typed to words as meant: synonyms, "Roy's", stutters and slips."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from grounding_nodes.language.phrasebook import NO_SENSES, Phrasebook, built_in_words, tag_of
from grounding_nodes.language.phrases import NOMINAL, Senses
from grounding_nodes.language.sentence import Word
from grounding_nodes.language.small_words import mend_small_words
from grounding_nodes.language.spelling import Speller, respell_in_relation
from grounding_nodes.language.spotting import NameSpotter
from grounding_nodes.language.trie import Trie
from grounding_nodes.language.words import RESPELLINGS, Written, key_of, read_words, split_words

LETTER, PART = "<letter>", "<part>"
_CLITICS = ("'s", "\u2019s")
_OPENS_PREDICATE = frozenset({"broken", "spotted", "made", "taken", "set", "dug"})
"""Words that follow "is" or "has", though they are adjectives or mean nothing alone."""
_LONGEST_OWNER = 6
_SHORT = 4
"""Letters. A made-up word this short is one slip from some known word more often than not."""


class _Entry(NamedTuple):
    """What is known of a word wherever it stands: the first fields of `Word`."""

    form: str
    typed: str
    key: str
    senses: Senses
    tag: str
    symbol: str
    in_names: bool


class Proofreader:
    def __init__(
        self, synonyms: Mapping[str, str], phrasebook: Phrasebook, names: NameSpotter, respell: bool
    ) -> None:
        self._phrasebook = phrasebook
        self._names = names
        self._respell = respell
        self._synonyms: Trie[list[str]] = Trie()
        for said, meant in synonyms.items():
            self._synonyms.add(split_words(said), split_words(meant))
        self._known = phrasebook.words | names.synonym_forms | RESPELLINGS
        self._entry = lru_cache(maxsize=20_000)(self._entry_anew)

    def read(self, text: str) -> list[Word]:
        written = mend_small_words(read_words(text))
        if self._synonyms.root:
            written = list(self._with_synonyms(written))
        if "'" not in text and "\u2019" not in text:
            return self._words(written)
        words = self._words(list(self._with_is(_sides_first(written, text), text)))
        for word in words:
            word.possessive = _has_clitic(text, word) and word.typed not in self._names.forms
        return words

    def _with_synonyms(self, written: list[Written]) -> Iterator[Written]:
        forms = [word.form for word in written]
        start = 0
        while start < len(written):
            matches = self._synonyms.matches(forms, start)
            end, meant = matches[-1] if matches else (start + 1, [forms[start]])
            for place, form in enumerate(meant):
                pause = "" if place else written[start].pause
                yield Written(form, pause, written[start].start, written[end - 1].end)
            start = end

    def _with_is(self, written: list[Written], text: str) -> Iterator[Written]:
        """Tell "Roy's by the desk" from "Roy's desk" by the word that follows."""
        for word, after in zip(written, [*written[1:], None], strict=False):
            if after and not after.pause and len(word.form) > 1 and _has_clitic(text, word):
                is_named = (key_of(word.form), key_of(after.form)) in self._names.pairs
                if not is_named and self._may_follow_is(after.form):
                    yield word._replace(form=word.form[:-1], end=word.end - 2)
                    word = Written("is", "", word.end - 2, word.end)
            yield word

    def _may_follow_is(self, form: str) -> bool:
        entry = self._entry(form, form)
        if self._respell and not entry.in_names and form not in self._known:
            entry = self._respelled(None, form, "")[0]
        is_grammar = entry.tag == "<number>" or not NOMINAL.issuperset(entry.senses)
        is_grammar |= entry.form in _OPENS_PREDICATE
        return is_grammar or entry.form.endswith(("ing", "ed", "ly"))

    def _words(self, written: list[Written]) -> list[Word]:
        words: list[Word] = []
        for place, (typed, pause, start, end) in enumerate(written):
            if words and not pause:
                if typed == words[-1].typed and self._is_stutter(words[-1]):
                    continue
                if words[-1].typed + typed in self._names.forms and self._is_split(
                    words[-1], typed
                ):
                    first = words.pop()
                    typed, pause, start = first.typed + typed, first.pause, first.start
            entry = self._entry(typed, typed)
            if entry.senses and words and not pause:
                is_last = place + 1 == len(written) or bool(written[place + 1].pause)
                if tag := self._tag_in_name(words[-1], entry, is_last):
                    entry = entry._replace(senses=NO_SENSES, tag=tag)
            entries: Iterable[_Entry] = (entry,)
            if self._respell and not entry.in_names and typed not in self._known:
                after = written[place + 1].form if place + 1 < len(written) else ""
                entries = self._respelled(words[-1] if words else None, typed, after)
            for entry in entries:
                words.append(Word(*entry, pause, start, end))
                pause = ""
        return words

    def _respelled(self, before: Word | None, typed: str, after: str) -> list[_Entry]:
        meant = respell_in_relation(before.form if before else "", typed, after)
        if meant != typed:
            return [self._entry(meant, typed)]
        forms = split_words(" ".join(self._speller.respell(typed)))  # "isnt" is two words
        if len(forms) == 2:
            return [self._entry(form, form) for form in forms]
        entry = self._entry(forms[0] if forms else typed, typed)
        return [self._entry(typed, typed) if self._may_describe(before, entry) else entry]

    def _may_describe(self, before: Word | None, respelled: _Entry) -> bool:
        """Whether a strange word is a learned one rather than a slip: "the dax" is no "the day"."""
        if not before or not ("adjective" in before.senses or before.form in ("the", "a", "an")):
            return False
        is_noun = respelled.in_names or respelled.form in self._names.synonym_forms
        is_noun = is_noun or not NOMINAL.isdisjoint(respelled.senses)
        return not is_noun and len(respelled.form) <= _SHORT

    def _tag_in_name(self, before: Word, entry: _Entry, is_last: bool) -> str:
        """The tag of an everyday word that is here part of a name, such as "in dispatch".

        The E of "gate E" is not east, which would leave "gate" to mean the only one, gate C.
        """
        word = entry.form
        if len(word) > 1:
            is_part = entry.in_names and entry.tag == "filler" and "relation" in before.senses
            return PART if is_part else ""
        if before.key in self._names.numbered:
            return LETTER if word.isalpha() and (is_last or word != "i") else ""
        return LETTER if before.in_names and word == "a" and is_last else ""

    def _is_stutter(self, word: Word) -> bool:
        """ "The the" is one word typed twice, but "not not", "1 1" and "Bora Bora" are not."""
        is_meant = word.form == "not" or word.key[0].isdigit() or (word.in_names and word.senses)
        return not is_meant and (word.key, word.key) not in self._names.pairs

    def _is_split(self, first: Word, second: str) -> bool:
        """Whether two words are one that was typed apart, as in "book case"."""
        is_long = first.typed.isalpha() and min(len(first.typed), len(second)) > 2
        return is_long and (first.key, key_of(second)) not in self._names.pairs

    def _entry_anew(self, form: str, typed: str) -> _Entry:
        key, senses = key_of(form), self._phrasebook.senses(form)
        in_names = key in self._names.keys
        if key[0].isdigit() and not senses:
            tag = symbol = "<number>"
        elif senses or form in built_in_words():
            tag, symbol = tag_of(senses) or "<bound>", form
        elif in_names:
            tag = symbol = "<target_part>" if key in self._names.target_keys else PART
        else:
            tag, symbol = _tag_by_ending(form), form
        return _Entry(form, typed, key, senses, tag, symbol, in_names)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._known, self._names.forms | self._names.plurals)


def _sides_first(written: list[Written], text: str) -> list[Written]:
    """Read "on the desk's left" as "on the left of the desk"."""
    words: list[Written] = []
    for word, after in zip(written, [*written[1:], None], strict=False):
        if word.form == "side" and words and words[-1].end == word.start:
            continue
        is_side = word.form in ("left", "right") and words and _has_clitic(text, words[-1])
        if is_side and (not after or after.pause or after.form in ("side", "and", "but")):
            recent = range(max(0, len(words) - _LONGEST_OWNER), len(words))
            if openings := [i for i in recent if words[i].form in ("to", "on", "at")]:
                owner, at = words.pop(), words[openings[-1]]
                side = (Written(form, "", at.start, at.end) for form in ("the", word.form, "of"))
                words[openings[-1] + 1 : openings[-1] + 1] = side
                end = after.start if after and after.form == "side" else word.end
                word = Written(owner.form[:-1], "", owner.start, end)
        words.append(word)
    return words


def _has_clitic(text: str, word: Written | Word) -> bool:
    return text[word.start + 1 : word.end].lower().endswith(_CLITICS)


def _tag_by_ending(form: str) -> str:
    if len(form) == 1:
        return LETTER
    ending = next((end for end in ("ing", "ed", "ly", "s") if form.endswith(end)), "")
    return f"<word>{ending}" if len(form) > _SHORT else "<word>"
