"""A pack on a person's back: found by its colour, as the network takes it for a sleeve."""

from collections.abc import Sequence

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask, Rgba
from inkwalk.ink.rasters import grow, shrink

SHARES = (0.05, 0.4)
"""Of the figure below its head."""
OTHER_HUE, SAME_HUE = 13.0, 9.0
"""Between CIELAB chromas, which shadow changes little."""
OUTERMOST = 0.5
"""How far out its pixels lie on average, from the middle of their rows to the ends."""
SHORTEST, LOWEST_TOP = 0.24, 0.22
"""As shares of the figure below its chin. A short sleeve is shorter, and a bag hangs lower."""


def find_pack(cutout: Rgba, odds: Float[Array, "height width parts"], parts: Sequence[str]) -> Mask:
    """Cloth of a colour of its own, which runs from the shoulders down the edge of the figure."""
    figure = cutout[..., 3] > 127
    hues = cv2.cvtColor(cutout[..., :3].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[..., 1:]
    by_part = dict(zip(parts, np.moveaxis(odds, 2, 0), strict=True))
    body = figure & (by_part["face"] + by_part["hair"] + by_part["hat"] < 0.5)
    if not body.any():
        return np.asarray(body)
    strange = body & (np.linalg.norm(hues, axis=2) > OTHER_HUE)
    for part in ("face", "hair", "torso", "arm", "leg"):
        if (its := figure & (by_part[part] > 0.5)).any():
            strange &= np.linalg.norm(hues - np.median(hues[its], axis=0), axis=2) > OTHER_HUE
    if not strange.any():
        return np.asarray(strange)
    reach = 0.012 * max(figure.shape)
    alike = body & (np.linalg.norm(hues - np.median(hues[strange], axis=0), axis=2) < SAME_HUE)
    cloth = body & grow(shrink(grow(alike, reach), 2.5 * reach), 2 * reach)
    return np.asarray(cloth & _hangs_behind(cloth, body, figure))


def _hangs_behind(cloth: Mask, body: Mask, figure: Mask) -> bool:
    if not SHARES[0] < cloth.sum() / body.sum() < SHARES[1]:
        return False
    top, bottom = np.percentile(np.nonzero(body)[0], (1, 100))
    pieces = ndimage.label(cloth)[0]
    largest = np.nonzero(pieces == np.bincount(pieces[cloth]).argmax())[0]
    rows, columns = np.nonzero(cloth)
    left, right = figure.argmax(axis=1), figure.shape[1] - figure[:, ::-1].argmax(axis=1)
    outwards = np.abs(2 * columns - (left + right)[rows]) / (right - left)[rows]
    return bool(
        outwards.mean() > OUTERMOST
        and np.ptp(largest) > SHORTEST * (bottom - top)
        and largest.min() - top < LOWEST_TOP * (bottom - top)
    )
