"""The suite's QoS profiles. Each is made anew, because rclpy writes overrides into it."""

from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy

from grounding_nodes import limits


def talk() -> QoSProfile:
    """Deep enough for a burst, yet a slow subscriber never blocks the node."""
    return QoSProfile(depth=limits.BACKLOG)


def talk_input() -> QoSProfile:
    """When its queue is full, DDS holds the sender back. With a depth it would drop in silence."""
    return QoSProfile(history=HistoryPolicy.KEEP_ALL)


def sensor_input() -> QoSProfile:
    """Best effort, which hears reliable publishers too."""
    return QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)


def percepts_input() -> QoSProfile:
    """Deep enough for a burst of scenes, each of which may be an utterance's."""
    return QoSProfile(depth=1_000, reliability=ReliabilityPolicy.BEST_EFFORT)


def stream() -> QoSProfile:
    """Reliable, which reaches best-effort subscribers too."""
    return QoSProfile(depth=10)


def latched() -> QoSProfile:
    return QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
