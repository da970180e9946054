"""Run by test_faults.py on a small disk of its own, to fill it and then make it read-only."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from grounding_nodes.storage.state import State, keyed
from test.storage.builders import episodes, held, teach
from test.storage.processes import outcome


def fill(disk):
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(4_000_000))


def main(disk):
    folder = disk / "state"
    with State(folder, writable=True) as state:
        state.add(keyed(episodes(50)))
        state.save_model("model", b"old", state.revision())
        fill(disk)
        assert "is full" in outcome(state.add, keyed(episodes(50, 50)))
        assert "is full" in outcome(state.save_model, "model", b"new", state.revision())
        assert state.load_model("model")[0] == b"old"
        assert len(held(folder)) == 50
        (disk / "filler").unlink()
        assert state.add(keyed(episodes(50, 50))) == 50

    fill(disk)
    assert len(held(folder)) == 100
    assert "is full" in outcome(teach, folder, episodes(1, 100))
    assert "is full" in outcome(teach, disk / "new", episodes(1))
    (disk / "filler").unlink()
    assert teach(disk / "new", episodes(1)) == teach(folder, episodes(1, 100)) == 1

    subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)
    assert len(held(folder)) == 101
    assert "read-only" in outcome(teach, folder, episodes(1, 101))
    assert "read-only" in outcome(teach, disk / "other", episodes(1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
