import math

import numpy as np
import pytest

from grounding_nodes import limits
from grounding_nodes.episode import Percept, Scene
from grounding_nodes.errors import GroundingError

GOOD = [Percept("a", {"size": [1, 2]}), Percept("b", {"size": [3, 4]})]


def test_a_missing_group_or_value_is_nan_without_complaint():
    scene = Scene.of([Percept("a", {"size": [1, None]}), Percept("b", {})])
    np.testing.assert_equal(scene.groups["size"], [[1, np.nan], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (Percept("a", {"size": [9, 9]}), "same id"),
        (Percept("", {"size": [9, 9]}), "id is empty"),
        (Percept("c", {"size": [9]}), "different widths"),
        (Percept("c", {"size": [math.inf, 1e300]}), "not a finite"),
        (Percept("c", {"": [1]}), "name is empty"),
        (Percept("c", {"wide": [0] * (limits.GROUP_WIDTH + 1)}), "more than"),
        (Percept("c", {}, attention=math.nan), "attention"),
        (Percept("c", {}, periods={"size": [360]}), "period"),
    ],
)
def test_only_the_faulty_part_is_left_out(faulty, cause):
    complaints = []
    scene = Scene.of([*GOOD, faulty], complaints.append)
    [complaint] = complaints
    assert cause in complaint
    assert list(scene.groups) == ["size"]
    assert scene.groups["size"][:2].tolist() == [[1, 2], [3, 4]]
    assert np.isnan(scene.groups["size"][2:]).all()
    assert not scene.attention.any()


@pytest.mark.parametrize(
    "percepts",
    [
        [Percept(str(number), {}) for number in range(limits.OBJECTS_IN_SCENE + 1)],
        [Percept("a", {str(number): [1] for number in range(limits.GROUPS + 1)})],
    ],
)
def test_a_scene_past_a_limit_is_refused(percepts):
    with pytest.raises(GroundingError, match="more than"):
        Scene.of(percepts, lambda _: None)
