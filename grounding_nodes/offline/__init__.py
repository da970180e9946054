"""Recordings run through the code of the nodes, without ROS and as fast as they can be read."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Is told what share of the work is done."""
