import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage import database
from grounding_nodes.storage.state import State, keyed
from test.storage import processes
from test.storage.builders import contents, episodes, held, plain, teach

FILE = "state.sqlite3"
PAGE = 16384


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name)")


def die_with_a_log(folder, count):
    process = processes.CONTEXT.Process(target=processes.teach_and_die, args=(folder, count))
    process.start()
    process.join()
    assert (folder / f"{FILE}-wal").stat().st_size


SPOILINGS = {
    "emptied": (lambda path: path.write_bytes(b""), "is damaged"),
    "text": (lambda path: path.write_text("not a database\n" * 100), "is damaged"),
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[: 7 * PAGE]), "is damaged"),
    "zeroed page": (lambda path: overwrite(path, PAGE, bytes(PAGE)), "is damaged"),
    "foreign": (foreign, "another program's database"),
    "newer": (lambda path: execute(path, "PRAGMA user_version = 99"), "newer release .format 99"),
}


@pytest.mark.parametrize("name", SPOILINGS)
def test_a_spoiled_database_is_named_and_left_as_it_is(tmp_path, name):
    spoil, message = SPOILINGS[name]
    teach(tmp_path, episodes(1000))
    spoil(tmp_path / FILE)
    before = contents(tmp_path)
    with pytest.raises(GroundingError, match=message):
        held(tmp_path)
    with pytest.raises(GroundingError, match=message):
        teach(tmp_path, episodes(1, 5000))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_log_whose_database_is_gone_is_kept(tmp_path, spoil):
    die_with_a_log(tmp_path, 5)
    spoil(tmp_path / FILE)
    before = contents(tmp_path)
    for writable in (False, True):
        with pytest.raises(GroundingError, match="is damaged"):
            State(tmp_path, writable)
    assert contents(tmp_path) == before


def test_random_damage_gives_a_message_or_the_right_evidence(tmp_path):
    taught = episodes(300)
    teach(tmp_path / "whole", taught)
    whole = (tmp_path / "whole" / FILE).read_bytes()
    rng = random.Random(0)
    outcomes = []
    for trial in range(150):
        folder = tmp_path / str(trial)
        folder.mkdir()
        (folder / FILE).write_bytes(whole)
        near = rng.randrange(0, len(whole), PAGE) + rng.choice([0, 100, PAGE - 500])
        offset = rng.choice([near + rng.randrange(100), rng.randrange(len(whole))])
        overwrite(folder / FILE, offset, rng.randbytes(rng.choice([1, 8, 512])))
        outcomes.append(processes.outcome(held, folder))
        processes.outcome(teach, folder, episodes(1, 999))
        shutil.rmtree(folder)
    right = [plain(episode) for episode in taught]
    assert all(isinstance(outcome, str) or outcome == right for outcome in outcomes)
    assert any(isinstance(outcome, str) for outcome in outcomes)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(path.read_bytes()[: -2 * PAGE]),
        lambda path: overwrite(path, 6 * PAGE, bytes(PAGE)),
        lambda path: execute(path, "UPDATE journal SET body = x'00' WHERE position = 70"),
    ],
)
def test_what_is_readable_can_be_salvaged(tmp_path, spoil):
    taught = episodes(1000)
    teach(tmp_path, taught)
    spoil(tmp_path / FILE)
    before, complaints = contents(tmp_path), []
    with State(tmp_path, salvage=complaints.append) as state:
        saved = [plain(episode) for episode in state.episodes()]
    assert 700 < len(saved) < 1000
    remaining = map(plain, taught)
    assert all(episode in remaining for episode in saved)
    assert "unreadable records were left out" in complaints[0]
    assert contents(tmp_path) == before


@pytest.fixture
def public_folder():
    """A folder that another user can enter, unlike pytest's."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.parametrize("left", ["nothing", "log", "log and index"])
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o444), (0o777, 0o444)])
def test_a_read_only_state_can_be_read_but_not_taught(public_folder, left, folder_mode, file_mode):
    if left == "nothing":
        teach(public_folder, episodes(5))
    else:
        die_with_a_log(public_folder, 5)
    if left == "log":
        (public_folder / f"{FILE}-shm").unlink()
    files = set(public_folder.iterdir())
    for path in files:
        path.chmod(file_mode)
    public_folder.chmod(folder_mode)
    read, written = processes.elsewhere(processes.read_and_write_unprivileged, public_folder)
    assert read == [plain(episode) for episode in episodes(5)]
    assert "read-only" in written
    assert set(public_folder.iterdir()) == files


def test_a_state_cannot_be_made_in_a_read_only_folder(public_folder):
    public_folder.chmod(0o555)
    for folder in (public_folder, public_folder / "state"):
        read, written = processes.elsewhere(processes.read_and_write_unprivileged, folder)
        assert read == []
        assert "permission" in written.lower()


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "file").touch()
    for writable in (False, True):
        with pytest.raises(GroundingError, match="a file is in its way"):
            State(tmp_path / "file", writable)


def test_learning_goes_on_once_a_full_disk_has_room(tmp_path):
    learned, message, more = processes.elsewhere(processes.teach_until_full, tmp_path, 500_000)
    assert "full" in message
    assert more == 1
    assert held(tmp_path) == [plain(episode) for episode in episodes(learned + 1)]


def test_a_real_disk_that_fills_and_then_turns_read_only(tmp_path):
    """The small disk is mounted in a namespace of its own, which vanishes with the process."""
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m disk "$0" && exec "$@"']
    mounted.append(str(tmp_path))
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"]).returncode:
        pytest.skip("this system lets no test mount a disk")
    command = [*mounted, sys.executable, "-m", "test.storage.small_disk", str(tmp_path)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert run.returncode == 0, run.stderr


def test_a_state_removed_while_in_use_is_noticed(tmp_path):
    with State(tmp_path / "state", writable=True) as state:
        shutil.rmtree(tmp_path / "state")
        with pytest.raises(GroundingError, match="removed or replaced"):
            state.add(keyed(episodes(1)))


def test_a_lock_that_is_never_released_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.05)
    teach(tmp_path, episodes(1))
    with closing(sqlite3.connect(tmp_path / FILE)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        assert len(held(tmp_path)) == 1
        with pytest.raises(GroundingError, match="another program keeps"):
            teach(tmp_path, episodes(1, 1))


def test_a_second_node_is_refused_until_the_first_dies(tmp_path):
    node, pipe = processes.start(processes.hold_claim, tmp_path)
    with pipe, State(tmp_path, writable=True) as state:
        with pytest.raises(GroundingError, match="another grounding node is using"):
            state.claim("grounding node")
        state.claim("chat node")
        assert state.add(keyed(episodes(2))) == 2
        node.kill()
        node.join()
        state.claim("grounding node")


def test_processes_that_start_together_on_a_new_folder_all_learn(tmp_path):
    barrier = processes.CONTEXT.Barrier(4)
    writers = [
        processes.CONTEXT.Process(target=processes.teach_at_once, args=(tmp_path, first, barrier))
        for first in (0, 20, 40, 60)  # each overlaps the next
    ]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        assert len(held(tmp_path)) <= 90
    assert [writer.exitcode for writer in writers] == [0] * 4
    assert sorted(map(repr, held(tmp_path))) == sorted(repr(plain(e)) for e in episodes(90))


def test_a_slow_source_holds_no_lock(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)

    def source():
        for number, episode in enumerate(episodes(3)):
            assert teach(tmp_path, episodes(1, 100 + number)) == 1
            yield episode

    assert teach(tmp_path, source()) == 3
