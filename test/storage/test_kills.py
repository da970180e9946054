import random
import subprocess
import time
from contextlib import suppress

from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.state import State
from test import toys
from test.storage import processes
from test.storage.builders import as_text, episodes, held, plain, teach


def kill_after(seconds, function, *arguments):
    """Return what the process had reported."""
    process, pipe = processes.start(function, *arguments)
    time.sleep(seconds)
    process.kill()
    process.join()
    reported = []
    with pipe, suppress(EOFError):
        while True:
            reported.append(pipe.recv())
    return reported


def test_200_kills_at_random_moments_lose_nothing_that_was_reported(tmp_path):
    rng = random.Random(0)
    reports = 0
    for kill in range(200):
        folder = tmp_path / str(kill // 5)  # often new, so that creation is interrupted too
        before = len(held(folder))
        reported = kill_after(rng.random() ** 2 * 0.06, processes.teach_for_ever, folder, before)
        after = held(folder)
        assert len(after) - before - len(reported) in (0, 1)
        assert after == [plain(episode) for episode in episodes(len(after))]
        with State(folder) as state:
            assert state.revision().position == len(after)
            if (folder / "model.model").exists():
                assert state.load_model("model")[0] == b"weights" * 10_000
        reports += len(reported)
        if kill % 5 == 4:
            assert teach(folder, episodes(1, len(after))) == 1
    assert reports


def test_killed_learning_run_again_ends_as_one_clean_run(tmp_path):
    taught = episodes(200) * 3
    path = tmp_path / "episodes.jsonl"
    path.write_text(as_text(taught))
    rng = random.Random(0)
    for _ in range(10):
        kill_after(rng.uniform(0, 0.15), processes.learn_in_small_batches, tmp_path / "state", path)
    teach(tmp_path / "state", read_episodes(path))
    assert held(tmp_path / "state") == [plain(episode) for episode in taught]


def test_the_learn_command_killed_and_run_again_counts_once(tmp_path):
    path, folder = toys.write_episodes(tmp_path / "episodes.jsonl", 6000), tmp_path / "state"
    with subprocess.Popen([*toys.COMMAND, "learn", path, "--state", folder]) as learning:
        with State(folder) as reader:
            while not reader.revision().position and learning.poll() is None:
                time.sleep(0.005)
        learning.kill()
    before = len(held(folder))
    [result] = toys.records("learn", path, "--state", folder)
    assert before > 0
    assert (result["new_episodes"], result["episodes"]) == (6000 - before, 6000)
