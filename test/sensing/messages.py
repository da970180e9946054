"""Builds ROS messages as rosbags' classes, so that the tests run where ROS is not installed."""

import cv2
import numpy as np
from rosbags.interfaces import Nodetype

from grounding_nodes.sensing.config import SensorConfig
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.storage.bag_types import known_type

_DTYPES = {"byte": "int8", "char": "uint8", "string": "str"}


def build(type_name, values=None, store=None):
    """A message with zeros wherever `values`, a nested dict, does not say otherwise."""
    store = store or known_type(type_name)
    values = dict(values or {})
    fields = {
        name: _field(kind, detail, values.pop(name, None), store)
        for name, (kind, detail) in store.fielddefs[type_name][1]
    }
    assert not values, f"{type_name} has no {list(values)}"
    return store.types[type_name](**fields)


def _field(kind, detail, value, store):
    if kind == Nodetype.NAME:
        return build(detail, value, store)
    if kind == Nodetype.BASE:
        return value if value is not None else {"string": "", "bool": False}.get(detail[0], 0)
    element, length = detail
    if value is None:
        value = [0] * (length if kind == Nodetype.ARRAY else 0)
    if element[0] == Nodetype.NAME or element[1][0] == "string":
        return [_field(*element, item, store) for item in value]
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    return np.asarray(value, _DTYPES.get(element[1][0], element[1][0]))


def serialize(message):
    return bytes(known_type(message.__msgtype__).serialize_cdr(message, message.__msgtype__))


def header(stamp=0.0, frame="sensor"):
    sec, nanosec = divmod(round(stamp * 1e9), 10**9)
    return {"stamp": {"sec": sec, "nanosec": nanosec}, "frame_id": frame}


def temperature(celsius, stamp=0.0):
    return build("sensor_msgs/msg/Temperature", {"header": header(stamp), "temperature": celsius})


def text(words):
    return build("std_msgs/msg/String", {"data": words})


def image(samples, stamp=0.0, encoding="rgb8", padding=0, big_endian=False, **overrides):
    height, width = samples.shape[:2]
    ordered = samples.astype(samples.dtype.newbyteorder(">" if big_endian else "<"), order="C")
    rows = np.pad(ordered.reshape(height, -1).view(np.uint8), ((0, 0), (0, padding)), "edge")
    values = {
        "header": header(stamp),
        "height": height,
        "width": width,
        "encoding": encoding,
        "is_bigendian": int(big_endian),
        "step": rows.shape[1],
        "data": rows.ravel(),
    }
    return build("sensor_msgs/msg/Image", values | overrides)


def compressed(data, described_as="jpeg", stamp=0.0):
    values = {"header": header(stamp), "format": described_as, "data": bytes(data)}
    return build("sensor_msgs/msg/CompressedImage", values)


def jpeg(rgb, stamp=0.0):
    data = cv2.imencode(".jpg", rgb[..., ::-1])[1]
    return compressed(data, "rgb8; jpeg compressed bgr8", stamp)


def box(x, y, width, height, label="", score=0.9, name="", angle=0.0):
    centre = {"position": {"x": x, "y": y}, "theta": angle}
    return {
        "results": [{"hypothesis": {"class_id": label, "score": score}}] if label else [],
        "bbox": {"center": centre, "size_x": width, "size_y": height},
        "id": name,
    }


def detections(boxes, stamp=0.0, dimensions=2):
    values = {"header": header(stamp), "detections": boxes}
    return build(f"vision_msgs/msg/Detection{dimensions}DArray", values)


def scan(ranges, stamp=0.0, start=-np.pi, sweep=2 * np.pi, **overrides):
    values = {
        "header": header(stamp),
        "angle_min": start,
        "angle_increment": sweep / max(len(ranges), 1),
        "range_min": 0.05,
        "range_max": 30.0,
        "ranges": ranges,
    }
    return build("sensor_msgs/msg/LaserScan", values | overrides)


def cloud(
    points,
    rgb=None,
    stamp=0.0,
    *,
    frame="sensor",
    rows=1,
    point_step=16,
    row_padding=0,
    sample="<f4",
    offset=0,
    rings=False,
    **overrides,
):
    """`points` and `rgb` are (n, 3). Padding is filled with bytes that read as large numbers."""
    size = np.dtype(sample).itemsize
    raw = np.full((len(points), point_step), 0x42, np.uint8)
    raw[:, offset : offset + 3 * size] = points.astype(sample, order="C").view(np.uint8)
    fields = [
        {"name": axis, "offset": offset + size * index, "datatype": 6 + size // 4, "count": 1}
        for index, axis in enumerate("xyz")
    ]
    if rings:
        fields.append({"name": "ring", "offset": 12, "datatype": 4, "count": 1})
    if rgb is not None:
        packed = (rgb.astype(np.int64) @ [1 << 16, 1 << 8, 1]).astype(sample[0] + "u4")
        raw[:, -4:] = packed[:, None].view(np.uint8)
        fields.append({"name": "rgb", "offset": point_step - 4, "datatype": 7, "count": 1})
    data = np.pad(raw.reshape(rows, raw.size // rows), ((0, 0), (0, row_padding)))
    values = {
        "header": header(stamp, frame),
        "height": rows,
        "width": len(points) // rows,
        "fields": fields,
        "is_bigendian": sample[0] == ">",
        "point_step": point_step,
        "row_step": data.shape[1],
        "data": data.ravel(),
        "is_dense": True,
    }
    return build("sensor_msgs/msg/PointCloud2", values | overrides)


class Rig:
    """A Perception that keeps its complaints."""

    def __init__(self, *sources):
        self.complaints = []
        self.perception = Perception(SensorConfig(list(sources)), self.complaints.append)

    def see(self, message, now=1.0, topic=None):
        """The scene after one more message, by default on the first source's topic."""
        self.perception.take(topic or self.perception.inputs[0].topic, message, now)
        return self.perception.percepts(now)


def nearest(percepts, position, group="position"):
    return min(percepts, key=lambda each: np.linalg.norm(np.subtract(each.groups[group], position)))
