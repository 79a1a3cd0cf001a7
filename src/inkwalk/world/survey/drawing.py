"""A scene at the size that the world is painted at, with its lines restored."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import cv2
import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic.masks import filled
from inkwalk.comic.scene_types import Cutout, LayoutClass, Scene
from inkwalk.ink.rasters import (
    Picture,
    Plane,
    as_picture,
    blur,
    box_round,
    connected_to,
    grow,
    resize,
    union,
)
from inkwalk.ink.restore import restore
from inkwalk.schema import SceneKind
from inkwalk.world.survey.leftovers import lone_marks, short_ends
from inkwalk.world.survey.measured import feet_from

WORKING_PIXELS = 700_000
"""Small panels are enlarged to about this; the splat budget could not paint more."""
MOST_PIXELS = 1_300_000
LONGEST_SIDE = 2400
MOST_ENLARGEMENT = 4.0
"""Beyond this there is nothing more in the print to bring out."""
HALO = 0.009
"""A mask misses its figure's outline by up to this share of the panel's size."""
LIMB_CHANCE = 0.3
"""A loose line that touches a figure is part of it, if this likely to be a figure."""
SMALLEST_CUTOUT = 0.0006
"""As a share of the panel. Smaller ones stay in the picture."""
LARGEST_SHADOW = 0.015
"""Of the scenery. Without a larger one, the world would no longer look like the panel."""
NEARNESS_FLOOR = 0.05
"""The layout head gives the logarithm of this plus a foot's drop below the horizon, in heights."""
AMPLE = 0.04
"""With this much each of sky and ground, a depth map tells where the horizon is."""
RAISED = 0.035
"""Of the panel's height: a pixel whose foot is this far below it is not on the ground."""


@dataclass(frozen=True)
class Drawing:
    image: Rgb
    inside: Mask
    kind: SceneKind
    classes: dict[LayoutClass, Plane]
    nearness: Plane
    horizon_y: float
    cutouts: list[Cutout]
    """Without the balloons."""
    hero: Cutout | None
    erased: Mask
    """The hero, the extras and the balloons, with their outlines."""
    extras: list[Cutout]
    """The figures that are lifted out besides the hero."""
    water: Mask
    borrowed: list[Scene]
    horizon_is_given: bool
    ground_y: float | None
    water_label: str
    setting: str
    """The sort of place, such as "street", where it is known."""
    landmarks: list[Cutout]
    feet: Plane | None = None
    """From a depth map: the row at which each pixel's plumb line meets the ground."""

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    @cached_property
    def picture(self) -> Picture:
        return as_picture(self.image)

    @property
    def span(self) -> float:
        """The side of a square of the same area."""
        return float(np.sqrt(self.inside.size))

    @property
    def actors(self) -> list[Cutout]:
        """The figures that are painted out, the hero first."""
        return [self.hero, *self.extras] if self.hero else self.extras

    @property
    def shown(self) -> Mask:
        """The pixels that the world is made from."""
        return np.asarray(self.inside & ~self.erased)

    def share(self, *names: LayoutClass) -> Plane:
        """The probability that each pixel is one of `names`."""
        return np.asarray(reduce(np.add, (self.classes[name] for name in names)))

    def guessed_feet(self) -> Plane:
        """`feet`, or else the layout head's rough idea of them."""
        if self.feet is not None:
            return self.feet
        drops = np.exp(self.nearness.clip(None, 2)) - NEARNESS_FLOOR
        return np.asarray(self.horizon_y + drops * self.size[1])

    def raised(self) -> Mask:
        """What stands above the ground, going by `guessed_feet`."""
        rows = np.arange(self.size[1])[:, None]
        return np.asarray(self.guessed_feet() - rows > RAISED * self.size[1])

    def covered(self) -> Mask:
        """Where any cutout is."""
        return union([cutout.mask for cutout in self.cutouts], np.zeros_like(self.inside))


def prepare_drawing(scene: Scene, depth: Plane | None = None) -> Drawing:
    """`depth` is a depth map of the panel, in any units and either way round."""
    height, width = scene.inside.shape
    scale = float(np.clip(np.sqrt(WORKING_PIXELS / (height * width)), 1, MOST_ENLARGEMENT))
    # Whole numbers keep each printed pixel on a block of its own.
    scale = float(round(scale + 0.1))
    scale = min(scale, np.sqrt(MOST_PIXELS / (height * width)), LONGEST_SIDE / max(height, width))
    image = restore(scene.image, float(scale))
    size = (image.shape[1], image.shape[0])
    halo = HALO * np.sqrt(size[0] * size[1])

    inside = resize(scene.inside, size) > 0.9
    inside = inside if inside.any() else ~inside
    erased = np.zeros_like(inside)
    hero = _enlarged(scene.hero, size, scale) if scene.hero else None
    hero = hero if hero and hero.mask.any() else None
    cutouts = [_enlarged(cutout, size, scale) for cutout in scene.cutouts]
    extras = [cutout for cutout in cutouts if cutout.lifted and cutout.mask.any()]
    actors = [hero, *extras] if hero else extras
    erased |= grow(union([actor.mask for actor in actors], erased), 1.3 * halo)
    for cutout in cutouts:
        if cutout.kind == "balloon":
            erased |= grow(filled(cutout.mask), halo)
    classes = {name: resize(share, size) for name, share in scene.classes.items()}
    cutouts = [cutout for cutout in cutouts if cutout.kind != "balloon" and not cutout.lifted]
    marks = lone_marks(image, union([c.mask for c in cutouts], erased | ~inside), halo)
    limbs = marks & grow(classes["person"] + classes["animal"] > LIMB_CHANCE, 2 * halo)
    for index, cutout in enumerate(cutouts):
        if cutout.kind in ("person", "animal"):
            found = connected_to(limbs, grow(cutout.mask, 2))
            cutouts[index] = replace(cutout, mask=cutout.mask | grow(found, 1))
            marks, limbs = marks & ~found, limbs & ~found
    scraps = short_ends(marks, erased, inside, halo)
    for actor in actors:
        loose = (classes[actor.kind] > 2 * LIMB_CHANCE) & grow(actor.mask, 8 * halo)
        loose &= ~grow(union([c.mask for c in cutouts], np.zeros_like(loose)), 2 * halo)
        scraps |= connected_to(limbs | loose, grow(actor.mask, 1.3 * halo + 2))
    erased |= grow(scraps, 0.4 * halo)
    erased |= _shadows(
        actors, union([c.mask for c in cutouts if c.character is not None], erased), inside
    )
    free = inside & ~erased
    cutouts = [replace(cutout, mask=main_parts(cutout.mask & free)) for cutout in cutouts]
    cutouts = [cutout for cutout in cutouts if cutout.mask.mean() > SMALLEST_CUTOUT]
    drawing = Drawing(
        image,
        inside,
        scene.kind,
        classes,
        resize(scene.nearness, size),
        scene.horizon_y * scale,
        cutouts,
        hero,
        erased,
        extras,
        np.zeros_like(inside) if scene.water is None else resize(scene.water, size) > 0.5,
        scene.borrowed,
        scene.horizon_is_given,
        None if scene.ground_y is None else scene.ground_y * scale,
        scene.water_label,
        scene.setting,
        [replace(one, mask=resize(one.mask, size) > 0.5) for one in scene.landmarks],
    )
    if depth is None:
        return drawing
    ground = (classes["ground"] > 0.7) & free & ~drawing.covered()
    depth = cv2.resize(depth.astype(np.float32), size, interpolation=cv2.INTER_NEAREST_EXACT)
    feet, sky = feet_from(depth, drawing.guessed_feet(), ground, inside), classes["sky"] > 0.8
    if min(sky.mean(), ground.mean()) > AMPLE and not scene.horizon_is_given:
        # The sky is endlessly far, so its foot is the horizon.
        drawing = replace(drawing, horizon_y=float(np.median(feet[sky])), horizon_is_given=True)
    return replace(drawing, feet=feet)


def _shadows(actors: list[Cutout], figures: Mask, inside: Mask) -> Mask:
    """Those that go with their figures, the hero's first."""
    gone, scenery = np.zeros_like(inside), inside & ~figures
    for actor in actors:
        if actor.shadow is not None:
            more = gone | grow(resize(actor.shadow, inside.shape[::-1]) > 0.3, 3)
            gone = more if (more & scenery).sum() < LARGEST_SHADOW * scenery.sum() else gone
    return gone


def _enlarged(cutout: Cutout, size: tuple[int, int], scale: float) -> Cutout:
    rough, mask = resize(cutout.mask, size), np.zeros(size[::-1], bool)
    box = box_round(rough > 0, round(4 * scale) + 2)
    mask[box] = blur(rough[box], 0.8 * scale) > 0.45
    return replace(cutout, mask=mask)


def main_parts(mask: Mask) -> Mask:
    """Without the crumbs, which would float."""
    box, kept = box_round(mask, 1), np.zeros(mask.shape, bool)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask[box].astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA].copy()
    areas[0] = 0
    kept[box] = (areas > 0.06 * areas.max()).take(labels)
    return kept
