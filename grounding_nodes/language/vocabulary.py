"""Reads an utterance into sentences, with all that one world knows of their words."""

from __future__ import annotations

from itertools import pairwise

from grounding_nodes.language.phrasebook import NO_SENSES, Phrasebook
from grounding_nodes.language.proofreading import LETTER, PART, Proofreader
from grounding_nodes.language.sentence import Sentence, Span, Word
from grounding_nodes.language.spotting import NameSpotter
from grounding_nodes.language.words import ABBREVIATIONS, COMMA, STOP, pause_of
from grounding_nodes.language.world import World

_LONGEST_REPAIR = 4


class Vocabulary:
    """Training passes `respell=False`, since its sentences have no slips to correct."""

    def __init__(self, world: World, respell: bool = True) -> None:
        self.phrasebook = Phrasebook(world)
        self._names = NameSpotter(world, self.phrasebook)
        self._proofreader = Proofreader(world.synonyms, self.phrasebook, self._names, respell)

    def read(self, text: str) -> list[Sentence]:
        words = self._proofreader.read(text)
        if not words:
            return []
        name_lengths = self._names.mark(words, text)
        starts = [0]
        for place in range(1, len(words)):
            if words[place].pause == STOP:
                words[place].pause = self._strength_of_stop(words, place, text)
            if words[place].pause not in ("", COMMA):
                starts.append(place)
        closings = [words[start].pause for start in starts[1:]] + [pause_of(text[words[-1].end :])]
        return [
            self._sentence(words[start:end], name_lengths[start:end], closing)
            for (start, end), closing in zip(pairwise([*starts, len(words)]), closings, strict=True)
        ]

    def _strength_of_stop(self, words: list[Word], place: int, text: str) -> str:
        """The stop in "Elm St. by" is none, and a repair stays with the sentence that it mends."""
        if words[place - 1].form in ABBREVIATIONS and text[words[place].start].islower():
            return ""
        ahead = words[place : place + _LONGEST_REPAIR]
        spans = self.phrasebook.spans(ahead, 0, [word.form for word in ahead])
        is_repair = spans and not spans[-1].senses.keys().isdisjoint(("repair", "retraction"))
        return COMMA if is_repair else STOP

    def _sentence(self, words: list[Word], name_lengths: list[int], closing: str) -> Sentence:
        words[0].pause = ""
        forms = [word.form for word in words]
        spans = []
        for start, (word, length) in enumerate(zip(words, name_lengths, strict=True)):
            if length:
                spans.append([Span(start, start + length, word.tag, NO_SENSES)])
            elif word.named or word.tag in (LETTER, PART):
                spans.append([])
            else:
                spans.append(self.phrasebook.spans(words, start, forms))
        return Sentence(words, spans, closing)
