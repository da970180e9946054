"""The node that plays the simulated room and its operator."""

from __future__ import annotations

import array
from collections import deque

from grounding import msg
from rcl_interfaces.msg import IntegerRange
from sensor_msgs.msg import Image, Temperature
from std_msgs.msg import Empty, Header

from grounding_nodes.episode import Percept
from grounding_nodes.errors import GroundingError
from grounding_nodes.ros import qos
from grounding_nodes.ros.from_ros import scene_from_ros, seconds_from_ros
from grounding_nodes.ros.node import SuiteNode
from grounding_nodes.ros.to_ros import percepts_to_ros, utterance_to_ros
from grounding_nodes.sim import LESSONS
from grounding_nodes.sim.camera import Camera, image_position
from grounding_nodes.sim.operator import Operator
from grounding_nodes.sim.room import FRAME_SECONDS, Robot, Room


class SimulatorNode(SuiteNode):
    """Publishes `camera/image_raw` and `room/temperature`, and teaches on `utterance_stamped`.

    The operator watches `percepts`, to point. When the lessons are over the red robot parks
    behind the desk, and `room/truth` tells where each robot really is, with its colour as its id.
    """

    def __init__(self) -> None:
        super().__init__("simulator_node")
        natural = [IntegerRange(from_value=0, to_value=2**31 - 1)]
        seed = self.parameter("seed", 0, "Seeds the room and the operator.", integer_range=natural)
        self._lessons_left = self.parameter(
            "lessons", LESSONS, "How many utterances the operator gives.", integer_range=natural
        )
        self._may_begin = self.parameter(
            "autostart", True, "Whether to begin without waiting for a message on room/start."
        )
        self._room, self._camera, self._operator = Room(seed), Camera(seed), Operator(seed)
        self._has_begun = False
        self._shown: deque[tuple[float, list[Robot]]] = deque(maxlen=30)

        self._images = self.advertise(Image, "camera/image_raw", qos.stream())
        self._temperatures = self.advertise(Temperature, "room/temperature", qos.stream())
        self._truth = self.advertise(msg.PerceptArray, "room/truth", qos.stream())
        self._utterances = self.advertise(msg.Utterance, "utterance_stamped", qos.talk())
        self.listen(msg.PerceptArray, "percepts", qos.sensor_input(), self._teach, streams=True)
        self.listen(Empty, "room/start", qos.latched(), self._allow_beginning)
        self.every(FRAME_SECONDS, self._show)
        self.every(1.0, self._measure_temperature)

    def _allow_beginning(self, _: Empty) -> None:
        self._may_begin = True

    def _header(self) -> Header:
        return Header(stamp=self.get_clock().now().to_msg(), frame_id="camera")

    def _show(self) -> None:
        room, header = self._room, self._header()
        stamp = seconds_from_ros(header.stamp)
        if not self._lessons_left and not room.settled:
            room.settle()
        if self._has_begun or room.settled:
            room.step()
        picture = self._camera.picture(room)
        height, width, _ = picture.shape
        image = Image(header=header, height=height, width=width, step=3 * width, encoding="rgb8")
        image.data = array.array("B", picture.tobytes())
        self._shown.append((stamp, list(room.robots)))
        self._images.publish(image)
        if room.settled:
            truth = [Percept(r.colour, {"position": image_position(r)}) for r in room.robots]
            self._truth.publish(percepts_to_ros(truth, stamp))

    def _measure_temperature(self) -> None:
        reading = Temperature(header=self._header(), temperature=self._room.temperature)
        self._temperatures.publish(reading)

    def _teach(self, percepts: msg.PerceptArray) -> None:
        stamp = seconds_from_ros(percepts.header.stamp)
        robots = next((robots for at, robots in self._shown if abs(at - stamp) < 1e-4), None)
        if robots and self._lessons_left and self._may_begin and self._is_heard():
            self._has_begun = True
            self._lessons_left -= 1
            scene = scene_from_ros(percepts, self.health.complain)
            self._utterances.publish(utterance_to_ros(self._operator.speak(robots, scene, stamp)))

    def _is_heard(self) -> bool:
        listeners = self.get_subscriptions_info_by_topic(self._utterances.topic_name)
        names = [listener.node_name for listener in listeners]
        if names.count("grounding_node") > 1:
            raise GroundingError("a robot may be listening; give the demo a namespace of its own")
        matched = self._utterances.get_subscription_count() >= len(listeners)
        return matched and {"chat_node", "grounding_node"} <= set(names)
