from itertools import combinations, islice

import pytest

from grounding_nodes.sim.camera import image_position, tracked_at
from grounding_nodes.sim.lessons import lessons
from grounding_nodes.sim.room import FURNITURE, PAINTS, Room


@pytest.mark.parametrize("seed", range(5))
def test_robots_never_overlap_and_the_red_one_ends_behind_the_desk(seed):
    room = Room(seed)
    for frame in range(300):
        if frame == 200:
            room.settle()
        room.step()
        for one, other in combinations(room.robots, 2):
            assert abs(one.position - other.position) > one.radius + other.radius
    assert [robot.colour for robot in room.robots] == list(PAINTS)
    offset = room.robots[0].position - FURNITURE["desk"].centre
    assert offset.real == 0
    assert -1 < offset.imag < 0


def test_the_operator_mostly_points_at_what_is_described():
    truthful = pointing = 0
    for episode, room in islice(lessons(seed=1), 150):
        robots = {tracked_at(image_position(robot), episode.scene): robot for robot in room.robots}
        if episode.referent:
            robot = robots[episode.referent]
            pointing += 1
            truthful += bool({robot.colour, robot.size} & set(episode.text.split()))
    assert 0.8 * pointing < truthful < pointing < 150
