from dataclasses import replace

import numpy as np
import pytest
import torch
from random_splats import random_splats
from reference_rasteriser import reference_rasterise

from inkwalk.fit import bindings
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.loss import compare
from inkwalk.fit.views import View
from inkwalk.rig.shell import Proxy
from inkwalk.splats import Camera, Gaussians, unit
from inkwalk.splats.differentiable import rasterise
from inkwalk.splats.drawing import Drawing, Gradients, planes_shape, project_in_order
from inkwalk.splats.projection import GRADIENT, TILE, lens_of

DEVICES = [
    "cpu",
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
    ),
]


def random_scene(seed, count, coefficients):
    """Sheared splats of many sizes: some behind the camera, some far outside the picture."""
    rng = np.random.default_rng(seed)
    parts = [
        rng.normal(size=(count, 3)) * 1.3,
        rng.normal(size=(count, 3, 3)) * np.exp(rng.uniform(-5, -0.8, (count, 1, 3))),
        rng.uniform(-0.1, 1, (count, 3)),
        rng.uniform(0, 1.1, count).clip(0, 1),
        rng.normal(size=(count, coefficients, 3)) * 0.3,
    ]
    camera = Camera.looking_at(3 * unit(rng.normal(size=3)), (0, 0, 0), (75, 45), 45)
    return [part.astype(np.float32) for part in parts], replace(camera, principal=(35.2, 24.0))


def assert_alike(found, expected, share):
    found, expected = (torch.as_tensor(part).detach().cpu().double() for part in (found, expected))
    assert (found - expected).norm() <= share * expected.norm()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("seed", "coefficients"), [(0, 0), (1, 3), (2, 8), (3, 15), (4, 15)])
def test_pictures_and_gradients_match_the_reference(seed, coefficients, device):
    arrays, camera = random_scene(seed, 80, coefficients)
    ours = [torch.tensor(a, device=device, requires_grad=True) for a in arrays]
    theirs = [torch.tensor(a, dtype=torch.float64, requires_grad=True) for a in arrays]
    drawn, expected = rasterise(*ours, camera), reference_rasterise(*theirs, camera)
    generator = torch.Generator().manual_seed(seed)
    for found, wanted in zip(drawn, expected, strict=True):
        assert_alike(found, wanted, 1e-3)
        weights = torch.randn(wanted.shape, generator=generator)
        slopes = torch.autograd.grad(
            found, ours, weights.to(device), retain_graph=True, materialize_grads=True
        )
        true_slopes = torch.autograd.grad(
            wanted, theirs, weights.double(), retain_graph=True, materialize_grads=True
        )
        for slope, true_slope in zip(slopes, true_slopes, strict=True):
            assert_alike(slope, true_slope, 5e-3)


def test_pytorch_can_fit_a_splat_through_the_function():
    camera = Camera.looking_at((0, 0, 3), (0, 0, 0), (40, 40))
    fixed = 0.3 * torch.eye(3)[None], torch.ones(1, 3), torch.tensor([0.9]), None, camera
    goal, mean = torch.tensor([[0.3, -0.2, 0.1]]), torch.zeros(1, 3, requires_grad=True)
    wanted, optimiser = rasterise(goal, *fixed)[0], torch.optim.Adam([mean], 0.02)
    for _ in range(150):
        optimiser.zero_grad()
        (rasterise(mean, *fixed)[0] - wanted).square().sum().backward()
        optimiser.step()
    assert (mean - goal).norm() < 0.01


def plain_loss(x, y):
    bell = torch.exp(-((torch.arange(11.0) - 5) ** 2) / 4.5).double()
    window = torch.outer(bell, bell)[None, None] / bell.sum() ** 2
    mean_x, mean_y, xx, yy, xy = (
        torch.nn.functional.conv2d(v[:, None], window, padding=5)
        for v in (x, y, x * x, y * y, x * y)
    )
    lightness = (2 * mean_x * mean_y + 1e-4) / (mean_x**2 + mean_y**2 + 1e-4)
    structure = (2 * (xy - mean_x * mean_y) + 9e-4) / (xx + yy - mean_x**2 - mean_y**2 + 9e-4)
    return 0.8 * (x - y).abs().mean() + 0.2 * (1 - (lightness * structure).mean())


@pytest.mark.parametrize(
    ("size", "masked"), [((37, 21), False), ((64, 33), True), ((5, 3), False), ((101, 60), False)]
)
def test_the_loss_is_l1_and_ssim(size, masked):
    rng, (width, height) = np.random.default_rng(0), size
    camera = Camera.looking_at((0, 0, 3), (0, 0, 0), size)
    ignored = rng.random((height, width)) < 0.3 * masked
    view = View(
        "", camera, rng.integers(0, 256, (height, width, 4), np.uint8), ignored if masked else None
    )
    planes, background = rng.random(planes_shape(camera), np.float32), rng.random(3)
    if size[0] > 100:
        blank = np.pad(
            np.zeros((9, 30), bool), ((25, height - 34), (40, width - 70)), constant_values=1
        )
        view.picture[blank, 3], planes[:, :height, :width][:, blank] = 0, [[0], [0], [0], [0], [1]]
    loss, error, gradient = compare(planes, view, background)

    tensor, behind = (
        torch.tensor(planes).double().requires_grad_(),
        torch.tensor(background)[:, None, None],
    )
    rgba = torch.tensor(view.picture / 255).permute(2, 0, 1)
    wanted = rgba[:3] * rgba[3] + behind * (1 - rgba[3])
    drawn = torch.where(
        torch.tensor(ignored), wanted, (tensor[:3] + tensor[4] * behind)[:, :height, :width]
    )
    expected = plain_loss(drawn, wanted)
    expected.backward()
    assert loss == pytest.approx(expected.item(), rel=1e-4)
    assert error == pytest.approx((drawn - wanted).square().mean().item(), rel=1e-4)
    assert_alike(gradient, tensor.grad, 1e-3)


def test_shell_gradients_are_those_of_the_six_mapped_points_and_both_penalties():
    rng, count = np.random.default_rng(0), 30
    uvs = np.array([[0.1, 0.1], [0.2, 0.9], [0.8, 0.3]])
    proxy = Proxy(
        rng.normal(size=(3, 3)), unit(rng.normal(size=(3, 3))), uvs, np.array([[0, 1, 2]]), 1.7
    )
    splats = Gaussians(
        rng.normal(0.3, 0.4, (count, 3)),
        rng.normal(0, 0.1, (count, 3, 3)),
        np.ones((count, 3)),
        np.ones(count),
    )
    cloud, binding = Cloud.fresh(splats), bindings.InShell(proxy)
    rows = rng.normal(0, bindings.HOME_WEIGHT / count, (count, GRADIENT)).astype(np.float32)
    d_world = torch.tensor(rows).double()
    binding.pull_back(cloud, Gradients(np.arange(count), rows))

    to_shares = torch.tensor(np.linalg.inv(np.column_stack([uvs, np.ones(3)])))

    def shares(uvw):
        return uvw[..., :2] @ to_shares[:2] + to_shares[2]

    def mapped(uvw):
        lift = shares(uvw) @ torch.tensor(proxy.normals * proxy.height)
        return shares(uvw) @ torch.tensor(proxy.vertices) + uvw[..., 2:] * lift

    means, axes = (torch.tensor(a).double().requires_grad_() for a in (splats.means, splats.axes))
    world_axes = (mapped(means[:, None] + axes.mT) - mapped(means[:, None] - axes.mT)) / 2
    assert_alike(binding.in_world(cloud).axes, world_axes.mT, 1e-5)
    edge = np.linalg.norm(uvs - np.roll(uvs, 1, axis=0), axis=1).mean()
    outside = (-shares(means)).clamp(min=0) / to_shares[:2].norm(dim=0) / edge
    penalty = (
        bindings.HOME_WEIGHT * outside.square().sum(1)
        + bindings.SURFACE_WEIGHT * (means[:, 2] / edge) ** 2
    )
    (
        (torch.hstack([mapped(means), world_axes.flatten(1)]) * d_world[:, :12]).sum()
        + penalty.mean()
    ).backward()
    assert_alike(rows[:, :3], means.grad, 1e-4)
    assert_alike(rows[:, 3:12], axes.grad.mT.flatten(1), 1e-4)


@pytest.mark.parametrize("size", [(1, 1), (33, 3), (97, 31)])
@pytest.mark.parametrize("count", [0, 1, 300])
def test_absurd_splats_stay_within_the_unchecked_kernels_arrays(size, count):
    rng, splats = np.random.default_rng(0), random_splats(0, count, 15)
    for values in vars(splats).values():
        spoiled = rng.random(values.shape) < 0.04
        values[spoiled] = rng.choice([np.nan, np.inf, -np.inf, 1e38, -1e19, 0], spoiled.sum())
    camera = Camera.looking_at((0, 0, 3), (0, 0, 0), size)
    boxes = project_in_order(splats, lens_of(camera))[1]
    assert (boxes[:, :2] <= boxes[:, 2:]).all()
    assert (boxes[:, 2:] <= np.divide(planes_shape(camera)[:0:-1], TILE)).all()
    drawing = Drawing(splats, camera)
    assert (drawing.backward(np.ones_like(drawing.planes)).shown < count).all()
