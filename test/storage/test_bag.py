import shutil
import sqlite3
import struct
import tracemalloc
import zlib

import lz4.frame
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosbags import rosbag1, rosbag2
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.bag import Bag, is_bag
from grounding_nodes.storage.bag_file import playing_order
from grounding_nodes.storage.bag_types import known_type
from grounding_nodes.storage.bag_writer import BagWriter
from test.sensing.messages import box, build, detections, image, serialize, temperature, text
from test.sensing.test_detections import noetic_detections

STORAGES = [StoragePlugin.MCAP, StoragePlugin.SQLITE3]
TALK = [("/utterance", 1.0, text("red")), ("/heat", 1.5, temperature(20.0))]
LATER = [("/utterance", 2.0, text("blue"))]


def record(
    path, messages, storage=StoragePlugin.MCAP, compression=CompressionMode.NONE, store=None
):
    """Writes with the rosbags library alone, and returns the one data file."""
    writer = rosbag2.Writer(path, version=9, storage_plugin=storage)
    writer.set_compression(compression, CompressionFormat.ZSTD)
    links = {}
    with writer:
        for topic, time, message in messages:
            name = message.__msgtype__
            types = store or known_type(name)
            if topic not in links:
                links[topic] = writer.add_connection(topic, name, typestore=types)
            writer.write(links[topic], round(time * 1e9), types.serialize_cdr(message, name))
    return next(path.glob(f"{path.name}.*"))


def record_ros1(path, topic, message, store, compression=None):
    writer = rosbag1.Writer(path)
    if compression:
        writer.set_compression(compression)
    with writer:
        link = writer.add_connection(topic, message.__msgtype__, typestore=store)
        writer.write(link, 10**9, store.serialize_ros1(message, message.__msgtype__))


def without_definitions(path):
    """Takes a SQLite file back to the schema that Humble writes."""
    database = sqlite3.connect(path)
    database.executescript(
        "DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;"
        "ALTER TABLE topics DROP COLUMN type_description_hash"
    )
    database.close()
    return path


def contents(path, complain=pytest.fail):
    with Bag(path, complain) as bag:
        return [
            (topic, time, serialize(message)) for topic, time, message in bag.messages(bag.topics)
        ]


def expected(messages):
    return [(topic, time, serialize(message)) for topic, time, message in messages]


def film(frames):
    pixels = np.random.default_rng(0).integers(256, size=(frames, 300, 300, 3), dtype=np.uint8)
    return [("/image", time, image(frame, time)) for time, frame in enumerate(pixels, start=1)]


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("compression", list(CompressionMode))
def test_a_bag_reads_as_a_folder_or_a_lone_file(tmp_path, storage, compression):
    if (storage, compression) == (StoragePlugin.SQLITE3, CompressionMode.STORAGE):
        compression = CompressionMode.NONE
    file = record(tmp_path / "bag", TALK + LATER, storage, compression)
    before = set(tmp_path.rglob("*"))
    for path in (tmp_path / "bag", file, tmp_path / "bag" / "metadata.yaml"):
        assert is_bag(path)
        assert contents(path) == expected(TALK + LATER)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("storage", STORAGES)
def test_messages_can_be_listed_first_and_read_later(tmp_path, storage):
    record(tmp_path / "bag", TALK + LATER, storage)
    with Bag(tmp_path / "bag") as bag:
        assert bag.topics["/heat"] == "sensor_msgs/msg/Temperature"
        assert (bag.count(["/utterance", "/absent"]), bag.count([])) == (2, 0)
        assert list(bag.messages([])) == []
        red, blue = bag.recorded(["/utterance"])
        assert (blue.time, blue.read().data, red.read().data) == (2.0, "blue", "red")
        assert list(bag.raw_messages(["/heat"])) == expected(TALK[1:])


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("compression", [CompressionMode.NONE, CompressionMode.FILE])
@pytest.mark.parametrize("metadata", ["whole", "empty", "missing"])
def test_a_split_bag_is_read_in_order(tmp_path, storage, compression, metadata):
    bag = tmp_path / "a #1 bag?"
    first = record(tmp_path / "part_9", TALK, storage, compression)
    second = record(tmp_path / "part_10", LATER, storage, compression)
    shutil.copytree(first.parent, bag)
    shutil.copy(second, bag)
    about = bag / "metadata.yaml"
    listed = f"- {first.name}\n"
    about.write_text(about.read_text().replace(listed, f"{listed}  - old/{second.name}\n"))
    if metadata == "empty":
        about.write_text("")
    elif metadata == "missing":
        about.unlink()
        (bag / f"part_11{first.suffixes[0]}").touch()
    assert contents(bag) == expected(TALK + LATER)


@pytest.mark.parametrize(
    "message",
    [
        build("grounding/msg/PerceptArray", {"percepts": [{"groups": [{"values": [1.5]}]}]}),
        build("grounding/msg/Utterance", {"text": "red", "referent_id": "7"}),
        build("hri_msgs/msg/LiveSpeech", {"final": "red", "language": "en-GB"}),
        build("nav_msgs/msg/Odometry"),
        detections([box(1, 2, 3, 4, "cup", name="7")]),
        detections([{"id": "7"}], dimensions=3),
    ],
    ids=lambda message: message.__msgtype__,
)
def test_a_bag_without_definitions_is_read(tmp_path, message):
    messages = [("/topic", 1.0, message)]
    file = without_definitions(record(tmp_path / "bag", messages, StoragePlugin.SQLITE3))
    assert contents(file) == expected(messages)


@pytest.mark.parametrize("little_endian", [True, False])
def test_a_stamp_is_read_without_decoding(tmp_path, little_endian):
    message = temperature(20.0, 7.25)
    name = message.__msgtype__
    with BagWriter(tmp_path / "bag") as writer:
        cdr = known_type(name).serialize_cdr(message, name, little_endian=little_endian)
        writer.write("/heat", name, 1, bytes(cdr))
    with Bag(tmp_path / "bag") as bag:
        assert [each.stamp() for each in bag.recorded(["/heat"])] == [7.25]


def test_a_layout_that_changed_after_humble_is_read(tmp_path):
    humble = get_typestore(Stores.ROS2_HUMBLE)
    messages = [("/sonar", 1.0, build("sensor_msgs/msg/Range", {"range": 2.5}, humble))]
    file = record(tmp_path / "bag", messages, StoragePlugin.SQLITE3, store=humble)
    with Bag(without_definitions(file)) as bag:
        assert [message.range for *_, message in bag.messages(["/sonar"])] == [2.5]


def test_a_users_own_type_comes_from_the_bag_or_the_sourced_workspace(tmp_path, monkeypatch):
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg("float64 litres", "farm/msg/Tank"))
    messages = [("/tank", 1.0, build("farm/msg/Tank", {"litres": 3.0}, store))]
    file = record(tmp_path / "bag", messages, StoragePlugin.SQLITE3, store=store)

    def litres():
        with Bag(file) as bag:
            return [message.litres for *_, message in bag.messages(["/tank"])]

    assert litres() == [3]
    without_definitions(file)
    with pytest.raises(GroundingError, match="/tank: the type farm/msg/Tank is not defined"):
        litres()
    (tmp_path / "share/farm/msg").mkdir(parents=True)
    (tmp_path / "share/farm/msg/Tank.msg").write_text("float64 litres  # when full, 200\n")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert litres() == [3]


@pytest.mark.parametrize("compression", [None, *rosbag1.Writer.CompressionFormat])
def test_a_ros_1_bag_is_read_and_played_in_the_layouts_of_ros_2(tmp_path, compression):
    record_ros1(tmp_path / "old.bag", "boxes", *noetic_detections(7.5), compression)
    with Bag(tmp_path / "old.bag") as bag:
        assert bag.topics == {"/boxes": "vision_msgs/msg/Detection2DArray"}
        [(_, time, message)] = bag.messages(bag.topics)
        [(_, _, cdr)] = bag.raw_messages(bag.topics)
    assert (time, message.header.stamp.sec, message.detections[0].bbox.center.x) == (1.0, 7, 100)
    assert cdr == serialize(detections([box(100, 100, 40, 40, "37")], 7.5))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sensor_msgs/msg/Range", {"range": 2.5}),
        ("sensor_msgs/msg/Image", {"encoding": "mono8", "data": b"abc"}),
        ("sensor_msgs/msg/JointState", {"name": ["hip"], "position": [0.5]}),
    ],
)
def test_standard_ros_1_messages_are_played_as_ros_2(tmp_path, name, values):
    noetic = get_typestore(Stores.ROS1_NOETIC)
    record_ros1(tmp_path / "old.bag", "/topic", build(name, values, noetic), noetic)
    with Bag(tmp_path / "old.bag") as bag:
        assert list(bag.raw_messages(["/topic"])) == [
            ("/topic", 1.0, serialize(build(name, values)))
        ]


@pytest.mark.parametrize("storage", STORAGES)
def test_a_restarted_clocks_runs_are_not_shuffled_together(tmp_path, storage):
    twice = (TALK + LATER) * 2
    assert contents(record(tmp_path / "bag", twice, storage)) == expected(twice)


@given(st.lists(st.lists(st.integers(0, 10**10), min_size=1).map(sorted), min_size=1, max_size=4))
def test_topics_written_one_after_another_are_played_by_time(topics):
    times = np.concatenate(topics)
    channels = np.repeat(range(len(topics)), list(map(len, topics)))
    assert playing_order(channels, times).tolist() == np.argsort(times, kind="stable").tolist()


@pytest.mark.parametrize(
    ("storage", "compression"),
    [
        (StoragePlugin.MCAP, CompressionMode.NONE),
        (StoragePlugin.MCAP, CompressionMode.STORAGE),
        (StoragePlugin.MCAP, CompressionMode.FILE),
        (StoragePlugin.SQLITE3, CompressionMode.NONE),
    ],
)
def test_a_file_cut_short_gives_the_messages_that_are_whole(tmp_path, storage, compression):
    frames, complaints = film(20), []
    file = record(tmp_path / "bag", frames, storage, compression)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])
    (tmp_path / "bag" / "metadata.yaml").unlink()
    found = contents(tmp_path / "bag", complaints.append)
    assert 10 <= len(found) < 20
    assert found == expected(frames[: len(found)])
    assert any("cut short" in complaint or "damaged" in complaint for complaint in complaints)


@pytest.mark.parametrize("chunked", [False, True])
def test_an_mcap_file_needs_no_index_and_may_hold_lz4_and_idl(tmp_path, chunked):
    def entry(kind, *parts):
        return struct.pack("<BQ", kind, len(b"".join(parts))) + b"".join(parts)

    def words(*texts):
        return b"".join(struct.pack("<I", len(each)) + each.encode() for each in texts)

    idl = "module farm { module msg { struct Call { string cry; }; }; };"
    schema = words("farm/msg/Call", "ros2idl", f"{'=' * 80}\nIDL: farm/msg/Call\n{idl}")
    records = (
        entry(3, b"\1\0", schema)
        + entry(4, b"\7\0\1\0", words("/call", "cdr", ""))
        + entry(5, struct.pack("<HIQQ", 7, 0, 10**9, 0), serialize(text("moo")))
    )
    if chunked:
        packed = lz4.frame.compress(records)
        head = struct.pack("<QQQI", 0, 0, len(records), zlib.crc32(records))
        records = entry(6, head, words("lz4"), struct.pack("<Q", len(packed)), packed)
    magic, file = b"\x89MCAP0\r\n", tmp_path / "plain.mcap"
    file.write_bytes(magic + entry(1, words("ros2", "")) + records + entry(2, bytes(20)) + magic)
    with Bag(file) as bag:
        assert [(time, call.cry) for _, time, call in bag.messages(["/call"])] == [(1.0, "moo")]


def test_a_damaged_message_is_skipped_alone(tmp_path):
    file, complaints = record(tmp_path / "bag", TALK + LATER), []
    file.write_bytes(file.read_bytes().replace(b"\x04\0\0\0red", b"\xff\xff\xff\x7fred"))
    assert contents(file, complaints.append) == expected(TALK[1:] + LATER)
    assert complaints == [
        f"{file}: skipped a message on /utterance: it is not a whole std_msgs/msg/String"
    ]


@pytest.mark.parametrize("storage", STORAGES)
def test_memory_does_not_grow_with_the_bag(tmp_path, storage):
    file = record(tmp_path / "bag", film(100), storage)
    tracemalloc.start()
    with Bag(file) as bag:
        assert sum(1 for _ in bag.messages(bag.topics)) == 100
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < file.stat().st_size / 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.mcap", "not an MCAP file"),
        ("notes.db3", "not a rosbag2 database"),
        ("notes.bag", "not a whole ROS 1 bag"),
        ("notes.txt", "a bag is a folder, or"),
        ("", "holds no .mcap, .db3 or .bag file"),
        ("absent.db3", "No such file"),
        ("absent", "No such file"),
    ],
)
def test_what_is_no_bag_is_refused_with_its_name(tmp_path, name, cause):
    if name.startswith("notes"):
        (tmp_path / name).write_text("milk, eggs\n" * 100)
    with pytest.raises(GroundingError, match=cause) as refusal:
        Bag(tmp_path / name)
    assert str(refusal.value).count(str(tmp_path / name)) == 1


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    noetic = get_typestore(Stores.ROS1_NOETIC)
    record_ros1(folder / "d.bag", "/heat", build("sensor_msgs/msg/Temperature", {}, noetic), noetic)
    return [
        record(folder / "a", TALK * 5),
        record(folder / "b", TALK * 5, compression=CompressionMode.STORAGE),
        record(folder / "c", TALK * 5, StoragePlugin.SQLITE3),
        folder / "d.bag",
    ]


@pytest.mark.parametrize("sample", range(4))
@given(st.integers(0, 2**32))
def test_any_damage_is_survived_or_refused(samples, sample, seed):
    random = np.random.default_rng(seed)
    data = np.fromfile(samples[sample], np.uint8)
    in_use = np.flatnonzero((data != 0) & (data != ord(" ")))
    data[(random.choice(in_use, 3) + random.integers(4, size=3)) % len(data)] = random.integers(256)
    damaged = samples[sample].with_stem("damaged")
    data[: random.choice([len(data), len(data), random.integers(len(data))])].tofile(damaged)
    try:
        with Bag(damaged, lambda _: None) as bag:
            for read in (bag.messages, bag.raw_messages):
                assert len(list(read(bag.topics))) <= bag.count(bag.topics)
    except GroundingError as error:
        assert str(damaged) in str(error)
