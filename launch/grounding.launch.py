"""The sensor, grounding and chat nodes."""

from launch.actions import OpaqueFunction

from grounding_nodes.ros.launching import ARGUMENTS, declare, suite
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*declare(*ARGUMENTS), OpaqueFunction(function=suite)])
