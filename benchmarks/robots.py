"""Scenes of coloured robots and talk of them, in any quantity."""

import random
from collections.abc import Iterator

from grounding_nodes.episode import Episode, Percept, Scene

COLOURS = {
    "red": (50, 70, 55),
    "green": (65, -60, 50),
    "blue": (35, 45, -80),
    "yellow": (88, -5, 85),
    "purple": (40, 60, -45),
}


def robots(chance: random.Random, count: int) -> list[Percept]:
    """Each is labelled with the words that are true of it."""
    percepts = []
    for number in range(count):
        colour, size = chance.choice(list(COLOURS)), chance.random()
        groups = {
            "colour": [value + chance.gauss(0, 4) for value in COLOURS[colour]],
            "size": [size],
            "position": [chance.random(), chance.random()],
            "speed": [chance.random()],
        }
        words = "big " * (size > 0.7) + "small " * (size < 0.3) + colour
        percepts.append(Percept(str(number), groups, label=words))
    return percepts


def lessons(seed: int, objects: int) -> Iterator[Episode]:
    chance = random.Random(seed)
    while True:
        percepts = robots(chance, objects)
        referent = chance.choice(percepts)
        yield Episode(f"the {referent.label} one", Scene.of(percepts), referent.object_id)
