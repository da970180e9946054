import random
import signal

from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import String

from grounding_nodes.sim import WORLD_FILE
from test.ros.bench import PATIENCE, until
from test.toys import toys

NODE = "chat_node"
IN_VIEW = toys(random.Random(99))


def start(nodes, probe, *others, **parameters):
    nodes.start(NODE, world=WORLD_FILE, **parameters)
    for name in others:
        nodes.start(name)
    probe.meet(NODE, *others)


def test_works_without_the_grounding_node(nodes, probe):
    start(nodes, probe)
    answer = probe.ask("nobody is in the kitchen")
    [statement] = answer.statements
    assert (statement.target, statement.positive, statement.landmark) == ("any", False, "kitchen")
    assert probe.replies.get(timeout=PATIENCE) == answer.reply != ""

    [statement] = probe.ask("the red one is behind the desk").statements
    assert (statement.target, statement.description, statement.object_id) == ("", "red", "")


def test_answers_whatever_it_hears_once(nodes, probe):
    start(nodes, probe)
    for text in ("", "   ", "word " * 200_000, "🤖\x1b[2J\x07", "how are you?"):
        answer = probe.ask(text)
        assert not answer.statements
        assert probe.replies.get(timeout=PATIENCE).isprintable()
    assert probe.ask("someone is by the fern").statements
    assert probe.answers.empty()
    probe.diagnosed(NODE, "is empty")


def test_resolves_a_description_through_the_grounding_node(nodes, probe):
    start(nodes, probe, "grounding_node")
    probe.teach(90)
    for _ in range(90):
        probe.answer()
    probe.show(IN_VIEW)
    probe.resolves("red", "red-toy")
    [statement] = probe.ask("the red one is behind the desk").statements
    assert statement.object_id == "red-toy"
    assert (statement.relation, statement.landmark) == ("behind", "desk")
    until(lambda: any("red" in c for c in probe.call("suggest", prefix="the r").completions))


def test_is_not_held_up_by_a_frozen_grounding_node(nodes, probe):
    start(nodes, probe, "grounding_node", resolve_timeout=0.2)
    nodes.processes["grounding_node"].send_signal(signal.SIGSTOP)
    texts = ["the red one is behind the desk", "nobody is in the kitchen"] * 5
    for text in texts:
        probe.plain.publish(String(data=text))
    assert [probe.answer().text for _ in texts] == texts
    probe.diagnosed(NODE, "did not resolve")


def test_a_burst_is_answered_in_order_and_learned(nodes, probe):
    start(nodes, probe, "grounding_node")
    probe.show(IN_VIEW)
    until(lambda: probe.call("resolve", phrase="red").object_ids)
    kinds = ("the red one is behind the desk", "nobody is in the kitchen", "hello")
    texts = [kinds[number % 3] + " " * (number % 7) for number in range(1000)]
    for text in texts:
        probe.plain.publish(String(data=text))
    assert [probe.answer().text for _ in texts] == texts
    assert probe.learned(1000) == 1000


def test_a_correction_withdraws_and_outlasts_a_restart(nodes, probe):
    start(nodes, probe)
    said = "someone is by the bookcase"
    [wrong] = probe.ask(said).statements
    probe.correct("someone is by the couch")
    corrected = probe.answer()
    assert list(corrected.withdrawn) == [wrong.id]
    assert corrected.statements[0].landmark == "couch"

    probe.ask("someone is by the thingamajig")
    probe.correct("someone is by the fern")
    probe.answer()
    nodes.stop(NODE, signal.SIGKILL)
    start(nodes, probe)
    [statement] = probe.ask("someone is by the thingamajig").statements
    assert statement.landmark == "fern"
    assert statement.id != wrong.id


def test_asks_which_and_takes_the_short_answer(nodes, probe, tmp_path):
    world = tmp_path / "world.yaml"
    world.write_text("objects: [dining table, chess table]")
    nodes.start(NODE, world=world)
    probe.meet(NODE)
    question = probe.ask("someone is by the table")
    assert set(question.rejected[0].alternatives) == {"dining table", "chess table"}
    assert probe.ask("chess").statements[0].landmark == "chess table"


def test_hears_a_speech_recogniser(nodes, probe, tmp_path):
    sensors = tmp_path / "sensors.yaml"
    sensors.write_text("speech: [{topic: heard}]")
    heard = probe.advertise(String, "heard", QoSProfile(depth=1))
    start(nodes, probe, sensors=sensors)
    until(heard.get_subscription_count)
    heard.publish(String(data="someone is by the desk"))
    assert probe.answer().statements[0].landmark == "desk"


def test_names_an_incompatible_publisher_and_can_be_overridden(nodes, probe):
    lossy = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
    publisher = probe.create_publisher(String, "utterance", lossy)
    start(nodes, probe)
    assert "utterance" in probe.diagnosed(NODE, "incompatible QoS").message
    nodes.stop(NODE)

    override = f"qos_overrides.{nodes.namespace}/utterance.subscription.reliability"
    start(nodes, probe, **{override: "best_effort"})
    publisher.publish(String(data="someone is by the desk"))
    assert probe.answer().statements


def test_goes_on_when_the_state_is_damaged(nodes, probe):
    nodes.state.write_text("a file where the folder should be")
    start(nodes, probe)
    assert probe.ask("someone is by the desk").statements
    assert probe.status(NODE).level == probe.status(NODE).ERROR
