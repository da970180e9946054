import random
import resource
import signal
from contextlib import closing, contextmanager

from grounding_nodes import limits
from grounding_nodes.episode import Scene
from grounding_nodes.live.history import Frame
from grounding_nodes.live.mailbox import Mailbox
from grounding_nodes.live.pairing import Pair, Utterance
from grounding_nodes.live.scribe import Scribe
from test.toys import toys


def test_the_mailbox_keeps_the_newest_of_each_topic_in_order_of_arrival():
    mailbox = Mailbox()
    letters = [("image", 1, 1), ("boxes", 2, 2), ("image", 3, 1), ("boxes", 4, 2)]
    assert [mailbox.put(*letter) for letter in letters] == [False, False, True, False]
    assert [mailbox.take(timeout=0) for _ in range(4)] == [2, 3, 4, None]


@contextmanager
def full_disk():
    previous = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, previous[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, previous)
        signal.signal(signal.SIGXFSZ, handler)


def pair(number):
    scene = Scene.of(toys(random.Random(0)))
    return Pair(Utterance("red", 1.0 + number), Frame(1.0, 1.0, lambda: scene), (), lap=0)


def test_the_scribe_holds_utterances_through_a_full_disk_up_to_the_limit(tmp_path):
    faults, complaints = [], []
    offered = limits.BACKLOG + 500
    with closing(Scribe(tmp_path, complaints.append, faults.append)) as scribe:
        with full_disk():
            for number in range(offered):
                scribe.store(pair(number))
            scribe.edit(lambda _: "")
        assert scribe.stored == 0
        assert str(tmp_path) in faults[-1]
        scribe.edit(lambda _: "")
    assert faults[-1] == ""
    assert "waiting" in complaints[0]
    assert scribe.stored == offered - len(complaints) >= limits.BACKLOG
