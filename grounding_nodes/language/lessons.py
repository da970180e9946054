"""What corrections teach, and how it is applied.

A lesson is `{"version": 1, "text": …, "meant": …, "phrases": [[slot, meant, words], …]}`. With
phrases it teaches those, in every sentence. Without, it teaches that this one text is to be read
as `meant`. A slip of the operator's own ("the desk, no, I meant the fern") teaches nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.matching import Finding
from grounding_nodes.language.phrases import (
    ACTION,
    LANDMARK,
    NONE,
    RELATION,
    TARGET,
    built_in_phrases,
)
from grounding_nodes.language.replies import asks_where
from grounding_nodes.language.statement import AMBIGUOUS, ANY, UNKNOWN_ACTION, Lesson
from grounding_nodes.language.strays import is_stray
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.wording import relation_words
from grounding_nodes.language.words import is_code, keys_of, split_words
from grounding_nodes.language.world import MOST_NAME_WORDS, World

_VERSION = 1


class Lessons:
    """Of two lessons about the same words, the later one holds."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._phrases: dict[str, Sequence[str]] = {}
        self._texts: dict[tuple[str, ...], str] = {}
        for lesson in lessons:
            self.add(lesson)

    def add(self, lesson: Lesson) -> None:
        if lesson.get("version") != _VERSION:
            raise GroundingError(
                "a stored correction comes from a newer release; upgrade to read it"
            )
        for slot, meant, words in lesson["phrases"]:
            self._phrases[words] = (slot, meant, words)
        self._texts.pop(_key(lesson["text"]), None)
        if not lesson["phrases"]:
            self._texts[_key(lesson["text"])] = lesson["meant"]

    def phrases(self) -> Iterable[Sequence[str]]:
        return self._phrases.values()

    def meant_by(self, text: str) -> str | None:
        return self._texts.get(_key(text)) if self._texts else None


def draw_lesson(
    world: World,
    text: str,
    heard: Sequence[Finding],
    meant: str,
    corrected: Sequence[Finding],
    spoken: bool,
) -> Lesson | None:
    """What to learn from having read `text` as `heard`, when `meant` gives `corrected`.

    People mostly correct themselves in speech, and the robot through the `correction` topic. So a
    spoken correction teaches only where the robot had to guess.
    """
    reported = [finding for finding in heard if finding.assertion.template] or heard
    if [f.claim for f in heard if not f.reason] == [finding.claim for finding in corrected]:
        return None
    if any(finding.reason == AMBIGUOUS or _needs_context(finding) for finding in reported):
        return None
    if len(reported) == len(corrected):
        pairs = list(zip(reported, corrected, strict=True))
        spellings = {keys_of(spelling) for name in world.landmarks for spelling in name.spellings}
        if any(_is_slip(old, new, spellings, spoken) for old, new in pairs):
            return None
        phrases = dict.fromkeys(phrase for old, new in pairs for phrase in _phrases(old, new))
    elif all(map(_is_plain, heard)) or (spoken and not corrected):
        return None
    else:
        phrases = {}
    return {"version": _VERSION, "text": text, "meant": meant, "phrases": list(map(list, phrases))}


def _phrases(old: Finding, new: Finding) -> Iterator[tuple[str, str, str]]:
    before, after = old.claim, new.claim
    landmark, strange = _landmark_words(old), old.assertion.strange
    if after.landmark not in ("", before.landmark) and _is_free(landmark):
        yield LANDMARK, after.landmark, landmark
    if after.target not in ("", ANY, before.target) and _is_free(old.subject.said):
        yield TARGET, after.target, old.subject.said
    if not _is_free(strange):
        return
    if after.action and (old.reason == UNKNOWN_ACTION or not old.assertion.action):
        yield ACTION, after.action, strange
    elif after.relation and (old.reason or not old.assertion.relation):
        yield RELATION, after.relation, strange


def _is_free(words: str) -> bool:
    """Whether the words can take a new meaning. "Me" and "room" cannot."""
    senses = built_in_phrases().get(words, {})
    return 0 < len(words.split()) <= MOST_NAME_WORDS and senses in ({}, {"relation": "unknown"})


def _is_slip(old: Finding, new: Finding, spellings: set[tuple[str, ...]], spoken: bool) -> bool:
    """Whether the operator now says something other than what they plainly said before."""
    before, after = old.claim, new.claim
    if before.landmark != after.landmark and old.assertion.landmark:
        said = keys_of(_landmark_words(old))
        is_other_number = any(map(is_code, said)) and any(map(is_code, keys_of(after.landmark)))
        is_name = said in spellings or (before.landmark and not _is_free(_landmark_words(old)))
        return bool(is_name or is_other_number)
    if (before.target, before.description) != (after.target, after.description):
        return not (old.reason or old.subject.said)
    if old.reason or any(map(is_stray, old.clause.tokens)):
        return False
    phrases = {token.phrase for token in old.clause.tokens}
    changed = {was for was, now in zip(before, after, strict=True) if was != now}
    return spoken or any(
        not isinstance(value, str)
        or value in ("", "know", "think")
        or relation_words(value) in phrases
        for value in changed
    )


def _is_plain(finding: Finding) -> bool:
    return not finding.reason and not any(map(is_stray, finding.clause.tokens))


def _needs_context(finding: Finding) -> bool:
    """Whether the same words could rightly mean something else another time."""
    tokens = finding.clause.tokens
    return asks_where(finding) or any("pronoun" in t.senses for t in tokens if t.label != NONE)


def _landmark_words(finding: Finding) -> str:
    token = finding.assertion.landmark
    if not isinstance(token, Token):
        return ""
    words = token.words[1:] if "determiner" in token.words[0].senses else token.words
    return " ".join(dict.fromkeys(word.typed for word in words))


def _key(text: str) -> tuple[str, ...]:
    return (*split_words(text), "?" * ("?" in text))
