"""How well splats match pictures."""

import numpy as np

from inkwalk.fit.views import View
from inkwalk.splats import Gaussians, render


def decibels(squared_error: float) -> float:
    return float(-10 * np.log10(max(squared_error, 1e-10)))


def mean_psnr(splats: Gaussians, views: list[View]) -> float:
    """With both over black."""
    scores = []
    for view in views:
        wanted = view.picture.astype(np.float32) / 255
        errors = render(splats, view.camera).colour.clip(0, 1) - wanted[..., :3] * wanted[..., 3:]
        counted = errors if view.ignored is None else errors * ~view.ignored[..., None]
        scores.append(decibels(np.square(counted).mean()))
    return float(np.mean(scores))
