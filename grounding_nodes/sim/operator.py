"""A scripted operator, who names the robots in view and sometimes speaks of something else."""

from __future__ import annotations

import random
from collections.abc import Sequence

from grounding_nodes.episode import Scene
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.sim.camera import image_position, tracked_at
from grounding_nodes.sim.room import Robot

COLOUR_WORDS = ("red", "green", "blue", "yellow", "purple")
"""Teal is left for the user to teach."""
SIZE_WORDS = ("small", "big")
POINTING = 0.8
DISTRACTION = 0.1
"""The share of small talk, and again of pointing at one robot while describing another."""
_SENTENCES = ("this one is {}", "that robot is {}", "the {} one", "look at the {} robot")
_SMALL_TALK = (
    "nice weather today",
    "I could use a coffee",
    "is the camera on",
    "the meeting starts at three",
    "hold on a moment",
)


class Operator:
    def __init__(self, seed: int, pointing: float = POINTING) -> None:
        self._random = random.Random(f"operator {seed}")
        self._pointing = pointing

    def speak(self, robots: Sequence[Robot], scene: Scene, stamp: float) -> Utterance:
        """Say something of the true `robots`, pointing by the ids in the tracker's `scene`."""
        chance = self._random
        robot = chance.choice(robots)
        points = chance.random() < self._pointing
        referent = tracked_at(image_position(robot), scene) if points else ""
        if chance.random() < DISTRACTION:
            robot = chance.choice(robots)
        words = self._words_for(robot)
        if not words or chance.random() < DISTRACTION:
            return Utterance(chance.choice(_SMALL_TALK), stamp, "operator")
        text = chance.choice(_SENTENCES).format(" ".join(words))
        return Utterance(text, stamp, "operator", referent)

    def _words_for(self, robot: Robot) -> list[str]:
        true = [word for word in (robot.size, robot.colour) if word in SIZE_WORDS + COLOUR_WORDS]
        both = self._random.random() < 0.4
        return true if both or not true else [self._random.choice(true)]
