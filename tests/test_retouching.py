"""Restoring printed art, and painting things out of it."""

import cv2
import numpy as np

from inkwalk.ink.inpaint import inpaint, spread
from inkwalk.ink.restore import restore


def grey_to_rgb(grey):
    return np.dstack([grey] * 3).astype(np.uint8)


def test_a_dot_screen_melts_into_its_tone():
    rows, columns = np.indices((60, 60))
    dots = 170 + 80 * np.cos(2.1 * rows) * np.cos(2.1 * columns)
    restored = restore(grey_to_rgb(dots), 3)[30:-30, 30:-30]
    assert restored.std() < 5
    assert abs(restored.mean() - 170) < 4


def test_an_enlarged_line_is_crisper_than_by_interpolation():
    large = cv2.circle(np.full((240, 240), 255, np.uint8), (120, 120), 80, 0, 10, cv2.LINE_AA)
    small = grey_to_rgb(cv2.resize(large, (60, 60), interpolation=cv2.INTER_AREA))
    restored = restore(small, 4)[..., 0]
    cubic = cv2.resize(small, (240, 240), interpolation=cv2.INTER_CUBIC)[..., 0]
    errors = [np.abs(picture.astype(int) - large).mean() for picture in (restored, cubic)]
    assert errors[0] < 0.8 * errors[1]


def test_stripes_carry_on_through_a_hole_and_nothing_else_changes():
    stripes = grey_to_rgb(np.tile(np.where(np.arange(120) % 12 < 6, 60, 200)[:, None], 150))
    hole = np.zeros((120, 150), bool)
    hole[40:80, 60:90] = True
    marked = stripes.copy()
    marked[hole] = marked[:, :20] = (255, 0, 0)
    source = np.ones_like(hole)
    source[:, :20] = False
    filled = inpaint(marked, hole, source)
    assert np.abs(filled[hole].astype(int) - stripes[hole]).mean() < 10
    assert (filled[~hole] == marked[~hole]).all()


def test_spreading_keeps_known_values_and_blends_between_them():
    values, known = np.zeros((20, 64, 1)), np.zeros((20, 64), bool)
    values[:, -1], known[:, [0, -1]] = 1, True
    row = spread(values, known)[10, :, 0]
    assert (row[0], row[-1]) == (0, 1)
    assert row[8] < row[32] < row[56]
