import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.episode import Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.live.history import LOOKAHEAD, MAX_FRAMES, MAX_SCENE_AGE, Frame, History
from grounding_nodes.live.pairing import Pairing, Utterance

NOW = 1_700_000_000.0


def frame(stamp, arrival):
    return Frame(stamp, arrival, lambda: Scene.of([]))


class Rig:
    def __init__(self):
        self.pairs, self.complaints = [], []
        self.pairing = Pairing(self.pairs.append, self.complaints.append)

    def see(self, *times):
        for stamp, arrival in times:
            self.pairing.see(frame(stamp, arrival))

    def paired_with(self, stamp, now):
        self.pairing.hear(Utterance("red", stamp), now, steady=0.0)
        self.pairing.flush()
        return self.pairs.pop().frame.arrival if self.pairs else None


@pytest.fixture
def rig():
    return Rig()


@given(st.sets(st.integers(1, 200), min_size=1), st.integers(1, 230))
def test_the_frame_in_view_agrees_with_a_plain_search(tenths, asked):
    times, moment = sorted(100 + tenth / 10 for tenth in tenths), 100 + asked / 10
    history = History()
    for time in times:
        history.add(frame(time, time))
    fresh = [time for time in times if 0 <= moment - time <= MAX_SCENE_AGE]
    imminent = [time for time in times if 0 < time - moment <= LOOKAHEAD]
    if fresh or imminent:
        assert history.at(moment, 130.0).stamp == (max(fresh) if fresh else min(imminent))
    else:
        with pytest.raises(GroundingError):
            history.at(moment, 130.0)


def test_late_speech_gets_the_scene_of_its_stamp(rig):
    rig.see(*((NOW + second, NOW + second) for second in range(10)))
    assert rig.paired_with(NOW + 3.2, now=NOW + 9) == NOW + 3


def test_an_utterance_waits_for_the_percepts_of_its_time(rig):
    rig.see((NOW, NOW + 0.1))
    rig.pairing.hear(Utterance("red", NOW + 0.15), NOW + 0.15, steady=0.0)
    rig.see((NOW + 0.1, NOW + 0.2))
    assert not rig.pairs
    rig.see((NOW + 0.2, NOW + 0.3))
    assert [pair.frame.stamp for pair in rig.pairs] == [NOW + 0.1]


@pytest.mark.parametrize("sensor_clock", [None, 50.0, NOW - 4, NOW + 3600])
@pytest.mark.parametrize("said", [0.0, NOW + 1.1])
def test_percepts_unstamped_or_on_another_clock_count_by_arrival(rig, sensor_clock, said):
    rig.see(*((sensor_clock + s if sensor_clock else 0.0, NOW + s) for s in (0, 1)))
    assert rig.paired_with(said, now=NOW + 1.2) == NOW + 1


def test_a_bag_without_a_clock_is_paired_by_its_own_stamps(rig):
    rig.see((50.0, NOW), (51.0, NOW + 0.1), (52.0, NOW + 0.2))
    assert rig.paired_with(51.5, now=NOW + 0.2) == NOW + 0.1


def test_a_paused_clock_keeps_the_frame_that_was_newest(rig):
    rig.see((1.0, 5.0), (1.1, 5.0))
    rig.pairing.hear(Utterance("red"), 5.0, steady=0.0)
    rig.see((1.2, 5.0))
    assert rig.pairs[0].frame.stamp == 1.1


@pytest.mark.parametrize(("said", "cause"), [(0.0, "2 s old"), (NOW - 60, "older than")])
def test_a_stale_scene_is_refused(rig, said, cause):
    rig.see((NOW, NOW))
    assert rig.paired_with(said, now=NOW + 5) is None
    assert cause in rig.complaints[0]


def test_going_back_in_time_drops_the_old_scenes(rig):
    rig.see((10.0, NOW), (11.0, NOW + 1))
    rig.pairing.hear(Utterance("last", 11.5), NOW + 1.5, steady=0.0)
    rig.see((5.0, NOW + 2))
    rig.pairing.hear(Utterance("first", 5.0), NOW + 2, steady=0.0)
    rig.pairing.flush()
    assert [(pair.frame.stamp, pair.lap) for pair in rig.pairs] == [(11.0, 0), (5.0, 1)]


def test_history_is_bounded_while_the_clock_stands_still():
    history = History()
    for _ in range(2 * MAX_FRAMES):
        history.add(frame(0.0, 0.0))
    assert len(history.around(history.newest, 1.0)) == MAX_FRAMES


@pytest.mark.parametrize("taken", ["012ab", "ab012", "0a1b2", "a01b2", "01a2b"])
def test_unstamped_speech_gets_the_scene_sent_before_it_in_any_order_of_taking(rig, taken):
    sent = {name: NOW + place / 1000 for place, name in enumerate("0a1b2")}
    for place, name in enumerate(taken):
        now = NOW + 0.1 + place / 1000
        if name.isdigit():
            rig.pairing.see(Frame(10 + int(name), now, lambda: Scene.of([]), sent=sent[name]))
        else:
            rig.pairing.hear(Utterance(name), now, 0.0, sent[name])
    rig.pairing.flush()
    assert [(pair.utterance.text, pair.frame.stamp) for pair in rig.pairs] == [("a", 10), ("b", 11)]


def test_words_at_the_turn_of_a_loop_stay_in_their_own_lap(rig):
    def see(stamp, sent):
        rig.pairing.see(Frame(stamp, NOW + sent, lambda: Scene.of([]), sent=sent))

    see(5.0, sent=1)
    see(9.0, sent=5)
    rig.pairing.hear(Utterance("sent before its percepts", 5.0), NOW + 5.1, 0.0, sent=5.1)
    see(5.0, sent=5.2)
    see(9.0, sent=9.2)
    see(5.0, sent=9.4)
    rig.pairing.hear(Utterance("taken after the next lap's", 9.0), NOW + 9.5, 0.0, sent=9.3)
    rig.pairing.flush()
    assert [(pair.frame.stamp, pair.lap) for pair in rig.pairs] == [(5.0, 1), (9.0, 1)]
