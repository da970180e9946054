"""Stores the episodes of a file or a bag."""

from __future__ import annotations

from pathlib import Path

from grounding_nodes.errors import Complain
from grounding_nodes.offline import Progress
from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.storage.bag import Bag, is_bag
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.state import State, keyed


def store_source(
    state: State,
    path: Path,
    sensors: SensorConfig,
    namespace: str,
    complain: Complain,
    progress: Progress,
) -> int:
    """Return how many of the episodes were new."""
    if not is_bag(path):
        size = path.stat().st_size if path.is_file() else 0
        episodes = read_episodes(path, complain, progress=lambda read: progress(read / (size or 1)))
        return state.add(keyed(episodes))

    from grounding_nodes.live.intake import Intake
    from grounding_nodes.live.pairing import Pair
    from grounding_nodes.offline.recording import Recording
    from grounding_nodes.offline.selection import missing

    with Bag(path, complain) as bag:
        recording = Recording(bag, sensors, namespace, complain)
        if not recording.selection.scenes:
            raise missing(bag, "percepts, nor a topic that a sensors file names")
        events = recording.play(progress, same_ids=False)
        return Intake(state, complain).store(event for event in events if isinstance(event, Pair))
