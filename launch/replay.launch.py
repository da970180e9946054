"""Starts the nodes, and plays a bag's inputs to them with `ros2 bag`."""

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction

from grounding_nodes.offline.selection import select
from grounding_nodes.paths import user_path
from grounding_nodes.ros.launching import argument, declare, is_true, suite
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.storage.bag import Bag
from launch import Action, LaunchContext, LaunchDescription

HEAD_START_SECONDS = 4
"""For the nodes to start and be discovered before the first message."""


def replay(context: LaunchContext) -> list[Action]:
    path, sensors = user_path(argument(context, "bag")), argument(context, "sensors")
    with Bag(path, print) as bag:
        inputs = select(
            bag, load_sensors(sensors and user_path(sensors)), argument(context, "namespace")
        )
    command = ["ros2", "bag", "play", str(path), "--clock", "--rate", argument(context, "rate")]
    command += ["--delay", str(HEAD_START_SECONDS), "--topics", *inputs.topics]
    if is_true(argument(context, "loop")):
        command.append("--loop")
    nodes = suite(
        context, sensing=not inputs.has_percepts, namespace=inputs.namespace, use_sim_time="true"
    )
    return [*nodes, ExecuteProcess(cmd=command, output="screen")]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The bag to play."),
            DeclareLaunchArgument("rate", default_value="1.0", description="The playback rate."),
            DeclareLaunchArgument("loop", default_value="false", description="Whether to repeat."),
            *declare("world", "sensors", "state", "namespace", "params"),
            OpaqueFunction(function=replay),
        ]
    )
