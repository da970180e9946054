"""A small world of coloured toys, and the `grounding` command, for tests of every interface."""

import json
import random
import subprocess
import sys

from grounding_nodes.episode import Percept

COLOURS = {"red": (50, 70, 55), "green": (65, -60, 50), "blue": (35, 45, -80)}
COMMAND = [sys.executable, "-m", "grounding_nodes"]


def toys(chance, colours=COLOURS):
    """One toy of each colour, with its colour's name in its id."""
    return [
        Percept(
            f"{name}-toy",
            {"colour": [v + chance.gauss(0, 4) for v in lab], "size": [chance.uniform(1, 2)]},
        )
        for name, lab in colours.items()
    ]


def as_json(percepts):
    return [{"id": each.object_id, "groups": each.groups} for each in percepts]


def lessons(count, seed=0):
    """(text, percepts, referent)"""
    chance = random.Random(seed)
    for _ in range(count):
        colour = chance.choice(list(COLOURS))
        yield f"the {colour} one", toys(chance), f"{colour}-toy"


def episodes(count, seed=0):
    return [
        {"text": text, "objects": as_json(percepts), "referent": referent}
        for text, percepts, referent in lessons(count, seed)
    ]


def write_episodes(path, count, seed=0):
    path.write_text("".join(json.dumps(episode) + "\n" for episode in episodes(count, seed)))
    return path


def grounding(*arguments, input="", status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def records(*arguments, **options):
    output = grounding(*arguments, "--json", **options).stdout
    return [json.loads(line) for line in output.splitlines()]


def grounded(rows):
    return {(row["word"], row["group"]) for row in rows if row["grounded"]}
