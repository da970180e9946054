"""The commands that change or hand on the evidence."""

from __future__ import annotations

import gzip
import sys
from argparse import Namespace

from grounding_nodes.cli.inputs import state_folder, taught_folder
from grounding_nodes.cli.output import complaints, counted, note, print_json, progress, say
from grounding_nodes.errors import GroundingError
from grounding_nodes.live import edits
from grounding_nodes.offline.learning import store_source
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.storage.episode_file import is_table, write_episodes
from grounding_nodes.storage.learned import current_lexicon
from grounding_nodes.storage.state import State


def learn(args: Namespace) -> None:
    sensors = load_sensors(args.sensors)
    new = 0
    with complaints() as complain, State(state_folder(args), writable=True) as state:
        for source in args.sources:
            with progress(f"Reading {source.name}") as advance:
                new += store_source(state, source, sensors, args.namespace, complain, advance)
        with progress("Fitting"):
            lexicon = current_lexicon(state, complain)
    words = len({row.word for row in lexicon.grounded()})
    if args.json:
        print_json({"new_episodes": new, "episodes": lexicon.episodes, "grounded_words": words})
    else:
        total = f"{lexicon.episodes:,} in all"
        say(f"Learned {counted(new, 'new episode')} ({total}); {counted(words, 'word')} grounded.")


def forget(args: Namespace) -> None:
    with State(taught_folder(args), writable=True) as state, progress("Forgetting"):
        done = edits.forget(state, current_lexicon(state, lambda _: None), args.word, args.group)
    say(done)


def undo(args: Namespace) -> None:
    with State(taught_folder(args), writable=True) as state:
        say(edits.undo(state))


def export(args: Namespace) -> None:
    with complaints() as complain, State(taught_folder(args), salvage=complain) as state:
        if not args.output:
            write_episodes(state.episodes(), sys.stdout)
            return
        if args.output.exists():
            raise GroundingError(f"{args.output} exists already; choose a new name")
        if is_table(args.output):
            raise GroundingError(f"an export is JSON Lines; name it .jsonl, not {args.output.name}")
        opened = gzip.open if args.output.suffix.lower() == ".gz" else open
        try:
            with opened(args.output, "xt", encoding="utf-8") as file, progress("Exporting"):
                count = write_episodes(state.episodes(), file)
        except BaseException:
            args.output.unlink(missing_ok=True)  # a part must not pass for the whole
            raise
    note(f"Wrote {counted(count, 'episode')} to {args.output}.")
