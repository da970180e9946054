"""Labelled sentences, one a line: `[Roy](target) is [by](relation) [the desk](landmark)`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError
from grounding_nodes.language.phrases import ACTION, CERTAINTY, LABELS, MODIFIER, RELATION
from grounding_nodes.language.statement import HEADINGS, SPEEDS
from grounding_nodes.language.words import read_words, split_words
from grounding_nodes.yaml_file import unknown_key

Example = dict[str, Any]
"""{"version": 1, "text": …, "tokens": [[start, end, label, value], …]}, in characters of the text.

Words outside the listed tokens have the label none. A value says what a new phrase means.
"""

CORPUS_BYTES = 2_000_000
_VALUES = {CERTAINTY: ("know", "think"), MODIFIER: SPEEDS + HEADINGS}
"""A relation or an action may have any value, since users can add their own."""
_TOKEN = re.compile(r"\[([^\[\]]*)\] ?\(([^():]*)(?::([^()]*))?\)")


def read_corpus(path: Path) -> list[Example]:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            content = file.read(CORPUS_BYTES + 1)
    except OSError as error:
        raise GroundingError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise GroundingError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if len(content) > CORPUS_BYTES:
        raise GroundingError(f"{path} is larger than {CORPUS_BYTES:,} characters")
    examples = []
    for number, line in enumerate(map(str.strip, content.split("\n")), start=1):
        if split_words(line[: limits.UTTERANCE_CHARACTERS]) and not line.startswith("#"):
            try:
                examples.append(read_example(line))
            except GroundingError as error:
                raise GroundingError(f"{path}, line {number}: {error}") from error
    if not any(example["tokens"] for example in examples):
        raise GroundingError(f"{path} has no labelled sentence such as '[Roy](target) is …'")
    return examples


def read_example(line: str) -> Example:
    if len(line) > limits.UTTERANCE_CHARACTERS:
        raise GroundingError(f"the sentence is over {limits.UTTERANCE_CHARACTERS:,} characters")
    text, tokens, position = "", [], 0
    for match in _TOKEN.finditer(line):
        text += line[position : match.start()]
        words, label, value = match[1], match[2].strip().lower(), (match[3] or "").strip().lower()
        _check_token(words, label, value)
        tokens.append([len(text), len(text) + len(words), label, value])
        text += words
        position = match.end()
    text += line[position:]
    if "[" in text or "]" in text:
        raise GroundingError("a bracket is not part of a token such as '[the desk](landmark)'")
    return {"version": 1, "text": text, "tokens": tokens}


def _check_token(words: str, label: str, value: str) -> None:
    if label not in LABELS:
        raise GroundingError(unknown_key(label, LABELS).replace("key", "label", 1))
    if value and label not in (RELATION, ACTION) and value not in _VALUES.get(label, ()):
        raise GroundingError(f"a token labelled {label} cannot have the value {value!r}")
    written = read_words(words)
    if not written:
        raise GroundingError(f"a token labelled {label} has no words")
    if value and any(word.pause for word in written[1:]):
        raise GroundingError(f"the token {words!r} crosses punctuation")
