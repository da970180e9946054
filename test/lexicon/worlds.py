"""Small simulated worlds with known meanings, shared by the tests and the benchmarks."""

import numpy as np

from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import refuse
from grounding_nodes.lexicon.evidence import Evidence
from grounding_nodes.lexicon.fitting import fit

COLOURS = {
    "red": (46, 64, 48),
    "green": (63, -58, 48),
    "blue": (38, 39, -76),
    "yellow": (80, -4, 76),
}
PURPLE = (25, 50, -25)
SIZES = {"small": 0.1, "": 0.2, "big": 0.3}
FILLERS = [a + b + c for a in "bdfgk" for b in "aeiou" for c in ("lm", "mp", "nk", "rv")]


def ignore(_reason):
    pass


def scene(*objects, periods=None, attention=None):
    """Objects get the ids "0", "1" and so on."""
    weights = [0.0] * len(objects) if attention is None else attention
    percepts = [
        Percept(str(index), groups, attention=weight, periods=periods or {})
        for index, (groups, weight) in enumerate(zip(objects, weights, strict=True))
    ]
    return Scene.of(percepts, ignore)


def alone(words, **groups):
    """An episode with one object in view."""
    return Episode(" ".join(words) or "thing", scene(groups))


def evidence_of(episodes, complain=refuse, **options):
    evidence = Evidence(**options)
    for episode in episodes:
        evidence.add(episode, complain)
    return evidence


def learn(episodes):
    return fit(evidence_of(episodes, ignore).snapshot())


def groundings(lexicon):
    return {(row.word, row.group) for row in lexicon.grounded()}


def row_of(lexicon, word, group):
    [row] = [row for row in lexicon.rows() if (row.word, row.group) == (word, group)]
    return row


def robot(colour, size="", rng=None):
    """The groups of a robot, without noise unless `rng` is given."""
    lab = np.array(COLOURS.get(colour, PURPLE), dtype=float)
    if rng is None:
        return {"colour": lab, "size": [SIZES[size]], "position": [0.5, 0.5]}
    return {
        "colour": lab + rng.normal(0, 3, 3),
        "size": [SIZES[size] + rng.normal(0, 0.01)],
        "position": rng.random(2),
    }


def robots(*names):
    """A scene from names such as "big red"."""
    return scene(*(robot(*reversed(name.split())) for name in names))


def room(count, seed=0, objects=4, pointing=1.0, say=None):
    """Episodes with new robots each time. `say(colour, size, rng)` may replace the operator."""
    rng = np.random.default_rng(seed)
    colours, sizes = list(COLOURS), list(SIZES)
    for _ in range(count):
        kinds = [(colours[rng.integers(4)], sizes[rng.integers(3)]) for _ in range(objects)]
        referent = rng.integers(objects)
        text = (say or _operator)(*kinds[referent], rng)
        in_view = scene(*(robot(*kind, rng) for kind in kinds))
        yield Episode(text, in_view, str(referent) if rng.random() < pointing else "")


def _operator(colour, size, rng):
    words = [f"{size} {colour}", colour, size or colour][rng.integers(3)]
    return ["the {} one", "this robot is {}", "look at the {} robot"][rng.integers(3)].format(words)


def lessons(word, count, seed=1):
    """Pointing at a purple robot among others."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        sizes = rng.choice(list(SIZES), 3)
        kinds = zip(("purple", *rng.choice(list(COLOURS), 2)), sizes, strict=True)
        yield Episode(f"this is {word}", scene(*(robot(*kind, rng) for kind in kinds)), "0")


def regulars(count, seed, objects, say):
    """The same few objects again and again. `say(index, rng)` speaks of one of them."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        seen = [
            {name: np.add(values, rng.normal(0, 0.01, len(values))) for name, values in own.items()}
            | {"position": rng.random(2)}
            for own in objects
        ]
        referent = int(rng.integers(len(objects)))
        yield Episode(say(referent, rng), scene(*seen), str(referent))
