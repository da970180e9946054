"""Generates labelled sentences from the grammar, each in a world that is generated too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from random import Random

from grounding_nodes.language.corpus_file import Example, read_example
from grounding_nodes.language.phrases import data_lines, expand, listed_phrases
from grounding_nodes.language.world import Name, World

_SENTENCES_IN_WORLD = 50
_CHANCES = {"": 1.0, "?": 0.5, "??": 0.15}
_UNPUNCTUATED, _TERSE = 0.2, 0.04
_SYMBOL = re.compile(r"(.+?)(\?{0,2})")


def generate(count: int, seed: int) -> Iterator[tuple[World, Example]]:
    random = Random(seed)
    for number in range(count):
        if number % _SENTENCES_IN_WORLD == 0:
            writer = _Writer(random_world(random), random)
        yield writer.world, writer.example()


def random_world(random: Random, landmarks: int = 16) -> World:
    things = _things()

    def pick(kind: str) -> str:
        return random.choice(things[kind])

    def place() -> str:
        shapes = (
            *("{head}",) * 6,
            *("{modifier} {head}",) * 4,
            "{head} {number}",
            "{head} {letter}",
            "{proper} {head}",
            "{proper}",
            "{modifier} {proper} {head}",
            "{proper} {other} {modifier} {head}",
            "{head} of {proper}",
            "{proper} and {other}",
            "{modifier} {number}th {head}",
        )
        return random.choice(shapes).format(
            **{kind: pick(kind) for kind in ("head", "modifier", "proper")},
            other=pick("proper"),
            number=random.randrange(4, 20),
            letter=random.choice("ABCD"),
        )

    def target() -> str:
        colour = random.choice(("Red", "Green", "Blue", "White"))
        numbered = f"{pick('noun')} {random.randrange(1, 9)}"
        return random.choice([pick("person")] * 4 + [f"{colour} {pick('proper')}", numbered])

    places: dict[str, Name] = {}
    while len(places) < landmarks:
        name = place()
        places[name.lower()] = Name(name)
    names = tuple(places.values())
    return World(
        robot=Name(_made_up(random).title()),
        target_nouns=tuple(map(Name, dict.fromkeys(pick("noun") for _ in range(2)))),
        targets=tuple(map(Name, dict.fromkeys(target() for _ in range(4)))),
        areas=names[: landmarks // 2],
        objects=names[landmarks // 2 :],
        relations=(Name(_made_up(random) + random.choice(("", " of", " to"))),),
        actions=(Name(_made_up(random) + random.choice(("ing", "ing up", "ed"))),),
    )


class _Writer:
    def __init__(self, world: World, random: Random) -> None:
        self.world = world
        self._random = random

    def example(self) -> Example:
        line = " ".join(self._noisy(" ".join(self._expand("UTTERANCE")).split()))
        line = re.sub(r"\[ *\]\(\w+\)", "", line)
        return read_example(" ".join(line.replace("[ ", "[").replace(" ]", "]").split()))

    def _noisy(self, words: list[str]) -> list[str]:
        """Typing slips are mended before the models see a word, so only omissions are needed."""
        omitted = {","} if self._random.random() < _UNPUNCTUATED else set()
        if self._random.random() < _TERSE:
            omitted |= {"the", "a", "is", "are"}
        return [word for word in words if word not in omitted]

    def _expand(self, symbol: str) -> Iterator[str]:
        if symbol in "[?~" or symbol.startswith("]("):
            yield symbol.strip("~")
            return
        match = _SYMBOL.fullmatch(symbol)
        assert match
        if self._random.random() >= _CHANCES[match[2]]:
            return
        symbol = self._random.choice(match[1].split("|"))
        if symbol in _rules():
            choices, weights = _rules()[symbol]
            for part in self._random.choices(choices, weights)[0]:
                yield from self._expand(part)
        elif symbol.startswith("@"):
            yield self._random.choice(self._random.choice(_patterns(symbol[1:])))
        elif symbol.startswith("$"):
            yield self._from_world(symbol[1:])
        else:
            yield symbol.replace("_", " ").strip("~")

    def _from_world(self, what: str) -> str:
        world, random = self.world, self._random
        names = {
            "place": world.areas + world.objects,
            "target": world.targets,
            "noun": world.target_nouns,
            "relation": world.relations,
            "action": world.actions,
            "self": tuple(filter(None, [world.robot])),
        }
        if what in names:
            return random.choice(names[what]).name
        if what in ("part", "target_part"):
            words = self._from_world("place" if what == "part" else "target").split()
            start = random.randrange(len(words))
            part = words[start : random.randint(start + 1, len(words))]
            return " ".join(words if {part[0], part[-1]} & {"of", "and", "in"} else part)
        if what in ("verb", "ing"):
            return random.choice(_things()[what])
        word = _made_up(random) + random.choice(("", "", "", "", "s"))
        return {
            "nouns": self._from_world("noun") + "s",
            "number": random.choice(("2", "3", "5", "12", "four", "ten")),
            "ordinal": random.choice(("2nd", "5th", "third", "first")),
            "word": word,
            "ly": word + "ly",
            "ed": word + "ed",
            "unknown": random.choice(
                (
                    word,
                    word,
                    word,
                    f"{_made_up(random)} {word}",
                    f"{_made_up(random)}ing {word}",
                    random.choice(_things()["head"]),
                    f"{word} {random.choice(_things()['head'])}",
                )
            ),
        }[what]


def _made_up(random: Random) -> str:
    return "".join(
        random.choice(letters) for letters in ("bdfgkmpvz", "aeiou", "lnr", "kptv", "aou")
    )


@cache
def _rules() -> dict[str, tuple[list[list[str]], list[int]]]:
    rules: dict[str, tuple[list[list[str]], list[int]]] = {}
    for line in data_lines("grammar.txt"):
        first, *rest = line.split()
        if first == "==":
            choices, weights = rules[rest[0]] = ([], [])
        else:
            choices.append(rest if first.isdigit() else [first, *rest])
            weights.append(int(first) if first.isdigit() else 1)
    return rules


@cache
def _patterns(selector: str) -> list[list[str]]:
    """The phrases of "kind" or "kind=value", grouped so that no pattern drowns the others."""
    kind, _, value = selector.partition("=")
    return [
        expand(pattern)
        for listed_kind, listed_value, pattern in listed_phrases()
        if listed_kind == kind and value in ("", listed_value.rpartition(" ")[2])
    ]


@cache
def _things() -> dict[str, list[str]]:
    things: dict[str, list[str]] = {}
    for line in data_lines("things.txt"):
        if line.startswith("["):
            words = things[line.strip("[]")] = []
        else:
            words += line.split(", ")
    return things
