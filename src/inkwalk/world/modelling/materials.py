"""What invented things are made of: the panel's pen, its paints and its textures."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
from skimage.morphology import skeletonize

from inkwalk.arrays import Array, Mask
from inkwalk.comic.scene_types import LayoutClass, Scene
from inkwalk.ink.rasters import (
    Picture,
    Plane,
    Tint,
    as_picture,
    blur,
    box_round,
    grow,
    lightness,
    mix,
    resize,
    shrink,
    union,
)
from inkwalk.world.drawn.background import Background
from inkwalk.world.painting.grain import Grain, find_grain, ruled_grain
from inkwalk.world.survey.site import Site
from inkwalk.world.survey.style import Style, Tints, clusters, commonest, foliage_tints

Stuff = Literal["plain", "ground", "wall", "wood", "stone", "leaf"]
Paint = Literal["wood", "bark", "stone", "plaster", "roof", "iron", "straw", "glass", "earth"]

USUAL_PAINTS: dict[Paint, tuple[float, float, float]] = {
    "wood": (0.68, 0.57, 0.42),
    "bark": (0.58, 0.5, 0.4),
    "stone": (0.68, 0.67, 0.62),
    "plaster": (0.9, 0.86, 0.76),
    "roof": (0.62, 0.33, 0.25),
    "iron": (0.26, 0.3, 0.33),
    "straw": (0.82, 0.72, 0.42),
    "glass": (0.45, 0.55, 0.62),
    "earth": (0.78, 0.68, 0.5),
}
"""Each is replaced by the nearest colour that the artist used."""
OWN_HUE = 0.35
VIEWING_DISTANCE = 4.5
"""A drawn line is taken to be as thick as it would be on something this far off."""
PIXEL_RANGE = (0.0036, 0.0062)
PEN_RANGE = (0.008, 0.015)
LINE_CONTRAST = 0.16
TONED = 0.04
"""A black-and-white panel with less flat grey than this shades with the pen alone."""
SPARSE = (0.12, 0.002)
"""The most of a stick-figure panel that is inked at all, and that is solid black."""
OUTLINE_SPAN = 50
"""In pixels. A strong line that runs further on a wall draws a thing, not a texture."""
AMPLE = 0.04
DENSE = 1200
BOLDEST = {"ground": (0.14, 1.0), "leaf": (1.0, 1.0), "wall": (0.06, 0.4)}
"""The strongest mark, as a share of the paint's lightness: from a scrap, and from a sure sample."""
BARE = 15
"""Marks to a square metre. Fewer are specks on the page."""
LEAST_SAMPLE = 0.004
BORROWED_WORTH = 0.3


@dataclass(frozen=True)
class Materials:
    """The defaults suit a world that is built from a style alone."""

    style: Style
    paints: Tints
    foliage: Tints
    """From dark to light."""
    ink: Tint
    pen: float = 0.012
    """The width of an outline, in metres."""
    wobble: float = 0.7
    """From 0 for ruled lines to 1 for freehand."""
    line_art: bool = False
    """Whether things are left the colour of the paper, and shaded by hatching."""
    sparse: bool = False
    grains: dict[Stuff, Grain] = field(default_factory=dict)

    def paint(self, name: Paint) -> Tint:
        return self._named_paints[name]

    @cached_property
    def _named_paints(self) -> dict[Paint, Tint]:
        return {name: self.nearest(np.array(usual)) for name, usual in USUAL_PAINTS.items()}

    def nearest(self, colour: Tint) -> Tint:
        """The artist's paint that is most like `colour`, brought halfway to its lightness."""
        style, wanted = self.style, float(lightness(colour))
        if style.monochrome:
            dark = 0.9 * (wanted < 0.32) if self.line_art else 0.85 * (1 - wanted) ** 2.2
            return mix(style.paper, style.ink, dark)
        gaps = self.paints - colour
        found = self.paints[np.square(gaps - 0.55 * lightness(gaps)[:, None]).sum(1).argmin()]
        found = (
            found * (max(wanted, 0.5) / float(lightness(found))) ** 0.4 if wanted > 0.32 else found
        )
        # A page with few hues would otherwise have green wood and green stone.
        cast = self.paints.mean(axis=0) / lightness(self.paints.mean(axis=0))
        return mix(found, colour * cast, OWN_HUE).clip(0, 1)

    def cloth(self, rng: np.random.Generator) -> Tint:
        """Any of the artist's livelier colours."""
        if self.style.monochrome:
            return self.nearest(np.full(3, rng.uniform(0.35, 0.9)))
        lively = self.paints[np.argsort(-np.ptp(self.paints, axis=1))[: len(self.paints) * 2 // 3]]
        return np.asarray(rng.choice(lively))

    def shaded(self, colours: Tints, amounts: Array) -> Tints:
        return self.style.shade(
            colours, amounts * (0.1 if self.line_art else 0.65 if self.style.monochrome else 1.0)
        )

    def grain(self, stuff: Stuff) -> Grain | None:
        return self.grains.get(stuff)

    @cached_property
    def hatching(self) -> Grain:
        return ruled_grain(20 * self.pen, 16 * self.pen, 1.0, 0.8 * self.pen, 0.4, 4)


@dataclass(frozen=True)
class _Sample:
    picture: Picture
    free: Mask
    classes: dict[LayoutClass, Plane]
    worth: float

    def where(self, name: LayoutClass) -> Mask:
        return np.asarray(self.free & (self.classes[name] > 0.55))


def find_materials(site: Site, background: Background) -> Materials:
    drawing, style = site.drawing, site.style
    picture = drawing.picture
    plants = [cutout.mask for cutout in drawing.cutouts if cutout.kind == "plant"]
    own = _Sample(picture, union(plants, background.plain), drawing.classes, 1.0)
    samples = [own, *(_borrow(scene, drawing.span) for scene in drawing.borrowed[:2])]
    art = union([actor.mask for actor in drawing.actors], drawing.shown)
    pixel = float(np.clip(VIEWING_DISTANCE / site.view.focal, *PIXEL_RANGE))
    ink, width, straight = _measure_pen(picture, art, style)

    tones = (lightness(picture) - lightness(style.ink)) / lightness(style.paper - style.ink)
    softened = blur(tones, 1.5)
    grey = shrink((softened > 0.2) & (softened < 0.9), 5)
    line_art = style.monochrome and bool(grey[art].mean() < TONED)
    inked, solid = (tones < 0.6)[art].mean(), shrink(tones < 0.4, 5)[art].mean()
    sparse = line_art and bool(inked < SPARSE[0] and solid < SPARSE[1])

    grains: dict[Stuff, Grain] = {}
    sources: tuple[tuple[Stuff, LayoutClass, float], ...] = (
        ("ground", "ground", 0.4),
        ("leaf", "plant", 0.5),
        ("wall", "wall", 0.11),
    )
    for stuff, name, boldest in sources:
        best = _best(samples, name)
        mask = best.where(name)
        if stuff == "wall" and mask.any():
            mask &= ~grow(_outlines(best.picture), 3)
        grain = find_grain(best.picture, mask, pixel, 0 if style.monochrome else boldest)
        if grain and grain.density > BARE:
            # From a scrap, or from a wall that is mostly bare, bold marks would scatter as litter.
            sure = (
                best is own and mask.mean() > AMPLE and (stuff != "wall" or grain.density > DENSE)
            )
            grains[stuff] = grain.softened(BOLDEST[stuff][bool(sure)])
    if stone := grains.get("wall", grains.get("ground")):
        grains["stone"], grains["wood"] = stone, stone.upright()

    leafy = _best(samples, "plant")
    box = box_round(leafy.where("plant"), 4)
    leaves = blur(leafy.picture[box], 1.0)[leafy.where("plant")[box]]
    leaves = leaves[leaves[:, 2] < leaves[:, :2].max(axis=1) - 0.03]
    foliage = foliage_tints(leaves if len(leaves) > LEAST_SAMPLE * art.size else None, style)
    hues = foliage - lightness(foliage)[:, None]
    liveliest = np.quantile(np.ptp(picture[::5, ::5], axis=2), 0.93)
    foliage = foliage - hues * max(0.0, 1 - liveliest / (np.ptp(foliage, axis=1).mean() + 1e-3))
    if style.monochrome:
        depth = np.linspace(0.04 if line_art else 0.42, 0, len(foliage)) ** 1.2
        foliage = mix(style.paper, style.ink, depth[:, None])
    colours = [
        picture[::5, ::5][art[::5, ::5]],
        *(s.picture[::9, ::9][s.free[::9, ::9]] for s in samples),
    ]
    paints = clusters(np.concatenate([*colours, style.swatches.repeat(4, axis=0)]), 16)
    pen = float(np.clip(0.95 * width * pixel, *PEN_RANGE))
    wobble = float(np.interp(straight, (0.1, 0.45), (1.0, 0.2)))
    return Materials(style, paints, foliage, ink, pen, wobble, line_art, sparse, grains)


def wall_colours(site: Site, background: Background) -> tuple[Tint, Tint]:
    """The drawn wall's usual colour up to head height, and above it."""
    view, drawing = site.view, site.drawing
    built = background.plain & (drawing.classes["wall"] > 0.5) & ~view.ground_mask()
    rows, columns = (axis[::37] for axis in np.nonzero(built))
    points = np.column_stack([columns, rows])
    low = view.unproject(points, view.wall_depth(columns))[:, 1] < 2.3
    colours = as_picture(drawing.image[rows, columns])
    lower, upper = (
        commonest(colours[band]) if band.sum() > 150 else site.style.wall for band in (low, ~low)
    )
    return lower, upper


def _best(samples: list[_Sample], name: LayoutClass) -> _Sample:
    return max(samples, key=lambda one: one.worth * np.count_nonzero(one.where(name)))


def _borrow(scene: Scene, span: float) -> _Sample:
    height, width = scene.inside.shape
    scale = float(np.clip(0.8 * span / np.sqrt(height * width), 0.3, 2.0))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    others = [one.mask for one in (*scene.cutouts, scene.hero) if one and one.kind != "plant"]
    free = resize(~union(others, ~scene.inside), size) > 0.99
    names: tuple[LayoutClass, ...] = ("ground", "wall", "plant")
    classes = {name: resize(scene.classes[name], size) for name in names}
    picture = blur(resize(as_picture(scene.image), size), 0.5 * scale)
    return _Sample(picture, shrink(free, 6), classes, BORROWED_WORTH)


def _line_darkness(picture: Picture) -> Plane:
    return cv2.morphologyEx(lightness(picture), cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8))


def _outlines(picture: Picture) -> Mask:
    strong = (_line_darkness(picture) > 1.4 * LINE_CONTRAST).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(strong)
    long = stats[:, cv2.CC_STAT_WIDTH : cv2.CC_STAT_HEIGHT + 1].max(axis=1) > OUTLINE_SPAN
    return np.asarray(long[labels] & (strong > 0))


def _measure_pen(picture: Picture, art: Mask, style: Style) -> tuple[Tint, float, float]:
    """The colour of the artist's outlines, their width in pixels, and the share that is ruled."""
    darkness = _line_darkness(picture)
    lines = art & (
        darkness > np.maximum(LINE_CONTRAST, 0.5 * cv2.dilate(darkness, np.ones((5, 5))))
    )
    spines = skeletonize(lines)
    if spines.sum() < 200:
        return style.ink, 2.0, 0.0
    inks = picture[spines]
    ink = np.median(inks[lightness(inks) <= np.quantile(lightness(inks), 0.3)], axis=0)
    kernels = np.ones((1, 31), np.uint8), np.ones((31, 1), np.uint8)
    ruled = [cv2.morphologyEx(lines.astype(np.uint8), cv2.MORPH_OPEN, k) > 0 for k in kernels]
    straight = float((ruled[0] | ruled[1])[spines].mean())
    return mix(ink, style.ink, 0.35), float(lines.sum() / spines.sum()), straight
