"""The commands that turn sentences into statements."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from grounding_nodes.cli.explanation import print_explanation
from grounding_nodes.cli.inputs import input_lines, state_folder
from grounding_nodes.cli.output import counted, print_json, print_table, progress, say
from grounding_nodes.language.statement import Answer, Statement
from grounding_nodes.language.world import load_world
from grounding_nodes.storage.state import State
from grounding_nodes.storage.trained import current_interpreter, train_on

FIELDS = (
    *("certainty", "target", "description", "object_id", "positive"),
    *("action", "modifier", "relation", "landmark"),
)


def parse(args: Namespace) -> None:
    with State(state_folder(args)) as state:
        interpreter = current_interpreter(load_world(args.world), state)
    for text in [" ".join(args.text)] if args.text else input_lines():
        answer = interpreter.parse(text)
        stages = {"explanation": interpreter.explain(text)} if args.explain else {}
        if args.json:
            print_json(answer_record(answer) | stages)
        else:
            print_answer(answer)
            if stages:
                print_explanation(stages["explanation"])
        sys.stdout.flush()


def train(args: Namespace) -> None:
    from grounding_nodes.language.corpus_file import read_corpus

    examples = [example for corpus in args.corpora for example in read_corpus(corpus)]
    with State(state_folder(args), writable=True) as state, progress("Training"):
        new, scores = train_on(state, examples)
    record = scores._asdict()
    if args.json:
        print_json({"new_sentences": new, **record})
    else:
        say(f"Added {counted(new, 'new sentence')}.")
        print_table(["cross-validated", "score>"], ([k, f"{v:g}"] for k, v in record.items()))


def answer_record(answer: Answer) -> dict[str, Any]:
    return {
        "text": answer.text,
        "statements": [asdict(statement) for statement in answer.statements],
        "rejected": [asdict(rejection) for rejection in answer.rejected],
        "withdrawn": answer.withdrawn,
        "reply": answer.reply,
    }


def print_answer(answer: Answer) -> None:
    """Takes a `StatementArray` too, which has the same fields."""
    say(f"> {answer.text}", bold=True)
    say(f"  {answer.reply}")
    for statement in answer.statements:
        say(f"  {_fields(statement)}")
    for rejection in answer.rejected:
        say(f"  rejected {rejection.text!r}: {rejection.reason}")


def _fields(statement: Statement) -> str:
    values = {name: getattr(statement, name) for name in FIELDS}
    given = (f"{name}={value}" for name, value in values.items() if value != "")
    return "  ".join([*given, f"confidence={statement.confidence:.2f}"])
