"""The commands and their options. Nothing heavy is imported here."""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from grounding_nodes import __version__
from grounding_nodes.errors import USER_ERROR_STATUS
from grounding_nodes.paths import user_path
from grounding_nodes.printable import printable

NODES = ("sensor_node", "grounding_node", "chat_node", "simulator_node")
TAKE_ROS_ARGUMENTS = ("up", "node", "chat")


class Option(NamedTuple):
    names: tuple[str, ...]
    settings: dict[str, Any]


class Command(NamedTuple):
    """It runs as the function of its name in `cli/<module>.py`."""

    module: str
    summary: str
    example: str
    options: Sequence[Option]


def option(names: str, meaning: str, **settings: Any) -> Option:
    return Option(tuple(names.split()), {"help": meaning, **settings})


def flag(name: str, meaning: str) -> Option:
    return option(name, meaning, action="store_true")


def path(names: str, metavar: str, meaning: str, **settings: Any) -> Option:
    return option(names, meaning, type=location, metavar=metavar, **settings)


def location(text: str) -> Path:
    if not text:  # an unset shell variable, which Path would take for the working folder
        raise ValueError(text)
    return user_path(text)


def namespace(text: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/|$))*", text, re.ASCII):
        raise ValueError(text)
    return "/" + text.strip("/") if text else ""


def rate(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def seed(text: str) -> int:
    if not 0 <= int(text) < 2**31:
        raise ValueError(text)
    return int(text)


NAMESPACE = option("--namespace", "the robot's namespace", type=namespace, default="", metavar="NS")
STATE = (path("--state", "DIR", "the state folder (default: $ROS_HOME/grounding/NS)"), NAMESPACE)
JSON = flag("--json", "print one JSON object a line")
WORLD = path("--world", "FILE", "the world file: landmarks and targets")
SENSORS = path("--sensors", "FILE", "the sensors file")
RECORD = path("--record", "BAG", "also record the topics to this new rosbag2")
NETWORK = flag("--network", "without a sourced ROS 2, reach beyond this machine too")
EPISODES = path("episodes", "EPISODES", "an episodes file or a table")

COMMANDS = {
    "demo": Command(
        "demo",
        "Teach a simulated robot, then tell it where the red one is.",
        "--interactive",
        [
            flag("--interactive", "open the console once the lessons are over"),
            option("--seed", "which room to simulate", type=seed, default=0),
            path("--state", "DIR", "keep what is learned in this new folder"),
            RECORD,
        ],
    ),
    "up": Command(
        "running",
        "Run the nodes, and restart any that dies, where there is no ros2 launch.",
        "--world world.yaml --sensors sensors.yaml",
        [WORLD, SENSORS, *STATE, flag("--use-sim-time", "follow /clock"), RECORD, NETWORK],
    ),
    "node": Command(
        "running",
        "Run one node. ROS's own arguments may follow --ros-args.",
        "chat_node --ros-args -p world:=world.yaml",
        [
            option("name", "the node to run", choices=NODES),
            flag("--tied", "end when standard input closes"),
            NETWORK,
        ],
    ),
    "chat": Command(
        "running", "Talk to the running nodes.", "--namespace rover", [NAMESPACE, NETWORK]
    ),
    "learn": Command(
        "teaching",
        "Learn words from episode files, tables or bags.",
        "episodes.jsonl --state state",
        [path("sources", "SOURCE", "a file or a bag", nargs="+"), SENSORS, *STATE, JSON],
    ),
    "forget": Command(
        "teaching",
        "Forget what has been taught of a word, or of a sensor group.",
        "red --state state",
        [
            option("word", "the word to forget", nargs="?", default="", metavar="WORD"),
            option("--group", "the group to forget", default=""),
            *STATE,
        ],
    ),
    "undo": Command("teaching", "Take back the last thing taught.", "--state state", STATE),
    "export": Command(
        "teaching",
        "Write the evidence as an episodes file, for other robots to learn.",
        "--state state -o rover.jsonl",
        [path("-o --output", "FILE", "a new .jsonl or .jsonl.gz (default: print it)"), *STATE],
    ),
    "lexicon": Command(
        "words",
        "Show which words are grounded in which sensor groups, and why.",
        "--state state --grounded",
        [flag("--grounded", "only the grounded rows"), *STATE, JSON],
    ),
    "meaning": Command(
        "words",
        "For each JSON vector on standard input, print the chance that the word is used of it.",
        "red colour --state state < colours.jsonl",
        [
            option("word", "a word that has been heard", metavar="WORD"),
            option("group", "a sensor group", metavar="GROUP"),
            *STATE,
            JSON,
        ],
    ),
    "resolve": Command(
        "words",
        "For each episode, find the object that its text means.",
        "episodes.jsonl --state state",
        [EPISODES, *STATE, JSON],
    ),
    "describe": Command(
        "words",
        "For each episode, find a short phrase that singles out its referent.",
        "episodes.jsonl --state state",
        [EPISODES, *STATE, JSON],
    ),
    "report": Command(
        "words",
        "Draw what has been learned, as one HTML page.",
        "--state state -o report.html",
        [path("-o --output", "FILE", "the page to write", default=Path("report.html")), *STATE],
    ),
    "parse": Command(
        "sentences",
        "Turn sentences into statements.",
        '"nobody is in the kitchen" --world world.yaml',
        [
            option("text", "default: each line of standard input", nargs="*", metavar="TEXT"),
            WORLD,
            flag("--explain", "show every stage and its score"),
            *STATE,
            JSON,
        ],
    ),
    "train": Command(
        "sentences",
        "Add labelled sentences to the tokenizer and the tagger.",
        "sentences.txt --state state",
        [path("corpora", "CORPUS", "a file of labelled sentences", nargs="+"), *STATE, JSON],
    ),
    "replay": Command(
        "replay",
        "Print the statements for a recording, or play it onto the topics.",
        "session --world world.yaml",
        [
            path("bag", "BAG", "a ROS 2 or ROS 1 bag"),
            WORLD,
            SENSORS,
            *STATE,
            JSON,
            flag("--publish", "play its inputs to the running nodes instead"),
            option("--rate", "with --publish: the playback rate", type=rate, default=1.0),
            flag("--loop", "with --publish: play it again and again"),
            flag("--clock", "with --publish: publish /clock, for use_sim_time"),
            NETWORK,
        ],
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USER_ERROR_STATUS, f"{self.prog}: {printable(message)}; see --help\n")


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    version = {"action": "version", "version": f"grounding {__version__}"}
    parser = _Parser(
        prog="grounding",
        description="Talk to a robot as one more sensor.",
        epilog="example: grounding demo",
    )
    parser.add_argument("--version", **version)  # type: ignore[arg-type]
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        subparser = commands.add_parser(
            name,
            help=command.summary,
            description=command.summary,
            epilog=f"example: grounding {name} {command.example}",
        )
        subparser.set_defaults(module=command.module)
        for names, settings in (*command.options, Option(("--version",), version)):
            subparser.add_argument(*names, **settings)
    ours = argv.index("--ros-args") if "--ros-args" in argv else len(argv)
    args = parser.parse_args(argv[:ours] or ["--help"])
    args.ros_arguments = list(argv[ours:])
    if args.ros_arguments and not (args.command in TAKE_ROS_ARGUMENTS or vars(args).get("publish")):
        parser.error(f"{args.command} takes no --ros-args")
    return args
