"""Fitting, amending and saving, on ordinary evidence and on any at all."""

import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_nodes.episode import Episode
from grounding_nodes.errors import GroundingError
from grounding_nodes.lexicon.fitting import amend, fit
from grounding_nodes.lexicon.model import Lexicon
from test.lexicon.worlds import evidence_of, groundings, ignore, learn, lessons, robots, room, scene


@pytest.mark.parametrize(("age", "pointing"), [(0, 1), (100, 1), (3_000, 1), (1_000, 0)])
def test_amending_makes_a_new_word_usable_at_any_age(age, pointing):
    evidence = evidence_of(room(age, pointing=pointing))
    lexicon = fit(evidence.snapshot())
    known = groundings(lexicon)
    for episode in lessons("wug", 8):
        evidence.add(episode, pytest.fail)
        lexicon = amend(lexicon, evidence.snapshot())
    for current in (lexicon, fit(evidence.snapshot())):
        assert current.resolve("the wug", robots("red", "purple", "blue")).object_id == "1"
        assert known <= groundings(current) <= known | {("wug", "colour")}


@pytest.mark.parametrize("update", [amend, lambda _, snapshot: fit(snapshot)])
def test_what_is_forgotten_is_gone_and_can_be_taught_anew(taught, update):
    evidence = evidence_of(room(400))
    evidence.forget_word("Red")
    evidence.forget_group("size")
    lexicon = update(taught, evidence.snapshot())
    assert {word for word, _ in groundings(lexicon)} == {"green", "blue", "yellow"}
    assert not lexicon.knows("red")
    assert "size" not in lexicon.groups
    assert not lexicon.resolve("big", robots("big red", "small red")).object_id
    for episode in lessons("red", 10):
        evidence.add(episode, pytest.fail)
    lexicon = update(lexicon, evidence.snapshot())
    assert lexicon.resolve("red", robots("red", "purple")).object_id == "1"


def test_a_saved_lexicon_answers_alike(taught):
    loaded = Lexicon.from_bytes(taught.to_bytes())
    in_view = robots("big red", "small red", "blue")
    assert loaded.rows() == taught.rows()
    assert loaded.resolve("the big red one", in_view) == taught.resolve("the big red one", in_view)
    assert loaded.describe("1", in_view) == taught.describe("1", in_view)


@pytest.mark.parametrize(
    "spoil", [lambda b: b"", lambda b: b[:25], lambda b: b[:-1], lambda b: b[:-9] + b"x" + b[-8:]]
)
def test_a_damaged_lexicon_is_refused(taught, spoil):
    with pytest.raises(GroundingError):
        Lexicon.from_bytes(spoil(taught.to_bytes()))


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, **options)


def test_another_process_fits_the_same_lexicon(taught, pytestconfig):
    code = "import test.lexicon.worlds as w; open(1, 'wb').write(w.learn(w.room(400)).to_bytes())"
    assert python(code, cwd=pytestconfig.rootpath).stdout == taught.to_bytes()


def test_using_a_lexicon_needs_no_scipy(pytestconfig):
    code = "import sys, grounding_nodes.lexicon.model; print('scipy' in sys.modules)"
    assert python(code, cwd=pytestconfig.rootpath).stdout.strip() == b"False"


def test_every_beginning_of_the_evidence_fits():
    episodes = list(room(45, pointing=0.8))
    assert [learn(episodes[:count]).episodes for count in range(46)] == list(range(46))


values = st.sampled_from([0.0, 1.0, -2.5, 1e-30, 3e38, -3e38, math.nan, math.inf, None])
groups = st.dictionaries(
    st.sampled_from("abc"),
    st.sampled_from([1, 1, 2, 5, 40]).flatmap(
        lambda width: st.lists(values, min_size=1, max_size=2).map(lambda some: (some * 40)[:width])
    ),
)
texts = st.lists(
    st.sampled_from(["red", "redder", "big", "not", "near", "less", ",", "🤖"]), max_size=4
)


@st.composite
def episodes(draw):
    objects = draw(st.lists(groups, max_size=3))
    attention = [draw(st.sampled_from([0, 0, 0.5, 1e-30, 3e38])) for _ in objects]
    periods = draw(st.sampled_from([{}, {"a": [360]}]))
    in_view = scene(*objects, attention=attention, periods=periods)
    return Episode(" ".join(draw(texts)), in_view, draw(st.sampled_from(["", "0", "1"])))


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.lists(episodes(), min_size=1, max_size=6), st.sampled_from([1, 4, 45]))
def test_any_evidence_gives_finite_answers(some, repeats):
    evidence = evidence_of(some * repeats, ignore)
    lexicon = fit(evidence.snapshot())
    evidence.add(some[0], ignore)
    for current in (lexicon, Lexicon.from_bytes(amend(lexicon, evidence.snapshot()).to_bytes())):
        for row in current.rows():
            assert 0 <= row.p_value <= 1
            assert math.isfinite(row.mutual_information + row.alpha + row.beta)
        for episode in some:
            found = current.resolve(episode.text, episode.scene)
            assert sum(found.probabilities.values()) == pytest.approx(min(len(episode.scene), 1))
            assert 0 <= current.describe("0", episode.scene).probability <= 1
            assert len(current.words_for(episode.scene)) == len(episode.scene)
