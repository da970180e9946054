"""Text to statements: beside spaCy, and as utterances and worlds grow.

spaCy and en_core_web_sm are taken from the Python that $GROUNDING_SPACY_PYTHON names, or this one.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from random import Random

from benchmarks import timing
from benchmarks.language_cases import ROOT, read_cases, world_named
from benchmarks.timing import Row, median_seconds
from grounding_nodes.language.grammar import random_world
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import World, load_world

_SPACY = """
import json, statistics, sys, time, spacy
texts = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
seconds = []
for _ in range(5):
    start = time.perf_counter()
    for text in texts:
        nlp(text)
    seconds.append((time.perf_counter() - start) / len(texts))
print(statistics.median(seconds))
"""
_START = """
from grounding_nodes.language.dialogue import Dialogue, Interpreter
from grounding_nodes.language.world import load_world
Dialogue(Interpreter(load_world("config/worlds/hospital.yaml")))
"""
_FORMS = (
    "{who} is behind the {place}",
    "I think {who} is going toward {place}",
    "nobody near the {slip}",
    "{who} is by the {part}",
    "{who} is next to the {unknown}",
)
_UNKNOWN = ("tripod", "kettle", "hammock", "anvil", "canoe", "harp", "igloo", "easel", "raft")


def measure(scale: int) -> Iterator[Row]:
    if scale == 1:
        yield from _usual()
    small, large = random_world(Random(0), 20), random_world(Random(0), 1000 * scale)
    few, many = (1e3 * _seconds_each(w, _reports(w, 300)) for w in (small, large))
    yield Row(f"parse with {1000 * scale:,} landmarks", many, "with 20", few, "ms")
    yield Row(
        f"take up a world of {1000 * scale:,} landmarks",
        median_seconds(lambda: Interpreter(large).warm_up(), 3),
    )
    reader = Interpreter(large)
    prefixes = [text[: len(text) * 2 // 3] for text in _reports(large, 40)]
    suggesting = median_seconds(lambda: [reader.suggest(prefix) for prefix in prefixes], 3)
    yield Row("suggest ten sentences in that world", 1e3 * suggesting / len(prefixes), unit="ms")


def _usual() -> Iterator[Row]:
    name, world, texts = _operators_sentences()
    spacy = _spacy_seconds(texts)
    what = f"parse one of {name}" + ("" if spacy else " (spaCy is not installed)")
    yield Row(what, _seconds_each(world, texts), "spaCy en_core_web_sm, tagger and parser", spacy)

    small = random_world(Random(0), 20)
    for joint, kind in ((". ", "in sentences"), (" and ", "with no punctuation")):
        short, long = (1e6 * _seconds_a_word(small, words, joint) for words in (50, 500))
        yield Row(f"parse a word of 500, {kind}", long, "a word of 50", short, "µs")

    command = [sys.executable, "-c", _START]
    start = median_seconds(lambda: subprocess.run(command, cwd=ROOT, check=True), 3)
    yield Row("start Python and be ready to converse", start)


def _operators_sentences() -> tuple[str, World, list[str]]:
    path = timing.corpus("pursuit/dev.jsonl")
    if path is None:
        texts = [case.text for case in read_cases() if case.world == "house"]
        return "the house sentences", world_named("house"), texts
    texts = [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    return "the pursuit sentences", load_world(path.with_name("world.yaml")), texts


def _seconds_each(world: World, texts: Sequence[str]) -> float:
    """Each pass has a new interpreter, so nothing that it remembers comes from an earlier pass."""
    passes = []
    for _ in range(5):
        reader = Interpreter(world)
        reader.warm_up()
        start = time.perf_counter()
        for text in texts:
            reader.parse(text)
        passes.append((time.perf_counter() - start) / len(texts))
    return statistics.median(passes)


def _seconds_a_word(world: World, words: int, joint: str) -> float:
    stream = joint.join(_reports(world, 600)).split()[:3000]
    texts = [" ".join(stream[start : start + words]) for start in range(0, len(stream), words)]
    return _seconds_each(world, texts) / words


def _reports(world: World, count: int) -> list[str]:
    """With exact names, misspelled ones, parts of names and unknown ones, in equal shares."""
    random, reports = Random(1), []
    for number in range(count):
        place = random.choice(world.areas + world.objects).name
        cut = random.randrange(len(place))
        reports.append(
            _FORMS[number % len(_FORMS)].format(
                who=random.choice(world.targets).name,
                place=place,
                slip=place[:cut] + place[cut + 1 :],
                part=place.split()[-1],
                unknown=random.choice(_UNKNOWN),
            )
        )
    return reports


def _spacy_seconds(texts: Sequence[str]) -> float | None:
    python = os.environ.get("GROUNDING_SPACY_PYTHON", sys.executable)
    done = subprocess.run(
        [python, "-c", _SPACY], input=json.dumps(texts), capture_output=True, text=True
    )
    return None if done.returncode else float(done.stdout)
