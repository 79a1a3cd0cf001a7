"""Paint for an inflated piece: its picture in front, and the same without a face behind."""

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.hero.inflate.parts import Parts
from inkwalk.hero.inflate.pieces import Piece
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, mix
from inkwalk.hero.surfaces.drawing import DARKEST_INK, Drawing
from inkwalk.hero.surfaces.maps import disc, distance_inside, run_outwards, sample
from inkwalk.hero.surfaces.medium import blur_within
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.ink.rasters import Picture, Plane, as_picture, blur, connected_to, grow, ramp

PAPER = 1.0
"""Inside a head that is only a ring."""
OUTLINE_MARGIN = 2.0
"""In pixels: the soft inner edge of the outline."""
BOLDEST = 20
"""In pixels: no outline lies further in."""
THIN_CORE = 0.6
"""A stroke that is all outline takes its colour from deeper than this share of its radius."""
RIM = (0.25, 0.6)
"""Between these cosines the picture goes from smearing a surface to showing it."""
GRAIN = 9
"""In pixels: marks narrower than this are hatching, and wider ones are colour."""
RIM_GRAIN = 0.04
"""The strongest contrast that is borrowed there: a line would show up twice."""
MARK_CONTRAST = 0.16
FACE_REACH = 0.65
"""From between the eyes to the furthest feature, in radii of what the face is drawn on."""
HALO = 3
"""In pixels. The soft edge of a feature goes with it."""
EYE_REACH = 0.3
"""In the same radii. Nearer an eye, even a mark that runs to the outline is part of the face."""


def paint(drawing: Drawing, parts: Parts, piece: Piece, surface: Surface) -> Float[Array, "fine 3"]:
    """`surface` lies over the drawing as `inflate` made it."""
    places, normals = surface.fine_points[:, :2] * [1, -1], surface.fine_normals
    picture = _on_paper(drawing, parts)
    known = _within_outline(picture, piece.seen if piece.seen.any() else piece.whole, drawing)
    front = _run_on(picture, known)
    has_face = piece.branch is None and piece.is_head == (parts.neck is not None)
    back = _without(front, known, _face(front, known, parts, piece)) if has_face else front
    plain = _median(back, GRAIN)

    # Round the rim, the hatching is taken from further in, so that it is not drawn out.
    heights, turned = np.abs(surface.fine_points[:, 2]), ramp(np.abs(normals[:, 2]), *RIM[::-1])
    inwards = np.maximum(RIM[1] * heights.max() - heights, 0) * turned
    grain = sample(back - plain, places - inwards[:, None] * normals[:, :2] * [1, -1])
    strongest = (RIM_GRAIN**turned)[:, None]
    colours = sample(plain, places) + grain.clip(-strongest, strongest)
    # In profile, each side has an eye.
    both_sides = bool(parts.ahead) and (parts.neck is None or len(parts.eyes) < 2)
    shown = ramp(np.abs(normals[:, 2]) if both_sides else normals[:, 2], *RIM)
    sharp = ramp(distance_inside(known & drawing.mask), 0.5, 2.5)
    drawn = mix(sample(front, places), drawing.colour_at(places), sample(sharp, places))
    return mix(colours, drawn, shown).clip(0, 1)


def is_inked(drawing: Drawing, parts: Parts) -> bool:
    """Strokes so bold that they pass for shading still make a drawing."""
    picture, depth = _on_paper(drawing, parts), distance_inside(parts.silhouette.mask)
    rim = picture[(depth > 0) & (depth <= 2)] @ LUMA
    return not drawing.photo or bool(np.median(rim) < DARKEST_INK and _bold_outline(picture, depth))


def _on_paper(drawing: Drawing, parts: Parts) -> Picture:
    return mix(np.full(3, PAPER), drawing.small, (drawing.mask | ~parts.silhouette.mask) * 1.0)


def _within_outline(picture: Picture, region: Mask, drawing: Drawing) -> Mask:
    depth = distance_inside(region)
    widest = max(drawing.outline_width, _bold_outline(picture, depth)) + OUTLINE_MARGIN
    radius = ndimage.maximum_filter(depth, round(3 * widest))
    inside = region & (depth >= np.minimum(widest, THIN_CORE * radius))
    # Where crayon spills over the outline, that line wanders into the figure.
    strays = connected_to(grow(drawing.lines, 1) & (depth < min(BOLDEST, depth.max() / 4)), ~inside)
    return np.asarray(inside & ~grow(strays, 1.5))


def _bold_outline(picture: Picture, depth: Plane) -> int:
    """The width of a dark rim. A small drawing's is wider than any line that `Drawing` finds."""
    rings = np.ceil(depth).astype(int)
    light = ndimage.median(picture @ LUMA, rings, np.arange(1, min(rings.max(), BOLDEST) + 1))
    inwards = light[(darkest := int(light.argmin())) :]
    if np.ptp(inwards) < MARK_CONTRAST:
        return 0
    return darkest + int((inwards > inwards.max() - 0.1 * np.ptp(inwards)).argmax())


def _run_on(picture: Picture, known: Mask) -> Picture:
    """Colours carried on outwards, without the last traces of ink that would become streaks."""
    deeper = distance_inside(known) >= np.minimum(3, cv2.dilate(distance_inside(known), disc(5)))
    return mix(_median(run_outwards(picture, deeper & known), GRAIN), picture, known * 1.0)


def _face(picture: Picture, known: Mask, parts: Parts, piece: Piece) -> Mask:
    """The marks near the eyes that stop short of the outline, as a stripe would not."""
    radius, eyes = parts.head_radius, parts.eyes
    rows, columns = np.indices(known.shape)

    def near(point: Array, reach: float) -> Mask:
        return np.asarray(np.hypot(columns - point[0], rows - point[1]) < reach)

    marks = known & (colour_gap(picture, _median(picture, radius)) > MARK_CONTRAST)
    banded = _spanning(marks, known, radius)
    middle = eyes.mean(axis=0) if len(eyes) else parts.spine[0]
    zone = known if piece.is_head else near(middle, FACE_REACH * radius)
    features = connected_to(marks & ~banded, zone)
    for eye in eyes:
        features |= marks & near(eye, EYE_REACH * radius)
    return grow(ndimage.binary_fill_holes(features), HALO)


def _spanning(marks: Mask, known: Mask, length: float) -> Mask:
    """Those that reach the outline and are longer than this."""
    edge = connected_to(marks, known & (distance_inside(known) < 2))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(edge.astype(np.uint8))
    return np.asarray(edge & (boxes[:, 2:4].max(axis=1) > 1.5 * length)[labels])


def _without(picture: Picture, known: Mask, face: Mask) -> Picture:
    """The face covered with the colours round it, and with hatching borrowed from beside it."""
    clear = known & ~face
    if not clear.any():
        return picture
    plain = _median(picture, GRAIN)
    gaps, nearest = ndimage.distance_transform_edt(~clear, return_indices=True)
    filled = _median(plain[*nearest], GRAIN)
    filled = mix(
        filled, blur_within(plain, clear, gaps[face].max(initial=1) + 2), ramp(gaps, 2, 12)
    )
    across = 2 * nearest - np.indices(known.shape)
    rows, columns = across.clip(0, np.array(known.shape)[:, None, None] - 1)
    grain = ((picture - plain) * clear[..., None])[rows, columns]
    return mix(picture, filled + grain, np.maximum(blur(face, 1.0), face))


def _median(picture: Picture, width: float) -> Picture:
    levels = np.rint(picture.clip(0, 1) * 255).astype(np.uint8)
    return as_picture(cv2.medianBlur(levels, min(2 * int(width / 2) + 1, 151)))
