"""How far through its allowance of time or steps a fit is."""

import math
import time

from numba.core import event

from inkwalk.fit.settings import Settings

PACE_WEIGHT = 0.1


class Clock(event.Listener):
    """Stands still while Numba compiles, so that a first run trains as long as later ones."""

    def __init__(self, settings: Settings, share: float) -> None:
        self._settings, self._first_share = settings, share
        self._began, self._compiling, self._stopped = time.perf_counter(), 0, 0.0
        self.steps, self._ticked, self._pace = 0, 0.0, 0.0

    def tick(self) -> None:
        """Counts a step."""
        now = self.seconds
        self._pace += PACE_WEIGHT * (max(0.0, now - self._ticked) - self._pace)
        self.steps, self._ticked = self.steps + 1, now

    @property
    def steps_in_time(self) -> float:
        """How many more the seconds allow, at the recent pace."""
        if not self._settings.seconds or not self._pace:
            return math.inf
        return ((1 - self._first_share) * self._settings.seconds - self.seconds) / self._pace

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def share(self) -> float:
        by_time = self.seconds / self._settings.seconds if self._settings.seconds else 0.0
        by_steps = self.steps / self._settings.steps if self._settings.steps else 0.0
        # Rounded, or a resumed run could take one step too many.
        return min(1.0, round(self._first_share + max(by_time, by_steps), 12))

    def wind_back_to(self, share: float) -> None:
        if self._settings.seconds:
            allowed = max(0.0, share - self._first_share) * self._settings.seconds
            self._began += max(0.0, self.seconds - allowed)

    def on_start(self, _: event.Event) -> None:
        if not self._compiling:
            self._stopped = time.perf_counter()
        self._compiling += 1

    def on_end(self, _: event.Event) -> None:
        self._compiling -= 1
        if not self._compiling:
            self._began += time.perf_counter() - self._stopped
