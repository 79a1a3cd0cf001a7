"""Carrying a picture of the ground on past its edges, so that a road keeps its course."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import Picture, blur, lightness, mix, ramp, resize, strongest

SLOPES = np.linspace(-0.8, 0.8, 65)
BANDED = (0.25, 0.5)
"""The share of the variation that bands explain: where they start to run on, and do so fully."""
GRAIN = 9
"""In pixels. Marks smaller than this are copied, and broader colour is blended."""
JOIN = 0.3
"""Of the margin: how far the colours at the very edge reach into it."""


def outpaint(picture: Picture, known: Mask, plain: Mask, margin: int) -> Picture:
    """With `margin` pixels more at either side and below. Only `plain` marks are copied."""
    width = known.shape[1]
    left = _run_on(picture[:, ::-1], known[:, ::-1], plain[:, ::-1], margin)[:, ::-1]
    wide = np.hstack([left, picture, _run_on(picture, known, plain, margin)])
    foot = wide[-margin:]
    marks = foot - blur(foot, GRAIN)
    # Unusually strong marks, such as a signature, would be recognised.
    strength = blur(strongest(marks), GRAIN)
    kept = np.minimum(1, np.square(1.5 * np.median(strength) / (strength + 1e-6)))
    kept *= blur(np.pad(plain[-margin:], ((0, 0), (margin, margin)), "wrap"), 2)
    marks *= kept[..., None]
    marks = np.roll(marks, width // 2, axis=1)[np.arange(margin) % len(foot)]
    edge = foot[-2 * GRAIN :].mean(axis=0, keepdims=True)
    fading = ramp(np.arange(margin), 0, JOIN * margin)[:, None, None]
    broad = mix(blur(edge, GRAIN), blur(edge, 0.15 * width), fading)
    return np.vstack([wide, broad + marks]).clip(0, 1).astype(np.float32)


def _run_on(picture: Picture, known: Mask, plain: Mask, margin: int) -> Picture:
    """What lies to the right: the bands that reach that edge, under marks from just within."""
    reach = min(margin, known.shape[1])
    layers = np.dstack([picture, known, plain])[:, -reach:].astype(np.float32)
    slope, banded = _course(layers)
    rise = round(abs(slope) * margin) + 1
    layers = _sheared(np.pad(layers, ((rise, rise), (0, 0), (0, 0))), -slope, reach)
    strip, seen, copied = layers[..., :3], layers[..., 3] > 0.99, layers[..., 4] > 0.99
    if not seen.any():
        return np.repeat(picture[:, -1:], margin, axis=1)
    counts = seen[:, ::3].sum(axis=1)
    ranked = np.sort(np.where(seen[:, ::3, None], strip[:, ::3], 2), axis=1)
    bands = ranked[np.arange(len(seen)), counts // 2][:, None]
    bands = spread(bands.clip(0, 1), counts[:, None] >= min(4, counts.max()))
    bands = mix(blur(bands, 3 * GRAIN), bands, float(ramp(banded, *BANDED)))
    rest = (strip - bands) * seen[..., None]
    broad = blur(rest, GRAIN) / np.maximum(blur(seen, GRAIN), 0.2)[..., None]
    marks = ((rest - broad) * blur(copied, 2)[..., None])[:, np.arange(margin) % reach]
    joining = broad[:, -1:] * ramp(np.arange(margin), JOIN * margin, 0)[:, None]
    return _sheared((bands + marks + joining).astype(np.float32), slope, 0)[rise:-rise]


def _course(layers: Array) -> tuple[float, float]:
    """The slope along which the strip is most even, and the share of its variation across that."""
    small = resize(layers[..., :4], (max(2, layers.shape[1] // 3), max(2, len(layers) // 3)))
    rows, columns = np.nonzero(small[..., 3] > 0.99)
    if len(rows) < 50:
        return 0.0, 0.0
    values = (small[..., 0] - small[..., 2] + 2 * lightness(small[..., :3]))[rows, columns]
    values = values - values.mean()
    shares = []
    for slope in SLOPES:
        lanes = np.rint(rows - slope * columns + small.shape[1]).astype(int)
        between = np.square(np.bincount(lanes, values)) / (np.bincount(lanes) + 3)
        shares.append(between.sum() / (np.square(values).sum() + 1e-6) - 0.02 * abs(slope))
    return float(SLOPES[np.argmax(shares)]), float(max(shares))


def _sheared(values: Array, slope: float, pivot: int) -> Array:
    """Each column moved down by `slope` times its distance from the column `pivot`."""
    shear = np.array([[1, 0, 0], [slope, 1, -slope * pivot]])
    size, edges = values.shape[1::-1], cv2.BORDER_REPLICATE
    return cv2.warpAffine(values, shear, size, flags=cv2.INTER_NEAREST, borderMode=edges)
