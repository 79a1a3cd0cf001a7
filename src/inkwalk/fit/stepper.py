"""One training step: draw a view, compare, and descend."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
from PIL import Image

from inkwalk.arrays import Vector
from inkwalk.fit.adam import Rates, descend
from inkwalk.fit.bindings import Free
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.loss import compare
from inkwalk.fit.views import View
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing, Gradients


class Stepper:
    def __init__(self, random: np.random.Generator, backdrop: Vector | None = None) -> None:
        self._random, self._backdrop, self._draw = random, backdrop, _best_drawing()

    def __call__(
        self, cloud: Cloud, binding: Free, view: View, focal: float, rates: Rates
    ) -> float:
        """Returns the mean squared error before the step. `focal` is the view's at full size."""
        splats = binding.in_world(cloud)
        drawing = self._draw(splats, view.camera)
        # A changing background makes alpha part of the loss.
        behind = self._random.random(3) if self._backdrop is None else self._backdrop
        _, error, d_planes = compare(drawing.planes, view, behind)
        gradients = drawing.backward(d_planes, with_depth=False)
        own = np.searchsorted(gradients.shown, len(cloud))
        gradients = Gradients(gradients.shown[:own], gradients.rows[:own])
        binding.pull_back(cloud, gradients)
        descend(cloud, splats, gradients, rates, view.camera, 1 / (focal * binding.unit))
        binding.confine(cloud)
        return error


def _best_drawing() -> Callable[[Gaussians, Camera], Any]:
    # Only those who installed the CUDA extra pay for importing PyTorch.
    if find_spec("gsplat"):
        from inkwalk.fit.on_cuda import CudaDrawing, cuda_is_ready

        if cuda_is_ready():
            return CudaDrawing
    return Drawing


def coarser(view: View, halvings: int) -> View:
    """The view with its pixels halved in number so many times."""
    if not halvings:
        return view
    factor = 0.5 ** (halvings / 2)
    width, height = (max(1, int(length * factor)) for length in view.camera.size)
    box = (
        0,
        0,
        min(width / factor, view.camera.size[0]),
        min(height / factor, view.camera.size[1]),
    )
    picture = Image.fromarray(view.picture).resize((width, height), Image.Resampling.HAMMING, box)
    ignored = view.ignored
    if ignored is not None:
        ignored = (
            np.array(
                Image.fromarray(ignored)
                .convert("L")
                .resize((width, height), Image.Resampling.BOX, box)
            )
            > 0
        )
    camera = replace(view.camera.scaled(factor), size=(width, height))
    return replace(view, camera=camera, picture=np.array(picture), ignored=ignored)
