"""The room's ceiling camera."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from grounding_nodes.episode import Scene
from grounding_nodes.sim.room import DEPTH, FURNITURE, WIDTH, Robot, Room

PIXELS_PER_METRE = 50
FLOOR = (222, 218, 210)
NOISE = 3.0
"""The standard deviation of each pixel's channels, out of 255."""


class Camera:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        width, height = _pixel(complex(WIDTH, DEPTH))
        self._empty_room = np.full((height, width, 3), FLOOR, dtype=np.uint8)
        for centre, half_size, paint in FURNITURE.values():
            corners = _pixel(centre - half_size), _pixel(centre + half_size)
            cv2.rectangle(self._empty_room, *corners, paint, cv2.FILLED)
        self._light = np.linspace(0.94, 1.04, width, dtype=np.float32)[:, None]

    def picture(self, room: Room) -> NDArray[np.uint8]:
        """(height, width, 3) in RGB."""
        canvas = self._empty_room.copy()
        for robot in room.robots:
            radius = round(robot.radius * PIXELS_PER_METRE)
            cv2.circle(canvas, _pixel(robot.position), radius, robot.paint, cv2.FILLED, cv2.LINE_AA)
        noise = NOISE * self._random.standard_normal(canvas.shape, dtype=np.float32)
        return (canvas * self._light + noise).clip(0, 255).astype(np.uint8)


def image_position(robot: Robot) -> tuple[float, float]:
    """As the `position` group has it: in fractions of the image's width and height."""
    return robot.position.real / WIDTH, robot.position.imag / DEPTH


def tracked_at(position: tuple[float, float], scene: Scene) -> str:
    """The id of the object that a click on this place in the image would pick, or empty."""
    if "position" not in scene.groups:
        return ""
    metres = np.hypot(*((scene.groups["position"] - position) * (WIDTH, DEPTH)).T)
    metres = np.nan_to_num(metres, nan=np.inf)
    return scene.ids[metres.argmin()] if metres.min() < 0.2 else ""


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.real * PIXELS_PER_METRE), round(point.imag * PIXELS_PER_METRE)
