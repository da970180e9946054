import json
import math
import random
import signal
import time
from contextlib import closing

import psutil
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from grounding_nodes.episode import Percept
from grounding_nodes.ros import qos
from grounding_nodes.ros.process import spinning
from grounding_nodes.ros.to_ros import percepts_to_ros
from test.ros.bench import Nodes, Probe, fresh_namespace, until
from test.toys import grounded, grounding, records, toys, write_episodes

NODE = "grounding_node"
IN_VIEW = toys(random.Random(99))


def start(nodes, probe, **parameters):
    probe.lexicon = None
    nodes.start(NODE, **parameters)
    probe.meet(NODE)


def test_learns_resolves_and_describes_without_the_chat_node(nodes, probe):
    start(nodes, probe)
    probe.teach(90)
    assert probe.learned(90) == 90
    probe.show(IN_VIEW)
    probe.resolves("the red one", "red-toy")

    found = probe.call("resolve", phrase="blue")
    assert found.object_id == "blue-toy"
    assert math.isclose(sum(found.probabilities), 1, abs_tol=1e-3)
    assert probe.call("resolve", phrase="the dax one").object_id == ""
    until(lambda: probe.call("describe", object_id="green-toy").phrase == "green")
    assert "no object" in probe.call("describe", object_id="nothing").reason
    expected = {("red", "colour"), ("green", "colour"), ("blue", "colour")}
    until(lambda: {(r.word, r.group) for r in probe.lexicon.rows if r.grounded} == expected)
    assert grounded(records("lexicon", "--state", nodes.state)) == expected


def test_what_was_reported_as_learned_survives_a_kill(nodes, probe):
    start(nodes, probe)
    probe.teach(60)
    probe.learned(60)
    helpers = psutil.Process(nodes.processes[NODE].pid).children()
    nodes.stop(NODE, signal.SIGKILL)
    until(lambda: all(not h.is_running() or h.status() == psutil.STATUS_ZOMBIE for h in helpers))

    start(nodes, probe)
    assert probe.learned(60) == 60
    probe.show(IN_VIEW)
    assert probe.resolves("red", "red-toy")


def test_a_killed_refit_process_is_replaced(nodes, probe):
    start(nodes, probe)
    [helper] = psutil.Process(nodes.processes[NODE].pid).children()
    helper.kill()
    probe.teach(10)
    assert probe.learned(10) == 10


def test_a_looped_recording_counts_once(nodes, probe):
    start(nodes, probe)
    for _ in range(3):
        probe.teach(30, start=100.0)
        time.sleep(0.5)
    probe.diagnosed(NODE, "learned before")
    probe.teach(5, seed=1, start=200.0)
    assert probe.learned(35) == 35


def test_takes_up_what_the_command_learns_meanwhile(nodes, probe, tmp_path):
    start(nodes, probe)
    grounding("learn", write_episodes(tmp_path / "more.jsonl", 50), "--state", nodes.state)
    assert probe.learned(50) == 50


def test_forgets_and_undoes(nodes, probe):
    start(nodes, probe)
    probe.teach(90)
    probe.show(IN_VIEW)
    probe.learned(90)

    assert not probe.call("forget", word="dax").success
    assert probe.call("forget", word="red").success
    probe.resolves("red", "")
    assert "red" in probe.call("undo").message
    probe.resolves("red", "red-toy")
    assert probe.call("undo").success
    until(lambda: probe.lexicon.episodes == 89)


def test_forgetting_can_be_switched_off(nodes, probe):
    start(nodes, probe, allow_forgetting=False)
    assert not probe.serves("forget")
    assert not probe.serves("undo")


def test_never_pairs_an_utterance_with_a_stale_scene(nodes, probe):
    start(nodes, probe, max_scene_age=0.2)
    probe.percepts.publish(percepts_to_ros(IN_VIEW, 0.0))
    time.sleep(0.6)
    probe.tell("the red one")
    probe.diagnosed(NODE, "more than 0.2 s old")
    assert "old" in probe.call("resolve", phrase="red").reason
    assert probe.lexicon.episodes == 0


def test_skips_only_the_faulty_part_and_says_why_once(nodes, probe):
    start(nodes, probe)
    faulty = [
        [Percept("a", {"colour": [1.0]})],  # a first message with the wrong width
        [Percept("a", {"colour": [math.nan, 1, math.inf], "size": [1]})],
        [Percept("a", {"size": [1]}), Percept("a", {"size": [2]})],
        [],
        [Percept(str(number), {"size": [1]}) for number in range(1001)],
    ]
    for percepts in faulty * 2:
        probe.show(percepts)
        time.sleep(0.25)
        probe.tell("a thing", referent="nobody")
        time.sleep(0.15)
    probe.show(IN_VIEW)
    for text in ("", "x" * 1_000_000, "🤖 \x1b[2J\x07"):
        probe.plain.publish(String(data=text))
    time.sleep(0.3)
    probe.teach(90)
    probe.show(IN_VIEW)
    probe.resolves("red", "red-toy")

    for reason in ("not a finite", "same id", "nothing was in view", "1,000 objects", "is empty"):
        probe.diagnosed(NODE, reason)
        assert nodes.log(NODE).count(reason) == 1
    probe.diagnosed(NODE, "pointed at")
    assert probe.count(NODE, "skipped") >= 10


def test_labels_objects_for_rviz(nodes, probe):
    start(nodes, probe)
    probe.teach(90)
    labels = {}

    def keep(markers):
        labels.update({m.text: m.pose.position.x for m in markers.markers})

    probe.listen(MarkerArray, "labels", qos.stream(), keep)
    anchored = percepts_to_ros(IN_VIEW, 0.0, "map", {"red-toy": ("map", (2.0, 0.0, 0.0))})
    until(lambda: probe.percepts.publish(anchored) or "red-toy: red" in labels)
    assert labels["red-toy: red"] == 2.0


def test_two_namespaces_share_nothing_by_default(nodes, probe, tmp_path_factory):
    with (
        spinning(Probe(fresh_namespace())) as other_probe,
        closing(Nodes(tmp_path_factory.mktemp("other"), other_probe.get_namespace())) as others,
    ):
        start(nodes, probe, state=None)
        start(others, other_probe, state=None)
        probe.teach(7)
        other_probe.teach(3, seed=1)
        assert (probe.learned(7), other_probe.learned(3)) == (7, 3)
        assert max(r["count"] for r in records("lexicon", "--namespace", nodes.namespace)) == 7


def test_a_second_node_on_one_folder_is_refused(nodes, probe):
    start(nodes, probe)
    refusal = grounding("node", NODE, "--ros-args", "-p", f"state:={nodes.state}", status=2)
    assert "another grounding node" in refusal.stderr


def test_a_parameter_out_of_range_is_refused():
    refusal = grounding("node", NODE, "--ros-args", "-p", "max_scene_age:=-1.0", status=2)
    assert "max_scene_age" in refusal.stderr


def test_plain_utterances_close_behind_their_scenes_are_each_paired_rightly(nodes, probe):
    start(nodes, probe)
    for number in range(60):
        probe.percepts.publish(percepts_to_ros([Percept("a", {"n": [number]})], probe.now()))
        probe.plain.publish(String(data=f"word{number}"))
    probe.learned(60)
    pairs = map(json.loads, grounding("export", "--state", nodes.state).stdout.splitlines())
    assert [pair["objects"][0]["groups"]["n"] for pair in pairs] == [[n] for n in range(60)]


def test_scenes_grow_stale_under_simulated_time_that_never_began(nodes, probe):
    start(nodes, probe, use_sim_time=True, max_scene_age=0.2)
    probe.percepts.publish(percepts_to_ros(IN_VIEW, 5.0))
    until(lambda: "old" in probe.call("resolve", phrase="red").reason)
    assert probe.diagnosed(NODE, "/clock is silent")


def test_undoing_an_utterance_that_was_not_learned_spares_earlier_teaching(nodes, probe):
    start(nodes, probe)
    probe.teach(3)
    probe.learned(3)
    probe.show([])
    probe.tell("said with nothing in view")
    probe.diagnosed(NODE, "nothing was in view")
    assert "taught nothing" in probe.call("undo").message
    assert "Undid the utterance 'the " in probe.call("undo").message
