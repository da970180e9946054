"""Sensor messages to percepts on one core, each beside the bare cost of decoding the message."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np

from benchmarks.timing import Row
from grounding_nodes.errors import refuse
from grounding_nodes.sensing.config import ImageSource, PointsSource, SensorConfig, Source
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.storage.bag_types import known_type
from test.sensing import messages, scenes

OBJECTS = 20
FRAMES = 30
SECONDS = 1 / 30


def picture_size(scale: int) -> tuple[int, int]:
    """640 x 480 at scale 1, and `scale` times as many pixels beyond."""
    return 32 * round(20 * scale**0.5), 24 * round(20 * scale**0.5)


def discs(scale: int, frame: int) -> list[Any]:
    return scenes.circling_discs(OBJECTS, picture_size(scale), frame * SECONDS)


@cache
def picture(scale: int, frame: int) -> Any:
    return scenes.picture(discs(scale, frame), picture_size(scale), seed=frame)


def cloud(scale: int, frame: int) -> Any:
    """What a depth camera of that size makes of balls on a room's floor."""
    width, height = picture_size(scale)
    balls = scenes.balls_on_ground(OBJECTS, frame * SECONDS)
    points, colours = scenes.room_points(scenes.camera_rays(width, height), balls, seed=frame)
    return messages.cloud(points, colours, rows=height)


def measure(scale: int) -> Iterator[Row]:
    width, height = picture_size(scale)
    images = f"{width}x{height}, {OBJECTS} objects"
    frames = range(FRAMES if scale == 1 else FRAMES // 5)
    raw = [messages.image(picture(scale, frame)) for frame in frames]
    jpegs = [messages.jpeg(picture(scale, frame)) for frame in frames]
    boxes = [
        messages.detections(
            [messages.box(x, y, 2 * r, 2 * r) for x, y, r, _ in discs(scale, frame)]
        )
        for frame in frames
    ]
    yield _row(f"segment an Image, {images}", ImageSource("a"), [raw], _pixels)
    yield _row(f"segment a JPEG, {images}", ImageSource("a"), [jpegs], _jpeg)
    detecting = ImageSource("a", detections="b")
    yield _row(f"an Image and its detections, {images}", detecting, [raw, boxes], _pixels)
    clouds = [cloud(scale, frame) for frame in frames[: len(frames) // 3]]
    what = f"cluster a PointCloud2, {width * height:,} points, {OBJECTS} objects"
    yield _row(what, PointsSource("a"), [clouds], _finite_points)
    posts = [(2.5 * np.cos(turn), 2.5 * np.sin(turn), 0.15) for turn in np.linspace(0, 6, OBJECTS)]
    scans = [messages.scan(scenes.room_ranges(posts, 1080 * scale, seed=each)) for each in frames]
    what = f"cluster a LaserScan, {1080 * scale:,} beams, {OBJECTS} objects"
    yield _row(what, PointsSource("a"), [scans], lambda scan: scan.ranges.copy())


def _row(what: str, source: Source, topics: Sequence[list[Any]], decode: Callable) -> Row:
    """Both sides start from the serialized messages, and take turns."""
    perception = Perception(SensorConfig([source]), refuse)
    types = [each[0].__msgtype__ for each in topics]
    steps = [list(map(messages.serialize, step)) for step in zip(*topics, strict=True)]

    def deserialized(step: list[bytes]) -> list[Any]:
        return [known_type(n).deserialize_cdr(d, n) for n, d in zip(types, step, strict=True)]

    ours, bare = [], []
    for number, step in enumerate((steps + steps[::-1]) * 3):
        start = time.process_time()
        for topic, message in zip("ab", deserialized(step), strict=False):
            perception.take(topic, message, number * SECONDS)
        found = perception.percepts(number * SECONDS)
        between = time.process_time()
        decode(deserialized(step)[0])
        ours.append(between - start)
        bare.append(time.process_time() - between)
        if len(found) != OBJECTS:
            raise AssertionError(f"{what}: found {len(found)}")
    return Row(what, float(np.median(ours)), "decoding alone", float(np.median(bare)))


def _pixels(image: Any) -> Any:
    return cv2.cvtColor(image.data.reshape(image.height, image.width, 3), cv2.COLOR_RGB2BGR)


def _jpeg(image: Any) -> Any:
    return cv2.imdecode(image.data, cv2.IMREAD_COLOR)


def _finite_points(message: Any) -> Any:
    points = message.data.view(np.float32).reshape(-1, 4)[:, :3]
    return points[np.isfinite(points[:, 0])]
