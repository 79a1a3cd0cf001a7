"""Evidence as things to aim a body at: points to cover and regions to stay in.

Coordinates here have +Y up and are in figure units, so that one set of tolerances fits all sizes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array, Mask
from inkwalk.hero.bodies.body import Body
from inkwalk.hero.fitting.ellipses import FIELD_MARGIN, Fields
from inkwalk.hero.fitting.evidence import FRAME_ROWS, Evidence

FIELD_CELLS_PER_UNIT = 90
MOST_FIELD_CELLS = 400  # Along a side, however little of the cutout the figure fills.
CUT_LENGTH = 0.2  # A straight edge this many units long, at the cutout's border, is the frame.
HALF_LENGTH_AREA = 1.6  # A figure without its legs is about this much smaller than a whole one.
SURE_PART = 0.55
MAYBE_PART = 0.3
OUTLINE_WEIGHT = 1.0
INTERIOR_WEIGHT = 0.4
PART_WEIGHT = 0.28
SPECIES_TRUST = 3  # A dog stretches to any outline, so the look of the animal must decide.


@dataclass(frozen=True)
class Points:
    """Points that some ellipsoid must cover."""

    xy: Float[Array, "points 2"]
    weights: Float[Array, " points"]
    on_outline: Bool[Array, " points"]
    allowed: Bool[Array, "points beads"]


class Sighting(NamedTuple):
    """Of one kind of landmark."""

    xy: Float[Array, "found 2"]
    sureness: Float[Array, " found"]
    weight: float
    ways: Int[Array, "2 found"]
    """The body's landmarks that these may be, in either order."""
    is_lone_eye: bool


def _build_odds(body: Body, evidence: Evidence) -> Float[Array, " builds"]:
    template = body.template
    odds = [
        evidence.species_odds.get(template.species.get(name, ""), 1) ** SPECIES_TRUST * common
        for name, common in template.build_odds.items()
    ]
    return np.array(odds)


class Targets:
    def __init__(self, body: Body, evidence: Evidence, pins: Mapping[str, Array] = {}) -> None:
        self.body, self.evidence, self.pins = body, evidence, pins
        self.build_odds = _build_odds(body, evidence)
        mask = evidence.mask
        self.has_legs = not evidence.seen.isdisjoint(body.template.leg_parts)
        self.unit = float(np.sqrt(mask.sum() * (1 if self.has_legs else HALF_LENGTH_AREA)))
        shown = evidence.seen | {"torso", body.template.head_parts[0]}
        self.active: Bool[Array, " beads"] = np.isin(body.beads.parts, self._indices(*shown))
        # Legs that do not show must still be out of sight, which turns a portrait's trunk away.
        self.confined = self.active | np.isin(
            body.beads.parts, self._indices(*body.template.leg_parts)
        )
        # Hair, hats and props have no ellipsoids: they need no covering, but may hide some.
        modelled = np.isin(evidence.labels, body.beads.parts)
        self._modelled = modelled if modelled.any() else mask
        self._cell = max(self.unit / FIELD_CELLS_PER_UNIT, max(mask.shape) / MOST_FIELD_CELLS)
        self._cells_per_unit = self.unit / self._cell
        self._open = self._beyond_the_frame()
        outside = self._field(self._small(mask) | self._open)
        homes = [self._field(self._home(part)) for part in body.parts]
        self.fields = Fields(np.stack([*homes, outside]), self._cells_per_unit)
        """Where each part may be, and last the whole figure."""

    def from_pixels(self, xy: Float[Array, "*points 2"]) -> Float[Array, "*points 2"]:
        units: Array = xy * np.array([1, -1]) / self.unit
        return units

    @cached_property
    def sightings(self) -> list[Sighting]:
        body, sightings = self.body, []
        for mark in body.template.landmarks:
            found = self.evidence.landmarks[mark.name]
            twins = [i for i, other in enumerate(body.landmarks) if other.name == mark.name]
            if (
                len(found)
                and self.active[body.beads.joints == body.landmark_joints[twins[0]]].any()
            ):
                xy, ways = (
                    self.from_pixels(found[:, :2]),
                    np.array([twins, twins[::-1]])[:, : len(found)],
                )
                lone = len(found) == 1 and mark.joint == "head"
                sightings.append(Sighting(xy, found[:, 2], mark.weight, ways, lone))
        return sightings

    def sample(self, count: int, rng: np.random.Generator) -> Points:
        """About `count` points of the outline, and as many again inside."""
        rows = []
        for index, (pixels, sparseness, weight, allowed) in enumerate(self._groups):
            wanted = count // sparseness
            spaced = (np.arange(wanted) + rng.random(wanted) * (index > 0)) / wanted * len(pixels)
            chosen = pixels[spaced.astype(int)] if len(pixels) else pixels
            rows += [(pixel[::-1], weight / wanted, index == 0, allowed) for pixel in chosen]
        xy, weights, on_outline, permitted = map(np.array, zip(*rows, strict=True))
        return Points(self.from_pixels(xy), weights, on_outline, permitted)

    @cached_property
    def _groups(self) -> list[tuple[Array, int, float, Array]]:
        """Pixels, how much more sparsely than the outline they are sampled, weight, and beads."""
        evidence, beads = self.evidence, self.body.beads
        groups = [
            (self._outline(), 1, OUTLINE_WEIGHT, self.active),
            (np.argwhere(self._modelled), 4, INTERIOR_WEIGHT, self.active),
        ]
        for part in np.unique(beads.parts[self.active]):
            sure = np.argwhere(evidence.mask & (evidence.part_odds[..., part] > SURE_PART))
            # A hand or a tail counts for more than its area, but for less than a trunk.
            weight = PART_WEIGHT * min(1, np.sqrt(len(sure) / 0.08) / self.unit)
            groups.append((sure, 7, weight, beads.parts == part))
        return groups

    def _indices(self, *parts: str) -> list[int]:
        return [index for index, part in enumerate(self.body.parts) if part in parts]

    def _cells(self, xy: Array) -> Array:
        cells: Array = xy * [self._cells_per_unit, -self._cells_per_unit] + FIELD_MARGIN
        return cells

    def _small(self, region: Mask) -> Mask:
        size = [int(side / self._cell) + 1 + 2 * FIELD_MARGIN for side in region.shape[::-1]]
        matrix = np.array([[1 / self._cell, 0, FIELD_MARGIN], [0, 1 / self._cell, FIELD_MARGIN]])
        small: Mask = cv2.warpAffine(region.astype(np.float32), matrix, size) > 0.4
        return small

    def _home(self, part: str) -> Mask:
        parts = self._indices(part, "prop", *self.body.template.stand_ins.get(part, ()))
        odds = self.evidence.part_odds[..., parts].sum(-1)
        home: Mask = self._small(self.evidence.mask & (odds > MAYBE_PART)) | self._open
        return home

    def _beyond_the_frame(self) -> Mask:
        """The cells where the body may go on although the picture stops."""
        figure = self._small(self._modelled)
        beyond = np.zeros_like(figure)
        for quarter in range(4 if figure.any() else 0):
            if not np.rot90(self._modelled, quarter)[-FRAME_ROWS:].any():
                continue
            widths = np.rot90(figure, quarter).sum(1)
            last = np.flatnonzero(widths)[-1]
            if widths[last - 1] > CUT_LENGTH * self._cells_per_unit:
                np.rot90(beyond, quarter)[last - 1 :] = True
        if figure.any() and not self.has_legs:
            beyond[int(np.percentile(np.nonzero(figure)[0], 95)) :] = True
        return beyond

    def _outline(self) -> Int[Array, "pixels 2"]:
        """Rows and columns along the drawn edge of the modelled parts."""
        mask = self.evidence.mask.astype(np.uint8)
        contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        xy = np.concatenate(contours)[:, 0].astype(int)
        column, row = self._cells(self.from_pixels(xy)).astype(int).T
        drawn: Array = xy[self._modelled[xy[:, 1], xy[:, 0]] & ~self._open[row, column], ::-1]
        return drawn

    @staticmethod
    def _field(region: Mask) -> Float[Array, "rows columns 3"]:
        """Signed distance to `region` in cells, and its slope across and down."""
        if not region.any():
            return np.zeros((*region.shape, 3), np.float32)
        outside, inside = (
            cv2.distanceTransform(side.astype(np.uint8), cv2.DIST_L2, 5)
            for side in (~region, region)
        )
        distance = cv2.GaussianBlur(np.where(region, 0.5 - inside, outside - 0.5), (0, 0), 0.6)
        return np.stack([distance, *np.gradient(distance)[::-1]], axis=-1)
