"""The phrases that the robot knows in every world, and the label that each kind usually takes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grounding_nodes.language.statement import HEADINGS
from grounding_nodes.language.words import split_words

DATA = Path(__file__).parent / "data"

Senses = dict[str, str]
"""A phrase's value under each kind that it belongs to: {"heading": "north"}."""

TARGET, LANDMARK, RELATION, ACTION, MODIFIER = (
    "target",
    "landmark",
    "relation",
    "action",
    "modifier",
)
CERTAINTY, POSITIVITY, NONE = "certainty", "positivity", "none"
MOOD = "mood"
"""Labels the sign that a clause is no observation: a question, command, wish, condition or time."""
REPAIR = "repair"
"""Labels the words with which speakers correct themselves."""
LABELS = (TARGET, LANDMARK, RELATION, ACTION, MODIFIER, CERTAINTY, POSITIVITY, MOOD, REPAIR, NONE)

MOODS = ("condition", "question", "wish", "past", "future", "command")
LINKS = frozenset({"and", "or", "but"})
VERBS = frozenset({"be", "was", "have", "auxiliary"})
HARMLESS = LINKS | {
    *("be", "was", "have", "auxiliary", "there", "see", "too", "relative", "filler", "adverb"),
    *("distance", "rest", "speaker", "you", "determiner", "pronoun"),
}
"""The kinds that a statement loses nothing by leaving out."""
SUITED = {
    TARGET: {"anyone", "nobody", "noun", "thing", "pronoun", "speaker", "you", "adjective", "count"}
    | {"determiner", "generic"},
    LANDMARK: {"you", "pronoun", "there", "speaker", "generic", "determiner", "noun", "thing"},
    RELATION: {"relation", "beside", "reach"},
    ACTION: {"action"},
    MODIFIER: {"speed", "heading"},
    CERTAINTY: {"certainty"},
    POSITIVITY: {"negation", "empty", "free", "occupied"},
    MOOD: {*MOODS, "be", "was", "have", "auxiliary", "certainty"},
    REPAIR: {"repair", "retraction"},
    NONE: {*HARMLESS, "unrelated", "count", "repair"},
}
"""The kinds of phrase that can take each label. The tagger chooses among them by context."""
NOMINAL = frozenset({"adjective", "generic", "noun", "thing", "unit"})
"""The kinds that names are commonly made of."""


def data_lines(file_name: str) -> Iterator[str]:
    """The lines of one of the package's data files, without blank lines and comments."""
    lines = (DATA / file_name).read_text(encoding="utf-8").splitlines()
    return (line for line in map(str.strip, lines) if line and not line.startswith("#"))


@cache
def listed_phrases() -> list[tuple[str, str, str]]:
    """Each kind, value and pattern, as listed."""
    listed = []
    kind = value = ""
    for line in itertools.chain(data_lines("phrases.txt"), _compass_lines()):
        if line.startswith("["):
            kind, _, value = line.strip("[]").partition(" ")
        else:
            listed += [(kind, value, pattern.strip()) for pattern in line.split(",")]
    return listed


def expand(pattern: str) -> list[str]:
    """Every phrase that a pattern such as "(to|on) (the|) left of" stands for."""
    parts = [part.split("|") for part in re.split(r"[()]", pattern)]
    return [" ".join("".join(choice).split()) for choice in itertools.product(*parts)]


@cache
def built_in_phrases() -> dict[str, Senses]:
    phrases: dict[str, Senses] = {}
    for kind, value, pattern in listed_phrases():
        for phrase in expand(pattern):
            phrases.setdefault(" ".join(split_words(phrase)), {}).setdefault(kind, value)
    return phrases


def _compass_lines() -> Iterator[str]:
    """The same few patterns hold for all eight headings."""
    for heading in HEADINGS:
        first, second = heading[:5], heading[5:]
        point = f"{heading}|{first} {second}" if second else heading
        letters = first[0] + second[:1]
        adjective = "|".join(f"{spelling}|{spelling}ern" for spelling in point.split("|"))
        yield f"[relation {heading}_of]"
        yield f"(to|to the|on the|at the|) ({point}) of, ({point}) from, {letters} of"
        yield f"(on the|at the|to the|) ({adjective}) (side|edge|end|corner) of"
        yield "[relation inside]"
        yield f"in the ({adjective}) (corner|part|half|end|section|side) of"
        yield f"[heading {heading}]"
        yield f"({point}), ({point})(ward|wards), (to|off to|toward|towards) the ({point})"
        yield f"in a ({point})erly direction, in the ({point}) direction, {letters}"
        yield f"[action moving {heading}]"
        yield f"({point})(bound| bound)"
