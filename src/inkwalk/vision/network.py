"""The layers that the pretrained models are made of, run straight from their checkpoints.

Importing the same models from `transformers` takes longer than reading two panels. The tests hold
each one to its twin there. Pictures and maps have their channels last.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from jaxtyping import Float
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from inkwalk.arrays import Rgb
from inkwalk.vision.models import WEIGHTS, model_folder

BFLOAT16_FLAGS = ("bf16", "avx512_bf16", "amx_bf16")  # Arm, then x86.
FAST = (
    torch.bfloat16 if any(map(torch.cpu.get_capabilities().get, BFLOAT16_FLAGS)) else torch.float32
)
"""Matrix products are three times faster in bfloat16 on a CPU that has it. Nothing else is."""
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_STD = np.array([0.229, 0.224, 0.225], np.float32)


@dataclass(frozen=True)
class Network:
    """A checkpoint's tensors, or those under one name: `network / "encoder"`."""

    tensors: dict[str, Tensor]
    epsilon: float = 1e-5
    prefix: str = ""

    def __truediv__(self, name: str) -> "Network":
        return Network(self.tensors, self.epsilon, f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name]

    def layers(self, name: str, count: int) -> list["Network"]:
        return [self / f"{name}.{number}" for number in range(count)]

    def linear(self, name: str, values: Tensor) -> Tensor:
        """Also a convolution of one pixel."""
        weight, bias = self[f"{name}.weight"], self.tensors.get(f"{self.prefix}{name}.bias")
        return functional.linear(values.to(weight.dtype), weight.flatten(1), bias).float()

    def norm(self, name: str, values: Tensor) -> Tensor:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return functional.layer_norm(values, weight.shape, weight, bias, self.epsilon)

    def patches(self, name: str, pixels: Tensor, stride: int, padding: int = 0) -> Tensor:
        """The convolution that turns a picture into rows and columns of patches."""
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        maps = functional.conv2d(pixels[None].movedim(3, 1), weight, bias, stride, padding)
        return maps[0].movedim(0, 2).contiguous()

    def perceptron(
        self, names: tuple[str, ...], values: Tensor, bend: Callable[[Tensor], Tensor]
    ) -> Tensor:
        for name in names[:-1]:
            values = bend(self.linear(name, values))
        return self.linear(names[-1], values)

    def attention(
        self,
        inputs: tuple[Tensor, Tensor, Tensor],
        heads: int,
        names: tuple[str, ...] = ("q_proj", "k_proj", "v_proj", "out_proj"),
        bias: Tensor | None = None,
    ) -> Tensor:
        """`inputs` become the queries, the keys and the values."""
        query, key, value = map(self.linear, names, inputs)
        return self.linear(names[3], attend(query, key, value, heads, bias))


def checkpoint(model: str, *more_files: str) -> dict[str, Tensor]:
    """Mapped from the file, so that only what is used is read."""
    return load_file(model_folder(model, *more_files) / WEIGHTS)


def hastened(tensors: dict[str, Tensor], used: str, fast: str) -> dict[str, Tensor]:
    """Those whose names match `used`, and in `FAST` the matrices whose names match `fast`.

    They are copies, which lets go of the file's pages.
    """

    def precision(name: str) -> torch.dtype:
        weight = tensors.get(f"{name.rpartition('.')[0]}.weight")
        is_matrix = weight is not None and weight.ndim > 1
        return FAST if is_matrix and re.search(fast, name) else torch.float32

    return {
        name: values.to(precision(name), copy=True)
        for name, values in tensors.items()
        if re.search(used, name)
    }


def attend(
    query: Float[Tensor, "*batch queries channels"],
    key: Float[Tensor, "*batch keys channels"],
    value: Float[Tensor, "*batch keys channels"],
    heads: int,
    bias: Tensor | None = None,
) -> Float[Tensor, "*batch queries channels"]:
    """A batch of one is shared by the others' whole batch."""
    parts = [part.reshape(-1, *part.shape[-2:]) for part in (query, key, value)]
    batch = max(map(len, parts))
    queries, keys, values = (
        part.expand(batch, -1, -1).unflatten(2, (heads, -1)).transpose(1, 2) for part in parts
    )
    mixed = functional.scaled_dot_product_attention(queries, keys, values, bias)
    mixed = mixed.transpose(1, 2).flatten(2)
    return mixed if query.ndim == 3 else mixed[0]


def model_input(image: Rgb, width: int, height: int) -> Float[Tensor, "height width 3"]:
    """The picture resized and normalised as DINOv2, SAM and DETR expect."""
    shrinking = width * height < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    resized = cv2.resize(image, (width, height), interpolation=method).astype(np.float32)
    return torch.from_numpy((resized / 255 - IMAGENET_MEAN) / IMAGENET_STD)
