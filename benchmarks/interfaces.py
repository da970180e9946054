"""Each feature through its command and through the Python API, beside the core's own time."""

import random
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.robots import lessons, robots
from benchmarks.timing import Row, median_seconds
from grounding_nodes.api import Grounder
from grounding_nodes.episode import Scene
from grounding_nodes.sim import WORLD_FILE
from grounding_nodes.storage.episode_file import write_episodes

SUBJECTS = ("someone is", "nobody is", "I think a robot is", "the red one is not")
PLACES = ("in the kitchen", "behind the couch", "going toward the fern", "left of the desk", "here")


def measure(scale: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from _commands(Path(folder), 1_000 * scale)
        yield from _api(Path(folder, "state0"), 10 * scale)
    if scale == 1:
        python = median_seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True))
        yield Row("`grounding --help`", _command("--help"), "starting Python", python)
        yield Row("`grounding demo`", _command("demo", repeats=1))


def _command(*arguments: object, lines: str = "", repeats: int = 3) -> float:
    command = [sys.executable, "-m", "grounding_nodes", *map(str, arguments)]
    return median_seconds(
        lambda: subprocess.run(command, input=lines.encode(), capture_output=True, check=True),
        repeats,
    )


def _commands(folder: Path, size: int) -> Iterator[Row]:
    taught, unseen = folder / "taught.jsonl", folder / "unseen.jsonl"
    for seed, path in enumerate((taught, unseen)):
        with path.open("w") as file:
            write_episodes(islice(lessons(seed, objects=7), size), file)
    state, chance = ["--state", folder / "state0"], random.Random(0)
    vectors = "".join(f"[{chance.random()}]\n" for _ in range(size))
    sentences = "".join(f"{chance.choice(SUBJECTS)} {chance.choice(PLACES)}\n" for _ in range(size))
    for arguments, lines, what in (
        (["learn", taught], "", "episodes"),
        (["lexicon"], "", "episodes"),
        (["meaning", "big", "size"], vectors, "vectors"),
        (["resolve", unseen], "", "episodes"),
        (["describe", unseen], "", "episodes"),
        (["parse", "--world", WORLD_FILE], sentences, "sentences"),
        (["export"], "", "episodes"),
        (["report", "-o", folder / "report.html"], "", "episodes"),
    ):
        repeats = 1 if arguments[0] == "learn" else 3
        seconds = _command(*arguments, *state, lines=lines, repeats=repeats)
        yield Row(f"`grounding {arguments[0]}`, {size:,} {what}", seconds)


def _api(state: Path, objects: int) -> Iterator[Row]:
    percepts = robots(random.Random(1), objects)
    scene = Scene.of(percepts)
    in_view = [{"id": each.object_id, "groups": each.groups} for each in percepts]
    numbers = count()
    with Grounder(state, WORLD_FILE) as robot:
        lexicon = robot.lexicon
        for name, argument in (("resolve", "the big red one"), ("describe", "3")):
            ours, core = getattr(robot, name), getattr(lexicon, name)
            yield Row(
                f"Python: `{name}`, {objects} objects",
                median_seconds(partial(ours, argument, in_view), 100),
                "on a ready scene",
                median_seconds(partial(core, argument, scene), 100),
            )
        yield Row(
            f"Python: `parse` with a description, {objects} objects",
            median_seconds(
                lambda: robot.parse(f"the red one is {PLACES[next(numbers) % 4]}", in_view), 100
            ),
        )
