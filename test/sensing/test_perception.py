import importlib
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.episode import Scene
from grounding_nodes.sensing.config import DETECTIONS_2D, ImageSource, PointsSource
from grounding_nodes.sensing.pixels import _ENCODINGS
from test.sensing import messages, scenes
from test.sensing.messages import Rig, image, scan, temperature
from test.sensing.scenes import RED, picture
from test.sensing.test_fields import JOINTS, ODOMETRY, POSES, source

CAMERA, LASER = ImageSource("/image"), PointsSource("/scan")
THERMOMETER = source("/heat", "room", heat="temperature")
FRAMES = [picture([(60 + 4 * frame, 100, 12, RED)]) for frame in range(30)]


def film(rig, stamps, arrivals):
    """The object in each frame."""
    shots = zip(FRAMES, stamps, arrivals, strict=False)
    return [rig.see(image(frame, stamp), now)[0] for frame, stamp, now in shots]


def ids(percepts):
    return [each.object_id for each in percepts]


def test_inputs_name_each_topic_once():
    rig = Rig(
        ImageSource("/image", detections="/boxes"), THERMOMETER, source("/heat", v="variance")
    )
    assert rig.perception.inputs == [("/image", ""), ("/boxes", DETECTIONS_2D), ("/heat", "")]


def test_a_camera_and_a_laser_keep_their_ids_and_units_apart():
    rig = Rig(CAMERA, LASER, THERMOMETER)
    rig.see(image(FRAMES[0], 5.0))
    rig.see(scan(scenes.room_ranges([(2, 0, 0.2)]), 7.0), topic="/scan")
    scene = Scene.of(rig.see(temperature(20.0), topic="/heat"))
    assert scene.ids == ("a1", "b1", "room")
    assert (scene.groups["position"].shape, scene.groups["position_3d"].shape) == ((3, 2), (3, 3))
    assert (rig.perception.stamp, rig.perception.frame_id) == (7.0, "sensor")
    assert rig.perception.anchors()["b1"] == ("sensor", pytest.approx((1.85, 0, 0), abs=0.05))


def test_a_silent_sources_objects_are_dropped():
    rig = Rig(CAMERA, THERMOMETER)
    rig.see(image(FRAMES[0]))
    rig.see(temperature(20.0), topic="/heat")
    assert [ids(rig.perception.percepts(now)) for now in (1.9, 3, 12, -5)] == [
        ["a1", "room"],
        ["room"],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("stamps", "arrivals"),
    [
        (10 + np.arange(30) / 10, 10 + np.arange(30) / 10),
        (10 + np.arange(30) / 10, 1.8e9 + np.arange(30) / 100),
        (10 + np.arange(30) / 10, 1.8e9 + np.arange(30) * 5.0),
        (10 + np.arange(30) / 10, np.zeros(30)),
        (np.zeros(30), 10 + np.arange(30) / 10),
        (np.full(30, 5.0), 10 + np.arange(30) / 10),
    ],
    ids=["live", "fast bag", "slow bag", "no clock yet", "zero stamps", "frozen stamps"],
)
def test_speed_and_id_hold_whatever_the_clocks_do(stamps, arrivals):
    seen = film(Rig(CAMERA), stamps, arrivals)
    assert set(ids(seen)) == {"a1"}
    assert seen[-1].groups["speed"] == pytest.approx([40 / 320], rel=0.03)


@pytest.mark.parametrize("arrivals", [(8, 9, 1), (8, 9, 9.1)], ids=["with a clock", "without"])
def test_a_loop_drops_tracks_and_the_other_sources_readings(arrivals):
    rig = Rig(CAMERA, THERMOMETER)
    film(rig, [8.9], arrivals)
    assert ids(rig.see(temperature(20.0, 9.0), arrivals[1], "/heat")) == ["a1", "room"]
    [again] = rig.see(image(FRAMES[0], 1.0), arrivals[2])
    assert (again.object_id, "speed" in again.groups, rig.perception.stamp) == ("a2", False, 1.0)


def test_an_overtaken_frame_is_skipped():
    rig = Rig(CAMERA)
    seen = film(rig, [1.0, 1.2, 1.1, 1.3], [1.0, 1.2, 1.25, 1.3])
    assert seen[2] == seen[1]
    assert set(ids(seen)) == {"a1"}
    assert rig.complaints == ["/image: a message arrived after a newer one"]


def test_a_busy_node_may_take_topics_out_of_turn():
    rig = Rig(CAMERA, THERMOMETER)
    rig.see(temperature(20.0), 2.0, "/heat")
    assert ids(rig.see(image(FRAMES[0]), 1.3)) == ["a1", "room"]


def test_numeric_fields_need_neither_opencv_nor_scipy():
    code = (
        "import sys, grounding_nodes.sensing.perception; print({'cv2', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("its_source", "message"),
    [
        (CAMERA, image(FRAMES[0], 1.5, padding=2)),
        (CAMERA, messages.jpeg(FRAMES[0])),
        (LASER, scan(scenes.room_ranges([(2, 0, 0.2)]))),
        (LASER, messages.cloud(*scenes.room_points(scenes.camera_rays(80, 60), [(2, 0, 0, 0.3)]))),
        (source(a="pose.pose.orientation.yaw pose.covariance.0:2 twist.twist"), ODOMETRY),
        (source(a="position.Knee position"), JOINTS),
        (source(a="poses.position"), POSES),
        (source(a="status"), messages.build("sensor_msgs/msg/NavSatFix")),
    ],
)
def test_rclpy_messages_give_what_a_bags_give(its_source, message):
    serialization = pytest.importorskip("rclpy.serialization")
    package, _, name = message.__msgtype__.split("/")
    message_class = getattr(importlib.import_module(f"{package}.msg"), name)
    live = serialization.deserialize_message(messages.serialize(message), message_class)
    from_bag = Rig(its_source).see(message)
    assert from_bag
    for seen, expected in zip(Rig(its_source).see(live), from_bag, strict=True):
        assert seen.groups == {
            name: pytest.approx(v, abs=1e-5) for name, v in expected.groups.items()
        }


sizes = st.integers(0, 40) | st.just(2**32 - 1)
floats = st.floats(width=32)
stamps = st.sampled_from([0.0, 1.0, 1.1, 5.0])


@st.composite
def noise(draw, count):
    return np.random.default_rng(draw(st.integers(0, 99))).integers(256, size=count, dtype=np.uint8)


@st.composite
def damaged_jpegs(draw):
    message = messages.jpeg(FRAMES[0][80:120, 40:80])
    data = message.data.copy()
    data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    kinds = ["jpeg", "bayer_rggb8;", "16UC1;", "32FC1; compressedDepth"]
    return messages.compressed(data, draw(st.sampled_from(kinds)))


images = damaged_jpegs() | st.builds(
    image,
    noise((40, 40, 8)),
    stamps,
    st.sampled_from(sorted(_ENCODINGS)),
    height=sizes,
    width=sizes,
    step=st.sampled_from([0, 7, 320]),
)
boxes = st.builds(
    messages.detections,
    st.lists(st.builds(messages.box, *[floats] * 4, st.text(max_size=2), floats, angle=floats)),
    stamps,
)
scans = st.builds(scan, st.lists(floats), stamps, floats, floats, range_max=floats)
clouds = st.builds(
    messages.cloud,
    st.lists(st.tuples(floats, floats, floats)).map(lambda rows: np.reshape(rows * 20, (-1, 3))),
    stamp=stamps,
    frame=st.sampled_from(["", "map"]),
) | st.builds(
    messages.cloud, noise((400, 3)), height=sizes, width=sizes, is_bigendian=st.booleans()
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("its_source", "arriving"),
    [
        (CAMERA, st.tuples(st.just("/image"), images | scans)),
        (LASER, st.tuples(st.just("/scan"), scans | clouds | boxes)),
        (
            ImageSource("/image", detections="/boxes"),
            st.tuples(st.just("/image"), images) | st.tuples(st.just("/boxes"), boxes),
        ),
    ],
)
@given(st.data())
def test_no_message_raises_or_spoils_the_scene(its_source, arriving, data):
    rig = Rig(its_source)
    for topic, message in data.draw(st.lists(arriving, max_size=5)):
        percepts = rig.see(message, data.draw(stamps), topic)
        assert len(Scene.of(percepts)) == len(percepts)
