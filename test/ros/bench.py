"""Real nodes as separate processes, and a probe that talks to them over DDS."""

import itertools
import os
import queue
import signal
import subprocess
import time

from diagnostic_msgs.msg import DiagnosticArray
from grounding import msg
from std_msgs.msg import String

from grounding_nodes.cli.supervisor import node_command
from grounding_nodes.live.pairing import Utterance
from grounding_nodes.ros import qos
from grounding_nodes.ros.client import Client
from grounding_nodes.ros.to_ros import percepts_to_ros, utterance_to_ros
from test.toys import lessons

PATIENCE = 60
_numbers = itertools.count()


def fresh_namespace():
    return f"/test_{os.getpid()}_{next(_numbers)}"


def until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "what was waited for did not happen"
        time.sleep(0.02)
    return outcome


class Probe(Client):
    def __init__(self, namespace):
        super().__init__(namespace, speaker="")
        self.replies = queue.SimpleQueue()
        self.statuses = {}
        self.percepts = self.advertise(msg.PerceptArray, "percepts", qos.stream())
        self.plain = self.advertise(String, "utterance", qos.talk())
        self._in_view = None
        self.listen(String, "reply", qos.talk(), lambda reply: self.replies.put(reply.data))
        self.listen(DiagnosticArray, "/diagnostics", qos.talk(), self._on_diagnostics)
        self.every(0.1, self._repeat_view)

    def _on_diagnostics(self, report):
        self.statuses.update({status.name: status for status in report.status})

    def _repeat_view(self):
        if self._in_view is not None:
            self.percepts.publish(percepts_to_ros(self._in_view, self.now()))

    def status(self, node):
        return self.statuses.get(f"{self.get_namespace()}/{node}")

    def diagnosed(self, node, words):
        """Wait for a node's diagnostics to mention something, and return them."""

        def mentioned():
            status = self.status(node)
            texts = [status.message, *(value.key for value in status.values)] if status else []
            return any(words in text for text in texts) and status

        return until(mentioned)

    def count(self, node, key):
        status = self.status(node)
        return next((int(v.value) for v in status.values if v.key == key), 0) if status else 0

    def meet(self, *nodes):
        """Wait until the nodes have started anew and both sides have found each other."""
        self.statuses.clear()
        until(lambda: all(map(self.status, nodes)))
        if "grounding_node" in nodes:
            until(lambda: self.serves("resolve") and self.lexicon is not None)
        if "chat_node" in nodes:
            until(lambda: self.serves("suggest"))

    def show(self, percepts):
        """Keep these in view from now on; None stops the percepts."""
        self._in_view = percepts
        self._repeat_view()

    def tell(self, text, stamp=0.0, referent=""):
        self._utterances.publish(utterance_to_ros(Utterance(text, stamp, "", referent)))

    def ask(self, text):
        self.plain.publish(String(data=text))
        return self.answer()

    def answer(self):
        return self.answers.get(timeout=PATIENCE)

    def teach(self, count, seed=0, start=None):
        """Each lesson has a scene of its own, stamped from `start` on or else with the time."""
        self.show(None)
        for number, (text, percepts, referent) in enumerate(lessons(count, seed)):
            stamp = self.now() if start is None else start + number / 10
            self.percepts.publish(percepts_to_ros(percepts, stamp))
            self.tell(text, stamp, referent)
            time.sleep(0.01)

    def learned(self, episodes):
        until(lambda: self.lexicon and self.lexicon.episodes >= episodes)
        return self.lexicon.episodes

    def resolves(self, phrase, object_id):
        return until(lambda: self.call("resolve", phrase=phrase).object_id == object_id)


class Nodes:
    def __init__(self, folder, namespace):
        self.state = folder / "state"
        self.namespace = namespace
        self.processes = {}
        self._folder = folder

    def start(self, name, *ros_arguments, **parameters):
        command = node_command(name, self.namespace, {"state": self.state, **parameters}, "info")
        with (self._folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*command, *ros_arguments], stdin=subprocess.PIPE, stdout=log, stderr=log
            )
        return self.processes[name]

    def log(self, name):
        return (self._folder / f"{name}.log").read_text()

    def stop(self, name, number=signal.SIGINT):
        with self.processes.pop(name) as process:
            process.send_signal(number)
            return process.wait(PATIENCE)

    def close(self):
        for name, process in list(self.processes.items()):
            process.send_signal(signal.SIGCONT)
            self.stop(name)
        for log in self._folder.glob("*.log"):
            assert "Traceback" not in log.read_text(), log.read_text()
