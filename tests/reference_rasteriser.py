"""The slow, obvious way to draw splats, which the kernels are tested against."""

import numpy as np

from inkwalk.splats import kernels


def reference_render(splats, camera):
    """Premultiplied colour, alpha and alpha-weighted depth, one whole-picture splat at a time."""
    size = np.array(camera.size)
    pixels = np.dstack(np.meshgrid(*(np.arange(length) + 0.5 for length in size)))
    colour, depth = np.zeros((*pixels.shape[:2], 3)), np.zeros(pixels.shape[:2])
    clear = np.ones(pixels.shape[:2])
    centres, depths = camera.project(splats.means.astype(float))
    right_down_forward = camera.world_from_camera[:3, :3].T * [[1], [-1], [-1]]
    for i in np.argsort(depths, kind="stable"):
        if depths[i] < kernels.NEAR:
            continue
        guarded = centres[i].clip(-kernels.GUARD_BAND * size, (1 + kernels.GUARD_BAND) * size)
        jacobian = np.column_stack([camera.focal * np.eye(2), camera.principal - guarded])
        axes = jacobian / depths[i] @ right_down_forward @ splats.axes[i]
        inverse = np.linalg.inv(axes @ axes.T + kernels.BLUR * np.eye(2))
        offsets = pixels - centres[i]
        squared = np.einsum("hwi,ij,hwj->hw", offsets, inverse, offsets)
        alpha = np.minimum(splats.opacities[i] * np.exp(-squared / 2), kernels.MAX_ALPHA)
        weight = clear * alpha * (squared < kernels.CUTOFF**2)
        colour += weight[..., None] * splats.colours[i]
        depth += weight * depths[i]
        clear -= weight
    return colour, 1 - clear, depth
