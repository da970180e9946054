"""The simulated room without ROS: its pictures go straight through the sensor code."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from types import SimpleNamespace

from grounding_nodes.episode import Episode, Scene
from grounding_nodes.errors import refuse
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.sim import SENSORS_FILE
from grounding_nodes.sim.camera import Camera
from grounding_nodes.sim.operator import POINTING, Operator
from grounding_nodes.sim.room import FRAME_SECONDS, Room


def lessons(seed: int, pointing: float = POINTING) -> Iterator[tuple[Episode, Room]]:
    """Without end, an episode for each camera frame, and the room as it then truly is."""
    room, camera, operator = Room(seed), Camera(seed), Operator(seed, pointing)
    perception = Perception(load_sensors(SENSORS_FILE), refuse)
    for frame in count(1):
        now = frame * FRAME_SECONDS
        room.step()
        picture = camera.picture(room)
        height, width, _ = picture.shape
        image = SimpleNamespace(
            height=height,
            width=width,
            step=3 * width,
            encoding="rgb8",
            is_bigendian=0,
            data=picture.ravel(),
        )
        perception.take("camera/image_raw", image, now)
        perception.take("room/temperature", SimpleNamespace(temperature=room.temperature), now)
        scene = Scene.of(perception.percepts(now))
        said = operator.speak(room.robots, scene, now)
        yield Episode(said.text, scene, said.referent, said.stamp, said.speaker), room
