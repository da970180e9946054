"""The connected regions of a mask."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""(height, width, 3) of colours, or (height, width) for a mask or a measure."""


@dataclass(frozen=True)
class Region:
    """An object's pixels: a mask, and where the mask's corner is in the image."""

    left: int
    top: int
    mask: Image

    @property
    def window(self) -> tuple[slice, slice]:
        height, width = self.mask.shape
        return np.s_[self.top : self.top + height, self.left : self.left + width]


def regions_of(mask: Image, least_area: float, left: int = 0, top: int = 0) -> Iterator[Region]:
    """The connected regions of a mask whose corner is at (left, top)."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
    for label, (x, y, width, height, area) in enumerate(stats.tolist()):
        if label and area >= least_area:
            inside = labels[y : y + height, x : x + width] == label
            yield Region(left + x, top + y, inside.view(np.uint8))


def numbered(mask: Image) -> tuple[int, Image]:
    """One more than the number of regions joined side to side, and each pixel's region or 0."""
    # OpenCV 4.5.5's default algorithm for this crashes the process.
    return cv2.connectedComponentsWithAlgorithm(mask.view(np.uint8), 4, cv2.CV_32S, cv2.CCL_WU)
