"""The state and the episode readers, beside bare SQLite, JSON and CSV."""

import csv
import json
import sqlite3
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, median_seconds
from grounding_nodes.episode import Episode, Scene
from grounding_nodes.storage.episode_file import read_episodes, write_episodes
from grounding_nodes.storage.state import State, keyed

OBJECTS = 50
WIDTHS = {"colour": 3, "position": 2, "shape": 3, "size": 1, "speed": 1}
FILE_EPISODES = 500


def episodes(count: int, seed: int = 0) -> Iterator[Episode]:
    """Their values are random, and so cannot be compressed."""
    rng = np.random.default_rng(seed)
    ids, labels = tuple(f"a{n}" for n in range(OBJECTS)), ("robot",) * OBJECTS
    for number in range(count):
        groups = {name: rng.random((OBJECTS, width), np.float32) for name, width in WIDTHS.items()}
        scene = Scene(ids, labels, np.zeros(OBJECTS, np.float32), groups)
        yield Episode(f"the red one by desk {number % 97}", scene, "a7", float(number))


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def measure(scale: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from _state(Path(name), 10_000 * scale)
        yield from _files(Path(name), FILE_EPISODES * scale)


def _learn(folder: Path, count: int) -> float:
    with State(folder, writable=True) as state:
        return median_seconds(lambda: state.add(keyed(episodes(count))), repeats=1)


def _state(folder: Path, count: int) -> Iterator[Row]:
    what = f"{count:,} episodes of {OBJECTS} objects"
    live = keyed(episodes(10**9, seed=1))
    with ProcessPoolExecutor(1) as pool:
        learning, waits = pool.submit(_learn, folder, count), []
        with State(folder, writable=True) as state:
            while not learning.done():
                waits.append(median_seconds(lambda: state.add([next(live)]), repeats=1))
                time.sleep(0.05)
    yield Row(f"store {what}", learning.result())
    yield Row("longest wait of a node that stores an episode meanwhile", max(waits))
    values = count * OBJECTS * sum(WIDTHS.values())
    size = (folder / "state.sqlite3").stat().st_size
    yield Row(f"{what} on disk", size / 1e6, "their bare float32 values", values * 4 / 1e6, "MB")
    opening = median_seconds(lambda: State(folder, writable=True).close(), repeats=3)
    yield Row(f"open and check a state of {what}", opening)
    with State(folder, writable=True) as state:
        yield Row(f"read back {what}", median_seconds(lambda: drain(state.events()), repeats=1))
        ours = median_seconds(lambda: state.add([next(live)]), repeats=200)
    with closing(sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)) as bare:
        bare.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (b)")
        insert = "INSERT INTO t VALUES (randomblob(2000))"
        theirs = median_seconds(lambda: bare.execute(insert), repeats=200)
    yield Row(f"store one more episode durably after {count:,}", ours, "a SQLite commit", theirs)


def _files(folder: Path, count: int) -> Iterator[Row]:
    what = f"{count:,} episodes of {OBJECTS} objects"
    lines, table = folder / "episodes.jsonl", folder / "episodes.csv"
    with lines.open("w") as file:
        ours = median_seconds(lambda: write_episodes(episodes(count), file), repeats=1)
    parsed = [json.loads(line) for line in lines.read_text().splitlines()]
    theirs = median_seconds(lambda: drain(map(json.dumps, parsed)), repeats=1)
    yield Row(f"export {what}", ours, "json.dumps", theirs)

    ours = median_seconds(lambda: drain(read_episodes(lines)), repeats=3)
    theirs = median_seconds(lambda: drain(map(json.loads, lines.read_text().splitlines())), 3)
    yield Row(f"read and check a file of {what}", ours, "json.loads", theirs)

    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        features = [f"{name}.{part}" for name, width in WIDTHS.items() for part in range(width)]
        writer.writerow(["utterance", "object", *features])
        for episode in parsed:
            for entry in episode["objects"]:
                values = [value for group in entry["groups"].values() for value in group]
                writer.writerow([episode["text"], entry["id"], *values])

    def bare_table() -> None:
        rows = csv.reader(table.read_text().splitlines()[1:])
        drain([float(cell) for cell in row[2:]] for row in rows)

    ours = median_seconds(lambda: drain(read_episodes(table)), repeats=3)
    yield Row(
        f"read and check a table of {what}", ours, "csv and float", median_seconds(bare_table)
    )
