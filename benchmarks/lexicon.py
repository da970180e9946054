"""Speed of word grounding: the significance table, learning, resolving, and growth with age."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.timing import Row, corpus, median_seconds
from grounding_nodes.episode import Episode, Scene
from grounding_nodes.errors import refuse
from grounding_nodes.lexicon.arrays import Floats
from grounding_nodes.lexicon.density import divergence
from grounding_nodes.lexicon.evidence import Evidence
from grounding_nodes.lexicon.fitting import amend, fit
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.verdicts import Verdicts
from grounding_nodes.storage.episode_file import read_episodes, write_episodes
from test.lexicon.worlds import FILLERS, evidence_of, lessons, room

PERMUTATIONS = 999
EXACT = "exact kernel matrix"


def measure(scale: int) -> Iterator[Row]:
    yield from _significance(scale)
    yield from _resolving(30 * scale)
    if scale == 1:  # this is already from usual to a hundred times usual
        yield from _ageing()


def _chatty(colour: str, size: str, rng: np.random.Generator) -> str:
    return " ".join(["the", size, colour, *rng.choice(FILLERS, 2)])


def _significance(scale: int) -> Iterator[Row]:
    dots = corpus("dots/train.jsonl.gz")
    name = "dots" if dots else "simulated"
    episodes = list(read_episodes(dots, refuse) if dots else room(10_000, objects=7, say=_chatty))
    episodes *= scale
    snapshot = evidence_of(episodes).snapshot()
    # At ten times the size, so few of the peer's rows are timed that it would seem unfairly slow.
    exact = _exact_table_seconds(Sample(snapshot)) if scale == 1 else None
    what = f"{name}, {len(episodes):,} utterances"
    ours = median_seconds(lambda: Verdicts(Sample(snapshot)).rows(), 3)
    yield Row(f"significance table, {what}", ours, EXACT, exact)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "episodes.jsonl")
        with source.open("w", encoding="utf-8") as stream:
            write_episodes(episodes, stream)
        start = time.perf_counter()
        for command in (["learn", str(source)], ["lexicon", "--json"]):
            line = [sys.executable, "-m", "grounding_nodes", *command, "--state", f"{folder}/state"]
            subprocess.run(line, check=True, capture_output=True)
        yield Row(f"`learn` and `lexicon`, {what}", time.perf_counter() - start, EXACT, exact)


def _exact_table_seconds(sample: Sample) -> float:
    """An n by n kernel matrix times permuted labels: part of one cell is timed, and scaled up."""
    rng = np.random.default_rng(0)
    readings = sample.groups[0]
    points = readings.points[sample.attention[readings.rows] == 1]
    heard = sample.heard[int(sample.uses.argmax())].toarray()[0]
    labels = np.stack([rng.permutation(heard) for _ in range(PERMUTATIONS + 1)], axis=1)
    some = points[: 20_000_000 // len(points)]
    kernel = np.exp(-8 * np.square(some[:, None] - points).sum(axis=2).clip(max=3))
    kernel /= kernel.sum(axis=1, keepdims=True)
    cell = median_seconds(lambda: kernel @ labels, 3)
    cell += median_seconds(lambda: divergence(labels[: len(some)], heard.mean()).mean(axis=0), 3)
    tested = np.count_nonzero(sample.single & (sample.uses >= 5))
    return cell * len(points) / len(some) * tested * len(sample.groups)


def _resolving(objects: int) -> Iterator[Row]:
    episodes = list(room(1_000))
    lexicon = fit(evidence_of(episodes).snapshot())
    scenes = [episode.scene for episode in room(200, seed=1, objects=objects)]
    phrase = "the big red one"
    classifiers = {word: _word_classifier(word, episodes) for word in phrase.split()}

    def by_classifiers(scene: Scene) -> dict[str, float]:
        features = _features(scene)
        fits = np.prod([classifiers[w].predict_proba(features)[:, 1] for w in phrase.split()], 0)
        return dict(zip(scene.ids, (fits / fits.sum()).tolist(), strict=True))

    ours = median_seconds(lambda: [lexicon.resolve(phrase, scene) for scene in scenes], 9)
    theirs = median_seconds(lambda: [by_classifiers(scene) for scene in scenes], 9)
    peer = "scikit-learn words-as-classifiers"
    yield Row(f"resolve, {objects} objects", ours / len(scenes), peer, theirs / len(scenes))
    phrases = [phrase + " " * turn for turn in range(300)]
    first = median_seconds(lambda: [lexicon.resolve(each, scenes[0]) for each in phrases], 3)
    what = f"resolve of a phrase not read before, {objects} objects"
    yield Row(what, first / len(phrases), peer, theirs / len(scenes))
    describing = median_seconds(lambda: [lexicon.describe("0", scene) for scene in scenes], 3)
    yield Row(f"describe, {objects} objects", describing / len(scenes))


def _features(scene: Scene) -> Floats:
    return np.hstack(list(scene.groups.values()))


def _word_classifier(word: str, episodes: Sequence[Episode]) -> LogisticRegression:
    scenes = [episode for episode in episodes if word in episode.text.split()]
    features = np.vstack([_features(episode.scene) for episode in scenes])
    meant = [each == episode.referent for episode in scenes for each in episode.scene.ids]
    return LogisticRegression(max_iter=1_000).fit(features, meant)


def _ageing() -> Iterator[Row]:
    """Scenes repeat, to save time in making them, but each is stored as a new one."""
    supply = cycle(room(5_000, objects=50, pointing=0.8, say=_chatty))
    evidence = Evidence()

    def take_in(count: int) -> float:
        batch = list(islice(supply, count))
        return median_seconds(lambda: [evidence.add(each, refuse) for each in batch], 1) / count

    def refit() -> float:
        return median_seconds(lambda: fit(evidence.snapshot()), 1)

    young = take_in(1_000)
    take_in(9_000)
    young_refit = refit()
    take_in(80_000)
    yield Row("taking in an utterance, at 100,000", take_in(10_000), "at 1,000", young)
    yield Row("refit, 100,000 utterances of 50 objects", refit(), "10,000", young_refit)
    tracemalloc.start()
    lexicon = fit(evidence.snapshot())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row("memory that this refit adds", peak / 1e6, unit="MB")
    for episode in lessons("wug", 8):
        evidence.add(episode, refuse)
    amending = median_seconds(lambda: amend(lexicon, evidence.snapshot()), 3)
    yield Row("making a new word usable, at 100,000", amending)
