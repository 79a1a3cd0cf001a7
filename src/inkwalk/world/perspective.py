"""Where the camera is, and where the ground ends: all that turns pixels into metres."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Mask
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import Points, Positions, grow, resize, union
from inkwalk.schema import PanelCamera
from inkwalk.world.drawing import Drawing

USUAL_HEIGHTS = {"person": 1.6, "animal": 0.7}
TALL_ANIMALS = {"horse": 1.9, "cow": 1.4, "elephant": 2.8, "bear": 1.3, "giraffe": 3.5}
TALLEST_PERSON = 1.9
EYE_HEIGHT = 1.5
EYE_RANGE = (1.15, 1.65)
FIGURE_DISTANCE = 3.8
"""Near enough to fill the reader's view, far enough to walk up to."""
FOCAL_RANGE = (0.85, 1.6)
"""In long sides of the panel."""
WALL_RANGE = (3.2, 11.0)
FARTHEST_HORIZON = 22.0
DEEPEST = 2.5
"""A wall is at most this many times as far off as the figure before it."""
GRID = 48
SIDE_WALL_GAIN = 0.012
"""A slanting wall must explain this much more of the panel than a straight one."""
LARGEST_SHARE = 0.5
SMALLEST_FIGURE = 0.85
"""Of life size. Ground that would make a figure smaller than this is really upright."""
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

    @property
    def shows_floor(self) -> bool:
        return bool(self.wall_foot[:, 1].min() < self.size[1])

    def ground_depth(self, rows: Array | float) -> Array:
        return np.asarray(self.focal * self.eye_height / np.maximum(rows - self.horizon, 1e-3))

    def foot_row(self, columns: Array | float) -> Array:
        return np.asarray(np.interp(columns, *self.wall_foot.T))

    def wall_depth(self, columns: Array | float) -> Array:
        return self.ground_depth(self.foot_row(columns))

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
        pixels = self.project(positions)
        return np.asarray(np.minimum(pixels, self.size - pixels).min(axis=1))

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
    figure = _standing_figure(drawing)
    wall_foot = _wall_foot(drawing, figure)
    back = float(wall_foot[:, 1].min())
    if figure is None and (back > (1 - LEAST_FLOOR) * height or drawing.kind == "close_up"):
        return _floorless(drawing)
    horizon, eye_height = min(drawing.horizon_y, back - 0.1 * height), EYE_HEIGHT
    open_sky = _open_sky(drawing, back)
    if open_sky:
        horizon = back - 0.03 * height
    anchor = (back + height) / 2
    if figure is None and (head := _highest_head(drawing)) is not None:
        horizon = min(horizon, head + 0.2 * (height - head))
    if figure:
        anchor = row_range(figure.mask)[1]
        lowest = back - max(0.03 * height, 0.0 if open_sky else (anchor - back) / (DEEPEST - 1))
        horizon, eye_height = _scaled_by(figure, horizon, lowest)
        if not open_sky:
            wall_foot[:, 1] = wall_foot[:, 1].clip(horizon + (anchor - horizon) / DEEPEST, None)
    nearest, farthest = WALL_RANGE
    farthest = FARTHEST_HORIZON if open_sky else farthest
    lenses = np.multiply(FOCAL_RANGE, max(width, height))
    focal = float(np.clip(FIGURE_DISTANCE * (anchor - horizon) / eye_height, *lenses))
    focal = max(focal, nearest * (wall_foot[:, 1].min() - horizon) / eye_height)
    wall_foot[:, 1] = wall_foot[:, 1].clip(
        horizon + focal * eye_height / farthest, horizon + focal * eye_height / nearest
    )
    return Perspective(drawing.size, focal, horizon, eye_height, wall_foot)


def row_range(mask: Mask) -> tuple[int, int]:
    rows = np.flatnonzero(mask.any(axis=1))
    return int(rows[0]), int(rows[-1]) + 1


def rests_on(mask: Mask, below: Mask) -> bool:
    """Whether `mask` ends in a wide cut against `below`, rather than in feet of its own."""
    top, bottom = row_range(mask)
    reach = max(3, round(0.025 * np.sqrt(mask.size)))
    columns = np.flatnonzero(mask.any(axis=0))
    lowest = mask.shape[0] - 1 - mask[::-1, columns].argmax(axis=0)
    under = np.pad(below, ((0, reach), (0, 0)), "edge")[lowest + reach, columns]
    cut = under & (lowest > bottom - 0.12 * (bottom - top))
    return bool(cut.mean() > 0.3)


def can_stand(mask: Mask, inside: Mask) -> bool:
    """False for a cutout that is the picture itself, rather than something in it."""
    (top, bottom), (left, right) = row_range(mask), row_range(mask.T)
    (first, last), (start, end) = row_range(inside), row_range(inside.T)
    tall, wide = (bottom - top) / (last - first), (right - left) / (end - start)
    fills = mask.sum() / inside.sum()
    if bottom < last - 0.03 * (last - first):
        return bool(fills < 1.3 * LARGEST_SHARE)
    return bool(wide < 0.92 and fills < LARGEST_SHARE and (tall < 0.98 or fills < 0.25))


def beyond_frame(drawing: Drawing) -> Mask:
    outside = ~drawing.inside
    outside[-1] = True
    return outside


def _standing_figure(drawing: Drawing) -> Cutout | None:
    """The hero, or else the largest figure, provided that its feet are in the picture."""
    figures = sorted([*drawing.extras, *drawing.cutouts], key=lambda cutout: -cutout.mask.sum())[:3]
    hiding = beyond_frame(drawing)
    # People vary less in size than animals do, so a person as large as the hero measures better.
    people = [c for c in figures if c.kind == "person"]
    if drawing.hero and drawing.hero.kind == "animal":
        figures = [
            *(c for c in people if c.mask.sum() > 0.7 * drawing.hero.mask.sum()),
            drawing.hero,
            *figures,
        ]
    elif drawing.hero:
        figures.insert(0, drawing.hero)
    for figure in figures:
        if figure.kind not in USUAL_HEIGHTS or rests_on(figure.mask, hiding):
            continue
        bottom = row_range(figure.mask)[1]
        feet = grow(figure.mask, 0.05 * drawing.span) & ~figure.mask
        feet[: bottom - round(0.04 * drawing.span)] = False
        on_ground = feet.any() and drawing.classes["ground"][feet].mean() > 0.25
        in_the_open = drawing.kind != "close_up" and not rests_on(
            figure.mask, grow(drawing.covered(), 0.02 * drawing.span)
        )
        if on_ground or (figure is drawing.hero and in_the_open):
            return figure
    return None


def _wall_foot(drawing: Drawing, figure: Cutout | None) -> Points:
    """The level line, bent towards the viewer at either side, that best parts ground from rest."""
    width, height = drawing.size
    free = drawing.shown & ~drawing.covered()
    ground = resize(drawing.classes["ground"] * free, (GRID, GRID))
    upright = drawing.share("wall", "sky", "ceiling") + 0.7 * drawing.classes["plant"]
    fixed = [c.mask for c in drawing.cutouts if not can_stand(c.mask, drawing.inside)]
    upright = resize(upright * free + 3 * union(fixed, np.zeros_like(free)), (GRID, GRID))
    costs = np.cumsum(np.vstack([np.zeros(GRID), ground - upright]), 0)
    lowest = GRID
    if figure:
        top, bottom = row_range(figure.mask)
        lowest = int((bottom - 0.14 * (bottom - top)) / height * GRID)
    fits = []
    for row in range(lowest, -1, -1):
        (left_cost, left), (right_cost, right) = _side(costs, row), _side(costs[:, ::-1], row)
        if left[0] + right[0] <= GRID:
            fits.append((costs[row].sum() + left_cost + right_cost, -row, left, right))
    _, raised, left, right = min(fits, default=(0.0, -lowest, (0, lowest), (0, lowest)))
    corners = [(0, left[1]), (left[0], -raised), (GRID - right[0], -raised), (GRID, right[1])]
    scaled = np.array(list(dict.fromkeys(corners)), float) / GRID * (width, height)
    if figure:
        column = np.nonzero(figure.mask)[1].mean()
        if np.interp(column, *scaled.T) > (lowest + 1) / GRID * height:
            return np.array([[0, -raised * height / GRID], [width, -raised * height / GRID]])
    return np.asarray(scaled)


def _side(costs: Array, row: int) -> tuple[float, tuple[int, int]]:
    """The best left wall: what it saves, the column where it starts, and its row at the edge."""
    best = (0.0, (0, row))
    for corner in range(8, GRID // 2 + 1, 4):
        columns = np.arange(corner)
        for edge in range(row + 4, GRID + 1, 4):
            rows = np.rint(edge + (row - edge) * (columns + 0.5) / corner).astype(int)
            cost = (costs[rows, columns] - costs[row, columns]).sum() + SIDE_WALL_GAIN * GRID**2
            best = min(best, (float(cost), (corner, edge)))
    return best


def _highest_head(drawing: Drawing) -> int | None:
    people = [c for c in (*drawing.actors, *drawing.cutouts) if c.kind == "person"]
    return min((row_range(person.mask)[0] for person in people), default=None)


def _open_sky(drawing: Drawing, back: float) -> bool:
    band = slice(max(0, round(back - 0.2 * drawing.size[1])), max(1, round(back)))
    free = (drawing.shown & ~drawing.covered())[band]
    return bool(free.any() and drawing.classes["sky"][band][free].mean() > 0.35)


def _scaled_by(figure: Cutout, horizon: float, lowest: float) -> tuple[float, float]:
    """The horizon and eye height nearest the guess at which the figure has a likely size."""
    top, foot = row_range(figure.mask)
    usual = TALL_ANIMALS.get(figure.label, USUAL_HEIGHTS[figure.kind])
    # Animals vary more in size than people, and a larger one makes a larger picture to walk in.
    most = 1.5 if figure.kind == "animal" else 1.1
    per_eye = (foot - top) / max(foot - horizon, 1.0)
    metres = float(np.clip(EYE_HEIGHT * per_eye, 0.95 * usual, most * usual))
    eye_height = float(np.clip(metres / per_eye, *EYE_RANGE))
    highest = foot - EYE_RANGE[1] * (foot - top) / (SMALLEST_FIGURE * usual)
    horizon = min(foot - eye_height * (foot - top) / metres, max(lowest, highest))
    return horizon, float(np.clip(metres * (foot - horizon) / (foot - top), *EYE_RANGE))


def _floorless(drawing: Drawing) -> Perspective:
    """The whole picture stands upright, a little off the ground and at a comfortable distance."""
    width, height = drawing.size
    has_figure = bool(drawing.actors) or any(c.kind in USUAL_HEIGHTS for c in drawing.cutouts)
    is_view = drawing.kind == "outdoors" and not has_figure
    tall = 4.5 if is_view else 2.5
    per_metre = max(height / tall, width / (2.4 * tall))
    if (head := _highest_head(drawing)) is not None:
        per_metre = max(per_metre, (height - head) / (TALLEST_PERSON - 0.1))
    lift = 0.02 if is_view else max(0.2, EYE_HEIGHT - 0.55 * height / per_metre)
    foot = height + lift * per_metre
    depth = max(3.7, 0.95 * max(width, height) / per_metre)
    wall_foot = np.array([[0, foot], [width, foot]])
    return Perspective(
        drawing.size, depth * per_metre, foot - EYE_HEIGHT * per_metre, EYE_HEIGHT, wall_foot
    )
