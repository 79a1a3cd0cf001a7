"""Where the camera is, and where the ground ends: all that turns pixels into metres."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Mask
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import Plane, Points, Positions
from inkwalk.schema import PanelCamera
from inkwalk.world.survey.drawing import Drawing
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.wall_foot import ceiling_rise, find_wall_foot, no_higher_than
from inkwalk.world.survey.yardstick import (
    EYE_HEIGHT,
    TALLEST_PERSON,
    USUAL_HEIGHTS,
    highest_head,
    likely_height,
    scaled_by,
    standing_figure,
)

FIGURE_DISTANCE = 3.8
"""Near enough to fill the reader's view, far enough to walk up to."""
FOCAL_RANGE = (0.85, 1.6)
"""In long sides of the panel."""
WALL_RANGE = (3.2, 11.0)
FARTHEST_HORIZON = 22.0
FARTHEST_GIVEN = 40.0
"""For a ground line that the reader placed. The sky hangs just beyond."""
ENDLESS = 150.0
"""The depth given to ground at and above the horizon."""
MOST_STRETCH, LEAST_ZOOM = 3.0, 0.72
WIDEST_LENS = 0.5
"""Of the usual widest."""
NEAREST_SIDE_WALL = 2.0
GIVEN_EYE_RANGE = (0.6, 3.0)
"""Under a horizon that the reader placed."""
DEEPEST = 2.5
"""A wall is at most this many times as far off as the figure before it."""
DEEPEST_CORRIDOR = 3.0
LEAST_FLOOR = 0.05


@dataclass(frozen=True)
class Perspective:
    """The panel's camera in the drawing's pixels, and the foot of the wall that it faces."""

    size: tuple[int, int]
    focal: float
    horizon: float
    eye_height: float
    wall_foot: Points
    """Corners from the left edge to the right. Below the picture where it shows no floor."""
    ceiling: float | None = None
    """Its height, where the panel shows one."""

    @property
    def shows_floor(self) -> bool:
        return bool(self.wall_foot[:, 1].min() < self.size[1])

    def ground_depth(self, rows: Array | float) -> Array:
        scale = self.focal * self.eye_height
        return np.asarray(scale / np.maximum(rows - self.horizon, scale / ENDLESS))

    def foot_row(self, columns: Array | float) -> Array:
        return np.asarray(np.interp(columns, *self.wall_foot.T))

    def wall_depth(self, columns: Array | float) -> Array:
        return self.ground_depth(self.foot_row(columns))

    def backdrop_depth(self, pixels: Points) -> Array:
        """Of the wall, or of the ceiling where that is nearer."""
        depths = self.wall_depth(pixels[:, 0])
        if self.ceiling is None:
            return depths
        above = np.maximum(self.horizon - pixels[:, 1], 1e-3)
        return np.asarray(np.minimum(depths, self.focal * (self.ceiling - self.eye_height) / above))

    def depths(self) -> Plane:
        """At every pixel, of the ground or the backdrop."""
        rows, columns = np.indices(self.size[::-1]).reshape(2, -1) + 0.5
        backdrop = self.backdrop_depth(np.column_stack([columns, rows]))
        return np.asarray(np.minimum(backdrop, self.ground_depth(rows)).reshape(self.size[::-1]))

    def ground_mask(self) -> Mask:
        width, height = self.size
        return np.arange(height)[:, None] + 0.5 > self.foot_row(np.arange(width) + 0.5)

    def unproject(self, pixels: Points, depths: Float[Array, " points"]) -> Positions:
        reach = depths / self.focal
        x = (pixels[:, 0] - self.size[0] / 2) * reach
        return np.column_stack(
            [x, self.eye_height - (pixels[:, 1] - self.horizon) * reach, -depths]
        )

    def project(self, positions: Positions) -> Points:
        """What is behind the camera lands far outside the picture."""
        zoom = self.focal / np.maximum(-positions[:, 2], 1e-4)
        x = self.size[0] / 2 + positions[:, 0] * zoom + 1e7 * (positions[:, 2] >= 0)
        return np.column_stack([x, self.horizon + (self.eye_height - positions[:, 1]) * zoom])

    def inset(self, positions: Positions) -> Float[Array, " points"]:
        """How many pixels inside the picture's edge each lands; negative outside."""
        (x, y), (width, height) = self.project(positions).T.astype(float), self.size
        return np.asarray(np.minimum(np.minimum(x, width - x), np.minimum(y, height - y)))

    def sees(self, positions: Positions, margin: Array | float = 0.0) -> Bool[Array, " points"]:
        """Whether the picture holds anything within `margin` metres of each."""
        reach = margin * self.focal / np.maximum(-positions[:, 2], 0.3)
        return np.asarray(self.inset(positions) > -reach)

    def on_page(self, size: tuple[int, int]) -> PanelCamera:
        scale = max(size) / max(self.size)
        return PanelCamera(
            size=size,
            focal=self.focal * scale,
            principal=(size[0] / 2, self.horizon * scale),
            eye_height=self.eye_height,
        )


def find_perspective(drawing: Drawing) -> Perspective:
    width, height = drawing.size
    figure = standing_figure(drawing)
    if drawing.ground_y is None:
        foot = find_wall_foot(drawing, figure)
        back = float(foot[:, 1].min())
        if figure is None and (back > (1 - LEAST_FLOOR) * height or drawing.kind == "close_up"):
            return _floorless(drawing)
    elif (back := drawing.ground_y) < height:
        foot = np.array([[0, back], [width, back]])
        figure = figure if figure and row_range(figure.mask)[1] > back else None
    else:
        return _floorless(drawing)
    open_sky = _open_sky(drawing, back)
    deepest = DEEPEST_CORRIDOR if len(foot) > 3 and drawing.kind == "indoors" else DEEPEST
    anchor = row_range(figure.mask)[1] if figure else (back + height) / 2
    horizon, eye_height = _eye(drawing, figure, back, np.inf if open_sky else deepest)
    farthest = FARTHEST_HORIZON if open_sky or drawing.feet is not None else WALL_RANGE[1]
    if drawing.ground_y is not None:
        farthest = FARTHEST_GIVEN
    elif figure and not open_sky:
        foot = no_higher_than(foot, horizon + (anchor - horizon) / deepest)
    lenses = np.multiply(FOCAL_RANGE, max(width, height))
    focal = float(np.clip(FIGURE_DISTANCE * (anchor - horizon) / eye_height, *lenses))
    # A side wall is drawn narrow, and a longer lens would draw it out into a blur.
    focal *= float(np.clip(MOST_STRETCH / _stretch(foot, horizon, focal), LEAST_ZOOM, 1))
    focal = max(focal, WALL_RANGE[0] * (foot[:, 1].min() - horizon) / eye_height)
    if drawing.ground_y is not None:
        # The lens widens to keep that line within reach, and failing that the horizon rises.
        widest = WIDEST_LENS * lenses[0] if drawing.horizon_is_given else focal
        focal = min(focal, max(widest, farthest * (back - horizon) / eye_height))
        horizon = min(horizon, back - focal * eye_height / farthest)
    foot = no_higher_than(foot, horizon + focal * eye_height / farthest)
    foot[:, 1] = foot[:, 1].clip(None, horizon + focal * eye_height / NEAREST_SIDE_WALL)
    ceiling = ceiling_rise(drawing, horizon, foot, eye_height)
    return Perspective(drawing.size, focal, horizon, eye_height, foot, ceiling)


def _stretch(foot: Points, horizon: float, focal: float) -> float:
    """How many times as long as it is drawn the most slanting wall is, on average."""
    drops = np.log((foot[:, 1] - horizon).clip(1))
    return float(max(1, (focal * np.abs(np.diff(drops)) / np.diff(foot[:, 0])).max()))


def _eye(
    drawing: Drawing, figure: Cutout | None, back: float, deepest: float
) -> tuple[float, float]:
    """The horizon and the eye's height, for ground that ends at the row `back`."""
    height = drawing.size[1]
    if drawing.horizon_is_given:
        horizon = drawing.horizon_y
        limit = back if drawing.ground_y is not None else (1 - LEAST_FLOOR) * height
        horizon = min(horizon, limit - 0.02 * height)
        top, foot = row_range(figure.mask) if figure else (0, -np.inf)
        if figure is None or foot <= horizon:
            return horizon, EYE_HEIGHT
        eye_height = likely_height(figure, horizon) * (foot - horizon) / (foot - top)
        return horizon, float(np.clip(eye_height, *GIVEN_EYE_RANGE))
    horizon = min(drawing.horizon_y, back - 0.1 * height)
    if np.isinf(deepest):
        horizon = back - 0.03 * height
    if figure:
        lowest = back - max(0.03 * height, (row_range(figure.mask)[1] - back) / (deepest - 1))
        return scaled_by(figure, horizon, lowest)
    if (head := highest_head(drawing)) is not None:
        # Eyes are about level with the heads, whether or not the feet are in the picture.
        horizon = float(
            np.clip(horizon, head - 0.5 * (height - head), head + 0.2 * (height - head))
        )
    return horizon, EYE_HEIGHT


def _open_sky(drawing: Drawing, back: float) -> bool:
    band = slice(max(0, round(back - 0.2 * drawing.size[1])), max(1, round(back)))
    free = (drawing.shown & ~drawing.covered())[band]
    return bool(free.any() and drawing.classes["sky"][band][free].mean() > 0.35)


def _floorless(drawing: Drawing) -> Perspective:
    """The whole picture stands upright, a little off the ground and at a comfortable distance."""
    width, height = drawing.size
    has_figure = bool(drawing.actors) or any(c.kind in USUAL_HEIGHTS for c in drawing.cutouts)
    is_view = drawing.kind == "outdoors" and not has_figure
    tall = 4.5 if is_view else 2.5
    per_metre = max(height / tall, width / (2.4 * tall))
    if (head := highest_head(drawing)) is not None:
        per_metre = max(per_metre, (height - head) / (TALLEST_PERSON - 0.1))
    lift = 0.02 if is_view else max(0.2, EYE_HEIGHT - 0.55 * height / per_metre)
    foot = height + lift * per_metre
    eye_height = EYE_HEIGHT
    if drawing.horizon_is_given:
        foot = max(foot, drawing.horizon_y + GIVEN_EYE_RANGE[0] * per_metre)
        eye_height = (foot - drawing.horizon_y) / per_metre
    depth = max(3.7, 0.95 * max(width, height) / per_metre)
    wall_foot = np.array([[0, foot], [width, foot]])
    return Perspective(
        drawing.size, depth * per_metre, foot - eye_height * per_metre, eye_height, wall_foot
    )
