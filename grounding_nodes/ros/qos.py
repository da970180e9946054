"""The suite's QoS profiles. Each is made anew, because rclpy writes overrides into it."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from grounding_nodes import limits


def talk() -> QoSProfile:
    """Nothing said or answered may be lost, even in a burst."""
    return QoSProfile(depth=limits.BACKLOG)


def sensor_input() -> QoSProfile:
    """Best effort, which hears reliable publishers too."""
    return QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)


def stream() -> QoSProfile:
    """Reliable, which reaches best-effort subscribers too."""
    return QoSProfile(depth=10)


def latched() -> QoSProfile:
    return QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
