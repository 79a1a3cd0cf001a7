"""A page as a phone sees it: on a table, at an angle, in uneven light."""

import cv2
import numpy as np

TABLES = {"wood": (140, 96, 58), "slate": (48, 52, 60), "cloth": (70, 110, 150), "grey": (150,) * 3}


def photograph(page, table="wood", seed=0, side=1400):
    """The photograph, and the page's corners in it."""
    rng = np.random.default_rng(seed)
    height, width = page.shape[:2]
    size = np.array((side, side * 3 // 4) if width > height else (side * 3 // 4, side))
    flat = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    turn = cv2.Rodrigues(np.radians(rng.uniform([-20, -12, -9], [20, 12, 9])))[0]
    focal = 0.65 * np.hypot(*size)
    distance = focal * max(flat[2] / size) / rng.uniform(0.65, 0.78)
    points = np.c_[flat - flat[2] / 2, np.zeros(4)] @ turn.T + (0, 0, distance)
    corners = np.float32(focal * points[:, :2] / points[:, 2:] + size / 2)
    grain = cv2.resize(rng.normal(1, 0.1, (150, 6)), size)[..., None]
    photo = (grain * TABLES[table]).clip(0, 255).astype(np.uint8)
    warp = cv2.getPerspectiveTransform(flat, corners)
    cv2.warpPerspective(page, warp, size, photo, borderMode=cv2.BORDER_TRANSPARENT)
    light = cv2.resize(rng.uniform(0.55, 1, (2, 2)), size, interpolation=cv2.INTER_CUBIC)
    lit = photo * np.float32(light[..., None] * (1, 0.94, 0.84))
    noise = 3 * rng.standard_normal((*size[::-1], 1), np.float32)
    return (lit + noise).clip(0, 255).astype(np.uint8), corners
