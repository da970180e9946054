"""Mends slips that turn one small word into another, which only its neighbours can show."""

from __future__ import annotations

from grounding_nodes.language.words import Written, each

_TAKE_THE = frozenset(each("in at by on to of near behind inside outside into toward towards from"))
_TAKE_OF = frozenset(each("front side left north south east west"))
_FOLLOW_NOBODY = frozenset(each("is in at on by near behind next"))
_MAY_OPEN_CLAUSE = frozenset(each("is was has might may must could seems just"))


def mend_small_words(words: list[Written]) -> list[Written]:
    forms = ["", *(word.form for word in words), ""]
    for place, word in enumerate(words):
        if len(word.form) <= 4 or word.form[:-1] in _TAKE_THE:
            before = "" if word.pause else forms[place]
            forms[place + 1] = meant = _meant(before, word.form, forms[place + 2])
            words[place] = word if meant == word.form else word._replace(form=meant)
    return words


def _meant(before: str, word: str, after: str) -> str:
    if after == "he" and word[-1] == "t" and word[:-1] in _TAKE_THE:
        return word[:-1]  # "int he"
    is_article = before in _TAKE_THE and after and after not in _MAY_OPEN_CLAUSE
    if word in ("thee", "th") or (word == "he" and is_article):
        return "the"
    if word == "on" and before == "no" and after in _FOLLOW_NOBODY:
        return "one"
    if word == "off" and before in _TAKE_OF:
        return "of"
    if word == "s" and after.endswith("ing"):
        return "is"
    return "in" if word == "n" and after == "the" and before.endswith(("ing", "ed")) else word
