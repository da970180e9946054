import struct

import cv2
import numpy as np
import pytest

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.pixels import picture_of
from test.sensing.messages import compressed, image, temperature

ORANGE = np.array([230, 120, 30], np.uint8)
RGB = np.tile(ORANGE, (6, 8, 1))
Y, U, V = 138, 72, 183  # the same orange, by ITU-R BT.601


def assert_orange(message):
    assert picture_of(message).shape == RGB.shape
    assert np.abs(picture_of(message).astype(int) - ORANGE).max() <= 3


def mosaic(pattern):
    cell = np.array([ORANGE["rgb".index(letter)] for letter in pattern]).reshape(2, 2)
    return np.tile(cell, (3, 4))


def arranged(order):
    return np.dstack([RGB, np.full((6, 8), 255, np.uint8)])[..., ["rgba".index(c) for c in order]]


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(("bits", "big_endian"), [(8, False), (16, False), (16, True)])
@pytest.mark.parametrize(
    "name", ["rgb", "bgr", "rgba", "bgra", "bayer_rggb", "bayer_bggr", "bayer_gbrg", "bayer_grbg"]
)
def test_every_layout_gives_the_same_colour(name, bits, big_endian, padding):
    samples = mosaic(name[6:]) if name.startswith("bayer") else arranged(name)
    samples = samples.astype(f"uint{bits}") << (bits - 8)
    assert_orange(image(samples, encoding=f"{name}{bits}", padding=padding, big_endian=big_endian))


@pytest.mark.parametrize(
    ("encoding", "order"),
    [
        ("yuv422", (U, Y, V, Y)),
        ("uyvy", (U, Y, V, Y)),
        ("yuv422_yuy2", (Y, U, Y, V)),
        ("yuyv", (Y, U, Y, V)),
    ],
)
def test_packed_yuv(encoding, order):
    assert_orange(image(np.tile(np.uint8(order), 24).reshape(6, 8, 2), 0, encoding, padding=2))


@pytest.mark.parametrize(("encoding", "chroma"), [("nv12", (U, V)), ("nv21", (V, U))])
def test_planar_yuv(encoding, chroma):
    planes = np.vstack([np.full((6, 8), Y), np.tile(chroma, (3, 4))]).astype(np.uint8)
    assert_orange(image(planes, encoding=encoding, padding=4, height=6))


@pytest.mark.parametrize(
    ("encoding", "level"),
    [("mono8", np.uint8(200)), ("mono16", np.uint16(200 << 8)), ("mono16", np.uint16(200 << 4))],
)
def test_mono_is_grey(encoding, level):
    assert (picture_of(image(np.full((4, 4), level), encoding=encoding)) == 200).all()


@pytest.mark.parametrize("big_endian", [False, True])
def test_depth_is_in_metres_and_nan_where_unknown(big_endian):
    millimetres = image(np.uint16([[1500, 0, 0, 0]]), 0, "16UC1", big_endian=big_endian)
    metres = image(np.float32([[1.5, np.inf, np.nan, -1]]), 0, "32FC1", big_endian=big_endian)
    for message in (millimetres, metres):
        np.testing.assert_allclose(picture_of(message), [[1.5, np.nan, np.nan, np.nan]], 1e-6)


@pytest.mark.parametrize(
    ("described_as", "extension", "samples"),
    [
        ("jpeg", ".jpg", arranged("bgr")),
        ("png", ".png", arranged("bgra")),
        ("rgb8; jpeg compressed bgr8", ".jpg", arranged("bgr")),
        ("bgr8; jpeg compressed rgb8", ".jpg", arranged("rgb")),
        ("rgb16; png compressed bgr16", ".png", arranged("bgr").astype(np.uint16) << 8),
        ("bayer_grbg8; png compressed ", ".png", mosaic("grbg")),
    ],
)
def test_compressed_colour(described_as, extension, samples):
    assert_orange(compressed(cv2.imencode(extension, samples)[1], described_as))


def test_compressed_depth():
    def packed(level):
        png = cv2.imencode(".png", np.uint16([[level, 0]]))[1]
        return struct.pack("<iff", 0, 10100, -1009) + bytes(png)

    plain = compressed(packed(2000), "16UC1; compressedDepth png")
    inverse = compressed(packed(10100 / 2 - 1009), "32FC1; compressedDepth")
    for message in (plain, inverse):
        np.testing.assert_allclose(picture_of(message), [[2, np.nan]], 1e-6)


def png_claiming(width, height):
    png = bytes(cv2.imencode(".png", RGB)[1])
    return compressed(png[:16] + struct.pack(">II", width, height) + png[24:], "png")


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (image(RGB, height=7), "shorter than the height"),
        (image(RGB, step=20), "shorter than the width"),
        (image(RGB, height=0), "empty"),
        (image(RGB, height=2**31, width=2**31), "more than 50,000,000 pixels"),
        (image(RGB, encoding="h264"), "encoding 'h264'"),
        (compressed(b""), "not a whole JPEG or PNG"),
        (compressed(b"", "16UC1; compressedDepth"), "not a whole JPEG or PNG"),
        (compressed(cv2.imencode(".jpg", RGB)[1][:-8]), "not a whole JPEG or PNG"),
        (png_claiming(30_000, 30_000), "more than 50,000,000 pixels"),
        (temperature(20.0), "needs Image or CompressedImage"),
    ],
)
def test_a_bad_image_is_refused_with_its_cause(message, cause):
    with pytest.raises(GroundingError, match=cause):
        picture_of(message)
