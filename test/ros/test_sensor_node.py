import array
import time

import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Illuminance, Image, Temperature

from grounding_nodes.ros import qos
from grounding_nodes.sim.camera import Camera, image_position, tracked_at
from grounding_nodes.sim.room import Room
from test.ros.bench import until

NODE = "sensor_node"


@pytest.fixture
def start(nodes, probe, tmp_path):
    def start(*sources):
        sensors = tmp_path / "sensors.yaml"
        sensors.write_text(f"sources: [{', '.join(sources)}]")
        nodes.start(NODE, sensors=sensors)
        probe.meet(NODE)

    return start


def image_of(room, zoom=1):
    picture = Camera(0).picture(room).repeat(zoom, axis=0).repeat(zoom, axis=1)
    height, width, _ = picture.shape
    data = array.array("B", picture.tobytes())
    return Image(height=height, width=width, step=3 * width, encoding="rgb8", data=data)


def test_streams_the_objects_of_a_best_effort_camera_until_it_stops(start, probe):
    room = Room(3)
    room.settle()
    camera = probe.advertise(Image, "camera", qos_profile_sensor_data)
    start("{kind: image, topic: camera}")
    scene = until(lambda: camera.publish(image_of(room)) or probe.view.scene())

    ids = {robot.colour: tracked_at(image_position(robot), scene) for robot in room.robots}
    assert len(set(ids.values()) - {""}) == len(room.robots)
    _, redness, _ = scene.groups["colour"][scene.ids.index(ids["red"])]
    assert redness > 45
    until(lambda: not probe.view.scene())


def test_gets_frames_that_outgrow_the_buffers_of_dds(start, probe):
    camera = probe.advertise(Image, "camera", qos.stream())
    start("{kind: image, topic: camera}")
    image = image_of(Room(0), zoom=6)
    assert until(lambda: time.sleep(0.1) or camera.publish(image) or probe.view.scene())


def test_carries_on_after_a_short_buffer(start, probe):
    camera = probe.advertise(Image, "camera", qos.stream())
    start("{kind: image, topic: camera, type: sensor_msgs/msg/Image}")
    short = Image(height=100, width=100, step=300, encoding="rgb8", data=b"abc")
    until(lambda: camera.publish(short) or probe.count(NODE, "skipped"))
    assert until(lambda: camera.publish(image_of(Room(0))) or probe.view.scene())


def test_drops_and_counts_frames_under_overload(start, probe):
    camera = probe.advertise(Image, "camera", qos.stream())
    start("{kind: image, topic: camera, type: sensor_msgs/msg/Image}")
    image = image_of(Room(0))

    def flood():
        for _ in range(50):
            camera.publish(image)
        return probe.count(NODE, "dropped frames")

    assert until(flood) < probe.count(NODE, "frames")


def test_repeats_a_slow_reading_while_it_holds(start, probe):
    thermometer = probe.advertise(Temperature, "heat", qos.stream())
    start("{kind: fields, topic: heat, object: room, groups: {heat: [temperature]}}")
    until(lambda: thermometer.publish(Temperature(temperature=21.5)) or probe.view.scene())
    probe.diagnosed(NODE, "heat is silent")
    assert probe.view.scene().groups["heat"].tolist() == [[21.5]]


def test_names_each_input_that_does_not_work(start, probe):
    probe.advertise(Illuminance, "heat", qos.stream())
    start(
        "{kind: fields, topic: heat, type: sensor_msgs/Temperature, object: o, groups: {a: [x]}}",
        "{kind: fields, topic: odd, type: absent_msgs/Odd, object: o, groups: {b: [x]}}",
        "{kind: image, topic: camera}",
    )
    message = probe.diagnosed(NODE, "camera is silent: nobody publishes it").message
    assert "heat is published as sensor_msgs/msg/Illuminance" in message
    assert "absent_msgs/msg/Odd is not installed" in message
