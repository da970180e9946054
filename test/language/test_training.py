import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.errors import GroundingError
from grounding_nodes.language import training
from grounding_nodes.language.corpus_file import read_corpus
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.models import DEFAULT_MODELS, Models, default_models
from test.language.worlds import FLAT, interpreter, texts

CLEAN = "# ours\n[Ann](target) is [abaft](relation:behind) [the desk](landmark)\nnice weather\n"


def read(folder, content):
    path = folder / "corpus.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus(path)


def test_reads_tokens_and_labels(tmp_path):
    labelled, chat = read(tmp_path, CLEAN)
    assert labelled["text"] == "Ann is abaft the desk"
    assert labelled["tokens"][1] == [7, 12, "relation", "behind"]
    assert chat["tokens"] == []


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", " \r\n\r\n"),
        CLEAN.replace("(target)", " ( Target )"),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n[Ann](taget)", "line 2: unknown label 'taget'; did you mean 'target'"),
        ("[Ann(target)", "line 1: a bracket"),
        ("[Ann](target:Bert)", "cannot have the value"),
        ("Ann [...](relation)", "no words"),
        ("Ann is by the desk", "no labelled sentence"),
        ("[café](landmark)".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_fault_names_its_line(tmp_path, content, message):
    with pytest.raises(GroundingError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from([*"[]():\n a", "](target)", "](action:b)"]) | st.text(max_size=3)))
def test_any_file_gives_examples_or_a_message(tmp_path_factory, pieces):
    try:
        examples = read(tmp_path_factory.getbasetemp(), "".join(pieces))
    except GroundingError as error:
        assert "corpus.txt" in str(error)
    else:
        assert all(0 <= t[0] < t[1] <= len(e["text"]) for e in examples for t in e["tokens"])


def test_a_users_sentences_teach_new_phrasings(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "GENERATED_BESIDE_USERS", 1500)
    monkeypatch.setattr(training, "GENERATED_IN_FOLD", 100)
    pairs = [("Kim", "mast"), ("Lee", "helm"), ("Max", "hatch"), ("Noa", "galley")]
    lines = [
        f"tango tally [{who}](target) [abaft](relation:behind) [the {what}](landmark)"
        for who, what in pairs
    ]
    models, scores = training.train(read(tmp_path, "\n".join(lines)))
    said = "tango tally Ann abaft the desk"
    assert not interpreter().parse(said).statements
    assert texts(Interpreter(FLAT, models=models).parse(said)) == "Ann is behind the desk."
    assert (scores.sentences, scores.folds) == (4, 4) and scores.label_f1 > 0.8


def test_the_default_models_are_those_of_the_corpus():
    """If this fails, run `python -m grounding_nodes.language.training`."""
    assert default_models().fingerprint == training.fingerprint()


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-99], lambda b: b[:900] + b"xx" + b[902:], lambda b: b""]
)
def test_damaged_models_are_refused(damage):
    data = DEFAULT_MODELS.read_bytes()
    with pytest.raises(GroundingError, match="damaged"):
        Models.from_bytes(damage(data))


def test_parsing_imports_no_heavy_library():
    program = """
import sys
from grounding_nodes.language.dialogue import Dialogue, Interpreter
from grounding_nodes.language.world import World
Dialogue(Interpreter(World()))
print(*{"sklearn", "scipy", "wordllama", "pydantic", "spellchecker"} & set(sys.modules))
"""
    root = DEFAULT_MODELS.parents[3]
    assert not subprocess.check_output([sys.executable, "-c", program], cwd=root).strip()
