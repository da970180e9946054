import math

import numpy as np
import pytest

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.config import FieldsSource
from grounding_nodes.sensing.field_path import FieldPath
from grounding_nodes.sensing.speech import SpeechSource
from test.sensing.messages import Rig, build, temperature, text

TURNED = {"z": math.sin(1.5), "w": math.cos(1.5)}
ODOMETRY = build(
    "nav_msgs/msg/Odometry",
    {
        "pose": {"pose": {"position": {"x": 1, "y": 2}, "orientation": TURNED}},
        "twist": {"twist": {"linear": {"x": 3, "y": 4}}},
    },
)
JOINTS = build("sensor_msgs/msg/JointState", {"name": ["hip", "Knee"], "position": [0.5, 0.25]})
POSES = build("geometry_msgs/msg/PoseArray", {"poses": [{"position": {"x": x}} for x in (7, 8)]})
RANGE = build("sensor_msgs/msg/Range", {"radiation_type": 1, "range": 2.0})


def source(topic="/topic", object_id="robot", periods=None, **groups):
    paths = {name: tuple(map(FieldPath.parse, texts.split())) for name, texts in groups.items()}
    return FieldsSource(topic, "", object_id, paths, periods or {})


@pytest.mark.parametrize(
    ("message", "path", "numbers"),
    [
        (temperature(21.5), "Temperature", [21.5]),
        (ODOMETRY, "pose.pose.position", [1, 2, 0]),
        (ODOMETRY, "pose.pose.orientation.yaw", [3]),
        (ODOMETRY, "twist.twist.linear.norm", [5]),
        (JOINTS, "position", [0.5, 0.25]),
        (JOINTS, "position[1]", [0.25]),
        (JOINTS, "position.-1", [0.25]),
        (JOINTS, "position[0:1]", [0.5]),
        (JOINTS, "position.Knee", [0.25]),
        (POSES, "poses.position.x", [7, 8]),
        (POSES, "poses[1].position.x", [8]),
        (RANGE, "range", [2]),
        (build("sensor_msgs/msg/BatteryState", {"present": True}), "present", [1]),
        (build("sensor_msgs/msg/NavSatFix"), "status", [0, 0]),
    ],
)
def test_a_path_picks_numbers(message, path, numbers):
    assert FieldPath.parse(path).numbers(message) == pytest.approx(numbers)


@pytest.mark.parametrize(
    ("message", "path", "cause"),
    [
        (temperature(1.0), "temp", "no field 'temp'; the fields there are header, temperature, v"),
        (temperature(1.0), "header.frame_id", "holds no numbers"),
        (temperature(1.0), "__class__", "no field"),
        (JOINTS, "position.2", "no entry '2'"),
        (JOINTS, "position.elbow", "no entry 'elbow'"),
        (JOINTS, "effort", "holds no numbers"),
        (build("sensor_msgs/msg/Image", {"data": bytes(10**7)}), "data", "more than 4,096"),
    ],
)
def test_a_wrong_path_says_why(message, path, cause):
    with pytest.raises(GroundingError, match=cause):
        FieldPath.parse(path).numbers(message)


def test_several_sources_feed_one_object():
    rig = Rig(source("/odom", place="pose.pose.position.x"), source("/heat", heat="temperature"))
    rig.see(ODOMETRY, topic="/odom")
    [robot] = rig.see(temperature(30.0), topic="/heat")
    assert (robot.object_id, robot.groups) == ("robot", {"place": [1], "heat": [30]})


def test_yaw_and_declared_angles_are_periodic():
    [robot] = Rig(source(pose="pose.pose.position.x pose.pose.orientation.yaw")).see(ODOMETRY)
    assert robot.periods == {"pose": [0, math.tau]}
    [arm] = Rig(source(joints="position", periods={"joints": (360.0,)})).see(JOINTS)
    assert arm.periods == {"joints": [360, 360]}


@pytest.mark.parametrize("unusable", [np.nan, np.inf, -1e300])
def test_a_value_that_is_not_finite_is_left_out_and_the_rest_kept(unusable):
    rig = Rig(source(heat="temperature", both="temperature variance", spread="variance"))
    rig.see(temperature(20.0))
    [robot] = rig.see(temperature(unusable))
    np.testing.assert_equal(robot.groups, {"both": [np.nan, 0], "spread": [0]})
    assert "/topic: group 'heat' has a value that is not finite" in rig.complaints


def test_an_unmeasured_orientation_has_no_yaw():
    assert Rig(source(heading="orientation.yaw")).see(build("sensor_msgs/msg/Imu")) == []


def test_publishers_of_different_joints_may_share_a_topic():
    rig = Rig(source(hip="position.hip", wheel="position.wheel"))
    wheels = build("sensor_msgs/msg/JointState", {"name": ["wheel"], "position": [2.0]})
    rig.see(JOINTS, now=1)
    assert rig.see(wheels, now=2)[0].groups == {"hip": [0.5], "wheel": [2]}
    assert rig.see(wheels, now=20)[0].groups == {"wheel": [2]}


def test_only_a_recognisers_final_text_is_an_utterance():
    speech = SpeechSource("/speech")
    assert speech.text_of(build("hri_msgs/msg/LiveSpeech", {"incremental": "the r"})) is None
    assert speech.text_of(build("hri_msgs/msg/LiveSpeech", {"final": "the red"})) == "the red"
    assert speech.text_of(text(" hello ")) == "hello"
    with pytest.raises(GroundingError, match="found no text"):
        speech.text_of(temperature(1.0))


def test_speech_may_be_any_field_with_any_flag():
    speech = SpeechSource("/speech", "", FieldPath.parse("name"), FieldPath.parse("position.0"))
    for flag, heard in [(0.0, None), (1.0, "best")]:
        message = build("sensor_msgs/msg/JointState", {"name": ["best", "2"], "position": [flag]})
        assert speech.text_of(message) == heard
