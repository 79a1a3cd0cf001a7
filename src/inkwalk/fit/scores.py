"""How well splats match pictures."""

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.fit.views import View
from inkwalk.splats import Gaussians, render


def decibels(squared_error: float) -> float:
    return float(-10 * np.log10(max(squared_error, 1e-10)))


def mean_psnr(splats: Gaussians, views: list[View], backdrop: Vector | None = None) -> float:
    """With both over the backdrop's colour, or else black."""
    scores = []
    for view in views:
        wanted = view.picture.astype(np.float32) / 255
        frame, alpha = render(splats, view.camera), wanted[..., 3:]
        errors = frame.colour.clip(0, 1) - wanted[..., :3] * alpha
        if backdrop is not None:
            errors += (alpha - frame.alpha[..., None]) * backdrop
        counted = errors if view.ignored is None else errors * ~view.ignored[..., None]
        scores.append(decibels(np.square(counted).mean()))
    return float(np.mean(scores))
