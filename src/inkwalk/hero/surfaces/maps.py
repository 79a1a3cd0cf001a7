"""Reading and measuring maps of a figure. Pixel centres lie at whole numbers."""

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Mask


def sample(image: Array, points: Float[Array, "points _"]) -> Array:
    """Bilinear values of an image at (column, row) points."""
    count, width = len(points), 1024  # OpenCV takes no more than 32,767 points in a row.
    rows = np.zeros((count // width + 1, width, 2), np.float32)
    rows.reshape(-1, 2)[:count] = points[:, :2]
    values = cv2.remap(
        image.astype(np.float32, copy=False),
        rows[..., 0],
        rows[..., 1],
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return values.reshape(-1, *image.shape[2:])[:count]


def nearest_depths(
    points: Float[Array, "points 3"], shape: tuple[int, ...], gap: float
) -> Float[Array, "height width"]:
    """How near the front of a cloud is at each pixel, closed over gaps of `gap` pixels."""
    columns, rows = np.rint(points[:, :2]).astype(int).T
    within = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    depths = np.full(shape[0] * shape[1], -1e4, np.float32)
    np.maximum.at(depths, (rows * shape[1] + columns)[within], points[within, 2])
    closed = cv2.morphologyEx(depths.reshape(shape[:2]), cv2.MORPH_CLOSE, disc(max(gap, 1)))
    return np.asarray(closed)


def run_outwards(values: Array, known: Mask) -> Array:
    """Each unknown pixel takes the value of the nearest known one."""
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return np.asarray(values[*nearest])


def distance_inside(mask: Mask) -> Float[Array, "height width"]:
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def disc(radius: float) -> Array:
    side = 2 * round(radius) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
