"""Everything that the page shows, as plain data. Information is in bits."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from grounding_nodes.lexicon.evidence import Snapshot
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.lexicon.table import Row
from grounding_nodes.report.inspection import Inspection
from grounding_nodes.report.pictures import null_picture, picture_for

GROWTH_POINTS = 200
_NATS_IN_BIT = math.log(2)


def contents(snapshot: Snapshot, lexicon: Lexicon) -> dict[str, Any]:
    inspection = Inspection(snapshot)
    grounded = lexicon.grounded()
    seen = {group: inspection.seen(group) for group in sorted({row.group for row in grounded})}
    pictures = {group: picture_for(group, values) for group, values in seen.items() if len(values)}
    stages = list(inspection.stages(len(grounded))) if grounded else []
    stages.append((snapshot.episodes, {row.word for row in grounded}))

    meanings = []
    for row, support in inspection.supports(grounded):
        utter = partial(lexicon.meaning, row.word, row.group)
        picture = pictures.get(row.group)
        meanings.append(
            {
                "word": row.word,
                "group": row.group,
                "count": row.count,
                "bits": _bits(row),
                "p": _rounded(row.p_value),
                "alpha": round(row.alpha, 3),
                "beta": round(row.beta, 3),
                "reason": row.reason,
                "groundedBy": _grounded_for_good(row.word, stages),
                "picture": picture.draw(utter, support.heard) if picture else None,
                "chance": null_picture(support.null / _NATS_IN_BIT, _bits(row)),
            }
        )
    return {
        "episodes": snapshot.episodes,
        "groups": lexicon.groups,
        "backdrops": [[group, picture.backdrop] for group, picture in pictures.items()],
        "meanings": sorted(meanings, key=lambda meaning: (-meaning["bits"], meaning["word"])),
        "wordsHeard": _words_heard(snapshot),
        "wordsGrounded": [(0, 0), *((episode, len(words)) for episode, words in stages)],
        **_word_map(lexicon),
    }


def _word_map(lexicon: Lexicon) -> dict[str, Any]:
    """A word's cells are [bits, p, grounded, reason's number], or null where it is untested."""
    reasons: dict[str, int] = {}

    def cell(row: Row) -> list[float]:
        reason = reasons.setdefault(row.reason, len(reasons))
        return [_bits(row), _rounded(row.p_value), int(row.grounded), reason]

    tested = lexicon.table.tested
    counts = {word: rows[0].count for word, rows in tested.items()} | dict(lexicon.table.counts)
    strongest = {
        word: max((row.mutual_information for row in rows if row.grounded), default=-1.0)
        for word, rows in tested.items()
    }
    words = []
    for word in sorted(counts, key=lambda word: (-strongest.get(word, -1), -counts[word], word)):
        cells = {row.group: cell(row) for row in tested.get(word, ())}
        words.append([word, counts[word], *([*map(cells.get, lexicon.groups)] if cells else [])])
    return {"words": words, "reasons": list(reasons)}


def _words_heard(snapshot: Snapshot) -> list[tuple[int, int]]:
    episodes = np.unique(np.linspace(0, snapshot.episodes, GROWTH_POINTS).round().astype(int))
    counts = np.searchsorted(sorted(snapshot.first_heard.values()), episodes, side="right")
    return list(zip(episodes.tolist(), counts.tolist(), strict=True))


def _grounded_for_good(word: str, stages: list[tuple[int, set[str]]]) -> int:
    """The first stage from which the word has stayed grounded."""
    since = stages[-1][0]
    for episode, words in reversed(stages):
        if word not in words:
            break
        since = episode
    return since


def _bits(row: Row) -> float:
    return _rounded(max(row.mutual_information, 0.0) / _NATS_IN_BIT)


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
