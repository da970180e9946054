"""Keeps each object's id from frame to frame, and measures its speed."""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from grounding_nodes import limits
from grounding_nodes.episode import Percept
from grounding_nodes.sensing.sensor import Floats, Naming, View
from grounding_nodes.sensing.timeline import Timeline

SPEED_SECONDS = 0.35
"""Over how long speed is measured: enough to even out the jitter of a box or a cluster."""
HIDDEN_SECONDS = 2.0
"""For how long an object that is out of sight keeps its id."""

_PATH_FRAMES = 128  # more than any sensor gives in SPEED_SECONDS
_STEADY_SECONDS = 0.25  # for about this long, things go on as they were going
_SWERVE = 0.5  # of the top speed: how much a known velocity may change
_HIDDEN_SWERVE = 0.15
_HIDDEN_PACE = 1.5  # the part that is still seen of a vanishing object moves at half its speed
_STALE_COST = 0.2  # of two that fit, the one seen later wins
# Each of these differences alone is enough to make a sighting another object.
_OTHER_COLOUR = 40.0  # CIELAB distance, with lightness halved because shade changes it
_OTHER_SIZE = math.log(6)  # generous, since an object that comes out of hiding shows only a part
_OTHER_LABEL_COST = 0.4  # detectors waver between classes, so a label alone is not enough


@dataclass(frozen=True)
class Sightings:
    """The objects in one frame, a row for each. Lengths are in the source's own unit."""

    centres: Floats
    """(objects, 3)"""
    sizes: Floats
    """(objects,)"""
    groups: dict[str, Floats]
    """(objects, width) for each sensor group; a row of NaN where an object lacks the group."""
    labels: Sequence[str] = ()
    ids: Sequence[str] = ()
    """A detector's own ids, empty where it gave none."""


@dataclass(eq=False)
class _Track:
    object_id: str
    is_given: bool
    path: deque[tuple[float, Floats]] = field(default_factory=lambda: deque(maxlen=_PATH_FRAMES))
    velocity: Floats = field(default_factory=lambda: np.zeros(3))
    has_velocity: bool = False
    size: float = 0.0
    colour: Floats = field(default_factory=lambda: np.full(3, np.nan))
    label: str = ""

    @property
    def last_seen(self) -> float:
        return self.path[-1][0]

    def move(self, time: float, centre: Floats, since: float) -> float:
        """Go to `centre`, and return the speed: NaN if it has not been seen `since` that time."""
        while self.path and self.path[0][0] < since:
            self.path.popleft()
        self.path.append((time, centre))
        then, start = self.path[0]
        if then == time:
            return math.nan
        self.velocity, self.has_velocity = (centre - start) / (time - then), True
        return math.hypot(*self.velocity)


class Tracker:
    def __init__(
        self, naming: Naming, top_speed: float, speed_seconds: float = SPEED_SECONDS
    ) -> None:
        """`top_speed` is how fast an object may be going when nothing is known of its motion."""
        self._naming = naming
        self._top_speed = top_speed
        self._speed_seconds = speed_seconds
        self._numbers = itertools.count(1)  # outlives reset(), so that no id is used twice
        self.reset()

    def reset(self) -> None:
        self._timeline = Timeline()
        self._tracks: list[_Track] = []

    def follow(self, sightings: Sightings, stamp: float, frame_id: str, now: float) -> View:
        previous_frame = self._timeline.time
        if not self._timeline.advance(stamp, now):
            self._tracks = []
        time = self._timeline.time
        self._forget_those_gone(time, previous_frame)
        count = len(sightings.sizes)
        labels = sightings.labels or [""] * count
        colours = sightings.groups.get("colour", np.full((count, 3), np.nan))
        tracks = self._identify(sightings, colours, labels, previous_frame)
        since = min(time - self._speed_seconds, previous_frame)
        speeds = np.empty((count, 1))
        for row, track in enumerate(tracks):
            speeds[row] = track.move(time, sightings.centres[row], since)
            track.size, track.colour, track.label = sightings.sizes[row], colours[row], labels[row]
        percepts = self._percepts(tracks, {**sightings.groups, "speed": speeds})
        centres = zip(tracks, sightings.centres.tolist(), strict=True)
        anchors = {track.object_id: tuple(centre) for track, centre in centres}
        return View(percepts, stamp, frame_id, anchors)

    def _forget_those_gone(self, time: float, previous_frame: float) -> None:
        # A slow sensor's objects are not gone merely because its frames are far apart.
        earliest = max(min(time - HIDDEN_SECONDS, previous_frame), time - 3 * HIDDEN_SECONDS)
        recent = [track for track in self._tracks if track.last_seen >= earliest]
        recent.sort(key=lambda track: -track.last_seen)
        self._tracks = recent[: limits.OBJECTS_IN_SCENE]

    def _identify(
        self, sightings: Sightings, colours: Floats, labels: Sequence[str], previous_frame: float
    ) -> list[_Track]:
        """A track for each sighting: the one it names, else the one it fits, else a new one."""
        given = {
            row: self._naming.given_prefix + name for row, name in enumerate(sightings.ids) if name
        }
        by_id = {track.object_id: track for track in self._tracks}
        found = {row: by_id[name] for row, name in given.items() if name in by_id}
        rows = [row for row in range(len(labels)) if row not in given]
        free = [track for track in self._tracks if not track.is_given]
        if rows and free:
            costs = self._motion_costs(
                free, sightings.centres[rows], sightings.sizes[rows], previous_frame
            )
            costs += _appearance_costs(
                free, sightings.sizes[rows], colours[rows], [labels[row] for row in rows]
            )
            found.update((rows[column], free[index]) for index, column in _cheapest_pairs(costs))
        for row in range(len(labels)):
            if row not in found:
                name = given.get(row) or f"{self._naming.own_prefix}{next(self._numbers)}"
                found[row] = _Track(name, is_given=row in given)
                self._tracks.append(found[row])
        return [found[row] for row in range(len(labels))]

    def _motion_costs(
        self, tracks: list[_Track], centres: Floats, sizes: Floats, previous_frame: float
    ) -> Floats:
        """(tracks, sightings): how far each is from where it was expected; 1 is out of reach."""
        elapsed = self._timeline.time - np.array([track.last_seen for track in tracks])
        last = np.array([track.path[-1][1] for track in tracks])
        velocities = np.array([track.velocity for track in tracks])
        # It may have gone on, or have stopped or bounced while it was not seen.
        off_course = _distances(last + velocities * elapsed[:, None], centres)
        miss = np.minimum(off_course, (off_course + 3 * _distances(last, centres)) / 4)
        # One that is out of sight may come back along its course, but a newcomer far off is not it.
        is_hidden = np.array([track.last_seen < previous_frame for track in tracks])
        surprise = np.where([track.has_velocity for track in tracks], _SWERVE, 1.0)
        surprise[is_hidden] *= _HIDDEN_SWERVE
        drift = surprise * self._top_speed * np.sqrt(elapsed * _STEADY_SECONDS)
        drift += is_hidden * _HIDDEN_PACE * np.linalg.norm(velocities, axis=1) * elapsed
        reach = np.maximum.outer([track.size for track in tracks], sizes) + drift[:, None]
        staleness = _STALE_COST * np.minimum((elapsed - elapsed.min()) / _STEADY_SECONDS, 1)
        return miss / np.maximum(reach, 1e-9) * (1 - staleness[:, None]) + staleness[:, None]

    def _percepts(self, tracks: list[_Track], groups: dict[str, Floats]) -> list[Percept]:
        known: list[dict[str, list[float]]] = [{} for _ in tracks]
        for name, values in groups.items():
            for row in np.flatnonzero(np.isfinite(values).all(axis=1)):
                known[row][self._naming.groups.get(name, name)] = values[row].tolist()
        return [
            Percept(track.object_id, its_groups, track.label)
            for track, its_groups in zip(tracks, known, strict=True)
        ]


def _distances(these: Floats, those: Floats) -> Floats:
    return np.sqrt(sum(np.subtract.outer(a, b) ** 2 for a, b in zip(these.T, those.T, strict=True)))


def _appearance_costs(
    tracks: list[_Track], sizes: Floats, colours: Floats, labels: list[str]
) -> Floats:
    """(tracks, sightings): how unlike they look; 1 is another object."""
    shade_blind = np.array([0.5, 1, 1])
    known_colours = np.array([track.colour for track in tracks])
    colour = np.nan_to_num(_distances(known_colours * shade_blind, colours * shade_blind))
    size = np.subtract.outer(np.log([track.size + 1e-3 for track in tracks]), np.log(sizes + 1e-3))
    relabelled = np.array([track.label for track in tracks])[:, None] != np.array(labels)
    return (
        (colour / _OTHER_COLOUR) ** 2 + (size / _OTHER_SIZE) ** 2 + _OTHER_LABEL_COST * relabelled
    )


def _cheapest_pairs(costs: Floats) -> list[tuple[int, int]]:
    """The (row, column) pairs of least total cost, where leaving a row unpaired costs 1."""
    columns = np.flatnonzero(costs.min(axis=0) < 1)
    rows = costs.argmin(axis=0)[columns]
    if len(set(rows.tolist())) < len(rows):  # two want the same partner
        from scipy.optimize import linear_sum_assignment  # 0.3 s to import, and seldom needed

        rows, columns = linear_sum_assignment(np.minimum(costs, 1))
    return [pair for pair in zip(rows.tolist(), columns.tolist(), strict=True) if costs[pair] < 1]
