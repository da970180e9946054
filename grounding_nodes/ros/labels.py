"""Markers that show in RViz which learned words fit each object."""

from __future__ import annotations

from collections.abc import Sequence

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Vector3
from grounding.msg import PerceptArray
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

WORDS_SHOWN = 3
TEXT_HEIGHT = 0.15
LIFETIME = Duration(sec=2)


def labels_to_ros(
    percepts: PerceptArray, ids: Sequence[str], words: Sequence[Sequence[str]]
) -> MarkerArray:
    """A label at the anchor of each object that has one. It replaces all earlier labels."""
    fitting = dict(zip(ids, words, strict=True))
    markers = [Marker(action=Marker.DELETEALL)]
    for percept in percepts.percepts:
        if len(percept.anchor) != 3 or percept.object_id not in fitting:
            continue
        x, y, z = percept.anchor
        markers.append(
            Marker(
                header=Header(frame_id=percept.anchor_frame or percepts.header.frame_id),
                ns="words",
                id=len(markers),
                type=Marker.TEXT_VIEW_FACING,
                pose=Pose(position=Point(x=x, y=y, z=z)),
                scale=Vector3(z=TEXT_HEIGHT),
                color=ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0),
                lifetime=LIFETIME,
                text=" ".join([f"{percept.object_id}:", *fitting[percept.object_id][:WORDS_SHOWN]]),
            )
        )
    return MarkerArray(markers=markers)
