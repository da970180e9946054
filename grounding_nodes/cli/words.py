"""The commands that use the learned words."""

from __future__ import annotations

import math
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

import numpy as np

from grounding_nodes.cli.inputs import input_lines, state_folder
from grounding_nodes.cli.output import complaints, note, print_json, print_table, progress, say
from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon.model import Description, Lexicon
from grounding_nodes.lexicon.table import Row
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.episode_json import parse_json
from grounding_nodes.storage.learned import Follower, current_lexicon
from grounding_nodes.storage.state import State

VECTORS_AT_ONCE = 10_000


def lexicon(args: Namespace) -> None:
    learned = _learned(args)
    rows = learned.grounded() if args.grounded else learned.rows()
    if args.json:
        for row in rows:
            print_json(asdict(row))
    elif rows:
        _print_rows(sorted(rows, key=lambda row: (not row.grounded, -row.count, row.word)))


def _print_rows(rows: Iterable[Row]) -> None:
    print_table(
        ["word", "group", "count>", "information>", "p>", "grounded", "alpha>", "beta>", "reason"],
        (
            [
                *(row.word, row.group, f"{row.count:,}"),
                *(f"{row.mutual_information:.3f}", f"{row.p_value:.1g}"),
                *(
                    ("yes", f"{row.alpha:.2f}", f"{row.beta:.2f}")
                    if row.grounded
                    else ("no", "", "")
                ),
                row.reason,
            ]
            for row in rows
        ),
    )


def meaning(args: Namespace) -> None:
    learned = _learned(args)
    lines = ((number, line) for number, line in enumerate(input_lines(), 1) if line.strip())
    while vectors := [_vector(*line) for line in islice(lines, VECTORS_AT_ONCE)]:
        if len({len(vector) for vector in vectors}) > 1:
            raise GroundingError("the vectors do not all have the same number of values")
        chances = learned.meaning(args.word, args.group, np.array(vectors))
        print("\n".join(f"{chance:.6g}" for chance in chances))


def resolve(args: Namespace) -> None:
    learned = _learned(args)
    table = []
    with complaints() as complain, progress("Resolving"):
        for episode in read_episodes(args.episodes, complain):
            found = learned.resolve(episode.text, episode.scene)
            if args.json:
                print_json(asdict(found))
            else:
                chance = f"{found.probabilities[found.object_id]:.2f}" if found.object_id else ""
                table.append([episode.text, found.object_id or "?", chance, found.reason])
    if table:
        print_table(["text", "object", "probability>", "reason"], table)


def describe(args: Namespace) -> None:
    learned = _learned(args)
    table = []
    with complaints() as complain, progress("Describing"):
        for episode in read_episodes(args.episodes, complain, needs_text=False):
            if episode.referent in episode.scene.ids:
                found = learned.describe(episode.referent, episode.scene)
            else:
                found = Description("", 0.0, "the episode has no referent in view")
            if args.json:
                print_json({"object_id": episode.referent, **asdict(found)})
            else:
                chance = f"{found.probability:.2f}" if found.phrase else ""
                table.append([episode.referent, found.phrase or "?", chance, found.reason])
    if table:
        print_table(["object", "phrase", "probability>", "reason"], table)


def report(args: Namespace) -> None:
    from grounding_nodes.report.page import render

    if args.output.is_file() and args.output.suffix.lower() not in (".html", ".htm"):
        raise GroundingError(
            f"{args.output} exists and is not a page; choose a name ending in .html"
        )
    with State(state_folder(args)) as state, progress("Drawing"):
        follower = Follower(state)
        follower.catch_up(lambda _: None)
        page = render(follower.evidence.snapshot(), follower.lexicon(note))
    args.output.write_text(page, encoding="utf-8")
    say(f"Wrote {args.output}.")


def _learned(args: Namespace) -> Lexicon:
    with State(state_folder(args)) as state, progress("Loading"):
        learned = current_lexicon(state, lambda _: None)
    if not learned.episodes:
        note(f"Nothing has been learned in {state.folder} yet.")
    return learned


def _vector(number: int, line: str) -> list[float]:
    try:
        values = parse_json(line)
        listed = values if isinstance(values, list) else [values]
        vector = [float(value) for value in listed]
    except (GroundingError, OverflowError, TypeError, ValueError) as error:
        raise GroundingError(f"line {number} is not a vector such as [0.5, 2]") from error
    if not all(map(math.isfinite, vector)):
        raise GroundingError(f"line {number} has a value that is not a finite number")
    return vector
