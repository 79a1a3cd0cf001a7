"""The drawn wall carried on past the frame, where it bears repeating."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.inpaint import inpaint
from inkwalk.ink.rasters import (
    Picture,
    as_picture,
    blur,
    connected_to,
    depth_inside,
    flat_colour,
    lightness,
    mix,
    mottle,
    overlaid,
    ramp,
    resize,
    shrink,
    unlikeness,
)
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.background import SKY_TOLERANCE, Background
from inkwalk.world.painting.dabs import Surface, paint, wash
from inkwalk.world.painting.penwork import lift_lines
from inkwalk.world.surroundings.quilt import quilt
from inkwalk.world.survey.site import Site

WING_PIXELS = 1_500_000
REPEATS = ((0.05, 0.12), (1.1, 0.08))
"""Unevenness, and a wing's length in drawn walls: a fence repeats unnoticed; a shop cannot."""
CARE_BY_HEIGHT = ((2.4, 3.6), (1.35, 0.8))
"""Heights, and how much detail counts there: the reader looks closest at eye level."""
PEN_SHARE = 0.5
PIXELS_PER_DAB = 6
LEAST_HEIGHT = 1.5
LEAST_PLAIN = 0.3
"""A wall with less plain scenery than this is mostly guesswork, and is not repeated."""
SEAM = 0.1
"""The share of the drawn wall over which a wing joins on to it."""
LEAST_STRIP = 1.0
LEAST_TEXTURE = 0.012
"""A wall with less going on than this would make a blank wing."""
MOST_SLANT = 0.3
"""Lines in perspective turn into zigzags when repeated."""


def wing_reach(site: Site, background: Background) -> float:
    """How far the drawn wall goes on at either side; nothing if it does not bear repeating."""
    if site.setting != "landscape" or not _bears_repeating(site, background):
        return 0.0
    room = (site.walls.length - site.drawn_length) / 4
    repeats = np.interp(_unevenness(site, background), *REPEATS)
    return float(min(room, repeats * site.drawn_length + 1.2))


def _unevenness(site: Site, background: Background) -> float:
    """How much the wall's broad colour changes along its rows."""
    foot = max(8, int(site.view.wall_foot[:, 1].min()))
    broad = resize(as_picture(background.wall[:foot]), (8, 6))
    return float(broad.std(axis=1).mean())


def wing_splats(site: Site, background: Background, reach: float, budget: int) -> Gaussians:
    """Pieces of the drawn wall for `reach` metres past either side of it, under a skyline."""
    seam = SEAM * site.drawn_length
    top = max(1.18 * site.drawn_height, site.drawn_height + 0.4, LEAST_HEIGHT)
    if _open_above(background):
        top = 1.06 * site.drawn_height
    length = site.drawn_length + 2 * reach
    drawn_density = site.view.focal / float(site.view.wall_depth(site.view.size[0] / 2))
    density = min(drawn_density, np.sqrt(WING_PIXELS / length / top))

    def wall_from(start: float) -> Surface:
        return lambda points, behind: site.walls.upright(
            points / density * [1, -1] + [start, top], 0.02 + behind / density
        )

    size = (round((site.drawn_length + 2 * seam) * density), round(top * density))
    strip, clean, guessed = _rectified(site, background, wall_from(-seam), size)
    margin = max(1, round(seam * density))
    source, guessed = as_picture(clean[:, margin:-margin]), guessed[margin:-margin]
    ring = quilt(as_picture(strip), source, guessed, round(length * density), margin)
    shift = round((reach - seam) * density)
    picture, start = np.roll(ring, shift, axis=1), -seam - shift / density
    along = (np.arange(picture.shape[1]) + 0.5) / density + start
    past = np.maximum(along - site.drawn_length, -along).clip(0)
    heights = top - (np.arange(size[1])[:, None] + 0.5) / density
    under = (heights < _skyline(site, along, top)) & (past < reach - 0.05)
    picture, mask = _cut_out(site, background, picture, under, density)

    hidden = (heights < site.drawn_height - 0.1) & (past == 0)
    care = (mask & ~shrink(hidden, 12)) * np.interp(heights, *CARE_BY_HEIGHT)
    face = _inked(picture, care.astype(np.float32), wall_from(start), budget)
    splats = concatenate([face, wash(picture, shrink(mask, 8), 12).lay(wall_from(start))])
    return splats[site.view.inset(splats.means) < 2]


def _inked(picture: Picture, care: Array, on_wall: Surface, budget: int) -> Gaussians:
    """Full-size lines, over fills at a size that the budget can paint without blotches."""
    mask = care > 0
    lines, picture = lift_lines(picture, care, round(PEN_SHARE * budget))
    budget -= len(lines)
    step = max(1.0, np.sqrt(mask.sum() / (PIXELS_PER_DAB * budget)))
    size = (round(mask.shape[1] / step), round(mask.shape[0] / step))
    steps = np.divide(mask.shape[::-1], size)
    small = resize(picture, size)
    small = (small + 0.5 * (small - blur(small, 1))).clip(0, 1)
    dabs = paint(small, resize(mask, size) > 0.5, budget, care=resize(care, size))
    washes = dabs.lay(lambda points, behind: on_wall(points * steps, (behind + 2) * step))
    return concatenate([lines.lay(on_wall), washes])


def _bears_repeating(site: Site, background: Background) -> bool:
    if site.drawn_length < LEAST_STRIP:
        return False
    wall = ~site.view.ground_mask() & ~background.sky & site.drawing.inside
    plain = wall & background.plain
    if plain.sum() < max(LEAST_PLAIN * wall.sum(), 0.07 * wall.size):
        return False
    grey = blur(lightness(as_picture(background.wall)), 0.003 * site.drawing.span)
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    energy = (dx * dx + dy * dy)[plain].mean()
    slant = np.abs(blur(2 * dx * dy, 0.06 * site.drawing.span))[plain].mean() / (energy + 1e-9)
    textured = np.median(blur(np.hypot(dx, dy), 0.02 * site.drawing.span)[plain]) > LEAST_TEXTURE
    return bool(textured and slant < MOST_SLANT)


def _rectified(
    site: Site, background: Background, on_wall: Surface, size: tuple[int, int]
) -> tuple[Rgb, Rgb, Array]:
    """The wall square on and painted out to `size`; the same with only plain scenery; and the
    share of each column that is guesswork.

    The margins are narrow and the scenery plain, so there a reflection does best.
    """
    # The wall is upright, so each of its columns is one of the picture's, scaled.
    columns, rows = (np.arange(side, dtype=np.float32) + 0.5 for side in size)
    top, next_down = (
        site.view.project(on_wall(np.column_stack([columns, np.full(size[0], row)]), 0 * columns))
        for row in (0, 1)
    )
    y = np.float32(top[:, 1]) + rows[:, None] * np.float32(next_down[:, 1] - top[:, 1])
    x = np.tile(np.float32(top[:, 0]), (size[1], 1))
    framed = (x > 0) & (x < site.view.size[0]) & (y > 0) & (y < site.view.size[1])
    x, y = ((pixels - 0.5).clip(-9999, 9999) for pixels in (x, y))
    sky = flat_colour(site.style.sky * 255 + 0.5, background.wall)
    picture = blur(
        overlaid(background.wall, sky, background.sky), 0.25 * site.view.size[0] / size[0]
    )
    strip = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    strip = strip.round().astype(np.uint8)
    plain, strays = (
        cv2.remap(mask.astype(np.uint8), x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT) > 0
        for mask in (background.plain, background.strays)
    )
    known = framed | ~strays
    plain &= framed
    guessed = 1 - plain.sum(0) / np.maximum(framed.sum(0), 1)
    if plain.mean() < 0.02:
        flat = np.broadcast_to((site.style.wall * 255).astype(np.uint8), strip.shape)
        return np.where(known[..., None], strip, flat), flat, guessed
    strip = inpaint(strip, ~known, plain)
    return strip, inpaint(strip, strays & framed, plain), guessed


def _open_above(background: Background) -> bool:
    """Whether the drawing has a skyline of its own."""
    return bool(background.sky[: len(background.sky) // 12 + 1].mean() > 0.3)


def _skyline(site: Site, along: Array, top: float) -> Array:
    """Scallops over greenery, and steps like roofs or boards over anything else."""
    rise = top - max(site.drawn_height, 0.8 * top)
    upper = site.drawing.classes["plant"][: site.view.size[1] // 5]
    line = np.column_stack([along, np.zeros_like(along)])
    if upper.mean() > 0.2:
        bumps = np.abs(np.sin(along / (0.05 * top) + 1.2 * mottle(line, 0.3 * top, 1)))
        return np.asarray(
            top - rise * (0.55 - 0.3 * bumps + 0.12 * mottle(line, top, 2).clip(-2, 2))
        )
    blocks = np.floor(along / (0.3 * top) + 0.3 * mottle(line, top, 1))
    steps = mottle(np.column_stack([blocks, blocks]), 0.5, 2).clip(-1.5, 1.5)
    return np.asarray(top - rise * (0.4 + 0.2 * steps))


def _cut_out(
    site: Site, background: Background, picture: Picture, under: Mask, density: float
) -> tuple[Picture, Mask]:
    """Drops the sky, and inks the new edge."""
    mask = under
    if background.sky.any():
        airy = blur(unlikeness(picture, site.style.sky) < 0.6 * SKY_TOLERANCE, 1.5) > 0.6
        lowest = np.zeros_like(under)
        lowest[-2:] = True
        mask = connected_to(~connected_to(airy | ~under, ~under), lowest)
    if _open_above(background):
        return picture, mask
    inward = depth_inside(under)
    pen = max(1.2, 0.014 * density)
    edge = np.nonzero(inward < 6 * pen)
    inks = ramp(inward[edge], pen + 1.5, pen)[:, None]
    picture[edge] = mix(site.style.shade(picture[edge], 0.3), site.style.ink, inks)
    return picture, mask
