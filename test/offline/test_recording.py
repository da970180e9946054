import json

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin

from grounding_nodes.cli.main import main
from grounding_nodes.live.pairing import Pair
from grounding_nodes.offline.recording import Recording
from grounding_nodes.sensing.config import ImageSource, PointsSource, SensorConfig
from grounding_nodes.sensing.perception import Perception
from grounding_nodes.storage.bag import Bag
from test.sensing import messages, scenes
from test.sensing.messages import box, build, header, image, temperature, text
from test.sensing.test_fields import source
from test.storage.test_bag import record

SIZE = (96, 72)
CAMERA, THERMOMETER = ImageSource("/image", min_size=0.04), source("/heat", heat="temperature")
PAINTS = {"red": scenes.RED, "green": scenes.GREEN, "blue": scenes.BLUE}


def utterance(words, stamp, referent=""):
    values = {"header": header(stamp), "text": words, "referent_id": referent}
    return build("grounding/msg/Utterance", values)


def readings_at(time, stamp, sources):
    """Each sensor topic's message and its delay."""
    discs = scenes.circling_discs(3, SIZE, time)
    topics = {each.topic for each in sources}
    if "/image" in topics:
        yield "/image", image(scenes.picture(discs, SIZE, noise=0), stamp), 0.0
    if any(getattr(each, "detections", "") for each in sources):
        boxes = [box(x, y, 2 * radius, 2 * radius) for x, y, radius, _ in discs]
        yield "/boxes", messages.detections(boxes, stamp), 0.17
    if "/scan" in topics:
        yield "/scan", messages.scan(scenes.room_ranges([(2, np.sin(time), 0.3)], 180), stamp), 0.0
    if "/heat" in topics:
        yield "/heat", temperature(time, stamp), -0.011


def session(sources, *, lag=0.02, lateness=None, clock=0.0, stamped=True, tick=1e-6, start=100.0):
    """12 s of sensors at 15 Hz, with uneven delays and a pause, and talk every 2.3 s."""
    random = np.random.default_rng(0)
    events = []
    for time in np.arange(0, 12, 1 / 15):
        if not 4.9 < time < 5.7:
            delay = lag * random.uniform(0.95, 1.05)
            for topic, message, more in readings_at(time, stamped * (100 + time), sources):
                events.append((topic, time + delay + more, message))
    for time in np.arange(1.01, 12, 2.3):
        if lateness is None:
            events.append(("/utterance", time, text("that one")))
        else:
            events.append(("/utterance_stamped", time + lateness, utterance("this", 100 + time)))
    events.sort(key=lambda event: event[1])
    return [(topic, start + clock + time // tick * tick, each) for topic, time, each in events]


def played(path, sources, same_ids):
    with Bag(path, pytest.fail) as bag:
        recording = Recording(bag, SensorConfig(sources), "", pytest.fail)
        events = recording.play(lambda _: None, same_ids)
        pairs = [event for event in events if isinstance(event, Pair)]
        return [(pair.lap, pair.episode().stamp, pair.episode().scene.groups) for pair in pairs]


@pytest.fixture
def frames_used(monkeypatch):
    topics, take = [], Perception.take

    def counting(perception, topic, message, now):
        topics.append(topic)
        return take(perception, topic, message, now)

    monkeypatch.setattr(Perception, "take", counting)
    return topics


@pytest.mark.parametrize(
    ("sources", "timing"),
    [
        ([CAMERA], {}),
        ([CAMERA], {"tick": 0.2}),
        ([CAMERA], {"lateness": 0.0, "lag": 0.2}),
        ([CAMERA], {"lateness": 4.0, "lag": 0.6}),
        ([CAMERA], {"lateness": 1.0, "clock": 1.8e9}),
        ([CAMERA, THERMOMETER], {}),
        ([CAMERA, THERMOMETER], {"lateness": 1.5, "lag": 0.1}),
        ([ImageSource("/image", detections="/boxes")], {"lateness": 0.5}),
        ([CAMERA, PointsSource("/scan")], {"lateness": 0.1}),
    ],
)
def test_skipping_frames_changes_no_reading(tmp_path, frames_used, sources, timing):
    path = record(tmp_path / "bag", session(sources, **timing))
    whole = played(path, sources, same_ids=True)
    costly = "/boxes" if "/boxes" in frames_used else "/image"
    every_frame = frames_used.count(costly)
    frames_used.clear()
    assert len(whole) == 5
    np.testing.assert_equal(played(path, sources, same_ids=False), whole)
    assert frames_used.count(costly) < every_frame / 2


@pytest.mark.parametrize("second_start", [100.0, 112.2], ids=["clock restarted", "clock ran on"])
@pytest.mark.parametrize("stamped", [True, False])
def test_skipping_frames_hides_no_loop(tmp_path, second_start, stamped):
    laps = [session([CAMERA], stamped=stamped, start=start) for start in (100.0, second_start)]
    only_once = [
        each for lap in laps for each in lap if each[0] == "/image" or each[1] - lap[0][1] < 2
    ]
    path = record(tmp_path / "bag", only_once, StoragePlugin.SQLITE3)
    whole = played(path, [CAMERA], same_ids=True)
    assert [lap for lap, *_ in whole] == [0, 1]
    np.testing.assert_equal(played(path, [CAMERA], same_ids=False), whole)


def lessons(say, namespace=""):
    """A disc in one colour after another, each named while it is in view."""
    random = np.random.default_rng(0)
    events = []
    for number in range(90):
        word, time = random.choice(list(PAINTS)), 100.0 + number
        disc = (*random.uniform(20, 50, 2), random.uniform(6, 14), PAINTS[word])
        frame = image(scenes.picture([disc], SIZE, seed=number), time)
        topic, said = say(f"the {word} one", time + 0.1)
        events += [(f"{namespace}/image", time, frame), (namespace + topic, time + 0.1, said)]
    return events


def typed(words, _):
    return "/utterance", text(words)


def spoken(words, stamp):
    return "/speech", build("hri_msgs/msg/LiveSpeech", {"header": header(stamp), "final": words})


@pytest.fixture
def grounding(tmp_path, capsys):
    sensors = tmp_path / "sensors.yaml"
    sensors.write_text("sources: [{kind: image, topic: image}]\nspeech: [speech]")

    def run(command, *arguments):
        inputs = [tmp_path / "bag", "--sensors", sensors] if command != "lexicon" else []
        status = main(
            [command, *map(str, [*inputs, *arguments, "--state", tmp_path / "state"]), "--json"]
        )
        output, errors = capsys.readouterr()
        return errors if status else [json.loads(line) for line in output.splitlines()]

    return run


@pytest.mark.parametrize(("say", "namespace"), [(typed, ""), (typed, "/robot2"), (spoken, "")])
def test_words_are_learned_from_a_camera_bag_once(tmp_path, grounding, say, namespace):
    record(tmp_path / "bag", lessons(say, namespace))
    assert [grounding("learn")[0]["new_episodes"] for _ in range(2)] == [90, 0]
    grounded = {(row["word"], row["group"]) for row in grounding("lexicon") if row["grounded"]}
    assert grounded == {(word, "colour") for word in PAINTS}


def test_a_replay_resolves_the_words_learned_on_the_way(tmp_path, grounding):
    (tmp_path / "world.yaml").write_text("objects: [desk]")
    two = scenes.picture([(25, 30, 9, scenes.BLUE), (70, 40, 9, scenes.RED)], SIZE)
    end = [
        ("/image", 300.0, image(two, 300.0)),
        ("/utterance", 300.1, text("the red one is by the desk")),
    ]
    record(tmp_path / "bag", lessons(typed) + end)
    [statement] = grounding("replay", "--world", tmp_path / "world.yaml")[-1]["statements"]
    assert (statement["description"], statement["landmark"]) == ("red", "desk")
    assert statement["object_id"]


def test_pointing_uses_the_ids_of_a_run_over_every_frame(tmp_path):
    frames = [each for each in session([CAMERA]) if each[0] == "/image"]
    record(tmp_path / "bag", [*frames, ("/utterance_stamped", 112.0, utterance("this", 0, "a2"))])
    with Bag(tmp_path / "bag") as bag:
        events = Recording(bag, SensorConfig([CAMERA]), "", pytest.fail).play(lambda _: None, False)
        [pair] = (event for event in events if isinstance(event, Pair))
    assert sorted(pair.frame.scene.ids) == ["a1", "a2", "a3"]


@pytest.mark.parametrize(
    ("topics", "cause"),
    [
        (["/chatter", "/image"], "no utterances on /utterance"),
        (["/utterance", "/camera"], "no percepts"),
        (["/a/utterance", "/b/utterance"], "several robots (/a, /b)"),
    ],
)
def test_a_bag_without_the_expected_topics_says_what_it_has(tmp_path, grounding, topics, cause):
    record(tmp_path / "bag", [(topic, 1.0, text("hello")) for topic in topics])
    error = grounding("learn")
    assert cause in error
    assert "several" in cause or ", ".join(sorted(topics)) in error
