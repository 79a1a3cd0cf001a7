"""The joints of boards, tiles and flagstones, inked here and there as an artist would."""

import numpy as np

from inkwalk.ink.rasters import mix, mottle, ramp
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.modelling.surfaces import sway
from inkwalk.world.painting.sketch import strokes
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.surroundings.locales import Paving
from inkwalk.world.surroundings.marks import faded
from inkwalk.world.survey.site import on_ground

PIECE = 0.07
PATTERNS: dict[Paving, tuple[float, float, float, float]] = {
    "boards": (0.28, 1.96, 0.37, 1.6),
    "tiles": (0.63, 0.63, 0.0, 1.0),
    "flags": (0.49, 0.77, 0.5, -0.1),
}
"""A piece's width and length; the stagger of its rows; and how far up the mottle it is inked."""


def joints(floor: Floor, paving: Paving) -> list[Gaussians]:
    if paving not in PATTERNS:
        return []
    site, materials = floor.site, floor.materials
    width, length, stagger, inked = PATTERNS[paving]
    spill = 0.0 if site.setting == "room" else 1.0
    (left, near), (right, far) = (
        site.walls.corners.min(axis=0) - spill,
        site.walls.corners.max(axis=0) + spill,
    )
    lengthwise = np.mgrid[left:right:width, near:far:PIECE].reshape(2, -1).T
    crosswise = np.mgrid[left:right:PIECE, near - length : far : length].reshape(2, -1).T
    crosswise[:, 1] += np.floor((crosswise[:, 0] - left) / width + 1e-6) * stagger % 1 * length
    parts = []
    for starts, step in ((lengthwise, (0, PIECE)), (crosswise, (PIECE, 0))):
        # Fullest near the start, where the reader first looks down.
        fading = (
            mottle(starts, 2.2, 6)
            - ramp(np.linalg.norm(starts, axis=1), 5, 2)
            + 0.5 * mottle(starts, 0.3, 8)
        )
        kept = (
            (fading < inked) & (starts[:, 1] > near) & (starts[:, 1] < far) & ~floor.trodden(starts)
        )
        starts, fading = starts[kept], fading[kept]
        ends = [on_ground(points, 0.002) for points in (starts, starts + step)]
        ends = [end + 0.014 * materials.wobble * sway(end, 0.5) * [1, 0, 1] for end in ends]
        inks = mix(floor.colours(starts), materials.ink, 0.85 if materials.line_art else 0.6)
        widths = materials.pen * (0.35 + 0.2 * (inked - fading).clip(0, 1.3))
        parts.append(faded(strokes(ends[0], ends[1], widths, inks), widths))
    return [site.unseen(concatenate(parts))]
