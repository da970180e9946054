"""Records what the running nodes sense, hear and answer, with `ros2 bag`."""

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction

from grounding_nodes.paths import user_path
from grounding_nodes.ros.launching import argument, declare, is_true
from grounding_nodes.ros.topics import full_name, recorded_topics
from grounding_nodes.sensing.config import load_sensors
from launch import Action, LaunchContext, LaunchDescription


def record(context: LaunchContext) -> list[Action]:
    sensors = argument(context, "sensors")
    talk, streams = recorded_topics(load_sensors(sensors and user_path(sensors)))
    topics = [full_name(topic, argument(context, "namespace")) for topic in talk | streams]
    # A pattern, because each release of `ros2 bag` wants a list of topics in another way.
    command = ["ros2", "bag", "record", "--regex", f"^({'|'.join(topics)})$"]
    if bag := argument(context, "bag"):
        command += ["--output", str(user_path(bag))]
    if is_true(argument(context, "use_sim_time")):
        command.append("--use-sim-time")
    return [ExecuteProcess(cmd=command, output="screen")]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "bag", default_value="", description="The new bag. Empty: named by the time."
            ),
            *declare("sensors", "namespace", "use_sim_time"),
            OpaqueFunction(function=record),
        ]
    )
