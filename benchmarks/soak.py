"""Both nodes under long, hard use: 30 Hz percepts of 50 objects, and talk as fast as answered."""

import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.dds import probing
from benchmarks.robots import robots
from benchmarks.timing import Row
from grounding_nodes.cli.supervisor import Supervisor
from grounding_nodes.sim import WORLD_FILE

OBJECTS, FRAME_SECONDS = 50, 1 / 30
AHEAD = 2_000
"""How far talk may run ahead of what is stored, which keeps it within the stated limit."""


def measure(scale: int) -> Iterator[Row]:
    total = 10_000 * scale
    with probing() as prober, TemporaryDirectory() as state:
        from grounding import msg
        from rclpy.serialization import serialize_message

        from grounding_nodes.ros import qos
        from grounding_nodes.ros.to_ros import percepts_to_ros

        node, chance = prober.node, random.Random(0)
        scenes = [robots(chance, OBJECTS) for _ in range(1_000)]
        frames = [percepts_to_ros(scene, 0.0) for scene in scenes]
        answers: list[bytes] = []
        shown, learned = [0], [0]
        percepts = node.create_publisher(msg.PerceptArray, "percepts", qos.stream())
        utterances = node.create_publisher(msg.Utterance, "utterance_stamped", qos.talk())
        node.create_subscription(msg.StatementArray, "statements", answers.append, 10, raw=True)
        node.create_subscription(
            msg.Lexicon, "lexicon", lambda m: learned.append(m.episodes), qos.latched()
        )

        def show() -> None:
            shown[0] = (shown[0] + 1) % len(frames)
            frames[shown[0]].header.stamp = node.get_clock().now().to_msg()
            percepts.publish(serialize_message(frames[shown[0]]))

        node.create_timer(FRAME_SECONDS, show)
        nodes = {
            "grounding_node": {"state": state},
            "chat_node": {"state": state, "world": WORLD_FILE},
        }
        with Supervisor(nodes, log_level="error") as suite:
            prober.until(lambda: utterances.get_subscription_count() == 2 and len(learned) > 1)
            prober.wait(1.0)
            seconds = []
            for number in range(total):
                prober.until(lambda said=number: said - learned[-1] < AHEAD)
                referent = chance.choice(scenes[shown[0]])
                text = f"the {referent.label} one" + " is behind the desk" * (number % 2)
                said = msg.Utterance(header=frames[shown[0]].header, text=text)
                said.referent_id = referent.object_id
                answers.clear()
                start = time.perf_counter()
                utterances.publish(said)
                prober.until(lambda: answers)
                seconds.append(time.perf_counter() - start)
            prober.until(lambda: learned[-1] == total)

            tenth, soak = total // 10, f"soak of {total:,} utterances"
            early, late = statistics.median(seconds[:tenth]), statistics.median(seconds[-tenth:])
            yield Row(f"{soak}: time to answer, last tenth", late, "first tenth", early)
            for name, process in suite.processes.items():
                yield Row(f"{soak}: peak memory of {name}", _peak(process.pid), unit="MB")
                for child in psutil.Process(process.pid).children():
                    yield Row(
                        f"{soak}: peak memory of its refit process", _peak(child.pid), unit="MB"
                    )


def _peak(pid: int) -> float:
    with Path(f"/proc/{pid}/status").open() as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1e3
