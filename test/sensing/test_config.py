import math
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.config import ImageSource, PointsSource, load_sensors
from grounding_nodes.sensing.perception import Perception

ROOT = Path(__file__).parents[2]
CLEAN = """\
sources:
  - kind: fields
    topic: /imu
    type: sensor_msgs/msg/Imu
    object: no
    groups: {turn: [angular_velocity.z, orientation.yaw]}
    periods: {turn: [0, radians]}
  - {kind: image, topic: /camera/image_raw, detections: /detections}
  - kind: points
    topic: scan
    type: sensor_msgs/msg/LaserScan
    gap: 0.25
speech:
  - {topic: /asr, field: result.text, final: is_final, speaker: 12}
"""
FIELDS = "kind: fields, topic: /t, object: room"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("sensors") / "sensors.yaml"

    def load(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return load_sensors(path)

    return load


def test_every_kind_of_entry_is_read(load):
    config = load(CLEAN)
    fields, camera, laser = config.sources
    assert (fields.object_id, fields.periods) == ("no", {"turn": (0, math.tau)})
    assert camera == ImageSource("/camera/image_raw", detections="/detections")
    assert laser == PointsSource("scan", "sensor_msgs/msg/LaserScan", gap=0.25)
    assert (str(config.speech[0].field), config.speech[0].speaker) == ("result.text", "12")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "  \n\n"),
        ("0.25", "0,25"),
        ("kind: points", "Kind: POINTS"),
        ("sensor_msgs/msg/LaserScan", "laserscan"),
        ("sensor_msgs/msg/Imu", "sensor_msgs/Imu"),
        ("radians", "Radians"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, old, new, encoding):
    assert load(CLEAN.replace(old, new), encoding) == load(CLEAN)


def test_no_file_or_an_empty_one_has_no_sources(load):
    assert load_sensors(None).sources == load("").sources == load("sources:").sources == []


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("kind: image, topic: /a, detection: /b", "did you mean 'detections'"),
        ("kind: image, topic: /a, gap: 1", "kind 'image' has no 'gap'"),
        ("kind: camera, topic: /a", "unknown kind 'camera'"),
        ("kind: image", "needs 'topic'"),
        ("kind: image, topic: my camera", "not a topic name"),
        ("kind: image, topic: /a, detections: /a", "a topic of their own"),
        ("kind: image, topic: /a, type: sensor_msgs/msg/Imu", "the type must be"),
        ("kind: image, topic: /image", "listed twice"),
        ("kind: image, topic: /a, min_size: 20", "between 0.001 and 1"),
        ("kind: points, topic: /a, gap: 10cm", "expected a number"),
        ("kind: points, topic: /a, gap: 0,25", "decimal point"),
        ("kind: points, topic: /a, timeout: -1", "timeout must be between"),
        (FIELDS, "needs 'groups'"),
        (FIELDS + ", groups: {a: []}", "needs 1 to 128 fields"),
        (FIELDS + ", groups: {a: [x..y]}", "not a field path"),
        (FIELDS + ", groups: {a: x}, type: Temperature", "not a type such as"),
        (FIELDS + ", groups: {position: x}", "rename group 'position'"),
        (FIELDS + ", groups: {angle: x}, periods: {angel: 360}", "did you mean 'angle'"),
        (FIELDS + ", groups: {a: x}, periods: {a: [1, 2]}", "one for each field"),
        (FIELDS + ", groups: {" + ", ".join(f"g{n}: x" for n in range(65)) + "}", "64 sensor"),
    ],
)
def test_a_fault_is_named_with_its_line(load, entry, cause):
    with pytest.raises(GroundingError, match=rf"sensors\.yaml, line 3: .*{cause}"):
        load(f"sources:\n  - {{kind: image, topic: /image}}\n  - {{{entry}}}\n")


def test_too_many_sources_are_refused(load):
    with pytest.raises(GroundingError, match="more than 64 entries"):
        load("sources:\n" + "".join(f"- {{kind: image, topic: /c{n}}}\n" for n in range(65)))


@pytest.mark.parametrize("name", ["camera_robot", "lidar_robot"])
def test_the_shipped_files_load_also_with_their_options_switched_on(load, name):
    text = (ROOT / "config" / f"{name}.yaml").read_text()
    options = re.sub(r"(?m)^( *)# (?= *(- )?[a-z_]+:( |$))", r"\1", text)
    plain, full = (Perception(load(each), pytest.fail).inputs for each in (text, options))
    assert 0 < len(plain) < len(full)


def test_the_guides_examples_load(load):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/sensors.md").read_text(), re.DOTALL)
    assert examples
    assert all(config.sources or config.speech for config in map(load, examples))


@given(
    st.integers(0, len(CLEAN)), st.integers(0, 20), st.text("{}[]:,-&*!#'\"\n a1.é\0", max_size=4)
)
def test_any_edit_loads_or_is_refused_in_one_line(load, start, length, insertion):
    try:
        load(CLEAN[:start] + insertion + CLEAN[start + length :])
    except GroundingError as error:
        assert "sensors.yaml" in str(error)
        assert "\n" not in str(error)
