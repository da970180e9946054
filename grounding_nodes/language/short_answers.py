"""Brief turns that lean on the one before: an answer to a question, or a spoken correction."""

from __future__ import annotations

from collections.abc import Sequence

from grounding_nodes.language.names import NameIndex
from grounding_nodes.language.vocabulary import Sentence
from grounding_nodes.language.words import keys_of

_LONGEST_ANSWER = 8
_YES = frozenset("yes yeah yep yup y correct right exactly sure ok okay affirmative aye".split())
_NO = frozenset("no nope nah n neither none negative".split())
_PADDING = frozenset("the one i mean meant it is that please sorry oh um uh of them".split())
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_LAST = frozenset({"last", "latter"})
_WEAK_MARKERS = frozenset({"sorry", "actually", "wait", "rather", "hang on", "pardon", "err"})
"""These also open fresh reports, so they correct only when no whole sentence follows."""


def chosen(sentence: Sentence, offered: Sequence[str], names: NameIndex) -> str | None:
    """The name that a short answer picks: "" if it declines, and None if it is no such answer."""
    words = sentence.words
    if len(words) > _LONGEST_ANSWER:
        return None
    telling = [word for word in words if word.named or word.form not in _PADDING]
    forms = {word.form for word in telling if not word.named}
    rest = [word for word in telling if word.named or word.form not in _YES | _NO]
    if telling and not rest:
        if forms <= _YES:
            return offered[0] if len(offered) == 1 else None
        return ""
    if len(rest) > 1 and "relation" in rest[0].senses and not rest[0].named:
        rest = rest[1:]
    keys = {word.key for word in rest} or {word.key for word in words if word.form == "one"}
    fitting = [name for name in offered if keys and keys <= set(keys_of(name))]
    if len(fitting) == 1:
        return fitting[0]
    if len(rest) == 1 and (rest[0].form in _ORDINALS or rest[0].form in _LAST):
        place = _ORDINALS.get(rest[0].form, len(offered) - 1)
        return offered[place] if place < len(offered) else None
    found = names.match(tuple(word.form for word in rest))
    return found.name if found.name in offered or found.method == "exact" else None


def opening_repair(sentence: Sentence) -> tuple[int, bool] | None:
    """If the sentence opens with "no, I meant": how many words that takes, and if it is emphatic."""
    words, place, markers = sentence.words, 0, []
    while place < len(words) and sentence.spans[place]:
        span = sentence.spans[place][-1]
        phrase = " ".join(word.form for word in words[place : span.end])
        if not span.senses.keys().isdisjoint(("repair", "retraction")):
            markers.append(phrase)
        elif "filler" not in span.senses or len(span.senses) > 1:
            break
        place = span.end
    if markers == ["no"] and place < len(words) and not words[place].pause:
        is_quantity = words[place].form not in ("the", "he", "she", "it", "not")
        if is_quantity and "relation" not in words[place].senses:
            return None  # "no robots in the study"
    return (place, not _WEAK_MARKERS.issuperset(markers)) if markers else None
