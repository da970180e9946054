"""The output of `grounding parse --explain`: each stage of reading a text, and its score."""

from __future__ import annotations

from typing import Any

from grounding_nodes.cli.output import print_table, say


def print_explanation(explanation: dict[str, Any]) -> None:
    for sentence in explanation["sentences"]:
        _print_records("Words", sentence["words"])
        _print_records("Association of neighbours", sentence["associations"])
        for rank, hypothesis in enumerate(sentence["hypotheses"], 1):
            tokens = " | ".join(token["text"] for token in hypothesis["tokens"])
            say()
            say(f"Reading {rank}: {tokens}", bold=True)
            _print_fields({k: v for k, v in hypothesis.items() if not isinstance(v, list)})
            _print_records("Labels", hypothesis["tokens"])
            for clause in hypothesis["clauses"]:
                say()
                say("Clause:")
                _print_fields(clause)
    say()


def _print_records(title: str, records: list[dict[str, Any]]) -> None:
    if records:
        say()
        say(f"{title}:")
        header = [key + ">" * isinstance(value, float) for key, value in records[0].items()]
        print_table(header, ([_cell(value) for value in each.values()] for each in records))


def _print_fields(fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if cell := _cell(value):
            say(f"  {name.replace('_', ' ')}: {cell}")


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return "  ".join(f"{key}={_cell(each)}" for key, each in value.items() if each != "")
    return f"{value:.3g}" if isinstance(value, float) else "" if value is None else str(value)
