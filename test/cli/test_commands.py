import json
import os
import subprocess
import sys

import pytest

from grounding_nodes import __version__
from grounding_nodes.cli.arguments import COMMANDS
from grounding_nodes.cli.main import main
from grounding_nodes.sim import WORLD_FILE
from test.toys import COLOURS, COMMAND, episodes, grounded, grounding, records, write_episodes

COLOUR_WORDS = {(word, "colour") for word in COLOURS}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    grounding("learn", write_episodes(folder / "toys.jsonl", 120), "--state", folder)
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example_and_a_version(name, capsys):
    for option, expected in (("--help", f"example: grounding {name}"), ("--version", __version__)):
        with pytest.raises(SystemExit, match="0"):
            main([name, option])
        assert expected in capsys.readouterr().out


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "argparse" in imported
    assert not any(library in imported for library in ("numpy", "rclpy", "rich", "yaml"))


def test_lexicon_gives_a_row_for_each_word_and_group(taught):
    rows = records("lexicon", "--state", taught)
    assert grounded(rows) == COLOUR_WORDS
    assert ("the", "size") in {(row["word"], row["group"]) for row in rows}
    assert all(row["reason"] for row in rows)

    header, *lines = grounding("lexicon", "--grounded", "--state", taught).stdout.splitlines()
    assert {line.index("yes") for line in lines} == {header.index("grounded")}
    assert "\x1b" not in header


def test_meaning_reads_a_vector_a_line(taught):
    vectors = "\ufeff" + "\r\n\r\n".join(json.dumps(COLOURS[name]) for name in ("red", "blue"))
    red, blue = records("meaning", "RED", "colour", "--state", taught, input=vectors)
    assert red > 0.8 > 0.2 > blue


def test_resolve_and_describe_answer_each_episode(taught, tmp_path):
    unseen = write_episodes(tmp_path / "unseen.jsonl", 10, seed=7)
    referents = [episode["referent"] for episode in episodes(10, seed=7)]
    assert [r["object_id"] for r in records("resolve", unseen, "--state", taught)] == referents
    described = records("describe", unseen, "--state", taught)
    assert [f"{record['phrase']}-toy" for record in described] == referents
    for command in ("resolve", "describe"):
        assert len(grounding(command, unseen, "--state", taught).stdout.splitlines()) == 11


def test_parse_answers_each_line():
    lines = "nobody is in the kitchen\n\nsomeone is by the moon\n"
    clear, empty, unknown = records("parse", "--world", WORLD_FILE, input=lines)
    assert clear["statements"][0]["landmark"] == "kitchen"
    assert not empty["statements"]
    assert unknown["rejected"][0]["reason"] == "unknown landmark"


def test_parse_explains_every_stage():
    arguments = ["parse", "someone is in front of the desk", "--world", WORLD_FILE, "--explain"]
    assert "in front of" in grounding(*arguments).stdout
    assert records(*arguments)[0]["explanation"]


def test_export_pools_the_evidence(taught, tmp_path):
    exported = tmp_path / "evidence.jsonl.gz"
    grounding("export", "--state", taught, "-o", exported)
    assert "exists" in grounding("export", "--state", taught, "-o", exported, status=2).stderr
    grounding("learn", exported, exported, "--state", tmp_path)
    assert records("lexicon", "--state", tmp_path) == records("lexicon", "--state", taught)


def test_forget_and_undo(tmp_path):
    grounding("learn", write_episodes(tmp_path / "toys.jsonl", 120), "--state", tmp_path)
    grounding("forget", "red", "--state", tmp_path)
    assert ("red", "colour") not in grounded(records("lexicon", "--state", tmp_path))
    grounding("forget", "--group", "colour", "--state", tmp_path)
    assert not grounded(records("lexicon", "--state", tmp_path))
    assert "colour" in grounding("undo", "--state", tmp_path).stdout
    assert "red" in grounding("undo", "--state", tmp_path).stdout
    assert grounded(records("lexicon", "--state", tmp_path)) == COLOUR_WORDS


def test_report_writes_a_page(taught, tmp_path):
    grounding("report", "--state", taught, "-o", tmp_path / "page.html")
    assert "green" in (tmp_path / "page.html").read_text()


def test_reading_an_absent_state_says_so_and_creates_nothing(tmp_path):
    assert "Nothing has been learned" in grounding("lexicon", "--state", tmp_path / "no").stderr
    assert not (tmp_path / "no").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["learn", "absent.jsonl"], "absent.jsonl"),
        (["meaning", "red", "colour"], "line 1"),
        (["forget", "dax"], "has not been heard"),
        (["forget"], "either a word or a group"),
        (["parse", "hello", "--world", "absent.yaml"], "absent.yaml"),
        (["replay", "absent"], "absent"),
        (["replay", "bag", "--rate", "0"], "--rate"),
        (["report", "-o", "absent/page.html"], "absent"),
        (["lexicon", "--namespace", "../up"], "--namespace"),
        (["lexicon", "--colour"], "--colour"),
    ],
)
def test_a_mistake_gets_one_sentence(taught, arguments, cause):
    done = grounding(*arguments, "--state", taught, input="no vector\n", status=2)
    [sentence] = done.stderr.splitlines()
    assert cause in sentence


def test_text_cannot_command_the_terminal(taught, tmp_path):
    hostile = "\x1b]0;title\x07 \x9b2J \u202e"
    episode = {"text": hostile, "objects": [{"id": hostile, "groups": {hostile: [1]}}]}
    (tmp_path / "odd.jsonl").write_text(json.dumps(episode))
    for arguments in (["parse", hostile], ["resolve", tmp_path / "odd.jsonl"], ["forget", hostile]):
        command = [*COMMAND, *arguments, "--state", taught]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.stdout + done.stderr).replace("\n", "").isprintable()


def test_a_closed_pipe_is_no_error(taught):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "export", "--state", taught]
    assert not subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr
    os.close(writer)


@pytest.mark.parametrize("command", [["undo"], ["forget", "red"], ["export"]])
def test_a_mistyped_state_is_neither_made_nor_exported(tmp_path, command):
    refusal = grounding(*command, "--state", tmp_path / "typo", status=2)
    assert "no state folder" in refusal.stderr
    assert not list(tmp_path.iterdir())


def test_an_export_is_written_only_under_a_name_that_can_be_learned(tmp_path):
    grounding("learn", write_episodes(tmp_path / "few.jsonl", 3), "--state", "a", cwd=tmp_path)
    grounding("export", "--state", "a", "-o", "out.csv", cwd=tmp_path, status=2)
    grounding("export", "--state", "a", "-o", "OUT.JSONL.GZ", cwd=tmp_path)
    [learned] = records("learn", "OUT.JSONL.GZ", "--state", "b", cwd=tmp_path)
    assert learned["new_episodes"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["undo", "--state", ""], "--state"),
        (["undo", "--state", "~no-such-user/state"], "no state folder"),
        (["lexicon", "--ros-args", "-r", "__ns:=/rover"], "takes no --ros-args"),
        (["meaning", "red", "colour", "--state", "state"], "line 1 has a value that is not"),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, arguments, cause):
    assert cause in grounding(*arguments, input="[NaN, 1]", cwd=tmp_path, status=2).stderr


def test_text_that_the_terminal_cannot_show_is_escaped(tmp_path):
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "caf\\xe9" in grounding("parse", "café", "--state", tmp_path, env=narrow).stdout


def test_a_report_does_not_overwrite_other_files(tmp_path):
    lessons = write_episodes(tmp_path / "lessons.jsonl", 3)
    before = lessons.read_bytes()
    grounding("report", "--state", tmp_path, "-o", lessons, status=2)
    assert lessons.read_bytes() == before
