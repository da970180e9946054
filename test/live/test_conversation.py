import threading
import time

import pytest

from grounding_nodes.language.world import load_world
from grounding_nodes.live import conversation as module
from grounding_nodes.live.conversation import Conversation
from grounding_nodes.sim import WORLD_FILE
from grounding_nodes.storage.state import State

ODD = "someone is by the thingamajig"


def landmarks(conversation, text):
    answer = conversation.answer(conversation.dialogue.hear(text), {})
    return [statement.landmark for statement in answer.statements]


@pytest.fixture
def corrected(tmp_path):
    conversation = Conversation(load_world(WORLD_FILE), tmp_path, lambda _: None)
    assert landmarks(conversation, ODD) == []
    conversation.answer(conversation.dialogue.correct("someone is by the fern"), {})
    return conversation


def test_a_correction_holds_until_it_is_undone_elsewhere(corrected, tmp_path):
    assert landmarks(corrected, ODD) == ["fern"]
    with State(tmp_path, writable=True) as state:
        state.undo()
    deadline = time.monotonic() + 60
    while landmarks(corrected, ODD) and time.monotonic() < deadline:
        corrected.refresh()
        time.sleep(0.01)
    assert landmarks(corrected, ODD) == []


def test_it_answers_with_its_lessons_while_models_are_trained(corrected, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "START_SECONDS", 0.01)
    monkeypatch.setattr(module, "current_interpreter", lambda *_: threading.Event().wait())
    restarted = Conversation(load_world(WORLD_FILE), tmp_path, lambda _: None)
    assert landmarks(restarted, ODD) == ["fern"]
