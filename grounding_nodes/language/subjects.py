"""Who a token labelled target is: a named target, any target, nobody, or someone described."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grounding_nodes.language.names import MOST_ALTERNATIVES, NameIndex
from grounding_nodes.language.sentence import Word
from grounding_nodes.language.statement import AMBIGUOUS, ANY, NOT_A_TARGET
from grounding_nodes.language.synonyms import reworded
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.vectors import embed
from grounding_nodes.language.words import each

_LONGEST_DESCRIPTION = 8
_CLEAR_LEAD = 0.1
"""In cosine: "car" is this much closer to Honda than to Bike."""
_WHEREABOUTS = frozenset({"position", "location", "whereabouts", "current"})
"""Left out of "Roy's current position is …"."""
_GRAMMAR = (
    *("negation", "nobody", "determiner", "pronoun", "speaker", "you", "be", "was", "have"),
    *("question", "condition", "wish", "future", "certainty", "repair", "noun", "anyone", "but"),
)
_ARTICLES = frozenset(each("the a an my our your his their no"))
_QUANTITY = frozenset(
    each("""
    no of couple few several pair group bunch lots lot many multiple at least all both single
    kind sort other same more last next not plenty dozen dozens loads tons hundreds scores
    """)
)
_COLLECTIVE = frozenset(
    each(
        "crowd handful herd flock pack team line queue gang swarm number cluster family trio convoy"
    )
)


class Subject(NamedTuple):
    target: str = ANY
    description: str = ""
    probability: float = 1.0
    nobody: bool = False
    particular: bool = False
    """Whether one unnamed target is meant ("he"), so that a denial says nothing of others."""
    proviso: str = ""
    """A noun that makes this a target only if the robot has learned it from its sensors."""
    reason: str = ""
    alternatives: tuple[str, ...] = ()
    said: str = ""
    """The words that were taken for a name, when they do not spell one."""


class SubjectMatcher:
    def __init__(self, targets: NameIndex, landmarks: NameIndex, vectors: bool) -> None:
        self._targets = targets
        self._landmarks = landmarks
        self._use_vectors = vectors

    def match(self, token: Token) -> Subject:
        senses, words = token.senses, token.words
        if words[-1].possessive:
            return Subject(reason=NOT_A_TARGET)  # "Roy's bag", if the bag was labelled apart
        if "nobody" in senses:
            return Subject(nobody=True)
        if "anyone" in senses:
            return Subject(particular=words[-1].form == "them")
        forms = tuple([word.form for word in words])
        if not senses or words[0].named:
            if names := self._targets.exact(forms):
                return _named(names, 1.0 if words[-1].form == words[-1].typed else 0.96)
        elif "speaker" in senses or "you" in senses:
            return Subject(reason=NOT_A_TARGET)
        words = [word for word in words if word.form not in _WHEREABOUTS] or words
        start = _skip_quantity(words)
        nobody = any(word.form in ("no", "zero", "0") for word in words[:start])
        subject = self._match_rest(words[start:], forms)
        return subject._replace(nobody=True) if nobody else subject

    def _match_rest(self, words: Sequence[Word], forms: tuple[str, ...]) -> Subject:
        describing = list(words)
        nouns: list[Word] = []
        while describing and is_noun(describing[-1]):
            nouns.append(describing.pop())
        if len(describing) > 1 and "thing" in describing[-1].senses:
            nouns.append(describing.pop())
        if not words and forms[-1] in _ARTICLES:
            return Subject(reason=NOT_A_TARGET)
        if not describing:
            return Subject(particular=forms[0] in ("this", "that", "one") or forms[-1] == "one")
        said = " ".join(word.form for word in words)
        if len(describing) > _LONGEST_DESCRIPTION or (not nouns and self._landmarks.exact(forms)):
            return Subject(reason=NOT_A_TARGET)
        is_one = bool(nouns) and nouns[0].form in ("one", "ones")
        is_learned = is_one and any(word.form != word.typed for word in describing)
        if named := None if is_learned else self._by_name(describing, [] if is_one else nouns):
            return named._replace(said=said)
        if not is_learned and any(map(_is_no_describing_word, describing)):
            return Subject(reason=NOT_A_TARGET, said=said)
        description = " ".join(word.typed for word in describing)  # "blick" may be no slip
        if nouns or all(map(is_adjective, describing)):
            return Subject("", description)
        if len(forms) == 1 and (close := self._targets.match(forms).alternatives):
            return Subject(reason=NOT_A_TARGET, alternatives=close, said=said)
        return Subject("", description, proviso=describing[-1].typed, said=said)

    def _by_name(self, words: Sequence[Word], nouns: Sequence[Word]) -> Subject | None:
        """A target's name with a title or noun, a part of it, or a synonym."""
        if len(words) > 1 and is_noun(words[0]) and words[-1].named == "target":
            words = words[1:]
        forms = tuple(word.form for word in words)
        if names := self._targets.exact(forms):
            return _named(names, 0.98)
        keys = tuple(word.key for word in words)
        if all(word.senses.get("adjective") == "" for word in words):
            return None  # "the big one" need not be Big Joe, though the red car is the Red Honda
        for phrase in (keys, *reworded(keys)):
            if names := self._targets.containing(phrase):
                return _named(self._likest(names, keys, nouns), 0.95)
        found = self._targets.match(forms + tuple(noun.form for noun in nouns if noun.in_names))
        if found.method in ("part", "spelling") and any(word.in_names for word in words):
            return Subject(found.name, probability=found.probability)
        return None

    def _likest(self, names: list[str], keys: Sequence[str], nouns: Sequence[Word]) -> list[str]:
        """Of the Red Bike and the Red Honda, the one that is "the red car"."""
        noun = next((noun.form for noun in nouns if noun.named), None)
        if len(names) == 1 or not noun or not self._use_vectors:
            return names
        rests = [" ".join(w for w in name.lower().split() if w not in keys) for name in names]
        cosines = [float(embed(rest) @ embed(noun)) for rest in rests]
        return [n for n, c in zip(names, cosines, strict=True) if c > max(cosines) - _CLEAR_LEAD]


def each_described(token: Token) -> list[Token]:
    """ "The red and green ones" are two subjects, and "the red and green one" is one."""
    *describing, noun = token.words
    joints = [place for place, word in enumerate(describing) if word.form == "and"]
    if len(joints) != 1 or not (is_noun(noun) and noun.form.endswith("s")):
        return [token]
    halves = describing[: joints[0]], describing[joints[0] + 1 :]
    return [replace(token, words=[*half, noun]) for half in halves if half]


def _named(names: Sequence[str], probability: float) -> Subject:
    if len(names) > 1:
        return Subject(reason=AMBIGUOUS, alternatives=tuple(names[:MOST_ALTERNATIVES]))
    return Subject(names[0], probability=probability)


def _skip_quantity(words: Sequence[Word]) -> int:
    """How many words at the start only count or point: "two of the", "no other"."""
    for place, word in enumerate(words):
        counts = word.key.isdigit() or word.form in _QUANTITY or "determiner" in word.senses
        gathers = word.form in _COLLECTIVE and len(words) > place + 2
        if not (counts or gathers):
            return place
    return len(words)


def is_adjective(word: Word) -> bool:
    return "adjective" in word.senses


def is_noun(word: Word) -> bool:
    return word.named == "noun" or "noun" in word.senses or "anyone" in word.senses


def _is_no_describing_word(word: Word) -> bool:
    """A number, a name, or a word of grammar: "robot 7", "Roy's bag", "not the one"."""
    if word.typed != word.form:
        return word.named == "target"
    is_grammar = not word.senses.keys().isdisjoint(_GRAMMAR)
    is_scrap = word.form.isascii() and len(word.form) <= 2  # as "ni" in "ni one"
    return (
        is_grammar or is_scrap or word.form[0].isdigit() or word.named in ("target", "noun", "self")
    )
