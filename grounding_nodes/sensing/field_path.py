"""Paths such as `pose.pose.orientation.yaw`, which pick values out of any message."""

from __future__ import annotations

import array
import dataclasses
import math
import re
from dataclasses import MISSING, dataclass
from numbers import Real
from typing import Any

import numpy as np

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError

_ANGLES = ("roll", "pitch", "yaw")
_ARRAYS = (list, tuple, bytes, array.array, np.ndarray)
_STEP = re.compile(r"[\w/:-]+")
_INDEX = re.compile(r"-?\d{1,9}")
_SLICE = re.compile(r"(-?\d{1,9})?:(-?\d{1,9})?")


@dataclass(frozen=True)
class FieldPath:
    """Each step is a field, an index, a slice, a joint's name, `norm`, `roll`, `pitch` or `yaw`."""

    steps: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> FieldPath:
        steps = tuple(re.sub(r"\[([^][]*)\]", r".\1", text).split("."))
        if len(steps) > limits.NESTING or not all(map(_STEP.fullmatch, steps)):
            raise GroundingError(f"{text!r} is not a field path such as pose.position.x")
        return cls(steps)

    def __str__(self) -> str:
        return ".".join(self.steps)

    def value(self, message: Any) -> Any:
        owner, value = None, message
        for step in self.steps:
            owner, value = value, self._follow(step, value, owner)
        return value

    def numbers(self, message: Any) -> list[float]:
        """Every number at the path, in the order of the message's definition."""
        numbers = _numbers_in(self.value(message))
        if not numbers:
            raise GroundingError(f"{self} holds no numbers")
        return numbers

    def period(self, message: Any) -> float:
        """A full turn if the path ends in a quaternion's roll or yaw, else 0."""
        if self.steps[-1].lower() not in ("roll", "yaw"):
            return 0.0
        return math.tau if _is_quaternion(FieldPath(self.steps[:-1]).value(message)) else 0.0

    def _follow(self, step: str, value: Any, owner: Any) -> Any:
        name = step.lower()
        if isinstance(value, _ARRAYS):
            return self._follow_array(step, value, owner)
        fields = _field_names(value)
        if step in fields or name in fields:
            return getattr(value, step if step in fields else name)
        if name == "norm":
            return math.hypot(*_numbers_in(value))
        if name in _ANGLES and _is_quaternion(value):
            return euler_angles(value)[_ANGLES.index(name)]
        has = f"; the fields there are {', '.join(fields)}" if fields else ""
        raise GroundingError(f"{self}: there is no field {step!r}{has}")

    def _follow_array(self, step: str, items: Any, owner: Any) -> Any:
        if bounds := _SLICE.fullmatch(step):
            return items[slice(*(bound and int(bound) for bound in bounds.groups()))]
        if step.lower() == "norm":
            return math.hypot(*_numbers_in(items))
        if len(items) and _field_names(items[0]) and not _INDEX.fullmatch(step):
            return [self._follow(step, item, None) for item in items]
        # JointState and its like name the entries of their arrays in a field called `name`.
        names = getattr(owner, "name", ())
        try:
            return items[int(step) if _INDEX.fullmatch(step) else list(names).index(step)]
        except (IndexError, ValueError):
            raise GroundingError(f"{self}: the array has no entry {step!r}") from None


def euler_angles(quaternion: Any) -> tuple[float, float, float]:
    """Roll, pitch and yaw about the fixed axes (REP 103); NaN for the all-zero "not measured"."""
    length = math.hypot(quaternion.x, quaternion.y, quaternion.z, quaternion.w)
    if not 0 < length < math.inf:
        return math.nan, math.nan, math.nan
    x, y, z, w = (getattr(quaternion, axis) / length for axis in "xyzw")
    return (
        math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
        math.asin(max(-1.0, min(1.0, 2 * (w * y - z * x)))),
        math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
    )


def _is_quaternion(value: Any) -> bool:
    return _field_names(value) == list("xyzw")


def _field_names(value: Any) -> list[str]:
    if hasattr(value, "get_fields_and_field_types"):  # rclpy's classes have slots and no __dict__
        return list(value.get_fields_and_field_types())
    if dataclasses.is_dataclass(value):  # in rosbags' classes, only constants have defaults
        return [each.name for each in dataclasses.fields(value) if each.default is MISSING]
    return list(getattr(value, "__dict__", ()))


def _numbers_in(value: Any) -> list[float]:
    if isinstance(value, Real | np.bool_):
        return [float(value)]
    if not isinstance(value, _ARRAYS):
        value = [getattr(value, name) for name in _field_names(value) if name != "header"]
    numbers: list[float] = []
    for item in value:
        numbers += _numbers_in(item)
        if len(numbers) > limits.GROUP_WIDTH:
            raise GroundingError(f"a field has more than {limits.GROUP_WIDTH:,} numbers")
    return numbers
