"""The slow, obvious way to draw splats, which kernels and gradients are tested against."""

import numpy as np
import torch
from scipy.special import sph_harm_y

from inkwalk.splats.projection import BLUR, GUARD_BAND, MAX_OPACITY, MIN_ALPHA, NEAR

# A harmonic of degree l is a polynomial of that degree, so SciPy's values fix its coefficients.
POWERS = np.array([p for p in np.ndindex(4, 4, 4) if sum(p) <= 3])


def harmonic_polynomials():
    rays = np.random.default_rng(0).normal(size=(200, 3))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    polar, azimuth = np.arccos(rays[:, 2]), np.arctan2(rays[:, 1], rays[:, 0])
    values = []
    for degree in (1, 2, 3):
        for order in range(-degree, degree + 1):
            y = sph_harm_y(degree, abs(order), polar, azimuth) * (2**0.5 if order else 1)
            values.append(y.imag if order < 0 else y.real)
    return np.linalg.lstsq((rays[:, None] ** POWERS).prod(2), np.transpose(values), rcond=1e-9)[0]


def reference_rasterise(means, axes, colours, opacities, harmonics, camera):
    """Premultiplied colour, alpha and depth from float64 tensors, one whole picture a splat."""
    size, principal = means.new_tensor(camera.size), means.new_tensor(camera.principal)
    pixels = torch.dstack(torch.meshgrid(*(torch.arange(n) + 0.5 for n in size), indexing="xy"))
    right_down_forward = torch.tensor(camera.world_from_camera[:3, :3].T * [[1], [-1], [-1]])
    offsets = means - torch.tensor(camera.eye)
    local = offsets @ right_down_forward.T
    rays = offsets / offsets.norm(dim=1, keepdim=True)
    basis = (rays[:, None] ** torch.tensor(POWERS)).prod(2) @ torch.tensor(harmonic_polynomials())
    colours = (colours + (basis[:, : harmonics.shape[1], None] * harmonics).sum(1)).clamp(min=0)

    colour, depth, clear = 0, 0, means.new_ones(pixels.shape[:2])
    for i in local[:, 2].argsort(stable=True):
        if local[i, 2] < NEAR:
            continue
        centre = local[i, :2] / local[i, 2] * camera.focal + principal
        guarded = centre.clamp(-GUARD_BAND * size, (1 + GUARD_BAND) * size)
        jacobian = torch.column_stack([camera.focal * torch.eye(2).double(), principal - guarded])
        flat = jacobian / local[i, 2] @ right_down_forward @ axes[i]
        inverse = torch.linalg.inv(flat @ flat.T + BLUR * torch.eye(2))
        squared = ((pixels - centre) @ inverse * (pixels - centre)).sum(2)
        alpha = opacities[i].clamp(max=MAX_OPACITY) * torch.exp(-squared / 2)
        weight = clear * alpha * (alpha > MIN_ALPHA)
        colour = colour + weight[..., None] * colours[i]
        depth, clear = depth + weight * local[i, 2], clear - weight
    return colour, 1 - clear, depth


def reference_render(splats, camera):
    parts = splats.means, splats.axes, splats.colours, splats.opacities, splats.harmonics
    drawn = reference_rasterise(*(torch.tensor(part).double() for part in parts), camera)
    return [part.numpy() for part in drawn]
