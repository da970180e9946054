import cv2
import numpy as np
import pytest

from grounding_nodes.sensing.config import ImageSource
from test.sensing import scenes
from test.sensing.messages import Rig, image, jpeg, nearest
from test.sensing.scenes import BLUE, GREEN, RED, YELLOW, picture

WHITE, GREY, BLACK = (252, 252, 252), (120, 120, 120), (20, 20, 20)


def cielab(rgb):
    """The textbook conversion from sRGB, for the D65 white."""
    rgb = np.array(rgb) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    matrix = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    xyz = matrix @ linear / [0.95047, 1.0, 1.08883]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def objects_in(rgb, encode=image, **settings):
    rig = Rig(ImageSource("/image", **settings))
    percepts = rig.see(encode(rgb))
    assert not rig.complaints
    return percepts


def assert_finds(discs, percepts, size=(320, 240)):
    assert len(percepts) == len(discs)
    for x, y, radius, paint in discs:
        found = nearest(percepts, (x / size[0], y / size[1])).groups
        assert found["position"] == pytest.approx([x / size[0], y / size[1]], abs=0.008)
        assert found["size"] == pytest.approx([radius * np.pi**0.5 / size[0]], rel=0.06, abs=0.004)
        assert found["colour"] == pytest.approx(cielab(paint), abs=6)


@pytest.mark.parametrize("size", [(320, 240), (640, 480), (848, 480), (1280, 720), (641, 481)])
@pytest.mark.parametrize("encode", [image, jpeg])
def test_twenty_objects_are_measured_alike_at_any_resolution(size, encode):
    discs = scenes.circling_discs(20, size, time=0)
    assert_finds(discs, objects_in(picture(discs, size), encode), size)


@pytest.mark.parametrize("noise", [0, 3, 12])
@pytest.mark.parametrize("floor", [scenes.FLOOR, BLACK, (40, 130, 50)])
def test_an_empty_floor_has_no_objects(floor, noise):
    assert objects_in(picture([], floor=floor, noise=noise)) == []


def test_black_grey_and_white_objects_are_found():
    discs = [(60, 60, 15, BLACK), (160, 120, 15, GREY), (200, 180, 15, WHITE)]
    assert_finds(discs, objects_in(picture(discs, floor=(190, 190, 190))))


@pytest.mark.parametrize("other", [BLUE, YELLOW, GREY, BLACK, RED])
def test_touching_objects_are_told_apart(other):
    discs = [(100, 100, 16, RED), (126, 100, 11, other)]
    assert_finds(discs, objects_in(picture(discs)))


def test_an_object_on_a_dull_mat_is_its_own_object():
    floor = picture([], noise=0)
    floor[80:160, 100:220] = (130, 120, 110)
    percepts = objects_in(picture([(160, 120, 12, GREEN)], floor=floor))
    assert sorted(round(each.groups["colour"][1] / 50) for each in percepts) == [-1, 0]


def test_a_shaded_ball_with_a_highlight_is_one_object():
    ball = picture([(160, 120, 40, RED)], noise=0).astype(float)
    y, x = np.mgrid[:240, :320]
    inside = np.hypot(x - 160, y - 120) < 39
    ball[inside] *= np.where(x > 170, 0.6, 1 - (x - 120) / 400)[inside, None]
    [found] = objects_in(picture([(148, 108, 7, WHITE)], floor=ball))
    assert found.groups["size"] == pytest.approx([40 * np.pi**0.5 / 320], rel=0.05)
    assert found.groups["colour"][1] > 45


def test_a_blurred_object_does_not_melt_into_the_floor():
    [found] = objects_in(cv2.GaussianBlur(picture([(160, 120, 40, (200, 150, 150))]), (0, 0), 6))
    assert found.groups["size"] == pytest.approx([40 * np.pi**0.5 / 320], rel=0.15)


def tiles():
    y, x = np.mgrid[:240, :320]
    return np.where(((x // 30 + y // 30) % 2)[..., None], (200, 190, 160), (150, 100, 70))


def carpet():
    grain = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 50, (240, 320)), (0, 0), 1)
    return np.clip(np.array([140, 130, 110]) + grain[..., None], 0, 255)


def vignette():
    y, x = np.mgrid[-120:120, -160:160]
    return (235 - 110 * (x**2 + y**2) / 200**2)[..., None]


def wall_and_table():
    rows = np.where(np.arange(240)[:, None, None] < 90, (225, 225, 220), (160, 120, 80))
    return cv2.GaussianBlur(rows.astype(float), (0, 0), 1)


@pytest.mark.parametrize("floor", [tiles, carpet, vignette, wall_and_table])
def test_a_patterned_or_unevenly_lit_backdrop_is_no_object(floor):
    discs = [(60, 50, 14, RED), (160, 130, 9, BLUE), (250, 170, 20, GREEN)]
    assert_finds(discs, objects_in(picture(discs, floor=floor())))


def test_an_object_may_fill_the_view_or_be_leaving_it():
    [close] = objects_in(picture([(160, 120, 105, BLUE)]))
    [leaving] = objects_in(picture([(318, 120, 25, BLUE)]))
    assert close.groups["colour"] == pytest.approx(leaving.groups["colour"], abs=4)


@pytest.mark.parametrize("side", [14, 50])
def test_shape_tells_discs_squares_bars_and_triangles_apart_at_any_size(side):
    canvas = picture([(50, 50, side / 2, RED)], noise=0)
    canvas[30 : 30 + side, 150 : 150 + side] = RED
    canvas[150 : 150 + side // 2, 30 : 30 + 2 * side] = RED
    corners = np.array([(0, 1), (1.15, 1), (0.58, 0)]) * 1.4 * side + (200, 140)
    cv2.fillPoly(canvas, [corners.astype(np.int32)], RED)
    percepts = objects_in(canvas)
    shapes = [
        nearest(percepts, place).groups["shape"]
        for place in [(0.15, 0.2), (0.5, 0.2), (0.2, 0.7), (0.7, 0.7)]
    ]
    assert [shape[0] for shape in shapes] == pytest.approx([1, 1, 0.25, 1], abs=0.07)
    assert [shape[1] for shape in shapes[:3]] == pytest.approx([1, 0.955, 0.955], abs=0.02)
    assert shapes[3][1] < 0.92


def test_min_size_decides_what_is_too_small():
    rgb = picture([(300, 200, 4, RED), (500, 300, 25, BLUE)], (640, 480))
    counts = [len(objects_in(rgb, min_size=size)) for size in (0.005, 0.015, 0.1)]
    assert counts == [2, 1, 0]


def test_a_depth_image_gives_distance_in_place_of_colour():
    balls = scenes.balls_on_ground(10)
    points, _ = scenes.room_points(scenes.camera_rays(320, 240), balls)
    axis = np.array([np.cos(0.35), 0, -np.sin(0.35)])
    millimetres = (1000 * points @ axis).reshape(240, 320).astype(np.uint16)
    millimetres[::7, ::5] = 0
    percepts = Rig(ImageSource("/depth")).see(image(millimetres, encoding="16UC1"))
    assert all(each.groups.keys() == {"distance", "size", "position", "shape"} for each in percepts)
    expected = sorted(np.dot(ball[:3], axis) - 0.7 * ball[3] for ball in balls)
    found = sorted(each.groups["distance"][0] for each in percepts)
    assert found == pytest.approx(expected, abs=0.04)
