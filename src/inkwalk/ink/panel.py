"""Turns a render into an inked drawing."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.ink.hand import TONE_RANKS, Hand
from inkwalk.ink.rasters import Plane, blur, box_round, flat_colour, mix, overlaid, ramp, resize
from inkwalk.schema import Colour
from inkwalk.splats import Frame

LINE_CONTRAST = (25, 70)
"""In grey levels, from shading, which stays soft, to a drawn line."""
DEPTH_STEP = (0.12, 0.25)
"""From no line to a full one, as the bend in inverse depth over the inverse depth itself."""
BOLDER = 1.4
DARK = 110
FAINT = 0.6
THROUGH = 0.12
"""Metres by which a flame may lie behind its logs and still show. A wall is thicker."""
TONE_SLOPES = (0.7, 2.2)
MOST_RETONING, MOST_DARKENING, FAINTEST_LINE = 60, 25, 8
"""In grey levels."""
OWN_TONES = 0.6
"""Actors keep this much of their tones, which are the artist's already."""
BEHIND = 1.08
"""A thing is hidden where its depth is over this many times that of the whole picture."""


def seen_of(part: Frame, scene: Frame) -> Plane:
    """How much of each pixel a part of the scene, rendered alone, covers."""
    return np.asarray(part.alpha * ((part.depth < scene.depth * BEHIND) | (scene.alpha < 0.5)))


def ink_render(
    scene: Frame,
    actors: Plane,
    air: list[Frame],
    hand: Hand,
    zoom: float,
    recede: float,
    retone: float,
) -> Rgb:
    """Inks a render. What its `actors` cover gets a bolder contour, and `air` gets none.

    `recede`, from 0 to 1, is how far the background is washed out so that the actors stand out,
    and `retone` how far its lights and darks go towards those of the page.
    """
    palette, line = hand.palette, hand.pen * zoom
    picture = _crisp(scene.over(palette.sky), line)
    strokes = 0.7 * _occluding_edges(scene, line)
    if recede and actors.max() > 0.5:
        washed = recede * _behind(scene, actors)
        picture = overlaid(picture, _wash(picture, actors, palette.paper), washed)
        strokes *= 1 - washed
    if retone:
        picture = overlaid(
            picture, _retoned(picture, hand.tones, line), retone * (1 - OWN_TONES * actors)
        )
    if actors.max() > 0.1:
        near = box_round(actors > 0.1, round(8 * line))
        halo = _halo(actors[near], picture[near], line)
        picture[near] = overlaid(picture[near], flat_colour(palette.paper, picture[near]), halo)
        strokes[near] = np.maximum(strokes[near], _contour(actors[near], BOLDER * line))
    picture = overlaid(picture, flat_colour(palette.ink, picture), strokes)
    for layer in air:
        # Faint strokes, such as rain's, are kept off the actors. A clod or a flame is not.
        box = box_round(layer.alpha > 0)
        alpha, in_front = layer.alpha[box], layer.depth[box] < scene.depth[box] + THROUGH
        if alpha.size:
            shown = in_front * (1 - actors[box] * (alpha < FAINT))
            through, own = (cv2.merge([share] * 3) for share in (1 - alpha * shown, 255 * shown))
            picture[box] = cv2.convertScaleAbs(picture[box] * through + layer.colour[box] * own)
    if palette.monochrome:
        ink, paper = np.array(palette.ink), np.array(palette.paper)
        tones = ((np.arange(256) - ink.mean()) / max(paper.mean() - ink.mean(), 1)).clip(0, 1)
        inks = (ink + tones[:, None] * (paper - ink)).astype(np.uint8)
        picture = inks.take(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), axis=0)
    return picture


def _crisp(picture: Rgb, line: float) -> Rgb:
    """Pushes each pixel towards the darkest or lightest near it, so that blurs become edges."""
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(line) + 3,) * 2)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    low, high = (blur(extreme(grey, reach), line / 2) for extreme in (cv2.erode, cv2.dilate))
    span = high - low + 1
    gain = low + span * ramp((grey - low) / span, 0.1, 0.9) - grey
    gain *= ramp(span, *LINE_CONTRAST)
    return np.asarray(cv2.add(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U))


def _retoned(picture: Rgb, wanted: Array, line: float) -> Rgb:
    """A render is mostly middle tones, where an artist has bare paper and solid blacks."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    found = np.quantile(grey[::4, ::4], TONE_RANKS) + 0.01 * TONE_RANKS
    # From the middle tone outwards, and never so steeply that a flat wash turns blotchy.
    steps = np.clip(np.diff(wanted), *np.outer(TONE_SLOPES, np.diff(found)))
    tones, middle = np.append(0, steps.cumsum()), len(found) // 2
    # What is dark on a page is mostly line, so fills are not darkened to match: lines are.
    centre = max(wanted[middle], found[middle])
    changes = (tones + centre - tones[middle]).clip(wanted[0], max(wanted[-1], found[-1])) - found
    gains = np.interp(np.arange(256), [-1, *found, 256], [0, *changes, 0])
    shifts = cv2.LUT(grey, np.rint(gains.clip(-MOST_DARKENING, MOST_RETONING)).astype(np.int16))
    lines = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((2 * round(line) + 1,) * 2))
    shifts -= cv2.subtract(lines, np.full_like(lines, FAINTEST_LINE)).clip(None, MOST_RETONING)
    return np.asarray(cv2.add(picture, cv2.merge([shifts] * 3), dtype=cv2.CV_8U))


def _behind(scene: Frame, actors: Plane) -> Plane:
    """1 for what is well behind the actors and near them in the picture; less further out."""
    depth = float(np.median(scene.depth[::4, ::4][actors[::4, ::4] > 0.5 * actors[::4, ::4].max()]))
    aura = blur(actors, 0.3 * float(actors.sum()) ** 0.5)
    far = ramp(scene.depth, depth + 0.6, depth + 2.5)
    return np.asarray(far * (0.45 + 0.55 * ramp(aura, 0, 0.3)) * (1 - actors))


def _wash(picture: Rgb, actors: Plane, paper: Colour) -> Rgb:
    """The background's own broad colours, thinned: less so by night."""
    size, small = picture.shape[1::-1], (24, 24)
    seen = resize(1 - actors, small)[..., None] + 1e-3
    colours = blur(resize(picture, small) * seen, 2.5) / blur(seen, 2.5)[..., None]
    thinning = 0.6 * min(1.0, float(colours.mean()) / DARK) ** 2
    return cv2.convertScaleAbs(resize(mix(colours, np.array(paper, np.float32), thinning), size))


def _contour(coverage: Plane, line: float) -> Plane:
    """A line round a shape, heavier underneath and on the right, as a brush leaves it."""
    inside = blur(coverage, line * 0.5) > 0.5
    outside_by = cv2.distanceTransform(
        (~inside).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    )
    shift = max(1, round(line * 0.4))
    shadowed = np.pad(outside_by, ((shift, 0), (shift, 0)), mode="edge")[:-shift, :-shift]
    return blur((line * 0.6 + 0.5 - np.minimum(outside_by, shadowed)).clip(0, 1) * ~inside, 0.6)


def _halo(coverage: Plane, picture: Rgb, line: float) -> Plane:
    """The gap that an inker leaves where a dark figure would be lost against a dark ground."""
    dark = ((DARK - cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)) / 40).clip(0, 1)

    def darkness_within(region: Plane) -> Array:
        return np.asarray(blur(dark * region, 3 * line) / (blur(region, 3 * line) + 1e-3))

    # A figure's own outline does not make it dark.
    core = ramp(blur(coverage, 2 * line), 0.9, 1)
    lost = (3 * darkness_within(core) * darkness_within(1 - coverage) - 1).clip(0, 1)
    return np.asarray(lost * _contour(coverage, 3.2 * line))


def _occluding_edges(scene: Frame, line: float) -> Plane:
    """Inverse depth is linear across any plane, so it bends only where one thing hides another."""
    nearness = (scene.alpha / np.maximum(scene.depth, 0.1)).astype(np.float32)
    nearness = cv2.medianBlur(nearness, 5)
    bend = (nearness - blur(nearness, line * 0.7)) / (nearness + 0.05)
    return np.asarray(((bend - DEPTH_STEP[0]) / (DEPTH_STEP[1] - DEPTH_STEP[0])).clip(0, 1))
