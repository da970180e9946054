"""The live nodes through their topics and services, beside a bare rclpy node."""

import random
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.dds import Prober, bare_peer, median_each, probing
from benchmarks.robots import COLOURS, lessons, robots
from benchmarks.timing import Row
from grounding_nodes.cli.supervisor import Supervisor
from grounding_nodes.episode import Percept
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.sim import SENSORS_FILE, WORLD_FILE
from grounding_nodes.storage.learned import current_lexicon
from grounding_nodes.storage.state import State, keyed

SENTENCES = (
    "nobody is in the kitchen",
    "I think a robot is behind the couch",
    "someone is moving toward the fern",
    "there is a robot near the bookcase",
    "the hallway is clear",
    "a robot is to the left of the desk",
)
TRIPS = 600


def measure(scale: int) -> Iterator[Row]:
    with probing() as prober, TemporaryDirectory() as folder, bare_peer():
        if scale == 1:
            yield from _chat(prober, Path(folder, "empty"))
            yield _idle(Path(folder, "empty"))
        yield from _grounding(prober, Path(folder, "taught"), 10_000 * scale)


def _chat(prober: Prober, state: Path) -> Iterator[Row]:
    from grounding import msg, srv
    from std_msgs.msg import String

    heard: list[object] = []
    node = prober.node
    node.create_subscription(msg.StatementArray, "statements", heard.append, 10)
    node.create_subscription(String, "pong", heard.append, 10)
    utterance, ping = (node.create_publisher(String, topic, 10) for topic in ("utterance", "ping"))

    def trip(publisher, number: int) -> None:
        heard.clear()
        publisher.publish(String(data=SENTENCES[number % len(SENTENCES)]))
        prober.until(lambda: heard)

    prober.until(ping.get_subscription_count)
    prober.wait(1.0)
    began = time.perf_counter()
    with Supervisor({"chat_node": {"world": WORLD_FILE, "state": state}}, log_level="error"):
        prober.until(utterance.get_subscription_count)
        trip(utterance, 0)
        yield Row(
            "chat node: from start to first answer, with DDS discovery", time.perf_counter() - began
        )
        ours, bare = median_each(
            lambda n: trip(utterance, n), lambda n: trip(ping, n), repeats=TRIPS
        )
        yield Row("chat node: `utterance` to `statements`", ours, "bare rclpy echo", bare)
        suggest = node.create_client(srv.Suggest, "suggest")
        yield _beside_echo(
            prober, "`suggest`", suggest, lambda n: {"prefix": SENTENCES[n % 6][: n % 23]}
        )


def _idle(state: Path) -> Row:
    nodes = {
        "sensor_node": {"sensors": SENSORS_FILE},
        "grounding_node": {"state": state},
        "chat_node": {"state": state, "world": WORLD_FILE},
    }
    with Supervisor(nodes, "/idle", log_level="error") as suite:
        time.sleep(6)
        family = [psutil.Process(process.pid) for process in suite.processes.values()]
        family += [child for process in family for child in process.children()]
        before = sum(sum(process.cpu_times()[:2]) for process in family)
        time.sleep(20)
        used = sum(sum(process.cpu_times()[:2]) for process in family) - before
    return Row("the idle suite, all its processes", 100 * used / 20, unit="% of a core")


def _grounding(prober: Prober, folder: Path, age: int) -> Iterator[Row]:
    from grounding import msg, srv

    from grounding_nodes.ros.to_ros import percepts_to_ros, utterance_to_ros

    with State(folder, writable=True) as state:
        state.add(keyed(islice(lessons(seed=0, objects=7), age)))
        current_lexicon(state, print)
    node, chance = prober.node, random.Random(1)
    percepts = node.create_publisher(msg.PerceptArray, "percepts", 10)
    utterances = node.create_publisher(msg.Utterance, "utterance_stamped", 100)
    resolve, describe = (
        node.create_client(srv.Resolve, "resolve"),
        node.create_client(srv.Describe, "describe"),
    )

    def show(colour: tuple[float, ...]) -> None:
        marked = Percept("new", {**robots(chance, 1)[0].groups, "colour": colour})
        percepts.publish(percepts_to_ros([marked, *robots(chance, 29)], 0.0))

    def teach_new_word(word: str, colour: tuple[float, ...]) -> float:
        """The seconds from its last use until it resolves."""
        for _ in range(12):
            show(tuple(value + chance.gauss(0, 2) for value in colour))
            prober.wait(0.03)
            utterances.publish(utterance_to_ros(Utterance(f"the {word} one", referent="new")))
            prober.wait(0.01)
        taught = time.perf_counter()
        while prober.call(resolve, phrase=word).object_id != "new":
            if time.perf_counter() > taught + 60:
                raise TimeoutError(f"{word!r} was not learned")
            show(colour)
            prober.wait(0.03)
        return time.perf_counter() - taught

    settings = {"state": folder, "max_scene_age": 30.0}
    with Supervisor({"grounding_node": settings}, log_level="error"):
        prober.until(lambda: utterances.get_subscription_count() and resolve.service_is_ready())
        teach_new_word("black", (5, 0, 0))  # by its end the node has read its state
        aged = f"after {age:,} utterances"
        seconds = max(teach_new_word("white", (98, 0, 0)), teach_new_word("teal", (60, -35, -15)))
        yield Row(f"grounding node, {aged}: until a new word resolves", seconds)
        words = list(COLOURS)
        what = f"`resolve` over 30 objects, refitting {aged}"
        yield _beside_echo(prober, what, resolve, lambda n: {"phrase": f"big {words[n % 5]}"})
        what = f"`describe` among 30 objects, {aged}"
        yield _beside_echo(prober, what, describe, lambda n: {"object_id": str(n % 29)})


def _beside_echo(prober: Prober, what: str, client, request) -> Row:
    from std_srvs.srv import Trigger

    echo = prober.node.create_client(Trigger, "echo")
    prober.until(lambda: echo.service_is_ready() and client.service_is_ready())
    ours, bare = median_each(
        lambda number: prober.call(client, **request(number)),
        lambda _: prober.call(echo),
        repeats=TRIPS // 3,
    )
    prober.node.destroy_client(echo)
    return Row(f"service: {what}", ours, "bare rclpy service", bare)
