"""The panel with everything that stands painted out, parted into ground, wall and sky."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Mask, Rgb
from inkwalk.ink.inpaint import inpaint, spread
from inkwalk.ink.rasters import (
    Picture,
    as_picture,
    blur,
    connected_to,
    grow,
    hull_of,
    lightness,
    off_edge,
    resize,
    shrink,
    strongest,
    union,
    unlikeness,
    without_wisps,
)
from inkwalk.world.drawn.mending import along_rows, painted_out
from inkwalk.world.survey.drawing import HALO, Drawing
from inkwalk.world.survey.site import Site

SKY_TOLERANCE = 0.085
"""A pixel this near the sky's smooth colour may be sky."""
BLANK_SHARE = 0.7
"""A wall that is this much of one colour is open air."""
LINED = 0.06
WIDEST_MEND = 0.4
"""Of a thing's area. It would fill a wider gap with one motif."""
SHADOW = 0.72
"""Of the ground's lightness."""
CROSS = ndimage.generate_binary_structure(2, 1)


@dataclass(frozen=True)
class Background:
    ground: Rgb
    wall: Rgb
    """With the sky in it."""
    plain: Mask
    """Scenery that may be copied: in view, and neither figure, thing nor lettering."""
    strays: Mask
    """Figures, things and lettering that are still in the picture."""
    sky: Mask
    sky_colours: Picture
    """Smooth, and carried on over the whole picture."""


def paint_background(site: Site, standing: Mask) -> Background:
    drawing = site.drawing
    halo = HALO * drawing.span
    kept = drawing.shown & ~grow(standing, 0.5 * halo)
    foreign = (drawing.share("person", "animal", "balloon") > 0.35) | drawing.covered()
    # Scraps of the frame line may be left along the edge, and must not be copied about.
    edge = ~off_edge(drawing.inside, halo)
    below = site.view.ground_mask()
    foreign |= (drawing.classes["thing"] > 0.6) & below
    foreign |= (drawing.classes["thing"] > 0.3) & grow(standing, 4 * halo)
    plain = kept & ~grow(foreign | drawing.erased, halo) & ~edge
    sources: tuple[Mask, ...] = (
        plain,
        kept & (drawing.share("person", "animal", "balloon") < 0.5),
        kept,
    )
    # Close to a figure lie its shadow and scraps of its outline, which must not be copied about.
    lit = blur(lightness(drawing.picture), halo) > SHADOW * lightness(site.style.ground)
    lit |= ~grow(union([one.mask for one in drawing.actors], np.zeros_like(lit)), 12 * halo)
    open_ground = plain & lit & ~grow(standing | drawing.erased, 4 * halo)
    image, mended = _mend_across(drawing, standing)
    kept |= mended
    ground = painted_out(image, below, kept, (open_ground, *sources), site.style.ground, False)
    ground = along_rows(ground, grow(below, 6) & ~kept, below & kept & ~drawing.covered())
    wall = painted_out(image, ~below, kept, sources, site.style.wall, True)
    paved = kept & ~drawing.covered() & ~below
    paved &= (drawing.classes["ground"] * paved).sum(1)[:, None] > 0.5 * paved.sum(1)[:, None]
    wall = along_rows(wall, grow(~below, 6) & ~kept, paved)
    return Background(
        ground,
        wall,
        plain,
        kept & ~plain & (edge | grow(foreign & kept, halo)),
        *_find_sky(site, as_picture(wall), ~below, plain),
    )


def _is_blank(bare: Mask, wall: Mask) -> bool:
    """A fence is mostly one colour too, but it has lines everywhere."""
    reach = 0.03 * np.sqrt(wall.size)
    lined = blur(wall & ~bare, reach) > LINED * blur(wall, reach)
    return bool(wall.any() and bare[wall].mean() > BLANK_SHARE > lined[wall].mean())


def _mend_across(drawing: Drawing, standing: Mask) -> tuple[Rgb, Mask]:
    """Things that stay in the picture close up again where the hero crossed them."""
    image, mended = drawing.image, np.zeros_like(standing)
    for cutout in drawing.cutouts:
        if cutout.kind == "thing" and standing[cutout.mask].mean() < 0.5:
            gaps = hull_of(cutout.mask) & drawing.erased
            if gaps.sum() < WIDEST_MEND * cutout.mask.sum():
                image, mended = inpaint(image, gaps, cutout.mask), mended | gaps
    return image, mended


def _find_sky(site: Site, wall: Picture, above: Mask, plain: Mask) -> tuple[Mask, Picture]:
    drawing, style = site.drawing, site.style
    nothing = np.zeros_like(above), np.broadcast_to(style.sky, wall.shape)
    if site.setting != "landscape" or not above.any():
        return nothing
    bare = unlikeness(blur(wall, 2), style.wall) < SKY_TOLERANCE
    blank = _is_blank(bare, above) and lightness(style.wall) > 0.45
    likely = above & (blank | (drawing.classes["sky"] > 0.2) | ~plain)
    calm = blur(np.abs(cv2.Laplacian(blur(lightness(wall), 1), cv2.CV_32F)), 4) < 0.004
    seeds = above & (shrink(bare, 4) if blank else calm & plain & (drawing.classes["sky"] > 0.5))
    if seeds.mean() < 0.01:
        return nothing
    small = (max(2, wall.shape[1] // 8), max(2, wall.shape[0] // 8))
    smooth = spread(resize(wall, small), resize(seeds, small) > 0.9)
    colours = resize(blur(smooth, 3), drawing.size)
    matching = grow(likely, 0.04 * drawing.span) & above
    matching &= strongest(blur(wall, 1) - colours) < SKY_TOLERANCE
    sky = connected_to(without_wisps(matching, ndimage.iterate_structure(CROSS, 2)), seeds)
    # Clouds and birds, which nothing holds up, belong to the sky too.
    grounded = ~above
    grounded[-1] = True
    return ~connected_to(~sky, grounded), colours
