"""What the launch files share."""

from __future__ import annotations

from typing import Any

from launch.actions import DeclareLaunchArgument, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from grounding_nodes.errors import USER_ERROR_STATUS
from launch import Action, LaunchContext

ARGUMENTS = {
    "world": ("", "The world file: landmarks and targets."),
    "sensors": ("", "The sensors file. Without one, something else must publish percepts."),
    "state": ("", "The state folder. Empty: $ROS_HOME/grounding, and below it the namespace."),
    "namespace": ("", "The robot's namespace."),
    "params": ("", "A ROS parameters file for the nodes, such as QoS overrides."),
    "use_sim_time": ("false", "Whether to follow /clock."),
}
RESPAWN_SECONDS = 1.0


def declare(*names: str) -> list[Action]:
    return [
        DeclareLaunchArgument(
            name, default_value=ARGUMENTS[name][0], description=ARGUMENTS[name][1]
        )
        for name in names
    ]


def argument(context: LaunchContext, name: str) -> str:
    return LaunchConfiguration(name).perform(context)


def is_true(value: str) -> bool:
    return value.lower() in ("true", "1")


def suite(context: LaunchContext, sensing: bool = True, **fixed: Any) -> list[Action]:
    """The nodes, set by the launch arguments except where `fixed` says otherwise."""
    settings = {
        name: fixed[name] if name in fixed else argument(context, name) for name in ARGUMENTS
    }

    def suite_node(name: str, *paths: str) -> Node:
        # Marked as text, or launch would read a path such as "2027" as a number.
        texts = {key: ParameterValue(str(settings[key]), value_type=str) for key in paths}
        given = {key: text for key, text in texts.items() if settings[key]}
        clock = {"use_sim_time": is_true(settings["use_sim_time"])}
        files = [settings["params"]] if settings["params"] else []
        return node(name, settings["namespace"], [*files, given | clock])

    return [
        suite_node("grounding_node", "sensors", "state"),
        suite_node("chat_node", "sensors", "state", "world"),
        *([suite_node("sensor_node", "sensors")] if sensing and settings["sensors"] else []),
    ]


def node(name: str, namespace: str, parameters: list[Any]) -> Node:
    """It is restarted if it dies, unless it refused its settings: that ends the launch."""

    def on_exit(event: Any, _: LaunchContext) -> Action | None:
        refused = event.returncode == USER_ERROR_STATUS
        return Shutdown(reason=f"{name} could not start") if refused else None

    return Node(
        package="grounding",
        executable=name,
        namespace=namespace or None,
        parameters=parameters,
        output="screen",
        respawn=True,
        respawn_delay=RESPAWN_SECONDS,
        on_exit=on_exit,
    )
