"""`grounding learn` on a camera bag, beside a program that only reads and decodes the bag.

Run as a program, this is that peer.
"""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, median_seconds

RATE = 30
LOOP = 94  # frames in which the discs go round once
WORDS = ("red", "orange", "yellow", "green", "blue", "big", "small", "left", "right")


def measure(scale: int) -> Iterator[Row]:
    # Ten minutes of raw images would be 17 GB.
    for kind, pause in [("JPEG", 3), ("JPEG", 1)] + [("raw", 3), ("raw", 1)] * (scale == 1):
        with TemporaryDirectory() as folder:
            yield _row(Path(folder), kind, 60 * scale, pause)


def _row(folder: Path, kind: str, seconds: int, pause: int) -> Row:
    bag, sensors, state = folder / "bag", folder / "sensors.yaml", folder / "state"
    _record(bag, kind, seconds, pause)
    sensors.write_text("sources: [{kind: image, topic: /image}]")
    command = ["grounding_nodes", "learn", bag, "--sensors", sensors, "--state", state, "--json"]

    def learn() -> None:
        shutil.rmtree(state, ignore_errors=True)
        learned = json.loads(subprocess.check_output([sys.executable, "-m", *command]))
        if learned["new_episodes"] != seconds // pause:
            raise AssertionError(f"learned {learned}")

    ours = median_seconds(learn, 3)
    peer = median_seconds(lambda: subprocess.check_call([sys.executable, "-m", __name__, bag]), 3)
    what = f"learn from {seconds} s of {kind} 640x480 at {RATE} Hz, an utterance every {pause} s"
    return Row(what, ours, "reading and decoding with rosbags", peer)


def _record(path: Path, kind: str, seconds: int, pause: int) -> None:
    from rosbags.rosbag2 import StoragePlugin, Writer

    from benchmarks.sensing import picture
    from grounding_nodes.storage.bag_types import known_type
    from test.sensing import messages

    encode = messages.jpeg if kind == "JPEG" else messages.image
    frames = [encode(picture(1, frame)) for frame in range(LOOP)]
    chance = random.Random(0)
    with Writer(path, version=9, storage_plugin=StoragePlugin.MCAP) as writer:
        camera, talk = (
            writer.add_connection(topic, name, typestore=known_type(name))
            for topic, name in (
                ("/image", frames[0].__msgtype__),
                ("/utterance", "std_msgs/msg/String"),
            )
        )
        for number in range(seconds * RATE):
            time, frame = 10**12 + number * 10**9 // RATE, frames[number % LOOP]
            frame.header.stamp.sec, frame.header.stamp.nanosec = divmod(time, 10**9)
            writer.write(camera, time + 10**7, messages.serialize(frame))
            if number % (pause * RATE) == RATE // 2:
                said = messages.text(f"the {chance.choice(WORDS)} one")
                writer.write(talk, time + 2 * 10**7, messages.serialize(said))


def _read_and_decode(path: Path) -> None:
    import cv2
    from rosbags.highlevel import AnyReader

    with AnyReader([path]) as reader:
        for link, _, data in reader.messages():
            message = reader.deserialize(data, link.msgtype)
            if hasattr(message, "format"):
                cv2.imdecode(message.data, cv2.IMREAD_COLOR)
            elif hasattr(message, "step"):
                pixels = message.data.reshape(message.height, message.width, 3)
                cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)


if __name__ == "__main__":
    _read_and_decode(Path(sys.argv[1]))
