"""What the tests run in other processes. A fork server starts each in a few milliseconds."""

import itertools
import multiprocessing
import os
import resource
import signal
from concurrent.futures import ProcessPoolExecutor

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.episode_file import read_episodes
from grounding_nodes.storage.state import State, keyed
from test.storage.builders import episode, episodes, held, teach

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload([__name__])
NOBODY = 65534


def elsewhere(function, *arguments):
    with ProcessPoolExecutor(1, CONTEXT) as pool:
        return pool.submit(function, *arguments).result(timeout=60)


def teach_for_ever(folder, first, pipe):
    """Report each episode's number once it is learned."""
    pipe.send("started")
    for number in itertools.count(first, 5):
        # Opening and closing move the log into the database, which a kill must not upset either.
        with State(folder, writable=True) as state:
            for one in range(number, number + 5):
                state.add(keyed([episode(one)]))
                pipe.send(one)
            state.save_model("model", b"weights" * 10_000, state.revision())


def learn_in_small_batches(folder, path, pipe):
    from grounding_nodes.storage import state

    state.BATCH_SECONDS = 0.002
    pipe.send("started")
    teach(folder, read_episodes(path))


def hold_claim(folder, pipe):
    with State(folder, writable=True) as state:
        state.claim("grounding node")
        pipe.send("started")
        signal.pause()


def teach_and_die(folder, count):
    """Leave the episodes in the log, as a power cut does."""
    state = State(folder, writable=True)
    state.add(keyed(episodes(count)))
    os._exit(0)


def teach_at_once(folder, first, barrier):
    barrier.wait()
    with State(folder, writable=True) as state:
        for one in episodes(30, first):
            state.add(keyed([one]))


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except GroundingError as error:
        return str(error)


def read_and_write_unprivileged(folder):
    if os.geteuid() == 0:  # permissions do not bind root
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    return outcome(held, folder), outcome(teach, folder, episodes(1, 999))


def teach_until_full(folder, room):
    """Return how many were learned, the message, and how many more once there is room again."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    _, unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    with State(folder, writable=True) as state:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, unlimited))
        learned = 0
        while (message := outcome(state.add, keyed([episode(learned)]))) == 1:
            learned += 1
        resource.setrlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
        return learned, message, state.add(keyed([episode(learned)]))


def count_under_a_cap(path):
    """Read a file with 300 MB more memory and 10 s more processor time, or be killed."""
    with open("/proc/self/statm") as usage:  # noqa: PTH123
        memory = int(usage.read().split()[0]) * resource.getpagesize() + 300_000_000
    resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    return outcome(lambda: sum(1 for _ in read_episodes(path)))


def start(function, *arguments):
    """Start a function whose last argument is a pipe, and wait until it says "started"."""
    ours, theirs = CONTEXT.Pipe(duplex=False)
    process = CONTEXT.Process(target=function, args=(*arguments, theirs), daemon=True)
    process.start()
    theirs.close()
    assert ours.recv() == "started"
    return process, ours
