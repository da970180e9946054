import numpy as np
import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from grounding_nodes.sensing.config import ImageSource, PointsSource
from test.sensing.messages import Rig, box, build, detections, header, image, temperature
from test.sensing.scenes import BLUE, GREEN, RED, picture
from test.sensing.test_segmentation import cielab

BALL = box(100, 100, 40, 40, "ball")


def rig(**settings):
    return Rig(ImageSource("/image", detections="/boxes", **settings))


def ball(paint, stamp):
    return image(picture([(100, 100, 20, paint)]), stamp)


def detect(rgb, boxes, **settings):
    camera = rig(**settings)
    camera.see(image(rgb, 1.0))
    return camera.see(detections(boxes, 1.0), topic="/boxes"), camera.complaints


def assert_colour(percepts, paint):
    assert [each.groups["colour"] for each in percepts] == [pytest.approx(cielab(paint), abs=5)]


def test_a_box_gives_its_id_best_label_and_groups():
    seen = box(80, 60, 64, 16, "cup", score=0.2, name="7")
    seen["results"].append({"hypothesis": {"class_id": "mug", "score": 0.7}})
    [found], _ = detect(picture([]), [seen])
    assert (found.object_id, found.label) == ("7", "mug")
    assert found.groups["position"] == [0.25, 0.25]
    assert found.groups["size"] == [0.1]
    assert found.groups["shape"][0] == 0.25


@pytest.mark.parametrize(
    "discs",
    [
        [(100, 100, 20, RED)],
        [(100, 100, 9, RED)],
        [(108, 92, 9, RED)],
        [(100, 100, 20, RED), (100, 100, 16, GREEN)],
        [(100, 100, 24, RED)],
        [(100, 100, 60, RED)],
        [(100, 100, 20, RED), (100, 100, 5, BLUE)],
    ],
    ids=["tight", "loose", "off centre", "ring", "too tight", "inside it", "badge"],
)
def test_colour_is_the_objects_and_not_the_backgrounds(discs):
    assert_colour(detect(picture(discs, floor=GREEN), [BALL])[0], RED)


def test_a_turned_box_is_followed():
    rgb = picture([(100 + step, 100 - step, 4, RED) for step in range(-30, 31)])
    [found], _ = detect(rgb, [box(100, 100, 90, 10, angle=np.pi / 4)])
    assert_colour([found], RED)
    assert found.groups["shape"][1] > 0.9


def test_a_box_outside_the_image_has_no_colour():
    [found], _ = detect(picture([]), [box(-100, 500, 20, 20)])
    assert "colour" not in found.groups


def test_a_slow_detectors_boxes_meet_their_own_frame():
    camera = rig()
    for frame in range(30):
        camera.see(ball(RED if frame == 3 else BLUE, 1 + frame / 30), now=1 + frame / 30)
    assert_colour(camera.see(detections([BALL], 1.1), 2.0, "/boxes"), RED)


def test_boxes_that_overtake_their_frame_wait_for_it():
    camera = rig()
    camera.see(ball(BLUE, 1.0))
    assert camera.see(detections([BALL], 1.03), 1.04, "/boxes") == []
    assert_colour(camera.see(ball(RED, 1.03), 1.05), RED)


@pytest.mark.parametrize(("image_stamp", "boxes_stamp"), [(0, 0), (5, 0), (0, 5)])
def test_zero_stamps_use_the_newest_frame(image_stamp, boxes_stamp):
    camera = rig()
    camera.see(ball(RED, image_stamp))
    assert_colour(camera.see(detections([BALL], boxes_stamp), topic="/boxes"), RED)


def test_boxes_whose_frame_was_lost_get_no_colour_from_another():
    camera = rig()
    camera.see(ball(BLUE, 2.0))
    [found] = camera.see(detections([BALL], 1.0), topic="/boxes")
    assert found.groups.keys() == {"size", "position"}
    assert camera.complaints == [
        "/image: no image has the detections' stamp, so their colour is not known"
    ]


def test_a_loop_does_not_match_boxes_with_the_previous_laps_frames():
    camera = rig()
    for now, (paint, stamp) in enumerate([(BLUE, 1.0), (BLUE, 1.9)]):
        camera.see(ball(paint, stamp), now)
        camera.see(detections([BALL], stamp), now, "/boxes")
    camera.see(ball(RED, 1.0), 1.1)
    assert_colour(camera.see(detections([BALL], 1.0), 1.1, "/boxes"), RED)


def test_detections_without_any_image_say_so():
    camera = rig()
    for now in (1.0, 2.0):
        assert camera.see(detections([BALL], now), now, "/boxes") == []
    assert camera.complaints == ["/boxes: there are detections, but no images on /image"]


def test_only_the_faulty_or_doubtful_detections_are_skipped():
    boxes = [
        box(np.nan, 10, 5, 5),
        box(10, 10, -5, 5),
        box(10, 10, 5, 5, "ghost", score=0.1),
        box(50, 50, 9, 9, name="twin"),
        box(90, 50, 9, 9, name="twin"),
    ]
    percepts, complaints = detect(picture([]), boxes, min_score=0.5)
    assert [each.object_id for each in percepts] == ["a1", "a2"]
    assert len(set(complaints)) == 2


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (temperature(1.0), "expected vision_msgs/msg/Detection2DArray"),
        (detections([{}], dimensions=3), "expected vision_msgs/msg/Detection2DArray"),
        (detections([BALL] * 1001), "more than 1,000 detections"),
    ],
)
def test_a_wrong_message_is_refused(message, cause):
    camera = rig()
    assert not camera.perception.take("/boxes", message, 1.0)
    assert cause in camera.complaints[0]


def noetic_detections(stamp):
    """BALL, as class 37, in the layout of ROS 1's vision_msgs; and the store that defines it."""
    store = get_typestore(Stores.ROS1_NOETIC)
    for name, fields in {
        "ObjectHypothesisWithPose": "int64 id; float64 score; "
        "geometry_msgs/PoseWithCovariance pose",
        "BoundingBox2D": "geometry_msgs/Pose2D center; float64 size_x; float64 size_y",
        "Detection2D": "Header header; ObjectHypothesisWithPose[] results; BoundingBox2D bbox; "
        "sensor_msgs/Image source_img",
        "Detection2DArray": "Header header; Detection2D[] detections",
    }.items():
        store.register(get_types_from_msg(fields.replace("; ", "\n"), f"vision_msgs/msg/{name}"))
    seen = {
        "results": [{"id": 37, "score": 0.9}],
        "bbox": {"center": {"x": 100, "y": 100}, "size_x": 40, "size_y": 40},
    }
    values = {"header": header(stamp), "detections": [seen]}
    return build("vision_msgs/msg/Detection2DArray", values, store), store


def test_the_layout_of_ros_1_is_read_too():
    camera = rig()
    camera.see(ball(RED, 1.0))
    percepts = camera.see(noetic_detections(1.0)[0], topic="/boxes")
    assert_colour(percepts, RED)
    assert percepts[0].label == "37"


def solid(x, name=""):
    size = {"x": 0.2, "y": 0.3, "z": 0.6}
    return {"bbox": {"center": {"position": {"x": x, "y": 1}}, "size": size}, "id": name}


def test_solid_boxes_give_position_size_and_speed():
    lidar = Rig(PointsSource("/boxes"))
    lidar.see(detections([solid(2.0), solid(5.0, "Roy")], 1.0, dimensions=3))
    roy, other = lidar.see(detections([solid(5.0, "Roy"), solid(2.1)], 1.1, dimensions=3))
    assert (roy.object_id, other.object_id) == ("Roy", "a1")
    assert other.groups["position"] == [2.1, 1, 0]
    assert other.groups["size"] + other.groups["speed"] == pytest.approx([0.7, 1.0])


def test_two_detectors_ids_do_not_collide():
    both = Rig(PointsSource("/front"), PointsSource("/rear"))
    both.see(detections([solid(1, "7")], dimensions=3), topic="/front")
    percepts = both.see(detections([solid(-1, "7")], dimensions=3), topic="/rear")
    assert [each.object_id for each in percepts] == ["7", "b:7"]
