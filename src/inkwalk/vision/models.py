"""Fetching and loading the pretrained models, and preparing pictures for them."""

import hashlib
import logging
import sys
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Generic, TypeVar

import cv2
import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import enable_progress_bars
from jaxtyping import Float
from torch import nn
from transformers import PreTrainedModel

from inkwalk.arrays import Rgb
from inkwalk.errors import InkwalkError

Model = TypeVar("Model", bound=PreTrainedModel)
Result = TypeVar("Result")

BFLOAT16_FLAGS = ("bf16", "avx512_bf16", "amx_bf16")  # Arm, then x86.
CONFIG, WEIGHTS = "config.json", "model.safetensors"
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_STD = np.array([0.229, 0.224, 0.225], np.float32)

_loading = threading.Lock()  # Loading changes PyTorch's defaults, and the server has two threads.


def is_cached(name: str, *more_files: str) -> bool:
    files = (CONFIG, WEIGHTS, *more_files)
    return all(isinstance(try_to_load_from_cache(name, file), str) for file in files)


def model_folder(name: str, *more_files: str) -> Path:
    """The cached folder of a Hugging Face model. Only a missing file touches the network."""
    if is_cached(name, *more_files):
        return Path(str(try_to_load_from_cache(name, CONFIG))).parent
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    enable_progress_bars()  # Quieting `transformers` turns the hub's bars off too.
    try:
        config = hf_hub_download(name, CONFIG)
        print(f"Downloading the model {name} (first use only)", file=sys.stderr)
        for file in (WEIGHTS, *more_files):
            hf_hub_download(name, file)
    except Exception as error:  # The hub's HTTP client has error types of its own.
        raise InkwalkError(
            f"The model {name} is not on this computer and could not be downloaded. "
            "Connect to the internet and try again; it is needed only once."
        ) from error
    return Path(config).parent


def load_model(kind: type[Model], folder: Path | None, **options: Any) -> Model:
    """A frozen model, from a folder or from weights in `options`. Callers cache it."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _loading:
        model: Model = kind.from_pretrained(folder, local_files_only=True, **options)
    model.requires_grad_(False)
    return model


class _HalfWidth(nn.Module):
    """Runs one layer in bfloat16 between float32 neighbours."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer.to(torch.bfloat16)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = self.layer(values.to(torch.bfloat16))
        return result.float()


def hasten(module: nn.Module) -> None:
    """Move the matrix products under `module` to bfloat16 if this CPU has instructions for it.

    They run three times faster there. Attention and activations do not, so they stay float32.
    """
    capabilities = torch.cpu.get_capabilities()
    if not any(capabilities.get(flag) for flag in BFLOAT16_FLAGS):
        return
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear | nn.Conv2d):
                setattr(parent, name, _HalfWidth(child))


class PictureCache(Generic[Result]):
    """The last few results for pictures, found by content, so that steps share their work."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._results: dict[Hashable, Result] = {}

    def get(self, image: Rgb, setting: Hashable, compute: Callable[[], Result]) -> Result:
        key = (image.shape, hashlib.sha256(image.tobytes()).digest(), setting)
        try:
            result = self._results.pop(key)
        except KeyError:
            result = compute()
        self._results[key] = result
        if len(self._results) > self._capacity:
            self._results.pop(next(iter(self._results.copy())), None)
        return result


def model_input(image: Rgb, width: int, height: int) -> Float[torch.Tensor, "1 3 height width"]:
    """The picture resized and normalised as DINOv2, SAM and DETR expect."""
    shrinking = width * height < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    resized = cv2.resize(image, (width, height), interpolation=method).astype(np.float32)
    return torch.from_numpy((resized / 255 - IMAGENET_MEAN) / IMAGENET_STD).permute(2, 0, 1)[None]
