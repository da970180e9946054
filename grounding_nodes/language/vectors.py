"""Word vectors, read straight from the files in the wordllama wheel.

Importing wordllama takes about a second and needs libraries that clash with those of ROS. Its two
files need only numpy: a table of word pieces, and a vector for each piece.
"""

from __future__ import annotations

import json
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.language.installed import installed_file

_REQUIREMENT = "wordllama==0.1.0"
_WORD_START = "\u2581"


@cache
def load_vectors() -> tuple[dict[str, int], NDArray[np.float16]]:
    """Each piece's row, and the (pieces, 256) vectors, mapped from disk."""
    pieces = installed_file("wordllama", "tokenizers/l2_supercat*.json", _REQUIREMENT)
    weights = installed_file("wordllama", "weights/l2_supercat_256.safetensors", _REQUIREMENT)
    with weights.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        shape = json.loads(file.read(header_size))["embedding.weight"]["shape"]
    table = np.memmap(weights, np.float16, "r", offset=8 + header_size, shape=tuple(shape))
    return json.loads(pieces.read_bytes())["model"]["vocab"], np.asarray(table)


def embed(phrase: str) -> NDArray[np.float32]:
    """The phrase's (256,) direction: of length one, or zero if none of its pieces is known."""
    rows = [row for word in phrase.split() for row in _pieces(word)]
    total = load_vectors()[1][rows].sum(axis=0, dtype=np.float32)
    return total / (np.linalg.norm(total) or 1.0)


def share_a_piece(first: str, second: str) -> bool:
    """Then two words are close whatever they mean: canoe scores 0.5 on shoe."""
    return not set(_pieces(first)).isdisjoint(_pieces(second))


@lru_cache(maxsize=20_000)
def _pieces(word: str) -> tuple[int, ...]:
    """Byte-pair encoding: keep merging the two neighbours that make the commonest piece."""
    rows = load_vectors()[0]
    pieces = list(_WORD_START + word[:40])
    while merges := [
        (rows[first + second], place)
        for place, (first, second) in enumerate(pairwise(pieces))
        if first + second in rows
    ]:
        place = min(merges)[1]
        pieces[place : place + 2] = [pieces[place] + pieces[place + 1]]
    return tuple(rows[piece] for piece in pieces if piece in rows)
