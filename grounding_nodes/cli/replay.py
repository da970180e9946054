"""The `replay` command."""

from __future__ import annotations

from argparse import Namespace

from grounding_nodes.cli.inputs import state_folder
from grounding_nodes.cli.output import complaints, print_json, progress
from grounding_nodes.cli.sentences import answer_record, print_answer
from grounding_nodes.errors import GroundingError
from grounding_nodes.language.world import load_world
from grounding_nodes.offline.answering import answers
from grounding_nodes.offline.recording import Recording
from grounding_nodes.offline.selection import Selection
from grounding_nodes.ros.network import stay_local_by_default
from grounding_nodes.ros.process import ros_session, spinning
from grounding_nodes.sensing.config import load_sensors
from grounding_nodes.storage.bag import Bag
from grounding_nodes.storage.state import State


def replay(args: Namespace) -> None:
    if not args.publish and (args.loop or args.clock or args.rate != 1):
        raise GroundingError("--rate, --loop and --clock go with --publish")
    with complaints() as complain, Bag(args.bag, complain) as bag:
        recording = Recording(bag, load_sensors(args.sensors), args.namespace, complain)
        if args.publish:
            _publish(bag, recording.selection, args)
            return
        world = load_world(args.world)
        with State(state_folder(args)) as state, progress("Replaying") as advance:
            for talk, answer in answers(recording, world, state, complain, advance):
                if args.json:
                    stamp = talk.utterance.stamp or talk.arrival
                    print_json({"stamp": stamp, **answer_record(answer)})
                else:
                    print_answer(answer)


def _publish(bag: Bag, selection: Selection, args: Namespace) -> None:
    stay_local_by_default(args.network)
    with ros_session(args.ros_arguments), progress("Playing") as advance:
        from grounding_nodes.ros.player import Player

        with spinning(Player(bag, selection.talk, selection.scenes, args.clock)) as player:
            player.play(args.rate, advance)
            while args.loop:
                player.play(args.rate, advance)
