"""Made-up scenes whose contents are known: pictures, laser scans and point clouds."""

import colorsys

import cv2
import numpy as np

RED, GREEN, BLUE, YELLOW = (205, 40, 40), (45, 175, 60), (40, 80, 215), (235, 205, 35)
FLOOR = (215, 212, 205)


def paints(count):
    return [tuple(255 * np.array(colorsys.hsv_to_rgb(k / count, 0.85, 0.8))) for k in range(count)]


def picture(discs, size=(320, 240), floor=FLOOR, noise=3.0, seed=0):
    """Discs of (x, y, radius, paint) on a floor, a colour or an image, that is lit unevenly."""
    canvas = np.empty((size[1], size[0], 3), np.uint8)
    canvas[:] = floor
    for x, y, radius, paint in discs:
        centre = round(16 * (x - 0.5)), round(16 * (y - 0.5))
        cv2.circle(canvas, centre, round(16 * (radius - 0.5)), paint, cv2.FILLED, cv2.LINE_AA, 4)
    light = np.linspace(0.94, 1.04, size[0], dtype=np.float32)[:, None]
    grain = noise * np.random.default_rng(seed).standard_normal(canvas.shape, dtype=np.float32)
    return (canvas * light + grain).clip(0, 255).astype(np.uint8)


def circling_discs(count, size, time):
    """Discs of three sizes, each going round its own cell of a grid."""
    columns = int(np.ceil(np.sqrt(count * 1.25)))
    cell = np.divide(size, (columns, np.ceil(count / columns)))
    discs = []
    for index, paint in enumerate(paints(count)):
        turn = 2 * time + index
        place = np.array([index % columns, index // columns]) + 0.5
        x, y = (place + 0.12 * np.array([np.cos(turn), np.sin(turn)])) * cell
        discs.append((x, y, cell.min() * (0.16 + 0.06 * (index % 3)), paint))
    return discs


def cast(directions, balls, planes):
    """The range along each (n, 3) ray, and the ball that it hits or -1.

    Balls are (x, y, z, radius); planes are (axis, coordinate).
    """
    ranges, hits = np.full(len(directions), np.inf), np.full(len(directions), -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        for axis, coordinate in planes:
            reach = coordinate / directions[:, axis]
            ranges = np.where(reach > 0, np.minimum(ranges, reach), ranges)
        for index, (*centre, radius) in enumerate(balls):
            along = directions @ centre
            reach = along - np.sqrt(along**2 - np.dot(centre, centre) + radius**2)
            nearer = (reach > 0) & (reach < ranges)
            ranges[nearer], hits[nearer] = reach[nearer], index
    return ranges, hits


ROOM = [(0, 6.0), (0, -3.0), (1, 4.0), (1, -4.0)]
GROUND = (2, -1.0)


def room_ranges(posts, beams=720, noise=0.01, seed=0, start=-np.pi, sweep=2 * np.pi):
    """A laser's ranges in a walled room, with round posts of (x, y, radius)."""
    angles = start + sweep / beams * np.arange(beams)
    directions = np.c_[np.cos(angles), np.sin(angles), np.zeros(beams)]
    ranges, _ = cast(directions, [(x, y, 0, radius) for x, y, radius in posts], ROOM)
    return ranges + np.random.default_rng(seed).normal(0, noise, beams)


def camera_rays(width, height, tilt=0.35):
    """A depth camera's rays, with x forward and z up, looking a little downwards."""
    left, up = np.meshgrid(np.linspace(0.6, -0.6, width), np.linspace(0.45, -0.45, height))
    cos, sin = np.cos(tilt), np.sin(tilt)
    rays = np.stack([cos + up * sin, left, up * cos - sin], axis=-1).reshape(-1, 3)
    return rays / np.linalg.norm(rays, axis=1, keepdims=True)


def lidar_rays(rings, beams):
    rise, turn = np.meshgrid(
        np.radians(np.linspace(-15, 15, rings)), np.linspace(-np.pi, np.pi, beams, endpoint=False)
    )
    flat = np.cos(rise)
    return np.stack([flat * np.cos(turn), flat * np.sin(turn), np.sin(rise)], -1).reshape(-1, 3)


def room_points(rays, balls, noise=0.004, seed=0, planes=(*ROOM, GROUND)):
    """The (n, 3) points and colours of balls in a grey room."""
    ranges, hits = cast(rays, balls, planes)
    ranges += np.random.default_rng(seed).normal(0, noise, len(ranges))
    with np.errstate(invalid="ignore"):
        return rays * ranges[:, None], np.array([*paints(len(balls)), (128,) * 3])[hits]


def balls_on_ground(count, time=0.0):
    """Balls in front of the sensor, placed so that none hides another."""
    balls = []
    for index in range(count):
        row, column = divmod(index, 5)
        ahead, radius = (1.5, 2.2, 3.2, 4.6)[row], 0.08 + 0.02 * row + 0.01 * (index % 3)
        aside = (column - 2.25 + 0.5 * (row % 2)) * 0.23 * ahead + 0.03 * np.sin(3 * time)
        balls.append((ahead, aside, GROUND[1] + radius, radius))
    return balls
