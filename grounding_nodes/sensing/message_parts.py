"""What messages of many types have in common: a header, and data in padded rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grounding_nodes.errors import GroundingError


def stamp_of(message: Any) -> float:
    """The header's time in seconds; 0.0 when there is none."""
    stamp: Any = getattr(getattr(message, "header", None), "stamp", None)
    return max(0.0, stamp.sec + stamp.nanosec * 1e-9) if hasattr(stamp, "nanosec") else 0.0


def frame_of(message: Any) -> str:
    # ROS 1 allowed a leading slash, which tf2 refuses.
    return getattr(getattr(message, "header", None), "frame_id", "").lstrip("/")


def padded_rows(data: Any, rows: int, row_bytes: int, step: int) -> NDArray[np.uint8]:
    """A (rows, row_bytes) view of a buffer in which each row begins `step` bytes after the last."""
    buffer = np.frombuffer(data, np.uint8)
    if step < row_bytes:
        raise GroundingError("the rows are shorter than the width says")
    if len(buffer) < (rows - 1) * step + row_bytes:
        raise GroundingError("the data is shorter than the height and width say")
    return np.ndarray((rows, row_bytes), np.uint8, buffer, strides=(step, 1))
