import pytest

from grounding_nodes.errors import GroundingError
from grounding_nodes.language import training
from grounding_nodes.language.models import DEFAULT_MODELS
from grounding_nodes.language.world import load_world
from grounding_nodes.storage import trained
from grounding_nodes.storage.state import State

ONE, TWO = {"text": "one"}, {"text": "two"}


@pytest.fixture
def state(tmp_path):
    with State(tmp_path, writable=True) as state:
        yield state


@pytest.fixture
def trainings(monkeypatch):
    """What was trained on. Real training takes a minute, so the shipped models stand in."""
    calls = []

    def train(examples):
        calls.append(examples)
        return DEFAULT_MODELS.read_bytes(), "scores"

    monkeypatch.setattr(training, "train", train)
    monkeypatch.setattr(trained, "_train_in_another_process", lambda examples: train(examples)[0])
    return calls


def test_training_covers_all_examples_once_and_its_models_are_kept(state, trainings):
    assert trained.train_on(state, [ONE]) == (1, "scores")
    assert trained.train_on(state, [TWO, ONE, ONE]) == (2, "scores")
    state.add_lesson({"version": 1, "text": "a", "meant": "b", "phrases": []})
    trained.current_interpreter(load_world(None), state)
    assert trainings == [[ONE], [ONE, TWO, ONE]]


@pytest.mark.parametrize("fault", ["truncated", "stale", "of another release"])
def test_unusable_models_are_trained_again_once(state, trainings, fault):
    trained.train_on(state, [ONE])
    path = state.folder / "language.model"
    if fault == "truncated":
        path.write_bytes(path.read_bytes()[:1000])
    elif fault == "stale":
        state.add_examples([TWO])
    else:
        models, revision = state.load_model("language")
        state.save_model("language", models[:100], revision)
    for _ in range(2):
        trained.current_interpreter(load_world(None), state)
    assert trainings == [[ONE], state.examples()]


def test_a_failure_in_the_training_process_is_a_message(state, monkeypatch):
    monkeypatch.setattr("sys.executable", "false")
    state.add_examples([ONE])
    with pytest.raises(GroundingError, match="could not be trained again"):
        trained.current_interpreter(load_world(None), state)
