"""Screen tone, as specks on the clean fills: grey from afar, and a fine stipple from close by."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import Picture, blur, grow, lightness, likeness_map, shrink, strongest
from inkwalk.splats import Camera, Gaussians

ENOUGH = 0.94
"""A clean drawing with this structural similarity to the print gets no tone."""
TONED = 0.83
"""Where the clean drawing is at least this like the print, there is no tone to put back."""
NARROWEST = 7
SPECK = 0.13
"""In printed pixels. Renderers blur every splat, so dots stay apart only if much smaller."""
LIFT = 1.0
"""Printed pixels between a speck and its surface, so that it sorts in front. Strong ones lead."""
FAINTEST = 0.012
SWATCH = 48
UNFITTED_GAIN = 1.6
"""Fitting raises the contrast of specks by about this much, so unfitted ones start there."""


def tone_of(clean: Picture, printed: Picture, judged: Mask) -> Picture:
    """What the print adds to the clean drawing in its most heavily toned areas; zero elsewhere.

    Tone that runs up to a painted-out place carries on over it.
    """
    if not judged.any():
        return np.zeros_like(clean)
    alike = np.where(judged, likeness_map(clean, printed), 1)
    lost = blur(1 - alike, 3) / np.maximum(blur(judged, 3), 0.1)
    if alike[judged].mean() >= ENOUGH:
        return np.zeros_like(clean)
    # Lines differ from their print too, but in narrow bands, where specks would show as beads.
    areas = shrink(~judged | (lost > 1 - TONED), NARROWEST) & judged
    toned = judged & grow(areas, 2 * NARROWEST) & grow(lost > 1 - TONED, 3)
    return np.asarray((printed - clean) * toned[..., None])


def carried_on(tone: Picture, seen: Picture, judged: Mask) -> Picture:
    """With a swatch of the tone laid over the greys outside `judged`, where tone is all round."""
    toned = strongest(tone) > 0
    evenness = cv2.blur(toned.astype(np.float32), (SWATCH, SWATCH), borderType=cv2.BORDER_CONSTANT)
    grey = lightness(seen)
    evenness = evenness - 4 * cv2.blur(np.abs(cv2.Laplacian(blur(grey, 1.5), -1)), (SWATCH, SWATCH))
    row, column = np.unravel_index(evenness.argmax(), toned.shape)
    if evenness[row, column] < 0.85:
        return tone
    rows, columns = np.indices(toned.shape) % SWATCH - SWATCH // 2
    where = (row + rows).clip(0, len(toned) - 1), (column + columns).clip(0, toned.shape[1] - 1)
    greyness = (4 * grey * (1 - grey)).clip(0, 1)
    known = shrink(judged, 4) & (greyness > 0.5)
    around = spread(toned[..., None].astype(np.float32), known)[..., 0] > 0.5
    strength = np.minimum(greyness / max(greyness[where].mean(), 0.1), 1) * (around & ~judged)
    return np.asarray(tone + UNFITTED_GAIN * tone[where] * strength[..., None])


def specks(tone: Picture, seen: Picture, depths: Array, camera: Camera, budget: int) -> Gaussians:
    """One for each pixel of `tone`, strongest first, on the surface that `depths` gives."""
    strength = strongest(tone) * np.isfinite(depths)
    rows, columns = np.nonzero(strength > FAINTEST)
    kept = np.sort(np.argsort(-strength[rows, columns], kind="stable")[:budget])
    rows, columns = rows[kept], columns[kept]
    pixel = depths[rows, columns] / (camera.focal + LIFT + 4 * strength[rows, columns])
    rays = np.column_stack(
        [
            columns + 0.5 - camera.principal[0],
            camera.principal[1] - rows - 0.5,
            np.full(len(rows), -camera.focal),
        ]
    )
    return Gaussians(
        camera.eye + rays * pixel[:, None],
        np.eye(3) * SPECK * pixel[:, None, None],
        (seen + tone)[rows, columns].clip(0, 1),
        np.ones(len(rows)),
    )
