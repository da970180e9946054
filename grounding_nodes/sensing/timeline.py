"""One source's time, kept moving forward whatever its header stamps do."""

from __future__ import annotations

import math

from grounding_nodes.errors import GroundingError

# A lone frame this little behind its predecessor was overtaken on the way. More is a new start.
_OVERTAKEN_SECONDS = 0.5
# A coarse simulated clock repeats a stamp for a few frames; a broken driver does so for ever.
_FROZEN_SECONDS = 0.5


class Timeline:
    def __init__(self) -> None:
        self.time = -math.inf
        """When the newest frame was taken: by its stamp if that is of use, else by its arrival."""
        self._stamp = 0.0
        self._stamp_arrival = 0.0
        self._is_stamped = False
        self._offset = 0.0
        self._reached_at = 0.0
        self._was_overtaken = False

    def advance(self, stamp: float, now: float) -> bool:
        """Move to a new frame. True if it continues the earlier ones, False if time broke off."""
        if stamp and 0 < self._stamp - stamp < _OVERTAKEN_SECONDS and not self._was_overtaken:
            self._was_overtaken = True
            raise GroundingError("a message arrived after a newer one")
        self._was_overtaken = False
        if stamp != self._stamp:
            self._stamp, self._stamp_arrival = stamp, now
        is_stamped = stamp > 0 and now - self._stamp_arrival < _FROZEN_SECONDS
        reading = stamp if is_stamped else now
        if is_stamped != self._is_stamped and math.isfinite(self.time):
            # Going over to the other clock, carry on from where the last one stood.
            self._offset = self.time + (now - self._reached_at) - reading
        previous, self.time, self._is_stamped = self.time, reading + self._offset, is_stamped
        if self.time != previous:
            self._reached_at = now
        return self.time >= previous
