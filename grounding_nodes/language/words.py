"""Text cut into words, each in one plain form, with the punctuation that precedes it."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

COMMA, STOP, QUESTION = ",", ".", "?"
"""The three strengths of pause. A colon or dash counts as a comma, and `;` or `!` as a stop."""

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963])"  # with the accents and vowel signs on it
_WORD = re.compile(
    rf"\d+(?:st|nd|rd|th)\b|\d+(?:\.\d+)?|\bw/o?|{_LETTER}+(?:['\u2018\u2019`´ʼ]{_LETTER}+)*|[&@+]",
    re.IGNORECASE,
)
_COMMA = re.compile(r"[,:()\u2013\u2014…，]|\.\.|\s-|-\s")
_STOP = re.compile(r"[.;!\n。]")
_SIGNS = {"&": "and", "+": "and", "@": "at", "w/": "with", "w/o": "without"}

_NEGATED = "is are was were do does did has have had could would should must might"
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATED.split()},
    **{
        f"{subject}s": (subject, "is")
        for subject in "he she it that there here what where who how someone somebody".split()
        + "nobody noone nothing something anyone anybody everyone everybody".split()
    },
    **{f"{subject}re": (subject, "are") for subject in ("you", "they")},
    **{f"{subject}ve": (subject, "have") for subject in ("i", "we", "you", "they")},
    **{f"{subject}'ll": (subject, "will") for subject in "i we you he she it they".split()},
    **{f"{subject}'d": (subject, "would") for subject in "i we you he she they".split()},
    "we're": ("we", "are"),
    "im": ("i", "am"),
    "aint": ("is", "not"),
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
}

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_SMALL_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: value for value, word in enumerate(_SMALL_ORDINALS)},
    **{word: 20 + 10 * place for place, word in enumerate(_TENS)},
}

ABBREVIATIONS = {
    **{"st": "street", "ave": "avenue", "rd": "road", "blvd": "boulevard", "ln": "lane"},
    **{"hwy": "highway", "sq": "square", "pl": "place", "ct": "court", "pkwy": "parkway"},
    **{"bldg": "building", "rm": "room", "dept": "department", "ctr": "center", "mt": "mount"},
    **{"inc": "incorporated", "co": "company", "corp": "corporation", "ltd": "limited"},
    **{"dr": "doctor", "mr": "mister", "mrs": "mrs", "ms": "ms", "prof": "professor"},
    **{"apt": "apartment", "stn": "station", "conf": "conference", "univ": "university"},
}
"""A full stop after one of these need not end the sentence."""
_SAME_WORD = {
    **ABBREVIATIONS,
    **{"saint": "street", "drive": "doctor"},  # St and Dr each stand for two words
    **{"centre": "center", "theatre": "theater", "harbour": "harbor", "grey": "gray"},
    **{"parlour": "parlor", "colour": "color", "tyre": "tire", "hq": "headquarter"},
    **{"shelves": "shelf", "bookshelves": "bookshelf", "men": "man", "women": "woman"},
    **{"northern": "north", "southern": "south", "eastern": "east", "western": "west"},
    **{"laboratory": "lab", "gymnasium": "gym", "children": "child", "calves": "calf"},
}


class Written(NamedTuple):
    """A word of the text: its plain form, the pause before it, and where it stands."""

    form: str
    pause: str
    start: int
    end: int


def read_words(text: str) -> list[Written]:
    words: list[Written] = []
    position = 0
    for match in _WORD.finditer(text):
        start, end = match.span()
        between = text[position:start]
        pause = "" if between == " " else pause_of(between)
        for form in _forms(match[0]):
            number = None if pause or not words else _longer_number(words[-1].form, form)
            if number:
                words[-1] = words[-1]._replace(form=number, end=end)
            else:
                words.append(Written(form, pause, start, end))
            pause = ""
        position = end
    return words


def split_words(text: str) -> list[str]:
    return [word.form for word in read_words(text)]


def pause_of(punctuation: str) -> str:
    if "?" in punctuation or "？" in punctuation:
        return QUESTION
    if _STOP.search(punctuation) and ".." not in punctuation:
        return STOP
    return COMMA if _COMMA.search(punctuation) else ""


@lru_cache(maxsize=50_000)
def key_of(form: str) -> str:
    """What a word is compared by in names: "sixth", "six" and "6" agree, as do "St" and "street"."""
    if form in _NUMBERS:
        return str(_NUMBERS[form])
    if form[0].isdigit():
        return form.rstrip("stndrh").lstrip("0") or "0"
    if form not in _SAME_WORD and len(form) > 3 and form.endswith("s") and not form.endswith("ss"):
        form = form[:-2] if form.endswith(("xes", "ches", "shes", "sses")) else form[:-1]
        form = form[:-2] + "y" if form.endswith("ie") and len(form) > 4 else form
    return _SAME_WORD.get(form, form)


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(key_of, split_words(text)))


@lru_cache(maxsize=50_000)
def _forms(written: str) -> tuple[str, ...]:
    """Lower case, with no accents or apostrophes, and with contractions written out."""
    word = re.sub("[\u2018\u2019`´ʼ]", "'", written)
    word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word).casefold())
    bare = word.replace("'", "")
    spelled_out = _CONTRACTIONS.get(word) or _CONTRACTIONS.get(bare)
    return spelled_out or ((_SIGNS.get(bare, bare),) if bare else ())


def _longer_number(previous: str, form: str) -> str | None:
    """The digits of "twenty one" or "two hundred", if that is what the two words are."""
    if previous in _TENS and 0 < _NUMBERS.get(form, 0) < 10:
        return str(_NUMBERS[previous] + _NUMBERS[form])
    if form == "hundred" and previous in _SMALL:
        return str(100 * _NUMBERS[previous])
    if form in _NUMBERS and len(previous) == 3 and previous.isascii() and previous[1:] == "00":
        return previous[0] + f"{_NUMBERS[form]:02}"
    return None
