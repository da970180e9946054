"""The launch files, under the real `ros2 launch`. They need a sourced colcon build."""

import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from grounding_nodes.sim import WORLD_FILE
from test.ros.bench import PATIENCE, until


@contextmanager
def launched(probe, file, **arguments):
    settings = {"namespace": probe.get_namespace(), **arguments}
    command = ["ros2", "launch", "grounding", file, *(f"{k}:={v}" for k, v in settings.items())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as launch:
        try:
            yield launch
        finally:
            launch.send_signal(signal.SIGINT)
            output = launch.communicate(timeout=PATIENCE)[0].decode()
    assert "Traceback" not in output


def test_the_nodes_answer_and_a_killed_one_is_restarted(probe, tmp_path):
    with launched(probe, "grounding.launch.py", world=WORLD_FILE, state=tmp_path) as launch:
        probe.meet("grounding_node", "chat_node")
        children = psutil.Process(launch.pid).children()
        [chat] = [child for child in children if "chat_node" in " ".join(child.cmdline())]
        chat.kill()
        chat.wait(PATIENCE)
        probe.meet("chat_node")
        assert probe.ask("nobody is in the kitchen").statements


def test_a_faulty_world_file_ends_the_launch(probe, tmp_path):
    (tmp_path / "world.yaml").write_text("objcts: [desk]")
    with launched(probe, "grounding.launch.py", world=tmp_path / "world.yaml") as launch:
        launch.wait(PATIENCE)
        assert b"objcts" in launch.stdout.read()


def test_the_demo_teaches_red(probe):
    with launched(probe, "demo.launch.py"):
        probe.learned(200)
        assert until(lambda: probe.call("resolve", phrase="red").object_id)


def test_a_recording_is_replayed(probe, tmp_path):
    if subprocess.run([shutil.which("ros2"), "bag", "--help"], capture_output=True).returncode:
        pytest.skip("this ROS 2 has no `ros2 bag`")
    with launched(probe, "record.launch.py", bag=tmp_path / "bag"):
        until(lambda: probe.percepts.get_subscription_count() > 1)
        until(lambda: probe.count_subscribers("utterance_stamped"))
        probe.teach(50)
    with launched(probe, "replay.launch.py", bag=tmp_path / "bag", state=tmp_path / "state"):
        assert probe.learned(50) == 50
