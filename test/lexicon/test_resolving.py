import numpy as np
import pytest

from grounding_nodes.episode import Episode
from grounding_nodes.errors import GroundingError
from test.lexicon.worlds import learn, lessons, robot, robots, room, scene


@pytest.mark.parametrize(
    ("phrase", "in_view", "expected"),
    [
        ("red", ["green", "red", "blue"], "1"),
        ("The RED one!", ["green", "red"], "1"),
        ("red", ["red"], "0"),
        ("the big red robot", ["small red", "big blue", "big red"], "2"),
        ("not red", ["red", "blue", "red"], "1"),
        ("the big one that is not blue", ["big blue", "big green", "small green"], "1"),
        ("the biggest", ["small red", "blue", "small green"], "1"),
        ("the bigger red one", ["small red", "big blue", "red"], "2"),
        ("smaller", ["big red", "blue"], "1"),
        ("the least big", ["big red", "blue"], "1"),
        ("the reddest one", ["blue", "red", "green"], "1"),
        ("the red one near the green one", ["green", "red"], "1"),
    ],
)
def test_a_phrase_picks_its_object(taught, phrase, in_view, expected):
    found = taught.resolve(phrase, robots(*in_view))
    assert (found.object_id, found.candidates) == (expected, (expected,))
    assert found.probabilities[expected] > 0.8


@pytest.mark.parametrize(
    ("phrase", "in_view", "candidates", "reason"),
    [
        ("the purple one", ["purple", "red"], (), "'purple' has not been taught"),
        ("the big purple one", ["big purple", "small red"], (), "'purple' has not been taught"),
        ("the robot", ["red"], (), "none of the words"),
        ("", ["red"], (), "none of the words"),
        ("red", ["big red", "blue", "small red"], ("0", "2"), "fits 2 objects"),
        ("the biggest", ["big red", "big blue", "red"], ("0", "1"), "fits 2 objects"),
        ("red", ["blue"], (), "fits nothing"),
        ("the reddest", ["blue", "green"], (), "fits nothing"),
        ("blue", ["purple", "green"], (), "fits nothing"),
        ("the big red one", ["small red", "big blue"], (), "fits nothing"),
    ],
)
def test_it_abstains_and_says_why(taught, phrase, in_view, candidates, reason):
    found = taught.resolve(phrase, robots(*in_view))
    assert (found.object_id, found.candidates) == ("", candidates)
    assert reason in found.reason
    assert len(found.probabilities) == len(in_view)
    assert sum(found.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("phrase", ["red", "not blue", "the reddest"])
def test_an_object_without_the_group_does_not_fit(taught, phrase):
    assert taught.resolve(phrase, scene({"heat": [20]}, robot("red"))).object_id == "1"
    assert not taught.resolve(phrase, scene({"colour": [1, 2]})).candidates


@pytest.mark.parametrize(("count", "pointing"), [(400, 1), (1_500, 0)])
def test_probabilities_are_calibrated(count, pointing):
    lexicon = learn(room(count, pointing=pointing))
    gaps = np.zeros(5)
    for episode in room(1_000, seed=9):
        probabilities = lexicon.resolve(episode.text, episode.scene).probabilities
        best = max(probabilities, key=probabilities.get)
        gaps[min(4, int(5 * probabilities[best]))] += probabilities[best] - (
            best == episode.referent
        )
    assert np.abs(gaps).sum() / 1_000 < 0.06


def test_the_listener_reads_an_unheard_inflection(taught):
    assert taught.resolve("greenish", robots("red", "green")).probabilities["1"] > 0.8


def test_the_very_first_word_is_usable_though_not_grounded():
    lexicon = learn(lessons("purple", 10))
    assert lexicon.resolve("the purple one", robots("green", "purple")).object_id == "1"
    assert not lexicon.grounded()


def test_a_noun_does_not_take_the_meaning_of_its_commonest_adjective():
    in_view = robots("red", "blue", "green")
    lexicon = learn(
        [Episode("blue robot", in_view, "1")] * 8 + [Episode("red robot", in_view, "0")] * 60
    )
    assert lexicon.resolve("the blue robot", in_view).object_id == "1"


def test_without_pointing_a_word_takes_longer_to_count_as_idle():
    episodes = list(room(1_000, pointing=0))
    episodes[::60] = [Episode("mauve", episode.scene) for episode in episodes[::60]]
    found = learn(episodes).resolve("the big mauve one", robots("big red", "small red"))
    assert found.reason == "'mauve' has been heard only 17 times"


@pytest.mark.parametrize(
    ("in_view", "phrase"),
    [
        (["red", "blue"], "red"),
        (["big red", "small red"], "big"),
        (["big red", "small red", "big blue"], "big red"),
        (["red", "red"], ""),
    ],
)
def test_a_description_is_as_short_as_it_can_be(taught, in_view, phrase):
    assert taught.describe("0", robots(*in_view)).phrase == phrase


def test_a_description_follows_the_speakers_word_order():
    lexicon = learn(room(300, say=lambda colour, size, _: f"robot {colour} {size}"))
    assert lexicon.describe("0", robots("big red", "small red", "big blue")).phrase == "red big"


def test_another_lexicon_understands_the_descriptions(taught):
    other = learn(room(400, seed=5))
    described = [(taught.describe(e.referent, e.scene).phrase, e) for e in room(100, seed=6)]
    right = [
        other.resolve(phrase, e.scene).object_id == e.referent for phrase, e in described if phrase
    ]
    assert len(right) > 55
    assert np.mean(right) > 0.97


def test_words_for_each_object(taught):
    found = taught.words_for(robots("big red", "blue", "purple"))
    assert [set(words) for words in found] == [{"big", "red"}, {"blue"}, set()]


@pytest.mark.parametrize(
    ("word", "group", "cause"),
    [
        ("mauve", "size", "not been heard"),
        ("red", "hue", "no sensor group"),
        ("red", "colour", "width"),
    ],
)
def test_meaning_names_a_mistake(taught, word, group, cause):
    with pytest.raises(GroundingError, match=cause):
        taught.meaning(word, group, [[1.0]])
