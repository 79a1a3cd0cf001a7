"""The ground plan, and everything else that the builders of a world's parts share."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.comic.scene_types import LayoutClass
from inkwalk.ink.rasters import Points, Positions, as_picture, blur, lightness, shrink, strongest
from inkwalk.splats import Gaussians
from inkwalk.vision.nouns import ENTRIES
from inkwalk.world.survey.drawing import Drawing, prepare_drawing
from inkwalk.world.survey.perspective import Perspective, find_perspective
from inkwalk.world.survey.style import Style, find_style
from inkwalk.world.survey.water import shorelines

Setting = Literal["landscape", "room", "stage"]

INDOORS = {noun for group, noun, _ in ENTRIES if group == "indoors"}
YARD_RADIUS = 8.5
"""The reader stays this near the middle, however far off the drawn wall is."""
WALL_CLEARANCE = 0.5
GARDEN_PLANTS = 0.02
"""Green ground with this share of plants is out of doors, however closely it is fenced."""
OPEN_AIR = 0.06
"""A close view with less sky and greenery than this is taken to be in a room."""
LEAST_SCENERY = 0.45
"""Without a floor, a panel with less scenery than this is shown as a picture on a stage."""
BLANK = 0.025
"""With less than this share of its background off one colour, a panel shows no place at all."""
PORTRAIT = 0.25
"""A figure that fills this much of a panel is too large to stand in a borrowed place."""


@dataclass(frozen=True)
class Outline:
    """A closed line on the ground, as x and z, running clockwise when seen from above."""

    corners: Points

    @cached_property
    def marks(self) -> Float[Array, " corners"]:
        """The distance along the line at each corner, and back at the first."""
        steps = np.linalg.norm(np.roll(self.corners, -1, axis=0) - self.corners, axis=1)
        return np.concatenate([[0], np.cumsum(steps)])

    @property
    def length(self) -> float:
        return float(self.marks[-1])

    def at(self, along: Array, outwards: Array | float = 0.0) -> Points:
        ahead = self._on_line(along + 0.15) - self._on_line(along - 0.15)
        normals = ahead[:, ::-1] * [1, -1] / np.linalg.norm(ahead, axis=1, keepdims=True)
        return np.asarray(self._on_line(along) + normals * np.reshape(outwards, (-1, 1)))

    def upright(self, points: Points, behind: Array) -> Positions:
        """A wall on the line. `points` are distances along it, and heights."""
        x, z = self.at(points[:, 0], behind).T
        return np.column_stack([x, points[:, 1], z])

    def clearance(self, point: Array) -> float:
        """How far inside a point is; negative outside."""
        corners = self.corners.astype(np.float32)
        return cv2.pointPolygonTest(corners, (float(point[0]), float(point[1])), True)

    def _on_line(self, along: Array) -> Points:
        closed = np.vstack([self.corners, self.corners[:1]])
        wrapped = along % self.length
        return np.column_stack([np.interp(wrapped, self.marks, axis) for axis in closed.T])


@dataclass(frozen=True)
class Site:
    drawing: Drawing
    view: Perspective
    style: Style
    setting: Setting
    walls: Outline
    """It starts with the drawn wall, from the picture's left edge to its right."""
    yard: Outline
    """Where the reader may walk."""
    lender: "Site | None" = None
    """The panel whose setting a blank one or a close-up borrows."""

    @cached_property
    def water(self) -> list[Points]:
        """The shores of drawn water, as x and z."""
        drawing = self.drawing
        return shorelines(drawing.water, drawing.covered() | drawing.erased, self.view)

    @property
    def drawn_length(self) -> float:
        return float(self.walls.marks[len(self.view.wall_foot) - 1])

    @property
    def drawn_height(self) -> float:
        """Of the picture's top edge, on the drawn wall where that is highest."""
        if self.view.ceiling is not None:
            return self.view.ceiling
        columns = self.view.wall_foot[:, 0]
        top = self.view.unproject(columns[:, None] * [1, 0], self.view.wall_depth(columns))
        return float(top[:, 1].max())

    @property
    def middle(self) -> Float[Array, "2"]:
        return np.asarray((self.yard.corners.min(0) + self.yard.corners.max(0)) / 2)

    def unseen(self, splats: Gaussians) -> Gaussians:
        """Those that would not hide any of the drawing from the panel's camera."""
        reach = 1.5 * strongest(splats.axes.reshape(-1, 9)[:, :6])
        return splats[~self.view.sees(splats.means, reach)]


def lay_out(drawing: Drawing, view: Perspective) -> Site:
    style = find_style(drawing, view.ground_mask())
    setting, lender = _setting(drawing, view, style), None
    if setting == "stage" and drawing.borrowed and not _is_portrait(drawing, view):
        lent = prepare_drawing(replace(drawing.borrowed[0], borrowed=[]))
        lender = lay_out(lent, find_perspective(lent))
        setting = lender.setting
    drawn = view.unproject(view.wall_foot, view.ground_depth(view.wall_foot[:, 1]))[:, ::2]
    walls = Outline(np.vstack([drawn, _other_walls(drawn, setting)]))
    middle = np.array([0, max(drawn[:, 1].min(), -10) / 2 + 1])
    offsets = walls.at(np.arange(0, walls.length, 0.25)) - middle
    radii = np.linalg.norm(offsets, axis=1, keepdims=True)
    reach = np.inf if setting == "room" else YARD_RADIUS
    yard = Outline(middle + offsets / radii * np.minimum(radii - WALL_CLEARANCE, reach))
    return Site(drawing, view, style, setting, walls, yard, lender)


def on_ground(points: Points, heights: Array | float = 0.0) -> Positions:
    return np.column_stack([points[:, 0], np.broadcast_to(heights, len(points)), points[:, 1]])


def _setting(drawing: Drawing, view: Perspective, style: Style) -> Setting:
    def share(*names: LayoutClass) -> float:
        return float(drawing.share(*names)[drawing.inside].mean())

    if _is_blank(drawing):
        return "stage"
    if view.shows_floor and style.grassy and share("plant") > GARDEN_PLANTS:
        return "landscape"
    if drawing.kind == "indoors":
        return "room"
    if drawing.kind == "close_up" and drawing.setting in INDOORS and view.shows_floor:
        return "room"
    if view.shows_floor:
        walled_in = drawing.kind == "close_up" and share("sky", "plant") < OPEN_AIR
        return "room" if walled_in else "landscape"
    scenic = drawing.kind == "outdoors" and share("wall", "sky", "plant", "ground") > LEAST_SCENERY
    return "landscape" if scenic else "stage"


def _is_blank(drawing: Drawing) -> bool:
    free = shrink(drawing.shown & ~drawing.covered(), 0.02 * drawing.span)[::3, ::3]
    picture = blur(as_picture(drawing.image[::3, ::3]), 0.7)
    if not free.any():
        return False
    colours = picture[free]
    usual = colours[np.argsort(lightness(colours))[len(colours) // 2]]
    marked = (strongest(picture - usual) > 0.08)[free].mean()
    return bool(marked < BLANK * (4 if drawing.setting == "blank" else 1))


def _is_portrait(drawing: Drawing, view: Perspective) -> bool:
    figures = [one.mask.mean() for one in drawing.cutouts if one.kind in ("person", "animal")]
    return not view.shows_floor and max(figures, default=0) > PORTRAIT


def _other_walls(drawn: Points, setting: Setting) -> Points:
    """From the drawn wall's right end, round behind the camera, to its left end."""
    depth = -drawn[:, 1].min()
    (left_x, left_z), (right_x, right_z) = drawn[0], drawn[-1]
    if setting == "room":
        side, rear = max(right_x + 1.6, 1.6 - left_x, 4.2), max(3.2, 7.2 + max(left_z, right_z))
    else:
        side, rear = max(right_x + 3, 3 - left_x, 7.0, 0.85 * depth), max(7.5, 0.75 * depth)
    corners = np.array([[side, right_z], [side, rear], [-side, rear], [-side, left_z]])
    if setting == "room":
        return corners
    path = np.vstack([drawn[-1], corners, drawn[0]])
    for _ in range(4):
        cuts = [0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]]
        path = np.vstack([path[0], np.stack(cuts, axis=1).reshape(-1, 2)[1:-1], path[-1]])
    return np.asarray(path[1:-1])
