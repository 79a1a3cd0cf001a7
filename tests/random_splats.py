"""Seeded clouds of splats, and a way to compare their shapes."""

import numpy as np

from inkwalk.splats import Gaussians


def random_splats(seed, count=400, coefficients=0):
    rng = np.random.default_rng(seed)
    return Gaussians(
        rng.normal(size=(count, 3)),
        rng.normal(size=(count, 3, 3)) * np.exp(rng.uniform(-5, -1.5, (count, 1, 3))),
        rng.random((count, 3)),
        rng.random(count),
        rng.uniform(-0.2, 0.2, (count, coefficients, 3)),
    )


def covariances(axes):
    return axes @ axes.transpose(0, 2, 1)


def covariance_errors(a, b):
    return np.linalg.norm(covariances(a) - covariances(b), axis=(1, 2)) / np.linalg.norm(
        covariances(a), axis=(1, 2)
    )
