"""Image and CompressedImage messages, as arrays of colours or of depths."""

from __future__ import annotations

import struct
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.message_parts import padded_rows

Picture = NDArray[Any]
"""(height, width, 3) of 8-bit RGB, or (height, width) of float32 metres with NaN for no depth."""

MAX_PIXELS = 50_000_000

# encoding: the type of a sample, samples in a pixel, and OpenCV's conversion to RGB
_ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    **{
        f"{name}{bits}": (sample, channels, conversion)
        for bits, sample in ((8, "u1"), (16, "u2"))
        for name, channels, conversion in (
            ("rgb", 3, None),
            ("bgr", 3, cv2.COLOR_BGR2RGB),
            ("rgba", 4, cv2.COLOR_RGBA2RGB),
            ("bgra", 4, cv2.COLOR_BGRA2RGB),
            ("mono", 1, cv2.COLOR_GRAY2RGB),
            # OpenCV names a Bayer pattern by its second row, from the second column on.
            ("bayer_rggb", 1, cv2.COLOR_BayerBG2RGB),
            ("bayer_bggr", 1, cv2.COLOR_BayerRG2RGB),
            ("bayer_gbrg", 1, cv2.COLOR_BayerGR2RGB),
            ("bayer_grbg", 1, cv2.COLOR_BayerGB2RGB),
        )
    },
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    "nv12": ("u1", 1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": ("u1", 1, cv2.COLOR_YUV2RGB_NV21),
    # What cv_bridge calls an OpenCV image when it is not told the encoding.
    "8uc1": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8uc3": ("u1", 3, cv2.COLOR_BGR2RGB),
    "8uc4": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "16uc1": ("u2", 1, None),
    "32fc1": ("f4", 1, None),
    "64fc1": ("f8", 1, None),
}
_METRES_IN_DEPTH_UNIT = {"16uc1": 0.001, "32fc1": 1.0, "64fc1": 1.0}  # REP 118
# sRGB to CIELAB for the D65 white. OpenCV's conversion spends 0.1 s on tables before its first use.
_XYZ_OF_RGB = np.array(
    [[0.43395, 0.21267, 0.01776], [0.37622, 0.71516, 0.10947], [0.18983, 0.07217, 0.87277]], "f4"
)
_LAB_OF_ROOTS = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200]], "f4")
_L_OFFSET = np.array([16, 0, 0], "f4")
_DEPTH_HEADER = struct.Struct("<iff")  # compressed_depth_image_transport's ConfigHeader


def check_image(message: Any) -> None:
    if not hasattr(message, "data") or not (hasattr(message, "step") or hasattr(message, "format")):
        raise GroundingError("an image source needs Image or CompressedImage messages")


def picture_of(message: Any) -> Picture:
    check_image(message)
    try:
        return _unpack(message) if hasattr(message, "step") else _decompress(message)
    except cv2.error:
        raise GroundingError(
            "the image is damaged, or its size does not suit its encoding"
        ) from None


def to_lab(rgb: NDArray[Any]) -> NDArray[Any]:
    """CIELAB, with L from 0 to 100, of (..., 3) sRGB values from 0 to 255."""
    level = rgb.astype(np.float32) / 255
    light = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92)
    xyz = light @ _XYZ_OF_RGB
    roots = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return roots @ _LAB_OF_ROOTS - _L_OFFSET


def _unpack(message: Any) -> Picture:
    encoding = message.encoding.lower()
    if encoding not in _ENCODINGS:
        raise GroundingError(f"cannot read the encoding {message.encoding[:40]!r}")
    sample, channels, _ = _ENCODINGS[encoding]
    height, width = int(message.height), int(message.width)
    _check_size(height, width)
    if encoding.startswith("nv"):
        height += height // 2  # the rows of chroma follow those of luma
    dtype = np.dtype((">" if message.is_bigendian else "<") + sample)
    row_bytes = width * channels * dtype.itemsize
    rows = padded_rows(message.data, height, row_bytes, int(message.step) or row_bytes)
    samples = np.ascontiguousarray(rows).view(dtype).reshape(height, width, channels)
    return _interpret(samples, encoding)


def _interpret(samples: NDArray[Any], encoding: str) -> Picture:
    """The picture in (height, width, channels) samples."""
    if encoding in _METRES_IN_DEPTH_UNIT:
        with np.errstate(over="ignore", invalid="ignore"):
            metres = samples[..., 0].astype(np.float32) * np.float32(
                _METRES_IN_DEPTH_UNIT[encoding]
            )
            metres[~((metres > 0) & (metres < 1e4))] = np.nan
        return metres
    if samples.itemsize == 2:
        # Some cameras put their 10 or 12 bits at the low end, where they would pass for black.
        bits = next(bits for bits in (10, 12, 16) if samples.max() < 2**bits)
        samples = (samples >> (bits - 8)).astype(np.uint8)
    conversion = _ENCODINGS[encoding][2]
    return samples if conversion is None else cv2.cvtColor(samples, conversion)


def _decompress(message: Any) -> Picture:
    """image_transport's formats read "bgr8; jpeg compressed bgr8" or "16UC1; compressedDepth"."""
    original, _, transport = message.format.lower().partition(";")
    original = original.strip()
    data = np.frombuffer(message.data, np.uint8)
    if "compresseddepth" in transport:
        samples = _decode(data[_DEPTH_HEADER.size :], cv2.IMREAD_ANYDEPTH)
        if original != "32fc1":
            return _interpret(samples, "16uc1")
        _, scale, offset = _DEPTH_HEADER.unpack_from(data.data)
        with np.errstate(all="ignore"):
            return _interpret(
                np.where(samples, scale / (samples - np.float32(offset)), 0), original
            )
    is_raw = original == "16uc1" or (original.startswith("bayer") and original in _ENCODINGS)
    if is_raw and "compressed bgr" not in transport:
        return _interpret(_decode(data, cv2.IMREAD_ANYDEPTH), original)
    # The codec takes its input for BGR, and hands the channels back in the order it was given.
    order = "rgb8" if "compressed rgb" in transport else "bgr8"
    return _interpret(_decode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION), order)


def _decode(data: NDArray[np.uint8], flags: int) -> NDArray[Any]:
    _check_size(*_declared_size(data.tobytes()))
    samples = cv2.imdecode(data, flags)
    if samples is None:
        raise GroundingError("the compressed image is damaged")
    return np.atleast_3d(samples)


def _declared_size(data: bytes) -> tuple[int, int]:
    """Height and width from the file's header: a few bytes can unpack to gigabytes."""
    try:
        if data.startswith(b"\x89PNG") and b"IEND" in data:
            width, height = struct.unpack_from(">II", data, 16)
            return height, width
        offset = 2
        while data.startswith(b"\xff\xd8"):
            marker, length, _, height, width = struct.unpack_from(">HHBHH", data, offset)
            if marker in (0xFFC0, 0xFFC1, 0xFFC2):  # start of frame
                if data.find(b"\xff\xd9", offset) < 0:  # OpenCV would paint the missing part grey
                    break
                return height, width
            offset += 1 if marker == 0xFFFF else 2 + length
    except struct.error:
        pass
    raise GroundingError("the compressed image is not a whole JPEG or PNG")


def _check_size(height: int, width: int) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise GroundingError(f"the image is empty or has more than {MAX_PIXELS:,} pixels")
