"""The manual's examples run, and its reference agrees with the code."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grounding_nodes import limits
from grounding_nodes.cli.arguments import COMMANDS, parse_arguments
from grounding_nodes.language.world import load_world
from grounding_nodes.sensing.config import load_sensors
from test.manual import PAGES, ROOT, blocks, table


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "examples")


def test_the_tour_runs_and_prints_what_it_shows(examples):
    [tour] = blocks("docs/commands.md", "console")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", tour, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        done = subprocess.run(
            command,
            shell=True,
            cwd=examples,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        assert shown in done.stdout


def test_the_python_example_runs(examples):
    [program] = blocks("docs/python.md", "python")
    assert subprocess.run([sys.executable, "-c", program], cwd=examples).returncode == 0


def test_the_quick_start_files_load(tmp_path):
    for text, load in zip(blocks("docs/robot.md", "yaml"), (load_sensors, load_world), strict=True):
        (tmp_path / "file.yaml").write_text(text)
        assert load(tmp_path / "file.yaml") != load(None)


def test_every_command_is_listed():
    assert [row["command"] for row in table("docs/commands.md", "needs ROS")] == list(COMMANDS)


def test_every_command_line_shown_is_accepted():
    lines = [f"grounding {name} {command.example}" for name, command in COMMANDS.items()]
    for page in PAGES:
        lines += [line for block in blocks(page, "sh") for line in block.splitlines()]
    for line in lines:
        program, *arguments = shlex.split(line.partition(" <")[0], comments=True) or [""]
        if program.endswith("grounding"):
            assert parse_arguments(arguments).command == arguments[0]


def test_every_shared_limit_is_stated():
    stated = (ROOT / "docs/limits.md").read_text()
    for name, limit in vars(limits).items():
        assert not name.isupper() or f"{limit:,}" in stated, name


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", (ROOT / page).read_text(), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (ROOT / page).parent.joinpath(target).exists(), target
