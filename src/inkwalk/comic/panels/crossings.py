"""What each ruling shows between the two points where it crosses one region of a page."""

from dataclasses import dataclass

import numpy as np

from inkwalk.comic.panels.regions import Polygon, Vector2
from inkwalk.comic.panels.rulings import Ruling, spans_within

MIN_LENGTH = 0.07  # Of a unit.
MIN_EDGE = 0.3  # Of its length: with less, the ruling belongs to another part of the page.
END = 0.007  # Of a unit: the stretch at each end where a lane would run into a frame.
MAX_GUTTER = 0.06  # Of a unit.
MAX_TAPER = 0.02  # Of a unit: how much wider a gutter may be at one end than at the other.
UPRIGHT = np.cos(np.radians(2.5))  # Scans are skewed by up to this much.


@dataclass(frozen=True)
class Crossing:
    """The ruling's traces, each as the share of the crossing's length where it holds."""

    ruling: Ruling
    ends: tuple[Vector2, Vector2]
    edge: float
    inked: float
    clear: float
    outside: float
    border: float
    outer_border: float
    """Border whose lane is joined to the margin."""
    open_ends: int
    """At how many of its ends the lane runs out into the margin or another gutter."""

    @property
    def normal(self) -> Vector2:
        return self.ruling.normal

    @property
    def is_upright(self) -> bool:
        """Level or plumb."""
        return bool(np.abs(self.normal).max() > UPRIGHT)

    def faces(self, other: "Crossing", unit: float) -> bool:
        """Whether the two are the sides of one lane."""
        if self.normal @ other.normal > -0.99:
            return False
        near, far = sorted(float((other.ends[0] - end) @ -other.normal) for end in self.ends)
        return near > -2 and 0 < far < min(MAX_GUTTER * unit, near + MAX_TAPER * unit)

    def blocks(self, other: "Crossing", unit: float) -> bool:
        """Whether this is a panel's outer border, running unbroken across the other's path."""
        rate = self.ruling.heading @ other.normal
        if abs(rate) < 0.5:
            return False
        meeting = (other.ends[0] - self.ruling.start) @ other.normal / rate
        first, last = ((end - self.ruling.start) @ self.ruling.heading for end in self.ends)
        reach = MAX_GUTTER * unit
        if not first + reach < meeting < last - reach:
            return False
        near = slice(round(meeting - reach), round(meeting + reach))
        return bool((self.ruling.border[near] & self.ruling.outside[near]).all())


def find_crossings(rulings: list[Ruling], region: Polygon, unit: float) -> list[Crossing]:
    crossings = []
    spans = spans_within(rulings, region)
    for index in np.flatnonzero((np.diff(spans)[:, 0] > MIN_LENGTH * unit) & (spans[:, 0] >= 0)):
        ruling, (enter, leave) = rulings[index], spans[index].tolist()
        if leave <= len(ruling.edge):
            span = slice(round(enter) + 1, round(leave))
            if np.count_nonzero(ruling.edge[span]) >= MIN_EDGE * (leave - enter):
                crossings.append(_measure(ruling, span, max(2, round(END * unit))))
    return crossings


def _measure(ruling: Ruling, span: slice, end: int) -> Crossing:
    outside, border = ruling.outside[span], ruling.border[span]
    length = len(outside)
    return Crossing(
        ends=(
            ruling.start + span.start * ruling.heading,
            ruling.start + span.stop * ruling.heading,
        ),
        ruling=ruling,
        edge=np.count_nonzero(ruling.edge[span]) / length,
        inked=np.count_nonzero(ruling.inked[span]) / length,
        clear=np.count_nonzero(ruling.clear[span]) / length,
        outside=np.count_nonzero(outside) / length,
        border=np.count_nonzero(border) / length,
        outer_border=np.count_nonzero(border & outside) / length,
        open_ends=int(outside[:end].all()) + int(outside[-end:].all()),
    )
