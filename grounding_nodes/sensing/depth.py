"""Cuts a depth image into objects, as the point cloud that it is."""

from __future__ import annotations

import numpy as np

from grounding_nodes.sensing.clustering import Spacing
from grounding_nodes.sensing.config import PointsSource
from grounding_nodes.sensing.pixels import Picture
from grounding_nodes.sensing.regions import Region
from grounding_nodes.sensing.surfaces import objects_among


def segment_depths(depths: Picture, least_area: float) -> list[Region]:
    height, width = depths.shape
    rows, columns = np.nonzero(np.isfinite(depths))
    # A focal length of one image width is near enough: under any other, planes are still planes.
    rays = [(columns - width / 2) / width, (rows - height / 2) / width, np.ones(len(rows))]
    points = np.array(rays, np.float32) * depths[rows, columns]
    regions = []
    for members in objects_among(points, Spacing(), least_area, PointsSource.max_size):
        y, x = rows[members], columns[members]
        mask = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), np.uint8)
        mask[y - y.min(), x - x.min()] = 1
        regions.append(Region(int(x.min()), int(y.min()), mask))
    return regions
