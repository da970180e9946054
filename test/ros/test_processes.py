"""How nodes, `grounding up` and `grounding demo` start and end."""

import signal
import subprocess
import time

import psutil
import pytest
from grounding import msg

from grounding_nodes.cli.arguments import NODES
from grounding_nodes.cli.supervisor import Supervisor
from grounding_nodes.ros import qos
from grounding_nodes.ros.process import spinning
from grounding_nodes.sim import SENSORS_FILE, WORLD_FILE
from test.ros.bench import PATIENCE, Probe, until
from test.toys import COMMAND, grounded, grounding, records


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", NODES)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_node_quietly(nodes, probe, name, number):
    nodes.start(name)
    probe.meet(name)
    nodes.processes[name].send_signal(number)  # under `ros2 launch`, Ctrl-C comes twice
    assert nodes.stop(name, number) == 0
    assert "ERROR" not in nodes.log(name)


@pytest.fixture
def up(probe, tmp_path):
    arguments = ["--world", WORLD_FILE, "--state", tmp_path, "--namespace", probe.get_namespace()]
    with subprocess.Popen([*COMMAND, "up", *arguments], stderr=subprocess.PIPE, text=True) as up:
        try:
            probe.meet("grounding_node", "chat_node")
            yield up
        finally:
            up.terminate()


def test_up_restarts_a_killed_node_and_ends_them_all(up, probe):
    [chat] = [
        child for child in psutil.Process(up.pid).children() if "chat_node" in child.cmdline()
    ]
    chat.kill()
    until(lambda: not chat.is_running())
    time.sleep(0.2)
    probe.meet("chat_node")
    assert probe.ask("someone is by the desk").statements

    family = psutil.Process(up.pid).children(recursive=True)
    up.send_signal(signal.SIGINT)
    assert up.wait(PATIENCE) == 0
    assert all(map(has_ended, family))
    assert "Traceback" not in up.stderr.read()


def test_the_nodes_do_not_outlive_a_killed_up(up):
    family = psutil.Process(up.pid).children(recursive=True)
    up.kill()
    assert until(lambda: all(map(has_ended, family)))


def test_up_names_the_fault_in_a_world_file(tmp_path):
    (tmp_path / "world.yaml").write_text("objcts: [desk]")
    assert "objcts" in grounding("up", "--world", tmp_path / "world.yaml", status=2).stderr


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The folder of a recorded demo, its output, and the processes that it started."""
    folder = tmp_path_factory.mktemp("demo")
    arguments = ["--seed", "5", "--state", folder / "state", "--record", folder / "bag"]
    with subprocess.Popen(
        [*COMMAND, "demo", *arguments], stdout=subprocess.PIPE, text=True
    ) as demo:
        until(lambda: len(psutil.Process(demo.pid).children(recursive=True)) == 5)
        family = psutil.Process(demo.pid).children(recursive=True)
        output = demo.stdout.read()
    assert demo.returncode == 0, output
    return folder, output, family


def test_the_demo_learns_the_words_and_leaves_no_process(demo):
    folder, output, family = demo
    colours = {(word, "colour") for word in ("red", "green", "blue", "yellow", "purple")}
    sizes = {("big", "size"), ("small", "size")}
    found = grounded(records("lexicon", "--state", folder / "state"))
    # Robots are the round things that move, so their other names may rightly mean that.
    assert {pair for pair in found if pair[1] not in ("shape", "speed")} == colours | sizes
    assert "relation=behind  landmark=desk" in output
    assert all(map(has_ended, family))


def test_its_recording_gives_the_lexicon_and_statements_of_the_live_run(demo, tmp_path):
    folder, output, _ = demo
    live = records("lexicon", "--state", folder / "state")
    grounding("learn", folder / "bag", "--state", tmp_path)
    learned = records("lexicon", "--state", tmp_path)
    assert grounded(learned) == grounded(live)
    assert {(r["word"], r["count"]) for r in learned} == {(r["word"], r["count"]) for r in live}

    answers = records("replay", folder / "bag", "--world", WORLD_FILE)
    [statement] = [statement for answer in answers for statement in answer["statements"]]
    assert len(answers) == 201
    assert f"object_id={statement['object_id']} " in output


def test_its_recording_adds_nothing_to_the_state_that_heard_it_live(demo):
    folder = demo[0]
    [outcome] = records("learn", folder / "bag", "--state", folder / "state")
    assert outcome["new_episodes"] == 0


def test_its_recording_played_twice_counts_once(demo, ros, tmp_path):
    settings = {"state": tmp_path, "use_sim_time": True}
    with spinning(Probe("/")) as probe, Supervisor({"grounding_node": settings}):
        until(lambda: probe.lexicon is not None)
        for rate in (4, 8):
            play = ["--publish", "--clock", "--rate", rate, "--sensors", SENSORS_FILE]
            grounding("replay", demo[0] / "bag", *play)
        probe.learned(201)
    assert max(records("learn", demo[0] / "bag", "--state", tmp_path)[0].values()) == 201


def test_a_recorded_correction_withdraws_the_same_statement_in_replay(probe, tmp_path):
    bag, namespace = tmp_path / "bag", probe.get_namespace()
    arguments = ["--world", WORLD_FILE, "--namespace", namespace, "--record", bag]
    corrections = probe.advertise(msg.Correction, "correction", qos.talk())
    with subprocess.Popen([*COMMAND, "up", *arguments]) as up:
        try:
            probe.meet("grounding_node", "chat_node")
            until(lambda: probe.plain.get_subscription_count() == 3)
            until(lambda: probe.count_subscribers("statements") == 2)
            [wrong] = probe.ask("someone is by the desk").statements
            probe.ask("nobody is in the kitchen")
            corrections.publish(msg.Correction(statement_id=wrong.id))
            assert list(probe.answer().withdrawn) == [wrong.id]
        finally:
            up.terminate()
    first, _, correction = records("replay", bag, "--world", WORLD_FILE)
    assert correction["withdrawn"] == [first["statements"][0]["id"]]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("use_sim_time:=maybe", "use_sim_time"),
        ("qos_overrides./utterance.subscription.reliability:=best", "the QoS of utterance"),
        ("resolve_timeout:=99", "from 0.01 to 10"),
    ],
)
def test_a_node_names_a_setting_that_is_refused(tmp_path, setting, cause):
    arguments = ["--ros-args", "-p", f"state:={tmp_path}", "-p", setting]
    assert cause in grounding("node", "chat_node", *arguments, status=2).stderr


def test_up_hands_on_ros_arguments_and_ends_when_they_are_refused(tmp_path):
    arguments = ["--state", tmp_path, "--ros-args", "-p", "max_scene_age:=99"]
    assert "max_scene_age" in grounding("up", *arguments, status=2).stderr


def test_seconds_may_be_a_whole_number(nodes, probe):
    nodes.start("chat_node", resolve_timeout=2)
    probe.meet("chat_node")
    assert probe.ask("hello").reply


def test_the_interactive_demo_asks_for_a_terminal_before_its_lessons():
    refusal = grounding("demo", "--interactive", status=2)
    assert "needs a terminal" in refusal.stderr
    assert not refusal.stdout
