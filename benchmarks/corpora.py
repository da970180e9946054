"""Accuracy on real people's language.

It needs $GROUNDING_CORPORA, a folder that docs/figures.md describes.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.timing import Row, calibration_error, corpus
from grounding_nodes.errors import refuse
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import load_world
from grounding_nodes.storage.episode_file import read_episodes
from test.lexicon.worlds import learn

FEW = 300


def measure(scale: int) -> Iterator[Row]:
    folder = corpus("")
    if folder is None or scale > 1:
        return
    for name in ("colours", "dots", "pieces"):
        yield from _resolving(folder / name)
    for name in ("pursuit", "city"):
        yield from _parsing(folder / name)


def _resolving(folder: Path) -> Iterator[Row]:
    train, dev = (list(read_episodes(folder / f"{p}.jsonl.gz", refuse)) for p in ("train", "dev"))
    schoolings = {f"from {len(train):,} utterances": train}
    if len(train) > 10 * FEW:
        schoolings[f"from the first {FEW}"] = train[:FEW]
        schoolings["without pointing"] = [replace(episode, referent="") for episode in train]
    for schooling, episodes in schoolings.items():
        lexicon, guesses = learn(episodes), []
        for episode in dev:
            chances = lexicon.resolve(episode.text, episode.scene).probabilities
            likeliest = max(chances, key=chances.get)
            guesses.append((chances[likeliest], likeliest == episode.referent))
        right = sum(is_right for _, is_right in guesses)
        yield Row(f"{folder.name}, {schooling}: right", 100 * right / len(dev), unit="%")
        if episodes is train:
            yield Row(f"{folder.name}: calibration error", calibration_error(guesses), unit="%")


def _parsing(folder: Path) -> Iterator[Row]:
    reader = cache(lambda world: Interpreter(load_world(folder / world)))
    cases = list(map(json.loads, (folder / "dev.jsonl").read_text(encoding="utf-8").splitlines()))
    counts = []
    for case in cases:
        published, unmet = (
            reader(case["world"]).parse(case["text"]).statements,
            case["statements"][:],
        )
        for statement in published:
            if gold := next((each for each in unmet if _meets(statement, each)), None):
                unmet.remove(gold)
        right = len(case["statements"]) - len(unmet)
        counts.append((right, len(published) - right, len(unmet)))
    right, wrong, missed = map(sum, zip(*counts, strict=True))
    shares = {
        "exactly right": sum(not (w or m) for _, w, m in counts) / len(cases),
        "with a wrong statement": sum(w > 0 for _, w, _ in counts) / len(cases),
        "statement F1": 2 * right / (2 * right + wrong + missed),
    }
    for what, share in shares.items():
        yield Row(f"{folder.name}, {len(cases)} utterances: {what}", 100 * share, unit="%")


def _meets(statement: object, gold: dict[str, object]) -> bool:
    """A list in the gold statement allows any of its values."""
    allowed = {key: value if isinstance(value, list) else [value] for key, value in gold.items()}
    return all(getattr(statement, key) in values for key, values in allowed.items())
