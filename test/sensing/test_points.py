import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist

from grounding_nodes.sensing.clustering import Spacing, clusters, diameter
from grounding_nodes.sensing.config import PointsSource
from test.sensing import scenes
from test.sensing.messages import Rig, cloud, nearest, scan, temperature
from test.sensing.test_segmentation import cielab

POSTS = [(2.0, 0.5, 0.2), (-1.5, 0.0, 0.15), (0.5, -2.5, 0.3), (1.0, 3.0, 0.1)]
AROUND = [(3 * np.cos(turn), 2.5 * np.sin(turn), -0.6, 0.4) for turn in np.linspace(-2, 2, 6)]


def objects_in(message, **settings):
    rig = Rig(PointsSource("/points", **settings))
    percepts = rig.see(message)
    assert not rig.complaints
    return percepts


def assert_finds(balls, percepts):
    """A sensor sees a ball's near side, so the centre is only within one radius."""
    assert len(percepts) == len(balls)
    for *centre, radius in balls:
        found = nearest(percepts, centre).groups
        assert np.linalg.norm(np.subtract(found["position"], centre)) < radius * 1.05
        assert found["size"][0] == pytest.approx(2 * radius, rel=0.15, abs=0.04)


def standing(posts):
    return [(x, y, 0, radius) for x, y, radius in posts]


def blobs(centres, count=200, spread=0.1, seed=0):
    jitter = np.random.default_rng(seed).uniform(-1, 1, (len(centres), count, 3)) * spread
    return (np.array(centres)[:, None] + jitter).reshape(-1, 3)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("spacing", [Spacing(), Spacing(0.1, 0.0)])
def test_clusters_agree_with_linking_every_pair_of_points(seed, spacing):
    centres = np.random.default_rng(seed).permutation(np.mgrid[1:7, -3:3, 0:2].reshape(3, -1).T)
    points = blobs(centres[:15], 80, seed=seed).T.astype(np.float32)
    close = cdist(points.T, points.T) <= spacing.gaps(points)
    count, labels = connected_components(close, directed=False)
    expected = {frozenset(np.flatnonzero(labels == label)) for label in range(count)}
    found = clusters(points, spacing, least_points=1)
    assert set(map(frozenset, found)) == expected
    for members in found:
        assert diameter(points[:, members]) == pytest.approx(pdist(points.T[members]).max(), 0.15)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("beams", [720, 1440])
def test_a_scan_has_its_posts_and_no_pieces_of_wall(beams, seed):
    ranges = scenes.room_ranges(POSTS, beams, seed=seed)
    lost = np.random.default_rng(seed).choice(beams, beams // 50)
    ranges[lost] = np.resize([np.nan, np.inf, 0.0, -np.inf, 31.0], len(lost))
    assert_finds(standing(POSTS), objects_in(scan(ranges)))


def test_a_scan_may_turn_clockwise_over_part_of_the_circle():
    ranges = scenes.room_ranges(POSTS, start=2.0, sweep=-4.0)
    ahead = [post for post in POSTS if post[0] > 0]
    assert_finds(standing(ahead), objects_in(scan(ranges, start=2.0, sweep=-4.0)))


@pytest.mark.parametrize("nothing", [np.inf, 30.0, 0.0])
def test_flat_things_in_open_space_are_objects(nothing):
    ranges = np.full(360, nothing)
    ranges[40:50], ranges[50:56], ranges[200:210] = 2.0, 1.0, 3.0
    assert len(objects_in(scan(ranges))) == 3


def test_a_depth_cameras_cloud_has_its_balls_and_their_colours():
    balls = scenes.balls_on_ground(20)
    percepts = objects_in(cloud(*scenes.room_points(scenes.camera_rays(320, 240), balls), rows=240))
    assert_finds(balls, percepts)
    for ball, paint in zip(balls, scenes.paints(20), strict=True):
        assert nearest(percepts, ball[:3]).groups["colour"] == pytest.approx(cielab(paint), abs=1)


@pytest.mark.parametrize("planes", [(*scenes.ROOM, scenes.GROUND), (scenes.GROUND,)])
@pytest.mark.parametrize("rings", [16, 64])
def test_a_spinning_lidars_cloud_has_no_rings_of_floor(rings, planes):
    points, _ = scenes.room_points(scenes.lidar_rays(rings, 900), AROUND, 0.015, planes=planes)
    percepts = objects_in(cloud(points, rings=True))
    assert_finds(AROUND, percepts)
    assert "colour" not in percepts[0].groups


def test_things_on_a_table_are_told_apart_with_a_small_gap():
    balls = [(0.6, aside, -0.36, 0.04) for aside in (-0.12, 0.0, 0.12)]
    points, _ = scenes.room_points(scenes.camera_rays(320, 240), balls, 0.001, planes=[(2, -0.4)])
    assert_finds(balls, objects_in(cloud(points[points[:, 0] < 1.1]), gap=0.02))


@pytest.mark.parametrize("spread", [(0.15, 0.15, 0.15), (0.15, 0.15, 0.0), (0.0, 0.15, 0.15)])
def test_objects_that_share_a_plane_are_not_taken_for_a_floor(spread):
    centres = [(1.0 + row, aside, 0.3) for row in range(4) for aside in range(-2, 3)]
    assert len(objects_in(cloud(blobs(centres, 1000, np.array(spread))))) == 20


def test_far_from_a_maps_origin_the_gap_stays_small():
    points = blobs([(500, 300, 0), (500.6, 300, 0)])
    assert len(objects_in(cloud(points, frame="map"))) == 2


@pytest.mark.parametrize(
    "layout",
    [
        {"point_step": 32},
        {"point_step": 19, "offset": 1},
        {"rows": 4, "row_padding": 7},
        {"sample": ">f4"},
        {"sample": "<f8", "point_step": 28},
        {"row_step": 0},
    ],
    ids=str,
)
def test_every_layout_gives_the_same_objects(layout):
    points = blobs([(1, 0, 0), (2, 1, 0)]).astype(np.float32)
    points[::10] = np.resize([np.nan, np.inf, -np.inf, 3e38, 0], 40)[:, None]
    rgb = np.repeat([scenes.RED, scenes.BLUE], 200, axis=0)
    plain = objects_in(cloud(points, rgb))
    assert len(plain) == 2
    assert objects_in(cloud(points, rgb, **layout)) == plain


@pytest.mark.parametrize(
    "message", [scan([]), scan([np.nan] * 9), cloud(np.empty((0, 3))), cloud(np.zeros((99, 3)))]
)
def test_nothing_seen_is_an_empty_scene(message):
    assert objects_in(message) == []


def test_limits_on_size_range_and_points_leave_objects_out():
    points = np.vstack([blobs([(1, 0, 0)], 50, 0.03), blobs([(4, 0, 0)], 500, 0.2)])
    for settings in ({"max_size": 0.3}, {"max_range": 3}, {"min_points": 100}):
        assert len(objects_in(cloud(points), **settings)) == 1


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (cloud(np.ones((9, 3)), width=10), "shorter than the height"),
        (cloud(np.ones((8, 3)), rows=2, row_step=16), "shorter than the width"),
        (cloud(np.ones((9, 3)), width=2**31), "more than 10,000,000 points"),
        (cloud(np.ones((9, 3)), fields=[]), "no numeric field 'x'"),
        (cloud(np.ones((9, 3)), fields=[{"name": "x", "offset": 14, "datatype": 7}]), "outside"),
        (scan([1.0] * 9, angle_increment=np.nan), "angle_increment"),
        (scan(np.ones(100_001)), "more than 100,000 beams"),
        (temperature(1.0), "needs LaserScan, PointCloud2 or Detection3DArray"),
    ],
)
def test_a_bad_message_is_skipped_with_its_cause(message, cause):
    rig = Rig(PointsSource("/points"))
    assert not rig.perception.take("/points", message, 1.0)
    assert cause in rig.complaints[0]
