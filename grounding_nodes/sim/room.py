"""A room in which coloured robots come, wander among the furniture, and go. Lengths are metres."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

WIDTH, DEPTH = 6.4, 4.8
FRAME_SECONDS = 1 / 15
PAINTS = {
    "red": (205, 40, 40),
    "green": (45, 175, 60),
    "blue": (40, 80, 215),
    "yellow": (235, 205, 35),
    "purple": (150, 50, 175),
    "teal": (20, 170, 175),
}
RADII = {"small": 0.13, "medium": 0.2, "big": 0.3}
VISITORS = 7
ARRIVAL_SECONDS = 0.4
"""Between one robot's leaving and the next. Many robots keep colour and size independent."""
CLEARANCE = 0.1


class Furniture(NamedTuple):
    """Positions are complex numbers: x to the right, and y toward the operator."""

    centre: complex
    half_size: complex
    paint: tuple[int, int, int]

    def distance(self, point: complex) -> float:
        offset = point - self.centre
        beyond_x = max(abs(offset.real) - self.half_size.real, 0.0)
        beyond_y = max(abs(offset.imag) - self.half_size.imag, 0.0)
        return math.hypot(beyond_x, beyond_y)


FURNITURE = {
    "desk": Furniture(3.2 + 1.5j, 0.6 + 0.3j, (140, 110, 85)),
    "couch": Furniture(1.2 + 4.0j, 0.7 + 0.3j, (105, 110, 120)),
    "bookcase": Furniture(5.9 + 1.2j, 0.15 + 0.6j, (90, 70, 60)),
    "fern": Furniture(5.5 + 4.1j, 0.2 + 0.2j, (95, 110, 85)),
}


@dataclass(frozen=True)
class Robot:
    colour: str
    size: str
    paint: tuple[float, ...]
    radius: float
    position: complex
    velocity: complex

    def moved(self, position: complex, velocity: complex) -> Robot:
        return Robot(self.colour, self.size, self.paint, self.radius, position, velocity)


class Room:
    def __init__(self, seed: int) -> None:
        self.robots: list[Robot] = []
        self.temperature = 21.0
        self.settled = False
        self._random = random.Random(seed)
        self._colours = self._dealt(PAINTS)
        self._sizes = self._dealt(RADII)
        self._until_arrival = ARRIVAL_SECONDS
        for _ in range(VISITORS):
            self._admit(next(self._colours))

    def step(self) -> None:
        """Move on by one camera frame."""
        self.temperature += 0.01 * (21.0 - self.temperature) + self._random.gauss(0, 0.02)
        for index, robot in enumerate(self.robots):
            ahead = robot.position + robot.velocity * FRAME_SECONDS
            if self._is_free(ahead, robot.radius, robot):
                self.robots[index] = robot.moved(ahead, robot.velocity)
            else:
                self.robots[index] = robot.moved(robot.position, self._heading(abs(robot.velocity)))
        self._until_arrival -= FRAME_SECONDS
        if self._until_arrival <= 0 and not self.settled:
            self._until_arrival = ARRIVAL_SECONDS
            del self.robots[0]
            self._admit(next(self._colours))

    def settle(self) -> None:
        """From now on, hold one robot of each colour, with the red one parked behind the desk."""
        self.settled = True
        self.robots = []
        for colour in PAINTS:
            self._admit(colour)
            if colour == "red":
                red, desk = self.robots.pop(), FURNITURE["desk"]
                behind = desk.centre - (desk.half_size.imag + red.radius + 2 * CLEARANCE) * 1j
                self.robots.append(red.moved(behind, 0j))

    def _dealt(self, kinds: Collection[str]) -> Iterator[str]:
        """As from a pack of cards, so that no kind stays away for long."""
        while True:
            yield from self._random.sample(list(kinds), len(kinds))

    def _admit(self, colour: str) -> None:
        chance = self._random
        size = next(self._sizes)
        radius = RADII[size] * chance.gauss(1, 0.05)
        position = 0j
        while not self._is_free(position, radius):
            position = complex(chance.uniform(0, WIDTH), chance.uniform(0, DEPTH))
        paint = tuple(channel + chance.gauss(0, 8) for channel in PAINTS[colour])
        velocity = self._heading(chance.uniform(0.1, 0.8))
        self.robots.append(Robot(colour, size, paint, radius, position, velocity))

    def _heading(self, speed: float) -> complex:
        return cmath.rect(speed, self._random.uniform(0, math.tau))

    def _is_free(self, position: complex, radius: float, mover: Robot | None = None) -> bool:
        reach = radius + CLEARANCE
        return (
            reach <= position.real <= WIDTH - reach
            and reach <= position.imag <= DEPTH - reach
            and all(piece.distance(position) >= reach for piece in FURNITURE.values())
            and all(
                abs(other.position - position) >= reach + other.radius
                for other in self.robots
                if other is not mover
            )
        )
