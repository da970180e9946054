import random
import subprocess
import sys

import pytest

from grounding_nodes.api import Grounder, GroundingError
from grounding_nodes.sim import WORLD_FILE
from test.toys import as_json, episodes, toys, write_episodes

IN_VIEW = as_json(toys(random.Random(99)))


def test_learns_resolves_describes_and_parses():
    with Grounder(world=WORLD_FILE) as robot:
        assert robot.resolve("red", IN_VIEW).object_id == ""
        assert robot.learn(episodes(90)) == 90
        assert robot.resolve("the red one", IN_VIEW).object_id == "red-toy"
        assert robot.describe("blue-toy", IN_VIEW).phrase == "blue"
        [statement] = robot.parse("the green one is by the desk", IN_VIEW).statements
        assert (statement.object_id, statement.landmark) == ("green-toy", "desk")


def test_a_state_folder_keeps_what_was_learned(tmp_path):
    file = write_episodes(tmp_path / "toys.jsonl", 90)
    with Grounder(tmp_path / "state") as robot:
        robot.learn(file)
    with Grounder(tmp_path / "state") as robot:
        assert robot.learn(str(file)) == 0
        assert robot.resolve("red", IN_VIEW).object_id == "red-toy"


def test_a_misspelled_key_is_refused():
    with Grounder() as robot, pytest.raises(GroundingError, match="referant"):
        robot.learn([{"text": "red", "objects": IN_VIEW, "referant": "red-toy"}])


def test_it_imports_no_ros():
    program = "import sys, grounding_nodes.api; sys.exit('rclpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
