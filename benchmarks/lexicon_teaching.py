"""What teaching costs and gives in the simulated room: uses to ground a word, and descriptions."""

import statistics
from collections.abc import Iterator
from itertools import islice

from benchmarks.timing import Row
from grounding_nodes.episode import Episode
from grounding_nodes.lexicon.evidence import Evidence
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.verdicts import Verdicts
from grounding_nodes.sim.lessons import lessons
from grounding_nodes.sim.operator import COLOUR_WORDS
from test.lexicon.worlds import ignore, learn

ROOMS, GIVE_UP = 5, 3_000


def measure(scale: int) -> Iterator[Row]:
    if scale > 1:  # a room is as large as its camera's view
        return
    seeds = range(ROOMS)
    for how, pointing, growth in (("with", 1.0, 1.06), ("without", 0.0, 1.25)):
        rooms = ((episode for episode, _ in lessons(seed, pointing)) for seed in seeds)
        uses = statistics.median(count for each in rooms for count in _uses(each, growth))
        yield Row(f"median uses to ground a colour, {how} pointing", uses, unit="uses")
    yield from _round_trips(seeds)


def _room(seed: int, pointing: float, length: int) -> list[Episode]:
    return [episode for episode, _ in islice(lessons(seed, pointing), length)]


def _uses(episodes: Iterator[Episode], growth: float) -> list[float]:
    """For each colour word, how often it had been heard when it was first grounded."""
    uses = dict.fromkeys(COLOUR_WORDS, float("inf"))
    evidence, heard = Evidence(), 0
    while heard < GIVE_UP:
        for episode in islice(episodes, max(4, int(heard * (growth - 1)))):
            evidence.add(episode, ignore)
            heard += 1
        snapshot = evidence.snapshot()
        for word, rows in Verdicts(Sample(snapshot)).rows().items():
            if word in uses and any(row.grounded and row.group == "colour" for row in rows):
                uses[word] = min(uses[word], snapshot.counts[word])
        if max(uses.values()) < float("inf"):
            break
    return list(uses.values())


def _round_trips(seeds: range) -> Iterator[Row]:
    asked = described = misunderstood = 0
    for seed in seeds:
        speaker, listener = (learn(_room(seed + offset, 0.8, 200)) for offset in (100, 200))
        for episode in _room(seed + 300, 1.0, 100):
            if episode.referent:
                asked += 1
                if phrase := speaker.describe(episode.referent, episode.scene).phrase:
                    described += 1
                    understood = listener.resolve(phrase, episode.scene).object_id
                    misunderstood += understood != episode.referent
    yield Row("robots that no known words single out", 100 * (1 - described / asked), unit="%")
    yield Row(
        "descriptions not resolved back by another lexicon",
        100 * misunderstood / described,
        unit="%",
    )
