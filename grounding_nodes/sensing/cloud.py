"""PointCloud2 messages, as arrays of points and colours."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.clustering import Indices, Points, ranges_of
from grounding_nodes.sensing.message_parts import padded_rows

MAX_POINTS = 10_000_000

_SAMPLE_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), start=1))


class Cloud:
    """The points that were measured and are in range, whatever `is_dense` claims."""

    def __init__(self, message: Any, max_range: float) -> None:
        self._message = message
        self._fields = {field.name.lower(): field for field in message.fields}
        self.has_rings = "ring" in self._fields
        """Whether a spinning lidar made it."""
        self._shape = int(message.height), int(message.width)
        if self._shape[0] * self._shape[1] > MAX_POINTS:
            raise GroundingError(f"the cloud has more than {MAX_POINTS:,} points")
        self.points: Points = np.empty((3, 0), np.float32)
        if not all(self._shape):
            return
        row_bytes = self._shape[1] * int(message.point_step)
        self._row_step = int(message.row_step) if self._shape[0] > 1 else row_bytes
        self._row_step = self._row_step or row_bytes
        padded_rows(message.data, self._shape[0], row_bytes, self._row_step)
        with np.errstate(over="ignore", invalid="ignore"):
            points = np.array([self._field(axis) for axis in "xyz"], np.float32).reshape(3, -1)
            ranges = ranges_of(points)
        # Many drivers write a missing return as the origin.
        self._kept = np.flatnonzero((ranges > 0) & (ranges <= max_range))
        self.points = points if len(self._kept) == len(ranges) else points.take(self._kept, axis=1)

    def colours(self, members: Indices) -> NDArray[Any] | None:
        """(members, 3) of RGB from 0 to 255, or None if the cloud has no colour."""
        where = np.unravel_index(self._kept[members], self._shape)
        for name in ("rgb", "rgba"):
            if name in self._fields:  # 0x00RRGGBB, though PCL declares it a float
                return (self._field(name, "u4")[where][:, None] >> np.array([16, 8, 0])) & 255
        if not set("rgb") <= self._fields.keys():
            return None
        rgb = np.stack([self._field(name)[where] for name in "rgb"], axis=1)
        return np.nan_to_num(rgb).clip(0, 1) * 255 if rgb.dtype.kind == "f" else rgb.clip(0, 255)

    def _field(self, name: str, sample: str = "") -> NDArray[Any]:
        """A (height, width) view of one field of every point."""
        field, point_step = self._fields.get(name), int(self._message.point_step)
        if field is None or field.datatype not in _SAMPLE_TYPES:
            raise GroundingError(f"the cloud has no numeric field {name!r}")
        order = ">" if self._message.is_bigendian else "<"
        dtype = np.dtype(order + (sample or _SAMPLE_TYPES[field.datatype]))
        if field.offset + dtype.itemsize > point_step:
            raise GroundingError(f"the cloud's field {name!r} lies outside its point_step")
        buffer = np.frombuffer(self._message.data, np.uint8)
        return np.ndarray(self._shape, dtype, buffer, field.offset, (self._row_step, point_step))
