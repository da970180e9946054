"""The HTML report of a large vocabulary, beside fitting the lexicon that it shows."""

import random
import time
from collections.abc import Iterator

from benchmarks.timing import Row
from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import refuse
from grounding_nodes.lexicon.evidence import Evidence, Snapshot
from grounding_nodes.lexicon.fitting import fit
from grounding_nodes.report.page import render

WIDTHS = {"size": 1, "position": 2, "rgb": 3, "shape": 6}
USES = 24


def evidence_of(words: int) -> Snapshot:
    """Each word names a patch of one group; an utterance has a word for every group."""
    rng = random.Random(0)
    patches = {
        group: [[rng.random() for _ in range(width)] for _ in range(words // len(WIDTHS))]
        for group, width in WIDTHS.items()
    }
    evidence = Evidence()
    for _ in range(words * USES // len(WIDTHS)):
        said = {group: rng.randrange(len(patches[group])) for group in WIDTHS}
        groups = {
            group: [0.9 * centre + 0.1 * rng.random() for centre in patches[group][number]]
            for group, number in said.items()
        }
        text = ", ".join(f"{group}{number}" for group, number in said.items())
        evidence.add(Episode(text, Scene.of([Percept("a", groups)]), "a"), refuse)
    return evidence.snapshot()


def measure(scale: int) -> Iterator[Row]:
    words = 200 * scale
    snapshot = evidence_of(words)
    start = time.perf_counter()
    lexicon = fit(snapshot)
    fitted = time.perf_counter()
    page = render(snapshot, lexicon)
    what = f"report of {words:,} words, {len(lexicon.grounded()):,} grounded"
    yield Row(what, time.perf_counter() - fitted, "fitting them", fitted - start)
    yield Row(f"{what}: the page", len(page) / 1e6, unit="MB")
