"""The journal's evidence as plain episodes, for other states to learn.

Forgetting is applied to the episodes, not exported as an order to forget: a robot that pools
another's evidence keeps its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grounding_nodes.episode import Episode
from grounding_nodes.lexicon.words import without_word
from grounding_nodes.storage.keys import DIGEST_BYTES, EditedEpisode, episode_key
from grounding_nodes.storage.records import Event, ForgetGroup, ForgetWord


def exported(
    events: Iterable[tuple[int, bytes, Event]],
    forgettings: Sequence[tuple[int, ForgetWord | ForgetGroup]],
) -> Iterator[Episode]:
    """Each episode of (position, key, event), less all that was forgotten after it."""
    for position, key, episode in events:
        if not isinstance(episode, Episode):
            continue
        for forgotten_at, forgetting in forgettings:
            if forgotten_at > position:
                episode = _without(episode, forgetting)
        origin = key[:DIGEST_BYTES]
        if episode_key(episode) != origin:
            episode = EditedEpisode.of(episode, origin)
        yield episode


def _without(episode: Episode, forgetting: ForgetWord | ForgetGroup) -> Episode:
    if isinstance(forgetting, ForgetWord):
        return replace(episode, text=without_word(episode.text, forgetting.word))
    scene, group = episode.scene, forgetting.group
    groups = {name: values for name, values in scene.groups.items() if name != group}
    periods = {name: periods for name, periods in scene.periods.items() if name != group}
    return replace(episode, scene=replace(scene, groups=groups, periods=periods))
