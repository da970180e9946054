"""The `fields` source: numbers from any message, as sensor groups of one named object."""

from __future__ import annotations

import math
from typing import Any

from grounding_nodes import limits
from grounding_nodes.episode import Percept
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.sensing.config import FieldsSource
from grounding_nodes.sensing.message_parts import frame_of, stamp_of
from grounding_nodes.sensing.sensor import View

_LARGEST_FLOAT32 = 3.4e38  # percepts carry float32


class FieldsSensor:
    def __init__(self, source: FieldsSource, complain: Complain) -> None:
        self._source = source
        self._complain = complain
        self.memory: dict[str, float] = {}
        self.reset()

    def reset(self) -> None:
        self._readings: dict[str, tuple[float, list[float], list[float]]] = {}

    def take(self, topic: str, message: Any, now: float) -> View:
        for name in self._source.groups:
            try:
                self._readings[name] = (now, *self._read(name, message))
            except GroundingError as error:
                # The last reading stands: arm and wheels often share one JointState topic.
                self._complain(str(error))
        groups, periods = {}, {}
        for name, (arrival, values, its_periods) in self._readings.items():
            if now - arrival <= self._source.timeout and not all(map(math.isnan, values)):
                groups[name] = values
                if any(its_periods):
                    periods[name] = its_periods
        percept = Percept(self._source.object_id, groups, self._source.label, periods=periods)
        anchors = {percept.object_id: (0.0, 0.0, 0.0)}
        return View([percept] if groups else [], stamp_of(message), frame_of(message), anchors)

    def _read(self, name: str, message: Any) -> tuple[list[float], list[float]]:
        """A group's values, NaN where not measured, and the period of each."""
        paths = self._source.groups[name]
        declared = self._source.periods.get(name, (0.0,) * len(paths))
        values: list[float] = []
        periods: list[float] = []
        for path, period in zip(paths, declared, strict=True):
            numbers = path.numbers(message)
            values += [number if abs(number) < _LARGEST_FLOAT32 else math.nan for number in numbers]
            periods += [period or path.period(message)] * len(numbers)
            if len(values) > limits.GROUP_WIDTH:
                raise GroundingError(f"group {name!r} has more than {limits.GROUP_WIDTH:,} values")
        if any(map(math.isnan, values)):
            self._complain(f"group {name!r} has a value that is not finite")
        return values, periods
