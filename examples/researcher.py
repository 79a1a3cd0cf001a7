"""Fits Gaussians to one picture with a loss of your own, through the differentiable rasteriser."""

import argparse
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

import inkwalk
from inkwalk.splats import Camera, Gaussians, save_splats

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("picture", type=Path)
parser.add_argument("output", type=Path, help="a .ply, .spz or .glb")
parser.add_argument("--splats", type=int, default=2000)
parser.add_argument("--steps", type=int, default=300)
given = parser.parse_args()

picture = ImageOps.fit(Image.open(given.picture).convert("RGB"), (128, 128))
target = torch.tensor(np.array(picture)) / 255
camera = Camera.looking_at(eye=(0, 0, 1), target=(0, 0, 0), size=picture.size, fov_y_degrees=90)

torch.manual_seed(0)
count = given.splats
means = (2 * torch.rand(count, 3) - 1) * torch.tensor([1, 1, 0.01])
# Axes need not be orthogonal, so they are learnt as they are, with no quaternions or scales.
axes = torch.eye(3).repeat(count, 1, 1) * 1.5 / count**0.5
colours, opacities = torch.zeros(count, 3), torch.zeros(count)
optimiser = torch.optim.Adam(
    {"params": tensor.requires_grad_(), "lr": rate}
    for tensor, rate in ((means, 0.003), (axes, 0.002), (colours, 0.1), (opacities, 0.05))
)

for step in range(given.steps):
    splats = means, axes, colours.sigmoid(), opacities.sigmoid()
    colour, alpha, _depth = inkwalk.rasterise(*splats, None, camera)
    error = (colour - target).square().mean()
    optimiser.zero_grad()
    (error + 0.01 * (1 - alpha).mean()).backward()
    optimiser.step()
    if step % 50 == 0 or step == given.steps - 1:
        print(f"Step {step}: {-10 * error.log10():.1f} dB")

save_splats(Gaussians(*(tensor.detach().numpy() for tensor in splats)), given.output)
