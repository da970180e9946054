"""The commands that run on ROS."""

from __future__ import annotations

import importlib
import time
from argparse import Namespace
from typing import Any

from grounding_nodes.ros.network import stay_local_by_default
from grounding_nodes.ros.process import end_on_signals, ros_session, run_node, spinning

CHECK_SECONDS = 0.25


def node(args: Namespace) -> None:
    def create() -> Any:
        folder = "sim" if args.name == "simulator_node" else "ros"
        module = importlib.import_module(f"grounding_nodes.{folder}.{args.name}")
        return getattr(module, args.name.title().replace("_", ""))()

    stay_local_by_default(args.network)
    run_node(create, args.ros_arguments, args.tied)


def up(args: Namespace) -> None:
    from grounding_nodes.cli.inputs import state_folder
    from grounding_nodes.cli.output import note
    from grounding_nodes.cli.recording import recording
    from grounding_nodes.cli.supervisor import Parameters, Supervisor
    from grounding_nodes.language.world import load_world
    from grounding_nodes.sensing.config import load_sensors

    # A fault in either file is told once here, and not by each node.
    load_world(args.world)
    sensors = load_sensors(args.sensors)
    shared = {"sensors": args.sensors, "use_sim_time": args.use_sim_time}
    state = state_folder(args)
    nodes: dict[str, Parameters] = {
        "grounding_node": {**shared, "state": state},
        "chat_node": {**shared, "state": state, "world": args.world},
        **({"sensor_node": shared} if sensors.sources else {}),
    }
    stay_local_by_default(args.network)
    end_on_signals()
    with (
        ros_session(),
        recording(args.record, sensors, args.namespace),
        Supervisor(nodes, args.namespace, ros_arguments=args.ros_arguments) as supervisor,
    ):
        note(f"Running {', '.join(nodes)} on {state}. Talk with `grounding chat`; Ctrl-C ends.")
        while True:
            time.sleep(CHECK_SECONDS)
            supervisor.check()


def chat(args: Namespace) -> None:
    stay_local_by_default(args.network)
    with ros_session(args.ros_arguments):
        from grounding_nodes.console.app import run_console, speaker_name
        from grounding_nodes.ros.client import Client

        with spinning(Client(args.namespace, speaker_name())) as client:
            run_console(client)
