"""Episodes and states for the storage tests."""

import io
import random

import numpy as np
from hypothesis import strategies as st

from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.storage.episode_file import write_episodes
from grounding_nodes.storage.state import State, keyed


def ignore(reason):
    pass


def episode(number, objects=3, **fields):
    """A different episode for each number, in which "dark" and "big" have a meaning."""
    rng = random.Random(number)
    percepts = [
        Percept(str(i), {"shade": [rng.random()], "size": [rng.random()]}) for i in range(objects)
    ]
    [shade], [size] = percepts[0].groups.values()
    words = ["the"] + ["dark"] * (shade < 0.4) + ["big"] * (size > 0.6) + ["one"]
    return Episode(**{"text": " ".join(words), "referent": "0", **fields}, scene=Scene.of(percepts))


def episodes(count, start=0):
    return [episode(number) for number in range(start, start + count)]


def plain(episode):
    """An episode as data that can be compared, made without the code under test."""
    scene = episode.scene
    groups = {
        name: [[None if np.isnan(value) else value for value in row] for row in values.tolist()]
        for name, values in scene.groups.items()
    }
    spoken = (episode.text, episode.speaker, episode.referent, episode.stamp)
    return (*spoken, scene.ids, scene.labels, scene.attention.tolist(), groups, dict(scene.periods))


def teach(folder, taught):
    with State(folder, writable=True) as state:
        return state.add(keyed(taught))


def held(folder):
    with State(folder) as state:
        return [plain(episode) for episode in state.episodes()]


def as_text(taught):
    stream = io.StringIO()
    write_episodes(taught, stream)
    return stream.getvalue()


def contents(folder):
    """The bytes that hold data. SQLite's index of its log is only a cache."""
    files = (path for path in folder.iterdir() if not path.name.endswith("-shm"))
    return {path.name: data for path in files if (data := path.read_bytes())}


def _texts(min_size=0):
    awkward = st.sampled_from('\0\n\r"\\\ud800\u2028\x85\ufeff\U0001f916')
    return st.lists(
        st.characters(max_codepoint=0x2FFF) | awkward, min_size=min_size, max_size=8
    ).map("".join)


@st.composite
def any_episode(draw):
    widths = draw(st.dictionaries(_texts(1), st.integers(1, 3), max_size=3))
    periods = {name: [360.0] * width for name, width in widths.items() if draw(st.booleans())}
    percepts = [
        Percept(
            object_id,
            {
                name: draw(st.lists(st.floats(width=32), min_size=width, max_size=width))
                for name, width in widths.items()
                if draw(st.booleans())
            },
            draw(_texts()),
            draw(st.floats(0, 1, width=32)),
            periods,
        )
        for object_id in draw(st.lists(_texts(1), max_size=3, unique=True))
    ]
    stamp = draw(st.none() | st.floats(0, 2e9))
    scene = Scene.of(percepts, ignore)
    return Episode(draw(_texts()), scene, draw(_texts()), stamp, draw(_texts()))
