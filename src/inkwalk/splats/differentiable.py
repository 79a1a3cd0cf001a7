"""The rasteriser as a PyTorch function: Numba on the CPU, gsplat on CUDA."""

from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor

from inkwalk.errors import InkwalkError
from inkwalk.splats import projection
from inkwalk.splats.camera import Camera
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import DEGREE_0, harmonic_basis
from inkwalk.splats.projection import D_AXES, D_COLOUR, D_MEAN, D_OPACITY


def rasterise(
    means: Float[Tensor, "splats 3"],
    axes: Float[Tensor, "splats 3 3"],
    colours: Float[Tensor, "splats 3"],
    opacities: Float[Tensor, " splats"],
    harmonics: Float[Tensor, "splats coefficients 3"] | None,
    camera: Camera,
) -> tuple[
    Float[Tensor, "height width 3"], Float[Tensor, "height width"], Float[Tensor, "height width"]
]:
    """Premultiplied colour, alpha and premultiplied depth, with gradients for every tensor.

    The tensors mean what the fields of `Gaussians` do, and their device chooses the back end.
    """
    if harmonics is None:
        harmonics = means.new_zeros((len(means), 0, 3))
    parts = [part.float() for part in (means, axes, colours, opacities, harmonics)]
    if means.is_cuda:
        planes, _ = planes_by_gsplat(parts, camera)
    else:
        padded = _OnCpu.apply(camera, *parts)  # type: ignore[no-untyped-call]
        planes = padded[:, : camera.size[1], : camera.size[0]]
    return planes[:3].permute(1, 2, 0), 1 - planes[4], planes[3]


class _OnCpu(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, camera: Camera, *parts: Tensor) -> Tensor:
        splats = Gaussians(*(part.detach().numpy() for part in parts))
        context.drawing, context.eye = Drawing(splats, camera), camera.eye.astype(np.float32)
        planes = torch.from_numpy(context.drawing.planes)
        # The drawing shares their memory, so PyTorch must notice if they are changed in place.
        context.save_for_backward(*parts, planes)
        return planes

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, d_planes: Tensor) -> tuple[Tensor | None, ...]:
        means, _, _, opacities, harmonics, _ = context.saved_tensors
        gradients = context.drawing.backward(d_planes.contiguous().numpy())
        rows = means.new_zeros((len(means), projection.GRADIENT))
        rows[gradients.shown] = torch.from_numpy(gradients.rows)
        d_colours, d_harmonics = rows[:, D_COLOUR : D_COLOUR + 3], None
        if count := harmonics.shape[1]:
            basis = harmonic_basis(means.detach().numpy() - context.eye, count)
            d_harmonics = torch.from_numpy(basis)[:, :, None] * d_colours[:, None]
        d_axes = rows[:, D_AXES : D_AXES + 9].reshape(-1, 3, 3).mT
        d_opacities = rows[:, D_OPACITY] * (opacities <= float(projection.MAX_OPACITY))
        return None, rows[:, D_MEAN : D_MEAN + 3], d_axes, d_colours, d_opacities, d_harmonics


def planes_by_gsplat(parts: list[Tensor], camera: Camera) -> tuple[Tensor, Tensor]:
    """The planes of a `Drawing`, unpadded, and the splats' centres in the picture."""
    if find_spec("gsplat") is None:
        raise InkwalkError("Drawing on CUDA needs gsplat; install inkwalk[cuda].")
    from gsplat import rasterization

    means, axes, colours, opacities, harmonics = parts
    view = np.linalg.inv(camera.world_from_camera) * [[1], [-1], [-1], [1]]
    (x, y), focal = camera.principal, camera.focal
    coefficients = torch.cat([(colours[:, None] - 0.5) / DEGREE_0, harmonics], dim=1)
    picture, alpha, details = rasterization(
        means,
        quats=None,
        scales=None,
        covars=axes @ axes.mT,
        opacities=opacities.clamp(max=float(projection.MAX_OPACITY)),
        colors=coefficients,
        sh_degree=round(coefficients.shape[1] ** 0.5) - 1,
        viewmats=means.new_tensor(view)[None],
        Ks=means.new_tensor([[[focal, 0, x], [0, focal, y], [0, 0, 1]]]),
        width=camera.size[0],
        height=camera.size[1],
        near_plane=float(projection.NEAR),
        eps2d=float(projection.BLUR),
        render_mode="RGB+D",
        packed=False,
        absgrad=True,
    )
    return torch.cat([picture[0], 1 - alpha[0]], dim=2).permute(2, 0, 1), details["means2d"]
