"""Which words are grounded in which groups, and what they come to mean."""

from itertools import cycle, islice

import numpy as np
import pytest

from grounding_nodes.episode import Episode
from test.lexicon.worlds import (
    COLOURS,
    FILLERS,
    alone,
    groundings,
    learn,
    regulars,
    robot,
    room,
    row_of,
    scene,
)

COLOUR_WORDS = {(word, "colour") for word in COLOURS}
ROOM_WORDS = COLOUR_WORDS | {("big", "size"), ("small", "size")}
seeds = pytest.mark.parametrize("seed", range(3))


def words_if(**conditions):
    return ["thing", *(word for word, holds in conditions.items() if holds)]


@pytest.mark.parametrize(("count", "pointing"), [(150, 1), (300, 0.5), (1_500, 0)])
def test_words_ground_with_any_share_of_pointing(count, pointing):
    assert groundings(learn(room(count, pointing=pointing))) == ROOM_WORDS


def test_soft_attention_teaches_sooner_than_none():
    def glanced(episode):
        weights = np.where(np.array(episode.scene.ids) == episode.referent, 0.7, 0)
        objects = [{g: v[i] for g, v in episode.scene.groups.items()} for i in range(len(weights))]
        return Episode(episode.text, scene(*objects, attention=weights))

    assert groundings(learn(map(glanced, room(120, objects=6)))) == ROOM_WORDS
    assert len(groundings(learn(room(120, objects=6, pointing=0)))) < len(ROOM_WORDS)


@pytest.mark.parametrize(("objects", "alpha", "beta"), [(1, 1, 0), (1, 0.6, 0.3), (3, 1, 0)])
def test_meaning_alpha_and_beta_are_recovered(objects, alpha, beta):
    def truth(x):
        return 1 / (1 + np.exp((np.abs(x - 0.5) - 0.2) / 0.04))

    rng = np.random.default_rng(0)
    episodes = []
    for shades in rng.random((5_000, objects, 1)):
        chance = truth(shades[0, 0]) if rng.random() < alpha else beta
        text = " ".join(words_if(grey=rng.random() < chance))
        episodes.append(Episode(text, scene(*({"shade": shade} for shade in shades))))
    lexicon = learn(episodes)
    row, grid = row_of(lexicon, "grey", "shade"), np.linspace(0.01, 0.99, 50)
    assert np.abs(lexicon.meaning("grey", "shade", grid[:, None]) - truth(grid)).mean() < 0.05
    assert row.alpha == pytest.approx(alpha / objects, abs=0.08)
    assert alpha == 1 or row.beta == pytest.approx(beta, abs=0.05)


@seeds
def test_idle_words_stay_ungrounded_however_often_the_table_is_read(seed):
    rng = np.random.default_rng(seed)
    episodes = [alone(rng.choice(FILLERS, 4), a=rng.random(2), b=rng.random(1)) for _ in range(800)]
    assert not any(groundings(learn(episodes[:count])) for count in (50, 100, 200, 400, 800))


@seeds
def test_drift_and_bursts_ground_nothing_false(seed):
    rng = np.random.default_rng(seed)
    state, topic, episodes = np.zeros(3), FILLERS[:5], []
    for _ in range(2_000):
        state = 0.98 * state + rng.normal(0, 0.2, 3)
        topic = rng.choice(FILLERS[:40], 5) if rng.random() < 0.03 else topic
        said = [*rng.choice(topic, 2), *words_if(warm=state[0] > 0.4 and rng.random() < 0.8)]
        episodes.append(alone(said, heat=state[:1], position=state[1:]))
    lexicon = learn(episodes)
    assert groundings(lexicon) == {("warm", "heat")}
    assert len(lexicon.meanings) <= 4  # a word heard in one spell only may be a fresh lesson


@seeds
def test_a_correlated_group_is_explained_away_but_two_senses_are_kept(seed):
    rng = np.random.default_rng(seed)
    episodes = []
    for size, weight, noise in rng.normal(size=(2_000, 3)):
        shade = 0.8 * size + 0.6 * noise
        light = shade > 0.7 if rng.random() < 0.5 else weight < -0.7
        said = words_if(big=size > 0.5, light=light)
        episodes.append(alone(said, size=[size], shade=[shade], weight=[weight]))
    lexicon = learn(episodes)
    assert groundings(lexicon) == {("big", "size"), ("light", "shade"), ("light", "weight")}
    assert row_of(lexicon, "big", "shade").reason == "explained by size"


def test_one_of_two_sensors_of_the_same_thing_gets_the_word():
    rng = np.random.default_rng(0)
    heats = rng.normal(size=500)
    episodes = [
        alone(words_if(warm=t > 0.5), c=[t], f=[1.8 * t + rng.normal(0, 0.05)]) for t in heats
    ]
    assert len(groundings(learn(episodes))) == 1


def test_a_word_that_only_keeps_another_company_is_not_grounded():
    def say(colour, _size, rng):
        return f"{colour} indeed" if colour == "red" and rng.random() < 0.4 else colour

    lexicon = learn(room(400, say=say))
    assert groundings(lexicon) == COLOUR_WORDS
    assert row_of(lexicon, "indeed", "colour").reason == "explained by the word 'red'"


@seeds
@pytest.mark.parametrize("renumbered", [False, True])
def test_words_for_few_objects_seen_many_times_are_not_credited_to_a_group(seed, renumbered):
    rng = np.random.default_rng(seed)
    objects = [
        {"colour": rng.random(3), "shape": rng.random(2), "size": rng.random(1)} for _ in range(7)
    ]
    episodes = list(
        regulars(700, seed, objects, lambda i, _: f"{FILLERS[i]} {FILLERS[10 + i % 3]}")
    )
    if renumbered:
        for index, episode in enumerate(episodes):
            groups = [{g: v[i] for g, v in episode.scene.groups.items()} for i in range(7)]
            referent = str((int(episode.referent) - index) % 7)
            episodes[index] = Episode(episode.text, scene(*np.roll(groups, -index)), referent)
    lexicon = learn(episodes)
    # One object may happen to be set apart by one group alone, just as the only yellow one is.
    assert len(groundings(lexicon)) <= 1
    assert "it could be" in row_of(lexicon, FILLERS[0], "colour").reason
    assert lexicon.resolve(FILLERS[3], episodes[0].scene).object_id == "3"


@seeds
def test_few_objects_teach_the_one_group_that_sets_them_apart(seed):
    kinds = ["big red", "small red", "big green", "small green", "small blue", "big yellow"]
    objects = [
        {"colour": np.divide(robot(c)["colour"], 100), "size": [3 * robot(c, s)["size"][0]]}
        for s, c in map(str.split, kinds)
    ]
    episodes = regulars(200, seed, objects, lambda i, rng: rng.choice(kinds[i].split()))
    assert groundings(learn(episodes)) == ROOM_WORDS


@pytest.mark.parametrize("in_a_row", [1, 15])
def test_an_operator_may_teach_in_strict_rotation_or_in_blocks(in_a_row):
    rng = np.random.default_rng(0)
    turns = islice(cycle(np.repeat(range(4), in_a_row)), 60)
    names = list(COLOURS)
    episodes = [
        Episode(f"this is {names[turn]}", scene(*(robot(n, "", rng) for n in names)), str(turn))
        for turn in turns
    ]
    assert groundings(learn(episodes)) == COLOUR_WORDS


def test_what_is_denied_or_said_of_a_landmark_is_not_learned():
    def say(colour, _size, rng):
        other = "green" if colour == "red" else "red"
        return rng.choice([f"not {other}", f"the {colour} robot is near the {other} fern"])

    lexicon = learn(room(400, say=say))
    assert groundings(lexicon) == COLOUR_WORDS
    red, green = lexicon.meaning("green", "colour", [COLOURS["red"], COLOURS["green"]])
    assert red < 0.05 < 0.8 < green


def test_a_name_of_two_words_has_its_own_meaning():
    rng = np.random.default_rng(0)
    paints = {"blue": (35, 30, -70), "light blue": (80, -5, -30), "light green": (85, -40, 30)}
    paints |= {"green": (45, -50, 45), "red": (46, 64, 48)}
    episodes = [
        alone([name, "robot"], colour=rng.normal(paints[name], 4))
        for name in rng.choice(list(paints), 300)
    ]
    lexicon = learn(episodes)
    assert {word for word, _ in groundings(lexicon)} == {*paints, "light"}
    fits = lexicon.meaning("Light Blue", "colour", list(paints.values()))
    assert (fits > 0.5).tolist() == [name == "light blue" for name in paints]


@pytest.mark.parametrize(
    "sensed",
    [
        lambda x, rng: [1e-9 * x],
        lambda x, rng: [1e6 + 100 * x, 5.0],
        lambda x, rng: [10 ** (6 * x)],
        lambda x, rng: [1e30 if rng.random() < 0.01 else x],
        lambda x, rng: [None if rng.random() < 0.2 else x, None],
        lambda x, rng: [*rng.random(20), x, *rng.random(11)],
    ],
    ids=["tiny", "offset", "decades", "glitches", "missing", "one axis of 32"],
)
def test_no_tuning_is_needed_for_odd_values(sensed):
    rng = np.random.default_rng(0)
    lexicon = learn(
        alone(words_if(low=x < 0.3, mid=0.35 < x < 0.65), g=sensed(x, rng), flat=[2.0])
        for x in rng.random(600)
    )
    assert groundings(lexicon) == {("low", "g"), ("mid", "g")}
    assert row_of(lexicon, "low", "flat").mutual_information == pytest.approx(0, abs=1e-6)
    for word, x in (("low", 0.1), ("mid", 0.5)):
        inside, outside = (
            np.median(lexicon.meaning(word, "g", [sensed(at, rng) for _ in range(21)]))
            for at in (x, 0.6 - x)
        )
        assert outside < 0.25 < 0.75 < inside


def test_angles_wrap():
    angles = np.random.default_rng(0).uniform(0, 360, 400)
    lexicon = learn(
        Episode(
            "north" if min(angle, 360 - angle) < 40 else "elsewhere",
            scene({"heading": [angle]}, periods={"heading": [360]}),
        )
        for angle in angles
    )
    north = lexicon.meaning("north", "heading", [[5], [-5], [725], [180]])
    assert (north > 0.8).tolist() == [True, True, True, False]


@pytest.mark.parametrize("width", [32, 512])
@pytest.mark.parametrize("structure", ["classes", "one direction"])
def test_embeddings_are_reduced_and_work(structure, width):
    rng = np.random.default_rng(0)
    prototypes = rng.normal(size=(8, width))

    def draw():
        noise, kind = rng.normal(size=width), rng.integers(8)
        if structure == "classes":
            return prototypes[kind] + noise / 2, kind == 0
        return noise, noise @ prototypes[0] > 0.3 * width**0.5

    lexicon = learn(
        alone([*words_if(mug=is_mug), rng.choice(FILLERS[:20])], embedding=vector)
        for vector, is_mug in (draw() for _ in range(400 if structure == "classes" else 3_000))
    )
    assert groundings(lexicon) == {("mug", "embedding")}
    vectors, truth = zip(*(draw() for _ in range(300)), strict=True)
    accuracy = np.mean((lexicon.meaning("mug", "embedding", vectors) > 0.5) == truth)
    assert accuracy > (0.97 if structure == "classes" else 0.72)


def test_a_group_may_appear_late_and_its_range_may_grow():
    rng = np.random.default_rng(0)
    early = [alone(["hello"], size=rng.random(1)) for _ in range(200)]
    late = [
        alone(words_if(hot=heat > 0.6, huge=size > 6), size=[size], heat=[heat])
        for size, heat in rng.random((300, 2)) * [10, 1]
    ]
    lexicon = learn(early + late)
    assert {("hot", "heat"), ("huge", "size")} <= groundings(lexicon)
    assert not {("hello", "heat"), ("hot", "size"), ("huge", "heat")} & groundings(lexicon)
    assert lexicon.meaning("huge", "size", [[50]])[0] > 0.8


def test_each_row_says_why():
    lexicon = learn(
        alone(words_if(rare=i < 3, odd=i % 2), a=[i // 2 % 5], b=[1]) for i in range(60)
    )
    assert row_of(lexicon, "rare", "a").reason == "heard 3 times"
    assert row_of(lexicon, "thing", "a").reason == "heard in every utterance"
    assert row_of(lexicon, "odd", "b").reason == "b never varies"
    assert "chance" in row_of(lexicon, "odd", "a").reason
