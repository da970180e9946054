"""From the journal to the interpreter: its lessons, and models trained on the user's examples."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from typing import Any

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import World
from grounding_nodes.storage.keys import digest
from grounding_nodes.storage.records import json_bytes
from grounding_nodes.storage.state import State

LANGUAGE_MODEL = "language"

Example = dict[str, Any]


def current_interpreter(world: World, state: State) -> Interpreter:
    """An interpreter with all that the state has been taught. Lost models are trained again."""
    lessons, examples = state.lessons(), state.examples()
    if not examples:
        return Interpreter(world, lessons)
    if models := _saved_models(state, examples):
        with suppress(GroundingError):  # they are of another release
            return Interpreter(world, lessons, models)
    models = _train_in_another_process(examples)
    with suppress(GroundingError):  # on a read-only disk they last for this run
        _save_models(state, examples, models)
    return Interpreter(world, lessons, models)


def train_on(state: State, examples: list[Example]) -> tuple[int, Any]:
    """Add one source's examples and train on all. Return how many were new, and the scores."""
    stored = state.examples()
    unmatched = Counter(map(json_bytes, stored))
    everything = list(stored)
    for example in examples:
        unmatched[json_bytes(example)] -= 1
        if unmatched[json_bytes(example)] < 0:
            everything.append(example)
    models, scores = _train(everything)
    # The models go first, so that a node that sees the new examples finds them ready.
    _save_models(state, everything, models)
    return state.add_examples(examples), scores


def _train(examples: list[Example]) -> tuple[bytes, Any]:
    # Imported late: training needs libraries that using the models does not.
    from grounding_nodes.language.training import train

    return train(examples)


def _train_in_another_process(examples: list[Example]) -> bytes:
    """CRFsuite holds the GIL while it trains, which would freeze a node."""
    trainer = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json_bytes(examples),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    if trainer.returncode:
        cause = trainer.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise GroundingError(f"the language models could not be trained again ({cause})")
    return trainer.stdout


def _save_models(state: State, examples: list[Example], models: bytes) -> None:
    """They are marked with their examples, as a lesson moves the revision yet changes no model."""
    mark = digest(json_bytes(examples))
    state.save_model(LANGUAGE_MODEL, mark + models, state.language_revision())


def _saved_models(state: State, examples: list[Example]) -> bytes | None:
    mark = digest(json_bytes(examples))
    saved = state.load_model(LANGUAGE_MODEL)
    return saved[0].removeprefix(mark) if saved and saved[0].startswith(mark) else None


if __name__ == "__main__":
    sys.stdout.buffer.write(_train(json.load(sys.stdin))[0])
