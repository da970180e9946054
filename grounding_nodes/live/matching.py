"""Joins the two methods: a description, resolved by the lexicon, as the matcher wants it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grounding_nodes.language.statement import Match

if TYPE_CHECKING:
    from grounding_nodes.episode import Scene
    from grounding_nodes.lexicon.model import Resolution


def match_of(resolution: Resolution, scene: Scene) -> Match:
    chosen = resolution.object_id
    return Match(
        object_id=chosen,
        label=scene.labels[scene.ids.index(chosen)] if chosen else "",
        candidates=tuple(resolution.candidates),
        probability=resolution.probabilities.get(chosen, 0.0),
        reason=resolution.reason,
    )
