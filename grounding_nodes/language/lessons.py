"""What corrections teach, and how it is applied.

A lesson is `{"version": 1, "said": …, "meant": …, "phrases": [[slot, meant, words], …]}`. With
phrases it teaches those, in every sentence. Without, it teaches that this one utterance is to be
read as `meant`. A slip of the operator's own ("the desk, no, I meant the fern") teaches nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from grounding_nodes.language.matching import Finding
from grounding_nodes.language.phrases import ACTION, LANDMARK, RELATION, TARGET, built_in_phrases
from grounding_nodes.language.statement import ANY, Lesson
from grounding_nodes.language.strays import is_stray
from grounding_nodes.language.subjects import AMBIGUOUS
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.templates import INCOMPLETE
from grounding_nodes.language.wording import relation_words
from grounding_nodes.language.words import split_words
from grounding_nodes.language.world import MOST_NAME_WORDS, World

_VERSION = 1


class Lessons:
    """Of two lessons about the same words, the later one holds."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._phrases: dict[str, Sequence[str]] = {}
        self._utterances: dict[tuple[str, ...], str] = {}
        for lesson in lessons:
            self.add(lesson)

    def add(self, lesson: Lesson) -> None:
        for slot, meant, words in lesson["phrases"]:
            self._phrases[words] = (slot, meant, words)
        self._utterances.pop(_key(lesson["said"]), None)
        if not lesson["phrases"]:
            self._utterances[_key(lesson["said"])] = lesson["meant"]

    def phrases(self) -> Iterable[Sequence[str]]:
        return self._phrases.values()

    def reworded(self, text: str) -> str:
        return self._utterances.get(_key(text), text) if self._utterances else text


def draw_lesson(
    world: World,
    said: str,
    heard: Sequence[Finding],
    meant: str,
    corrected: Sequence[Finding],
) -> Lesson | None:
    """What to learn from having read `said` as `heard`, when `meant` gives `corrected`."""
    if any(finding.reason for finding in corrected) or not heard:
        return None
    if [f.claim for f in heard if not f.reason] == [f.claim for f in corrected]:
        return None
    if any(f.reason == AMBIGUOUS or _depends_on_context(f) for f in heard):
        return None
    pairs = list(zip(heard, corrected, strict=True)) if len(heard) == len(corrected) else []
    names = {tuple(split_words(s)) for name in world.landmarks for s in name.spellings}
    if any(_is_slip(old, new, names) for old, new in pairs):
        return None
    if not pairs and all(_is_flawless(finding) for finding in heard):
        return None
    phrases = list(dict.fromkeys(phrase for old, new in pairs for phrase in _phrases(old, new)))
    return {"version": _VERSION, "said": said, "meant": meant, "phrases": list(map(list, phrases))}


def without_phrases(lesson: Lesson) -> Lesson:
    return lesson | {"phrases": []}


def _phrases(old: Finding, new: Finding) -> Iterator[tuple[str, str, str]]:
    words = _landmark_words(old)
    if new.claim.landmark and old.claim.landmark != new.claim.landmark and _is_new(words):
        yield LANDMARK, new.claim.landmark, " ".join(words)
    is_named = new.claim.target not in ("", ANY)
    if is_named and old.claim.target != new.claim.target and _is_new(old.subject.said.split()):
        yield TARGET, new.claim.target, old.subject.said
    strange = old.assertion.strange
    if _is_new(strange.split()):
        if new.claim.action and new.claim.action != old.assertion.action.removesuffix(
            "moving" if old.reason else ""
        ):
            yield ACTION, new.claim.action, strange
        elif new.claim.relation and old.assertion.relation in ("", "unknown"):
            yield RELATION, new.claim.relation, strange


def _is_new(words: Sequence[str]) -> bool:
    """Whether the words are free to take a meaning. "Me" and "the room" are not."""
    senses = built_in_phrases().get(" ".join(words), {})
    return 0 < len(words) <= MOST_NAME_WORDS and senses in ({}, {"relation": "unknown"})


def _is_slip(old: Finding, new: Finding, names: set[tuple[str, ...]]) -> bool:
    """Whether the operator now says something else than what they plainly said before."""
    before, after = old.claim, new.claim
    words = _landmark_words(old)
    if before.landmark != after.landmark and words:
        is_other_number = any(word.isdigit() or len(word) == 1 for word in words)
        if (
            words in names
            or is_other_number
            or old.landmark.probability == 1
            and not _was_taught(old, names)
        ):
            return True
    if old.reason:
        return False
    if before[1:3] != after[1:3] and not old.subject.said:
        return True
    phrases = {token.phrase for token in old.clause.tokens}
    return (
        (before.relation != after.relation and relation_words(before.relation) in phrases)
        or (before.modifier != after.modifier and before.modifier in phrases)
        or (before.action != after.action and before.action in phrases)
        or (before[::3][:2] != after[::3][:2] and _is_flawless(old))
    )


def _was_taught(finding: Finding, names: set[tuple[str, ...]]) -> bool:
    token = finding.assertion.landmark
    return isinstance(token, Token) and not token.senses and _landmark_words(finding) not in names


def _is_flawless(finding: Finding) -> bool:
    return (
        not finding.reason
        and not finding.subject.said
        and finding.landmark.method in ("", "exact")
        and not any(map(is_stray, finding.clause.tokens))
    )


def _depends_on_context(finding: Finding) -> bool:
    tokens = finding.clause.tokens
    is_unfinished = finding.reason == INCOMPLETE and not any(map(is_stray, tokens))
    return is_unfinished or any("pronoun" in t.senses for t in tokens if t.label != "none")


def _landmark_words(finding: Finding) -> tuple[str, ...]:
    token = finding.assertion.landmark
    if not isinstance(token, Token):
        return ()
    words = [word.typed for word in token.words]
    return tuple(words[1:] if "determiner" in token.words[0].senses else words)


def _key(text: str) -> tuple[str, ...]:
    return (*split_words(text), "?" * ("?" in text))
