"""Printed art, cleaned and redrawn larger: no halftone, no JPEG noise, crisp smooth lines."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Rgb
from inkwalk.ink.rasters import pixel_grid

Colours = Float[np.ndarray, "h w 3"]

DOT_BLUR_PX = 1.1  # Melts screens up to about four pixels a dot, the coarsest in page scans.
DOT_RATIO = (6.0, 11.0)  # Flicker over shape: lettering stays below the first, screens pass both.
BEND_KERNELS = np.array(  # Second differences across, down and along both diagonals.
    [
        [[0, 0, 0], [1, -2, 1], [0, 0, 0]],
        [[0, 1, 0], [0, -2, 0], [0, 1, 0]],
        [[1, 0, 0], [0, -2, 0], [0, 0, 1]],
        [[0, 0, 1], [0, -2, 0], [1, 0, 0]],
    ],
    np.float32,
)
NOISE_LEVELS = 14.0  # JPEG ripple and paper grain stay within this many grey levels.
EDGE_LEVELS = (18.0, 70.0)  # Contrast at which sharpening starts, and at which it is full.
EDGE_STEEPNESS = 2.3  # Beyond this, thin lines break up into beads.


def restore(image: Rgb, scale: float) -> Rgb:
    """`image` at `scale` times its size (each side rounded), as if inked at that size."""
    height, width = image.shape[:2]
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    clean = _descreen(image.astype(np.float32))
    clean = cv2.bilateralFilter(clean, 5, NOISE_LEVELS * 2, 1.4)
    if scale <= 1:
        return _to_bytes(cv2.resize(clean, size, interpolation=cv2.INTER_AREA))
    large = cv2.resize(clean, size, interpolation=cv2.INTER_LANCZOS4).clip(0, 255)
    return _to_bytes(_steepen_edges(_smooth_along_lines(large, scale), scale))


def _to_bytes(colours: Colours) -> Rgb:
    return cv2.convertScaleAbs(colours.clip(0))


def _descreen(colours: Colours) -> Colours:
    """Melt dot screens into flat tone. Dots flicker in every direction and vanish when blurred."""
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    melted = cv2.GaussianBlur(colours, (0, 0), DOT_BLUR_PX)
    tone = cv2.cvtColor(melted, cv2.COLOR_RGB2GRAY)
    # A line is smooth along itself, so the calmest direction tells dots from hatching.
    bends = [cv2.filter2D(grey, -1, kernel) for kernel in BEND_KERNELS]
    flicker = np.min([cv2.GaussianBlur(np.abs(bend), (0, 0), 1.5) for bend in bends], axis=0)
    shape = cv2.GaussianBlur(np.abs(tone - cv2.GaussianBlur(tone, (0, 0), 1.5)), (0, 0), 1.5)
    start, full = DOT_RATIO
    share = ((flicker / (shape + 0.5) - start) / (full - start)).clip(0, 1)
    return np.asarray(colours + cv2.merge([share] * 3) * (melted - colours), np.float32)


def _smooth_along_lines(colours: Colours, scale: float) -> Colours:
    """Blur each pixel along its line only, which irons out the staircase of the old pixels."""
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    xx, yy, xy = (cv2.GaussianBlur(p, (0, 0), 0.9 * scale) for p in (dx * dx, dy * dy, dx * dy))
    angle = 0.5 * cv2.phase(xx - yy, 2 * xy)
    coherence = cv2.magnitude(xx - yy, 2 * xy) / (xx + yy + 1e-3)
    step = 0.75 * scale * coherence**2
    along_x, along_y = -np.sin(angle) * step, np.cos(angle) * step
    rows, columns = pixel_grid(grey.shape)
    total = colours * 0.3
    for offset, weight in ((-2, 0.11), (-1, 0.24), (1, 0.24), (2, 0.11)):
        x, y = columns + offset * along_x, rows + offset * along_y
        aside = cv2.remap(colours, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        cv2.scaleAdd(aside, weight, total, total)
    return np.asarray(total)


def _steepen_edges(colours: Colours, scale: float) -> Colours:
    """Pull each pixel on a blurred edge towards the nearer of the two colours that meet there."""
    reach = 2 * round(1.1 * scale) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach))
    low = cv2.GaussianBlur(cv2.erode(colours, disc), (0, 0), 0.4 * scale)
    high = cv2.GaussianBlur(cv2.dilate(colours, disc), (0, 0), 0.4 * scale)
    grey, dark, light = (cv2.cvtColor(c, cv2.COLOR_RGB2GRAY) for c in (colours, low, high))
    contrast = light - dark + 1e-3
    level = ((grey - dark) / contrast).clip(0, 1)
    steepness = min(EDGE_STEEPNESS, 0.4 + 0.7 * scale)
    steep = 1 / (1 + cv2.pow((1 - level + 1e-6) / (level + 1e-6), steepness))
    start, full = EDGE_LEVELS
    strength = ((contrast - start) / (full - start)).clip(0, 1)
    return np.asarray(
        colours + cv2.merge([(steep - level) * strength] * 3) * (high - low), np.float32
    )
