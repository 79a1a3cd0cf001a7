"""A drawing made by gsplat, for the trainer. The splats and the optimiser stay on the CPU."""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.differentiable import planes_by_gsplat
from inkwalk.splats.drawing import Gradients, Planes, planes_shape


def cuda_is_ready() -> bool:
    return torch.cuda.is_available()


class CudaDrawing:
    def __init__(self, splats: Gaussians, camera: Camera) -> None:
        arrays = splats.means, splats.axes, splats.colours, splats.opacities
        self._parts = [torch.tensor(values, device="cuda", requires_grad=True) for values in arrays]
        harmonics = torch.tensor(splats.harmonics, device="cuda")
        self._drawn, self._centres = planes_by_gsplat([*self._parts, harmonics], camera)
        self._window = np.s_[:, : camera.size[1], : camera.size[0]]
        self.planes: Planes = np.zeros(planes_shape(camera), np.float32)
        self.planes[self._window] = self._drawn.numpy(force=True)

    def backward(self, d_planes: Planes, with_depth: bool = True) -> Gradients:
        self._drawn.backward(self._drawn.new_tensor(d_planes[self._window]))
        d_means, d_axes, d_colours, d_opacities = (cast(Tensor, part.grad) for part in self._parts)
        pull = cast(Any, self._centres).absgrad[0].norm(dim=1)
        rows = torch.column_stack([d_means, d_axes.mT.flatten(1), d_colours, d_opacities, pull])
        shown = pull.nonzero()[:, 0]
        return Gradients(shown.numpy(force=True), rows[shown].numpy(force=True))
