"""Draws a ray-cast shot by hand: wobbled lines, textures, and one of several print styles."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.vision.classes import CLASSES, OBJECT_CLASSES
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.shots import Shot
from training.layout.stage import Material, Solid, cast

GROUND = CLASSES.index("ground")
OBJECTS = [CLASSES.index(name) for name in OBJECT_CLASSES]
LUMA = np.array([0.3, 0.55, 0.15], np.float32)
ENDLESS = 1e5
COURSES = {  # A cell's width and height in metres.
    Material.BRICK: (0.42, 0.18),
    Material.PLANK: (0.22, ENDLESS),
    Material.TILE: (0.55, 0.55),
    Material.STRIPE: (ENDLESS, 0.2),
}
STROKE_COUNTS = {
    Material.GRASS: (60, 300, 1500),
    Material.LEAF: (500, 2500, 4000),
    Material.CLOTH: (200, 700, 1500),
    Material.MOTTLE: (50, 300, 900),
    Material.HAIR: (300, 2000),
    Material.PIEBALD: (100, 1200),
    Material.PLAIN: (0, 40, 150),
}
STYLES = (
    "flat",
    "flat",
    "paint",
    "paint",
    "paint",
    "line",
    "line",
    "hatch",
    "tone",
    "tone",
    "halftone",
    "tint",
)


@dataclass(frozen=True)
class Buffers:
    """What lies under each pixel."""

    depth: Array
    normal: Array
    position: Array
    solid: Array
    label: Array
    owner: Array
    part: Array
    material: Array
    colour: Array
    solid_axes: Array


def look(shot: Shot, dice: Dice) -> Buffers:
    """Cast the rays, then wobble them as a hand would; leaves and figures wobble most."""
    solids, view = Solid(*map(np.array, zip(*shot.stage.solids, strict=True))), shot.view
    depth, index, normal = cast(solids, view)

    def per_pixel(values: Array, background: object) -> Array:
        return np.concatenate([values, [background]])[index]

    leafy = cv2.dilate(
        (per_pixel(solids.material, 0) == Material.LEAF).astype(np.float32), np.ones((9, 9))
    )
    alive = cv2.blur(
        np.isin(per_pixel(solids.owner, 0), list(shot.stage.figures)).astype(np.float32), (15, 15)
    )
    wobbles = ((dice(0, 1.8), 35), (leafy * dice(2, 5), 5), (alive * dice(0, 2.2), 16))
    rows, columns = (
        axis + sum(amount * dice.noise(depth.shape, size) for amount, size in wobbles)
        for axis in np.indices(depth.shape, np.float32)
    )
    source = (
        rows.round().astype(int).clip(0, view.height - 1),
        columns.round().astype(int).clip(0, view.width - 1),
    )
    depth, index, normal = depth[source], index[source], normal[source]
    rays = np.dstack(
        [columns - view.width / 2, view.centre_y - rows, np.full_like(rows, view.focal)]
    )
    return Buffers(
        depth=depth,
        normal=normal,
        position=(rays @ view.axes.T) * (depth / view.focal)[..., None] + view.eye,
        solid=index,
        label=per_pixel(solids.label, CLASSES.index("wall" if shot.blank else "sky")),
        owner=per_pixel(solids.owner, 0),
        part=per_pixel(solids.part, 0),
        material=per_pixel(solids.material, Material.PLAIN),
        colour=per_pixel(solids.colour, WHITE).astype(np.float32),
        solid_axes=solids.axes,
    )


def draw(shot: Shot, seen: Buffers, dice: Dice) -> tuple[Array, Array]:
    """The picture, from 0 to 1, and the colour of its paper."""
    colour, ink = seen.colour.copy(), np.zeros(seen.depth.shape, np.float32)
    _backdrop(colour, ink, shot, seen.solid < 0, dice)
    _courses(colour, ink, seen, dice)
    _mottle(colour, seen, dice)
    _strokes(ink, seen, shot.view.focal, dice)
    shade = _shade(seen, dice)
    style = "line" if shot.doodle else dice.pick(*STYLES)
    ink = np.maximum(
        ink * (not shot.doodle),
        _outlines(seen, shot.blank and (shot.doodle or dice.chance(0.6)), dice),
    )
    ink_colour, paper = BLACK, WHITE
    if style in ("line", "hatch", "tone"):
        colour = np.dstack([_monochrome(style, colour @ LUMA, shade, seen, dice)] * 3)
    else:
        colour = _coloured(style, colour, shade, dice)
    if style == "paint":
        hatched = (shade + dice.noise(ink.shape, 10) * 0.15 > 0.55) & (
            _hatching(ink.shape, dice) > 0.5
        )
        ink, ink_colour = np.maximum(ink * dice(0.5, 1), hatched * dice(0, 0.5)), dice.brown() * 0.4
    if style == "halftone":
        ink = np.maximum(
            ink,
            (shade + dice.noise(ink.shape, 6, 20) * 0.12 > dice(0.6, 0.8)) & (seen.label != GROUND),
        )
    if style == "halftone" or dice.chance(0.25):
        paper, fade = dice.colour((0.09, 0.14), (0.1, 0.35), (0.82, 0.98)), dice(0, 0.35)
        colour = (colour * (1 - fade) + fade * (colour @ LUMA)[..., None]) * paper
    return (colour + (ink_colour - colour) * ink[..., None]).astype(np.float32), paper


def _edges(values: Array) -> Array:
    edges = np.zeros(values.shape, bool)
    edges[1:] |= values[1:] != values[:-1]
    edges[:, 1:] |= values[:, 1:] != values[:, :-1]
    return edges


def _backdrop(colour: Array, ink: Array, shot: Shot, empty: Array, dice: Dice) -> None:
    """Sky with clouds or stars, or a flat tone with speed lines."""
    rows, columns = np.indices(ink.shape)
    night = dice.colour((0.55, 0.7), (0, 0.6), (0.1, 0.35))
    day = (
        dice.colour((0.5, 0.62), (0.1, 0.6), (0.75, 1)),
        dice.colour((0, 1), (0, 0.15), (0.55, 0.9)),
    )
    tone = dice.pick(
        *((WHITE, WHITE, BLACK) if shot.blank else (night, *day)), dice.pale(), dice.colour()
    )
    haze = (rows / max(shot.view.horizon_y, shot.view.height * 0.3)).clip(0, 1)[empty, None] * dice(
        0, 0.8
    )
    colour[empty] = tone + (0.95 - tone) * haze
    if shot.blank and dice.chance(0.25):
        across, down = columns - shot.view.width / 2, rows - shot.view.height / 2
        angle = np.arctan2(down, across)
        ink[
            empty
            & (np.sin(angle * 90 + 3 * np.sin(angle * 37)) > 0.85)
            & (np.hypot(across, down) > 150)
        ] = 1
    elif tone is night:
        colour[empty & (dice.noise(ink.shape, 3) > 2.6)] = 0.95
    elif not shot.blank and dice.chance(0.4):
        clouds = empty & (
            dice.noise(ink.shape, 110, 45) + 0.25 * dice.noise(ink.shape, 18) > dice(0.4, 1)
        )
        colour[clouds] = 0.98
        ink[_edges(clouds) & empty] = dice.pick(0, 0.6)


def _courses(colour: Array, ink: Array, seen: Buffers, dice: Dice) -> None:
    """Bricks, planks, tiles and stripes, laid in each solid's own frame."""
    sizes = dice.random.uniform(0.5, 1.6, seen.part.max() + 1)
    drawn, strength = dice.noise(ink.shape, 30) > dice.pick(-9, -9, -0.6, 0.2), dice(0.3, 1)
    for material, (width, height) in COURSES.items():
        where = seen.material == material
        axes = seen.solid_axes[seen.solid[where]]
        size = sizes[seen.part[where]] * np.where(
            seen.label[where] == CLASSES.index("person"), 0.2, 1
        )
        x, y, z = np.einsum("ni,nij->jn", seen.position[where], axes) / size
        sideways, upward, _ = np.abs(np.einsum("ni,nij->jn", seen.normal[where], axes)) > 0.7
        row = np.round(np.where(upward, z, y) / height)
        column = np.round(
            np.where(sideways, z, x) / width + row * 0.5 * (material == Material.BRICK)
        )
        cells = np.zeros(ink.shape, np.float32)
        cells[where] = column * 57 + row * 131
        joints = _edges(cells) & where
        ink[joints & drawn & (cv2.blur(joints.astype(np.float32), (7, 7)) < 0.45)] = strength
        colour[where] *= 1 + dice(0, 0.12) * np.sin(cells[where] * 12.9)[:, None]


def _mottle(colour: Array, seen: Buffers, dice: Dice) -> None:
    shape = seen.depth.shape
    blotches = dice.noise(shape, dice(8, 25), dice(5, 12)) + 0.6 * dice.noise(shape, 3.5)
    strands = dice.noise(shape, 2.5, 25)
    colour[
        (seen.material == Material.PIEBALD)
        & (dice.noise(shape, dice(20, 60)) + 0.15 * blotches > 0.4)
    ] = dice.pick(BLACK, dice.brown(), dice.brown())
    for material, texture, most in (
        (Material.MOTTLE, blotches, 0.15),
        (Material.LEAF, blotches, 0.25),
        (Material.GRASS, blotches, 0.14),
        (Material.HAIR, strands, 0.28),
    ):
        where = seen.material == material
        colour[where] *= 1 + most * dice(0.2, 1) * texture[where][:, None]


def _strokes(ink: Array, seen: Buffers, focal: float, dice: Dice) -> None:
    """Short pen marks: blades, leaves, folds and fur."""
    for material, counts in STROKE_COUNTS.items():
        layer, where = np.zeros(ink.shape, np.uint8), seen.material == material
        points = dice.random.integers(0, ink.shape[::-1], (dice.pick(*counts), 2))
        for point in points[where[points[:, 1], points[:, 0]]]:
            length = min(focal / seen.depth[point[1], point[0]] * 0.1, 22)
            if material == Material.GRASS:
                marks = [
                    [[blade * 0.2, 0], [blade * 0.4 + dice(-0.4, 0.4), -dice(0.4, 1.2)]]
                    for blade in (-1, 0, 1)
                ]
            elif material == Material.LEAF:
                marks = [dice.random.uniform(-0.7, 0.7, (4, 2)).cumsum(0) * max(1, 5 / length)]
            elif seen.label[point[1], point[0]] == GROUND:
                marks = [[[0, 0], [dice(0.5, 3), dice.normal(0.05)]]]
            else:
                step = np.array([dice.normal(0.6), 1]) * dice(0.3, 1.2)
                marks = [[step * 0, step + dice.normal(0.2), step * 2]]
            cv2.polylines(
                layer,
                list((point + np.array(marks) * length).astype(np.int32)),
                False,
                dice(128, 255),
            )
        np.maximum(ink, layer * where / np.float32(255), out=ink)


def _shade(seen: Buffers, dice: Dice) -> Array:
    light = np.array([dice(-1, 1), dice(0.4, 1), -dice(0.2, 1)], np.float32)
    shade = (0.5 - 0.6 * seen.normal @ (light / np.linalg.norm(light))).clip(0, 1) * (
        seen.solid >= 0
    )
    on_ground, shadows = seen.label == GROUND, np.zeros(shade.shape, np.uint8)
    shade[on_ground] *= 0.4
    for owner in np.unique(seen.owner[np.isin(seen.label, OBJECTS)]) if dice.chance(0.6) else ():
        x, y, width, height = cv2.boundingRect((seen.owner == owner).astype(np.uint8))
        centre = (int(x + width * (0.5 - light[0] * 0.3)), y + height - 3)
        cv2.ellipse(shadows, centre, (int(width * 0.65), width // 10 + 2), 0, 0, 360, 1, -1)
    shade[on_ground & (shadows > 0) & (seen.material.max() != Material.STICK)] = 0.9
    return shade


def _outlines(seen: Buffers, objects_only: bool, dice: Dice) -> Array:
    is_object = np.isin(seen.label, OBJECTS)
    creases = sum(
        np.abs(seen.normal - np.roll(seen.normal, 1, axis)).sum(2) > 0.8 for axis in (0, 1)
    )
    lines = (_edges(seen.part) | (creases > 0)) & (
        dice.noise(is_object.shape, 12) > dice.pick(-9, -9, -1.2)
    )
    lines = (lines & (is_object | (not objects_only))).astype(np.float32)
    bold = cv2.dilate(lines, np.ones((dice.pick(1, 2, 2, 3),) * 2))
    contours = cv2.dilate(
        _edges(seen.owner * is_object).astype(np.float32), np.ones((dice.count(1, 3),) * 2)
    )
    return np.maximum(np.where(seen.depth < 12, bold, lines), contours)


def _hatching(shape: tuple[int, ...], dice: Dice) -> Array:
    rows, columns = np.indices(shape, np.float32)
    angle = dice(0.4, 2.7)
    across = columns * np.cos(angle) + rows * np.sin(angle) + dice.noise(shape, 20) * 0.8
    return np.sin(across * 2 * np.pi / dice(3.5, 7))


def _dots(shape: tuple[int, ...], dice: Dice) -> Array:
    rows, columns = np.indices(shape, np.float32) * dice(1.1, 1.7)
    return np.sin(columns) * np.sin(rows)


def _monochrome(style: str, light: Array, shade: Array, seen: Buffers, dice: Dice) -> Array:
    grey = np.ones_like(light)
    if style == "hatch":
        darkness = ((1 - light) * 0.6 + shade * 0.7 + dice.noise(light.shape, 25) * 0.08) * (
            seen.solid >= 0
        )
        for level in (0.5, 0.75):
            grey[(darkness > level) & (_hatching(light.shape, dice) > 0.4)] = 0.2
    if style == "tone":
        grey = (light * dice(1.1, 1.7) - 0.25 * (shade > 0.5)).clip(0, 1)
        grey = np.round(grey * 4) / 4 if dice.chance(0.5) else grey
        grey = grey + (grey < 0.95) * dice(0, 0.2) * _dots(light.shape, dice)
    grey[(light < dice(0.15, 0.42)) & (np.isin(seen.label, OBJECTS) | dice.chance(0.25))] = 0.08
    return grey


def _coloured(style: str, colour: Array, shade: Array, dice: Dice) -> Array:
    colour = colour * (1 - dice(0.1, 0.55) * (shade if style == "paint" else shade > 0.5))[
        ..., None
    ].astype(np.float32)
    if style == "paint":
        wash = np.dstack([dice.noise(shade.shape, 30) for _ in range(3)]) * dice(0.005, 0.035)
        grain = dice.noise(shade.shape, dice(3, 12))[..., None] * dice(0.02, 0.1)
        return cv2.GaussianBlur(colour, (0, 0), dice(0.5, 1.3)) * (1 + wash + grain)
    if style == "halftone":
        misprinted = np.roll(colour, (dice.count(-2, 2), dice.count(-2, 2)), (0, 1))
        return misprinted + dice(0.08, 0.2) * _dots(shade.shape, dice)[..., None] * (
            1.1 - misprinted
        )
    if style == "tint":
        tint = dice.colour((0, 1), (0.4, 0.8), (0.7, 1))
        return colour * 0.25 + 0.75 * tint * (0.35 + 0.8 * colour @ LUMA)[..., None]
    return colour
