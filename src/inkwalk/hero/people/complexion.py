"""Which pixels are a person's head, and which colours are its skin and hair."""

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.surfaces.coat import OTHER_COLOUR, flat_colours
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, commonest_colour
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import disc
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

Centre = Float[Array, "2"]

SKULL_REACH, FACE_REACH, FURTHEST_HAIR = 1.2, 1.55, 3.0
"""In head radii: anything may lie within the first, and a nose or a chin within the second."""
LEAST_HAT_ODDS = 0.3
"""A dark hat and hair are easily confused, and hair is the commoner guess."""
LEAST_HAIR = 0.06
"""A head with a smaller share of hair is bald."""
LEAST_FACE = 0.2
"""Of the head. A bowed or averted one shows less."""
SURE_FACE = 0.35
"""The confidence of the surer eye, below which the face is hidden or turned away."""
FAINTEST_FACE = 0.05
"""The spread of its tones."""
PALE_SKIN = np.array([0.96, 0.84, 0.74])
FLESH = np.array([1.0, -0.35, -0.65])
"""Its hue, from pink to brown."""
STRONG_HUE, SAME_HUE = 0.15, 0.85
"""The spread of a colour's channels over their sum, and the cosine between two hues."""
SMALLEST_FACE = 13.5
"""A head radius in the cut-out's own pixels, below which eyes and mouth are only smudges."""
SMALL_FACE, MOST_MARKED = 22.0, 0.5
"""A face up to this radius is a smear too if more than this share of it is hatching."""


def skin_and_hair(
    drawing: Drawing, centre: Centre, radius: float, shows_face: bool
) -> tuple[Vector, Vector]:
    near = _gaps(drawing, centre, radius) < SKULL_REACH
    colours, flat = drawing.small[near], drawing.flat[near]
    bare = (drawing.within_outline * ramp(drawing.odds("hat"), 0.6, 0.3))[near] + 1e-6
    if shows_face:
        # Shadow and hatching are darker than skin, never lighter.
        lit = (0.2 + colours @ LUMA) * (1.1 - drawing.lines[near])
        evidence = bare * lit * (0.002 + ramp(drawing.odds("face")[near], 0.4, 0.7))
        mode, mean = commonest_colour(colours, evidence), np.average(colours, 0, evidence)
        likeness = np.average(colour_gap(colours, mode) < OTHER_COLOUR / 2, weights=evidence)
        skin = mean + (mode - mean) * ramp(likeness, 0.15, 0.35)
    else:
        colourful = np.ptp(drawing.small[drawing.mask], axis=1).mean() > 0.05
        # A panel's coloured light falls on the face too.
        tint = np.percentile(drawing.small[drawing.mask], 95, axis=0) + 0.05
        skin = PALE_SKIN * (tint / tint.max()) ** 0.35 if colourful else np.full(3, 0.96)
    # Close-cropped dark hair is as thin as a line, so the outline counts a little.
    hairy = np.maximum(bare, drawing.mask[near] / 3) * ramp(drawing.odds("hair")[near], 0.4, 0.7)
    if shows_face and hairy.sum() < LEAST_HAIR * bare.sum():
        return skin, skin
    unlike_skin = 0.15 + (colour_gap(flat, skin) > OTHER_COLOUR)
    return skin, commonest_colour(flat, (hairy + 0.01 * bare) * unlike_skin)


def is_same_hide(colour: Vector, skin: Vector) -> bool:
    """Whether it has the hue of a skin that is no person's, as all of a robot or a creature has."""
    hues = np.array([each / (each.sum() + 0.1) for each in (colour, skin)])
    first, second = unit(hues - hues.mean(axis=1, keepdims=True))
    strange = np.ptp(hues, axis=1).min() > STRONG_HUE and second @ unit(FLESH) < SAME_HUE
    return bool(strange and first @ second > SAME_HUE)


def has_strange_face(drawing: Drawing, centre: Centre, radius: float) -> bool:
    """Whether a large face is in view although no eyes were found, as on a mask or a monster."""
    middle = _gaps(drawing, centre, radius) < 0.7
    share, marks = drawing.odds("face")[middle].mean(), (drawing.small[middle] @ LUMA).std()
    large = radius / drawing.zoom > SMALL_FACE
    return bool(
        large and share > LEAST_FACE and marks > FAINTEST_FACE and not drawing.fit.from_behind
    )


def is_turned_away(fit: Fit) -> bool:
    """Whether the head is all hair, with no sure eye in it."""
    x, y, radius = fit.head_circle
    rows, columns = np.indices(fit.cutout.shape[:2])
    head = (np.hypot(columns - x, rows - y) < SKULL_REACH * radius) & (fit.cutout[..., 3] > 127)
    face = fit.part_odds[head, fit.body.parts.index("face")].sum() / max(head.sum(), 1)
    surest = fit.landmarks.get("eye", np.empty((0, 3)))[:, 2].max(initial=0)
    return bool(head.any() and face < LEAST_FACE and surest < SURE_FACE)


def blank_colour(drawing: Drawing, centre: Centre, radius: float) -> Vector | None:
    """The colour of a head that is drawn as an empty circle, as a stick figure's is."""
    inside = drawing.small[_gaps(drawing, centre, radius) < 0.7]
    paper = np.median(inside, axis=0)
    marked = (colour_gap(inside, paper) > OTHER_COLOUR).mean()
    return paper if paper @ LUMA > 0.85 and marked < 0.03 else None


def is_legible(drawing: Drawing, centre: Centre, radius: float, skin: Vector) -> bool:
    face = (_gaps(drawing, centre, radius) < 1) & (drawing.odds("face") > 0.6)
    marked = (colour_gap(drawing.small[face], skin) > OTHER_COLOUR).sum() / max(face.sum(), 1)
    drawn_radius = radius / drawing.zoom
    if drawing.photo:
        return bool(drawn_radius > SMALLEST_FACE / 2)
    return drawn_radius > SMALL_FACE or bool(drawn_radius > SMALLEST_FACE and marked < MOST_MARKED)


def head_mask(drawing: Drawing, centre: Centre, radius: float, chins: list[Array]) -> Mask:
    """Face, hair and hat, less whatever only touches them: a raised arm, a scrap of background."""
    gaps = _gaps(drawing, centre, radius)
    headlike = drawing.odds("face", "hair", "hat") > 0.5
    face = (drawing.odds("face") > 0.5) & (gaps < FACE_REACH) | _jaw(gaps, centre, radius, chins)
    worn = _hair(drawing, gaps, radius) | (drawing.odds("hat") > LEAST_HAT_ODDS)
    kept = headlike & (worn | (gaps < SKULL_REACH)) & (gaps < FURTHEST_HAIR) | face
    pieces = ndimage.label(drawing.mask & kept | (gaps < 0.92))[0]
    return np.asarray(ndimage.binary_fill_holes(pieces == pieces.flat[gaps.argmin()]))


def _hair(drawing: Drawing, gaps: Array, radius: float) -> Mask:
    """Pixels that look like hair and have the colours of the hair on the skull."""
    odds = drawing.odds("hair") * drawing.mask
    near = gaps < SKULL_REACH
    palette = flat_colours(drawing.flat[near], drawing.flat[near], ramp(odds[near], 0.3, 0.6))
    alike = colour_gap(drawing.flat[:, :, None], palette[:2]).min(axis=2) < OTHER_COLOUR
    closed = cv2.morphologyEx(alike.astype(np.uint8), cv2.MORPH_CLOSE, disc(0.15 * radius))
    return np.asarray((odds > 0.5) & (closed > 0))


def _jaw(gaps: Array, centre: Centre, radius: float, chins: list[Array]) -> Mask:
    """A pale jaw is easily taken for collar, so it is drawn in from the skull to `chins`."""
    tips = [chin + radius * np.array([side, -0.03]) for chin in chins for side in (-0.18, 0.18)]
    corners = np.vstack([np.argwhere(gaps < 0.8)[:, ::-1], centre, *tips])
    jaw = np.zeros(gaps.shape, np.uint8)
    cv2.fillConvexPoly(jaw, cv2.convexHull(corners.round().astype(np.int32)), (1,))
    return jaw > 0


def _gaps(drawing: Drawing, centre: Centre, radius: float) -> Float[Array, "height width"]:
    """Distances in head radii from the pixel nearest the middle of the head."""
    rows, columns = np.indices(drawing.mask.shape)
    x, y = np.clip(centre, 0, np.array(drawing.mask.shape[::-1]) - 1)
    return np.asarray(np.hypot(columns - x, rows - y) / radius)
