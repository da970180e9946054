"""A meaning as the numbers that the page draws: a curve, a heat map, or the colours themselves.

Each kind of picture has a `backdrop`, which all of a group's words share, and a `draw` for a word.
Shares from 0 to 1 travel as base64 bytes, so that thousands of words still make a small page.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from grounding_nodes.report.inspection import Values

Utter = Callable[[Values], ArrayLike]
"""utter-W (n,) at values (n, width)."""
Drawing = dict[str, Any]

CURVE_POINTS = 64
HISTOGRAM_BINS = 32
HEAT_CELLS = 28
PALETTE_COLUMNS, PALETTE_ROWS = 24, 11
NULL_DECADES = 3
_SEEN_DOTS = 300
_GREY_CHROMA = 10  # in CIELAB; below it a hue is noise


def picture_for(group: str, seen: Values) -> Curve | HeatMap | Palette | Profile:
    """The picture that suits a group's values (objects, width)."""
    width = seen.shape[1]
    if width == 3 and (to_rgb := _colour_space(group, seen)):
        return Palette(seen, to_rgb)
    if width == 2:
        # A position that is never negative is one in an image, where y runs downward.
        return HeatMap(seen, downward="position" in group.lower() and seen.min() >= 0)
    return Curve(seen) if width == 1 else Profile(seen)


class Curve:
    def __init__(self, seen: Values) -> None:
        self._axis = _Axis(seen[:, 0])
        self.backdrop = {"kind": "curve", "x": self._axis.ends, "seen": self._axis.bars(seen[:, 0])}

    def draw(self, utter: Utter, heard: Values) -> Drawing:
        field = utter(self._axis.steps(CURVE_POINTS)[:, None])
        return {"field": packed(field), "heard": packed(self._axis.shares(heard[:, 0]))}


class Profile:
    """For wide groups: the mean of utter-W over what was seen, along the word's own direction."""

    def __init__(self, seen: Values) -> None:
        self._seen = seen
        self.backdrop = {"kind": "curve"}

    def draw(self, utter: Utter, heard: Values) -> Drawing:
        values = np.concatenate([self._seen, heard])  # the sample may lack what a rare word fits
        standard = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-30)
        fits = np.asarray(utter(values))
        direction = (fits - fits.mean()) @ standard
        leading = int(np.abs(direction).argmax())
        along = (
            standard @ direction / (np.sign(direction[leading]) * np.linalg.norm(direction) or 1)
        )
        axis = _Axis(along)
        gaps = (axis.steps(CURVE_POINTS)[:, None] - along) / (axis.span / HISTOGRAM_BINS)
        weights = np.exp(-0.5 * (gaps**2 - (gaps**2).min(axis=1, keepdims=True)))
        return {
            "x": axis.ends,
            "along": leading + 1,
            "seen": axis.bars(along[: len(self._seen)]),
            "field": packed(weights @ fits / weights.sum(axis=1)),
            "heard": packed(axis.shares(along[len(self._seen) :])),
        }


class HeatMap:
    def __init__(self, seen: Values, downward: bool) -> None:
        self._x, self._y = _Axis(seen[:, 0]), _Axis(seen[:, 1], reverse=downward)
        top_down = np.meshgrid(self._x.steps(HEAT_CELLS), self._y.steps(HEAT_CELLS)[::-1])
        self._grid = np.stack(top_down, axis=-1).reshape(-1, 2)
        dots = self._places(seen[:_SEEN_DOTS])
        self.backdrop = {"kind": "heat", "x": self._x.ends, "y": self._y.ends, "seen": dots}

    def draw(self, utter: Utter, heard: Values) -> Drawing:
        return {"field": packed(utter(self._grid)), "heard": self._places(heard)}

    def _places(self, values: Values) -> str:
        return packed(np.c_[self._x.shares(values[:, 0]), self._y.shares(values[:, 1])])


class Palette:
    """The colours that were seen, in columns by hue, each column from light to dark."""

    def __init__(self, seen: Values, to_rgb: Callable[[Values], Values]) -> None:
        self._to_rgb = to_rgb
        tiles = np.resize(seen, (PALETTE_COLUMNS * PALETTE_ROWS, 3))
        lightness, hue = self._lightness_and_hue(tiles)
        columns = np.argsort(hue, kind="stable").reshape(PALETTE_COLUMNS, PALETTE_ROWS)
        order = np.take_along_axis(columns, np.argsort(-lightness[columns], axis=1), axis=1)
        self._tiles = tiles[order.ravel()]
        colours = packed(to_rgb(self._tiles))
        self.backdrop = {"kind": "palette", "rows": PALETTE_ROWS, "seen": colours}

    def draw(self, utter: Utter, heard: Values) -> Drawing:
        if len(heard):
            heard = self._to_rgb(heard[np.argsort(self._lightness_and_hue(heard)[1])])
        return {"field": packed(utter(self._tiles)), "heard": packed(heard)}

    def _lightness_and_hue(self, values: Values) -> tuple[Values, Values]:
        """Greys get hues below zero, so that they stand together."""
        lightness, a, b = _converted(self._to_rgb(values), cv2.COLOR_RGB2Lab).T
        hue = np.arctan2(b, a) % (2 * np.pi)
        return lightness, np.where(np.hypot(a, b) < _GREY_CHROMA, -1 - lightness, hue)


def null_picture(null: Values, observed: float) -> Drawing:
    """A histogram on a logarithmic axis that reaches from below the null to past `observed`."""
    observed = max(observed, 1e-9)
    null = np.maximum(null, 1e-12)
    high = int(np.ceil(np.log10(1.3 * max(observed, np.quantile(np.r_[null, observed], 0.99)))))
    low = min(
        int(np.floor(np.log10(np.quantile(np.r_[null, observed], 0.05)))), high - NULL_DECADES
    )
    counts, _ = np.histogram(np.log10(null), bins=2 * HISTOGRAM_BINS, range=(low, high))
    return {"decades": [low, high], "bars": packed(counts / max(counts.max(), 1))}


def packed(shares: ArrayLike) -> str:
    return base64.b64encode(
        (np.clip(shares, 0, 1) * 255).round().astype(np.uint8).tobytes()
    ).decode()


class _Axis:
    """The range of some values, without the strays that would squeeze the rest into a corner."""

    def __init__(self, values: Values, reverse: bool = False) -> None:
        low, high = np.quantile(values, [0.002, 0.998]).tolist()
        self.ends = [low, high] if low < high else [low - 1 - abs(low), high + 1 + abs(high)]
        if reverse:
            self.ends.reverse()
        self.span = self.ends[1] - self.ends[0]

    def steps(self, count: int) -> Values:
        return np.linspace(self.ends[0], self.ends[1], count)

    def shares(self, values: Values) -> Values:
        return np.clip((values - self.ends[0]) / self.span, 0, 1)

    def bars(self, values: Values) -> str:
        counts, _ = np.histogram(self.shares(values), bins=HISTOGRAM_BINS, range=(0, 1))
        return packed(counts / counts.max())


def _colour_space(group: str, seen: Values) -> Callable[[Values], Values] | None:
    """How to get sRGB (n, 3) from 0 to 1, if the group's name and range say that it is a colour."""
    words = set(re.findall("[a-z]+", group.lower()))
    if not words & {"colour", "color", "lab", "cielab", "rgb"} or words & {"hsv", "hsl", "bgr"}:
        return None
    if seen.min() >= 0 and seen.max() <= 1:
        return lambda values: values
    if "rgb" in words or (seen.min() >= 0 and seen[:, 0].max() > 101):
        return lambda values: values / 255
    return lambda values: _converted(values, cv2.COLOR_Lab2RGB)


def _converted(colours: Values, conversion: int) -> Values:
    return cv2.cvtColor(colours[None].astype(np.float32), conversion)[0].astype(np.float64)
