"""Training the border network."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from inkwalk.arrays import Array
from inkwalk.vision.borders import LAYERS, network

BATCH = 4
SEAM_WEIGHT = 6.0  # One missed seam joins two panels, yet seams are few of a page's cells.
MATRIX_RATE, OTHER_RATE = 0.012, 0.01
TRANSPOSED = [0, 1, 2, 3, 4, 5, 8, 9, 6, 7, 10, 11, 12]  # The edges change places.


class _Convolve(torch.autograd.Function):
    """PyTorch's own backward pass takes six times as long as the forward one on Arm."""

    @staticmethod
    def forward(context: Any, values: torch.Tensor, kernel: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(values, kernel)
        return functional.conv2d(values, kernel, padding="same")

    @staticmethod
    def backward(context: Any, slope: torch.Tensor) -> tuple[torch.Tensor | None, torch.Tensor]:
        values, kernel = context.saved_tensors
        height, width = kernel.shape[2:]
        margins = (0, 0, width // 2, width // 2, height // 2, height // 2)
        padded = [functional.pad(one.permute(0, 2, 3, 1), margins) for one in (values, slope)]
        inputs, outputs = (one.reshape(-1, one.shape[3]) for one in padded)
        starts = [y * padded[0].shape[2] + x for y in range(height) for x in range(width)]
        outputs = outputs[starts[-1] // 2 : len(outputs) - starts[-1] // 2].T
        taps = [outputs @ inputs[start : start + outputs.shape[1]] for start in starts]
        kernel_slope = torch.stack(taps, dim=2).view(kernel.shape)
        if not context.needs_input_grad[0]:
            return None, kernel_slope
        turned = kernel.flip(2, 3).transpose(0, 1).contiguous(memory_format=torch.channels_last)
        return functional.conv2d(slope, turned, padding="same"), kernel_slope


class Borders(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Kernels are kept as matrices, which is what Muon works on.
        self.kernels = nn.ParameterDict()
        self.norms = nn.ModuleDict()
        for name, (inputs, outputs, height, width) in LAYERS.items():
            fan_in = height * width * inputs
            self.kernels[name] = torch.randn(outputs, fan_in) / fan_in**0.5
            self.norms[name] = nn.BatchNorm2d(outputs, momentum=0.03)

    def forward(self, cells: torch.Tensor) -> torch.Tensor:
        return network(
            cells,
            self._layer,
            lambda values: functional.max_pool2d(values, 2),
            lambda values: functional.interpolate(values, scale_factor=2),
        )

    def _kernel(self, name: str) -> torch.Tensor:
        inputs, outputs, height, width = LAYERS[name]
        return self.kernels[name].view(outputs, height, width, inputs).permute(0, 3, 1, 2)

    def _layer(self, name: str, values: torch.Tensor) -> torch.Tensor:
        values = self.norms[name](_Convolve.apply(values, self._kernel(name)))
        return values if name == "out" else functional.relu(values)

    @torch.no_grad()
    def folded(self) -> dict[str, Array]:
        """Kernels and biases with the normalisation worked in, as `vision.borders` reads them."""
        weights = {}
        for name, norm in self.norms.items():
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            weights[name] = self._kernel(name).permute(2, 3, 1, 0) * gain
            weights[f"{name}.bias"] = norm.bias - gain * norm.running_mean
        return {name: values.half().contiguous().numpy() for name, values in weights.items()}


def learn(examples: Array, steps: Iterable[int], step_count: int) -> Borders:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    model = Borders()
    nn.init.constant_(model.norms["out"].weight, 3.0)
    optimisers = [
        torch.optim.Muon(model.kernels.values(), MATRIX_RATE, weight_decay=0.02, ns_steps=4),
        torch.optim.Adam(model.norms.parameters(), OTHER_RATE),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(one, lambda step: min(1, 1.6 * (1 - step / step_count)))
        for one in optimisers
    ]
    for _ in steps:
        batch = _batch(examples, rng)
        truth = batch[:, -2:]
        near_core = functional.max_pool2d(truth[:, :1], 5, 1, 2)
        weights = 1 + (SEAM_WEIGHT - 1) * near_core * truth[:, 1:] * (1 - truth[:, :1])
        weights = torch.cat([weights, torch.full_like(weights, 0.5)], dim=1)
        functional.binary_cross_entropy_with_logits(model(batch[:, :-2]), truth, weights).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return model


def _batch(examples: Array, rng: np.random.Generator) -> torch.Tensor:
    batch = examples[rng.integers(len(examples), size=BATCH)]
    batch = batch[:, :: rng.choice([1, -1]), :: rng.choice([1, -1])]
    if rng.random() < 0.3:
        batch = batch.swapaxes(1, 2)[..., TRANSPOSED]
    return torch.from_numpy(np.ascontiguousarray(batch)).permute(0, 3, 1, 2) / 255
