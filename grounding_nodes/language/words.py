"""Text cut into words, each in one plain form, with the punctuation that precedes it."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

COMMA, STOP, QUESTION = ",", ".", "?"
"""The three strengths of pause. A colon or dash counts as a comma, and `;` or `!` as a stop."""

_APOSTROPHES = "'\u2018\u2019\u0060\u00b4\u02bc"
_COMMA = re.compile(r"[,:()\u2013\u2014…\uff0c]|\.\.|\s-|-\s")
_STOP = re.compile(r"[.;!\n。]")
_SIGNS = {"&": "and", "+": "and", "@": "at", "/": "or", "w/": "with", "w/o": "without"}
_SIGNS |= dict.fromkeys(("->", "-->", "=>", "→"), "toward")


def each(words: str) -> list[str]:
    """The words of a list that is written out in the source."""
    return words.split()


_NEGATED = "is are was were do does did has have had could would should must might"
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATED.split()},
    **{
        f"{subject}s": (subject, "is")
        for subject in each("he she it that there here what where who how someone somebody")
        + each("nobody noone nothing something anyone anybody everyone everybody")
    },
    **{f"{subject}re": (subject, "are") for subject in ("you", "they")},
    **{f"{subject}ve": (subject, "have") for subject in ("i", "we", "you", "they")},
    **{f"{subject}'ll": (subject, "will") for subject in each("i we you he she it they that")},
    **{f"{subject}'d": (subject, "would") for subject in each("i we you he she they")},
    "we're": ("we", "are"),
    "im": ("i", "am"),
    "aint": ("is", "not"),
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
}

_SMALL = each("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen
""")
_SMALL_ORDINALS = each("""
    zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
""")
_TENS = each("twenty thirty forty fifty sixty seventy eighty ninety")
_NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: value for value, word in enumerate(_SMALL_ORDINALS)},
    **{"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9},
    **{word: 20 + 10 * place for place, word in enumerate(_TENS)},
}

_LETTER = r"[^\W\d_]"
_MARK = r"[\u0300-\u036f\u0900-\u0963]"  # accents and vowel signs
_WORD = re.compile(
    rf"w/o?|{_LETTER}+(?:{_MARK}{_LETTER}*|[{_APOSTROPHES}]{_LETTER}+)*"
    rf"|\d+(?:st|nd|rd|th|[{_APOSTROPHES}]s)\b|\d+(?:\.\d+)?|[&@+/→]|(?:--?|=)>",
    re.IGNORECASE,
)
_DIGIT = f"(?:{'|'.join(_SMALL[1:10] + _SMALL_ORDINALS[1:10])})"
_TENS_AND_DIGIT = f"(?:{'|'.join(_TENS)})[ -]{_DIGIT}"
_HUNDREDS = rf"{_DIGIT} hundred(?: (?:and )?(?:{_TENS_AND_DIGIT}|{'|'.join(_NUMBERS)})\b)?"
_NUMBER_OR_WORD = re.compile(
    rf"((?a:{_TENS_AND_DIGIT}|{_HUNDREDS})\b)|{_WORD.pattern}", re.IGNORECASE
)
_LONG_NUMBER_SIGN = re.compile("ty[ -]|hundred", re.IGNORECASE)

ABBREVIATIONS = {
    **{"st": "street", "ave": "avenue", "rd": "road", "blvd": "boulevard", "ln": "lane"},
    **{"hwy": "highway", "sq": "square", "pl": "place", "ct": "court", "pkwy": "parkway"},
    **{"bldg": "building", "rm": "room", "dept": "department", "ctr": "center", "mt": "mount"},
    **{"inc": "incorporated", "co": "company", "corp": "corporation", "ltd": "limited"},
    **{"dr": "doctor", "mr": "mister", "mrs": "mrs", "ms": "miss", "prof": "professor"},
    **{"capt": "captain", "cmdr": "commander", "sgt": "sergeant", "lt": "lieutenant"},
    **{"det": "detective", "insp": "inspector", "rev": "reverend", "jr": "junior", "lvl": "level"},
    **{"apt": "apartment", "stn": "station", "conf": "conference", "univ": "university"},
}
"""A full stop after one of these need not end the sentence."""
_SAME_WORD = {
    **ABBREVIATIONS,
    **{"saint": "street", "drive": "doctor"},  # St and Dr each stand for two words
    **{"centre": "center", "theatre": "theater", "grey": "gray"},
    **{"tyre": "tire", "hq": "headquarter"},
    **{"shelves": "shelf", "bookshelves": "bookshelf", "men": "man", "women": "woman"},
    **{"northern": "north", "southern": "south", "eastern": "east", "western": "west"},
    **{"laboratory": "lab", "gymnasium": "gym", "children": "child", "calves": "calf"},
    **{"buses": "bus", "geese": "goose", "mice": "mouse", "oxen": "ox", "thieves": "thief"},
}


RESPELLINGS = frozenset({*_CONTRACTIONS, *_NUMBERS, "hundred", *_SAME_WORD, *_SAME_WORD.values()})
"""The words that are read as others."""


class Written(NamedTuple):
    """A word of the text: its plain form, the pause before it, and where it stands."""

    form: str
    pause: str
    start: int
    end: int


def read_words(text: str) -> list[Written]:
    words: list[Written] = []
    position = 0
    for match in (_NUMBER_OR_WORD if _LONG_NUMBER_SIGN.search(text) else _WORD).finditer(text):
        start, end = match.span()
        between = text[position:start]
        pause = "" if between == " " else pause_of(between)
        forms = (_in_digits(match),) if match.lastindex else _forms(match[0])
        if len(forms) == 2:
            cut = min(start + len(forms[0]), end - 1)
            words += (Written(forms[0], pause, start, cut), Written(forms[1], "", cut, end))
        elif forms:
            words.append(Written(forms[0], pause, start, end))
        position = end
    return words


def split_words(text: str) -> list[str]:
    return [word.form for word in read_words(text)]


def pause_of(punctuation: str) -> str:
    if "?" in punctuation or "\uff1f" in punctuation:
        return QUESTION
    if _STOP.search(punctuation) and ".." not in punctuation:
        return STOP
    return COMMA if _COMMA.search(punctuation) else ""


@lru_cache(maxsize=50_000)
def key_of(form: str) -> str:
    """What a word is compared by in names: "sixth" agrees with "6", and "St" with "street"."""
    if form in _NUMBERS:
        return str(_NUMBERS[form])
    if form[0].isdigit():
        return form.rstrip("stndrh").lstrip("0") or "0"
    if form not in _SAME_WORD and len(form) > 3 and form.endswith("s") and not form.endswith("ss"):
        form = form[:-2] if form.endswith(("xes", "ches", "shes", "sses")) else form[:-1]
    if form.endswith("ogue") or (form.endswith("our") and len(form) > 5):
        form = form.replace("ogue", "og").replace("our", "or")
    if form.endswith("ie") and len(form) > 4:
        form = form[:-2] + "y"
    return _SAME_WORD.get(form, form)


def is_code(key: str) -> bool:
    """A number or a letter, which must be right: room 5 is not room 6."""
    return len(key) == 1 or key[0].isdigit()


def is_cardinal(form: str) -> bool:
    return key_of(form).isdigit() and not form.endswith(("st", "nd", "rd", "th"))


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(map(key_of, split_words(text)))


@lru_cache(maxsize=50_000)
def _forms(written: str) -> tuple[str, ...]:
    """Lower case, with no accents or apostrophes, and with contractions written out."""
    word = re.sub(f"[{_APOSTROPHES}]", "'", written)
    word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word).casefold())
    bare = word.replace("'", "")
    spelled_out = _CONTRACTIONS.get(word) or _CONTRACTIONS.get(bare)
    return spelled_out or ((_SIGNS.get(bare, bare),) if bare else ())


def _in_digits(match: re.Match[str]) -> str:
    """ "Two hundred and twenty-one" as 221."""
    total = 0
    for word in re.findall("[a-z]+", match[0].lower()):
        total = total * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return str(total)
