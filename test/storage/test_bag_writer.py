import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from rosbags.highlevel import AnyReader

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.bag import Bag
from grounding_nodes.storage.bag_writer import BagWriter
from test.sensing.messages import build, serialize, text

SAID = build("grounding/msg/Utterance", {"text": "red"})


def test_another_reader_opens_it_by_its_own_definitions(tmp_path):
    with BagWriter(tmp_path / "bag") as writer:
        writer.write("/said", SAID.__msgtype__, 5, serialize(SAID))
    assert sorted(path.name for path in tmp_path.glob("bag/*")) == ["bag.db3", "metadata.yaml"]
    with AnyReader([tmp_path / "bag"]) as reader:
        [(link, time, data)] = reader.messages()
        assert (link.topic, time, reader.deserialize(data, link.msgtype).text) == (
            "/said",
            5,
            "red",
        )


def test_its_metadata_is_what_every_distribution_parses(tmp_path):
    with BagWriter(tmp_path / "bag") as writer:
        writer.write("/said", SAID.__msgtype__, 5, serialize(SAID))
    [about] = yaml.safe_load((tmp_path / "bag" / "metadata.yaml").read_text()).values()
    assert (about["version"], about["storage_identifier"]) == (8, "sqlite3")
    assert about["topics_with_message_count"][0]["topic_metadata"]["offered_qos_profiles"] == ""


def test_another_thread_may_write_to_a_folder_of_any_name(tmp_path):
    with BagWriter(tmp_path / "100% #1?") as writer, ThreadPoolExecutor() as thread:
        thread.submit(writer.write, "/said", SAID.__msgtype__, 5, serialize(SAID)).result()
    with Bag(tmp_path / "100% #1?") as bag:
        assert bag.count(["/said"]) == 1


def test_an_existing_bag_is_never_overwritten(tmp_path):
    BagWriter(tmp_path / "bag").close()
    with pytest.raises(GroundingError, match="exists already"):
        BagWriter(tmp_path / "bag")
    with Bag(tmp_path / "bag") as bag:
        assert bag.topics == {}


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GroundingError, match=r"cannot record to .*file/bag: Not a directory"):
        BagWriter(tmp_path / "file" / "bag")


def test_a_killed_recorders_bag_holds_what_was_flushed(tmp_path):
    code = (
        "import os, sys; from grounding_nodes.storage.bag_writer import BagWriter\n"
        "writer = BagWriter(sys.argv[1])\n"
        f"writer.write('/said', 'std_msgs/msg/String', 10**9, {serialize(text('red'))!r})\n"
        "writer.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "bag"]).returncode == 9
    with Bag(tmp_path / "bag") as bag:
        assert [message.data for *_, message in bag.messages(bag.topics)] == ["red"]
