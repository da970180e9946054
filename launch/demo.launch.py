"""The nodes, with the simulated room and its operator."""

from tempfile import mkdtemp

from launch.actions import DeclareLaunchArgument, OpaqueFunction

from grounding_nodes.ros.launching import argument, declare, node, suite
from grounding_nodes.sim import SENSORS_FILE, WORLD_FILE
from launch import Action, LaunchContext, LaunchDescription


def demo(context: LaunchContext) -> list[Action]:
    # Never the default folder: a real robot must not learn from the simulated room.
    state = argument(context, "state") or mkdtemp(prefix="grounding-demo-")
    seed = int(argument(context, "seed"))
    return [
        *suite(context, world=WORLD_FILE, sensors=SENSORS_FILE, state=state, use_sim_time="false"),
        node("simulator_node", argument(context, "namespace"), [{"seed": seed}]),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *declare("namespace", "params"),
            DeclareLaunchArgument(
                "state", default_value="", description="The state folder. Empty: a temporary one."
            ),
            DeclareLaunchArgument("seed", default_value="0", description="Which room to simulate."),
            OpaqueFunction(function=demo),
        ]
    )
