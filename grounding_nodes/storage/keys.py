"""Keys by which a state knows evidence that it already holds.

A key is a digest of the content, plus a number for its repeats within one source. So a source
read twice gives the same keys, while a line that it really holds twice counts twice.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grounding_nodes.episode import Episode
from grounding_nodes.storage.records import episode_bytes

DIGEST_BYTES = 16


@dataclass(frozen=True, slots=True, eq=False)
class EditedEpisode(Episode):
    """An exported episode without its forgotten parts, still known by the original's digest."""

    origin: bytes = b""

    @classmethod
    def of(cls, episode: Episode, origin: bytes) -> EditedEpisode:
        return cls(
            episode.text, episode.scene, episode.referent, episode.stamp, episode.speaker, origin
        )


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:DIGEST_BYTES]


def episode_key(episode: Episode) -> bytes:
    """The key of an episode's first occurrence in a source."""
    if isinstance(episode, EditedEpisode):
        return episode.origin
    return digest(episode_bytes(episode))


class Repeats:
    """Numbers the repeats of each digest within one source."""

    def __init__(self) -> None:
        self._seen: Counter[bytes] = Counter()

    def key(self, content_digest: bytes) -> bytes:
        earlier = self._seen[content_digest]
        self._seen[content_digest] += 1
        return content_digest + earlier.to_bytes(4, "big") if earlier else content_digest


def keyed(episodes: Iterable[Episode]) -> Iterator[tuple[bytes, Episode]]:
    """Give each episode of one source its key."""
    repeats = Repeats()
    return ((repeats.key(episode_key(episode)), episode) for episode in episodes)
