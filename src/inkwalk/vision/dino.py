"""DINOv2 patch features: what the trained heads see."""

from functools import lru_cache

import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import gelu, interpolate

from inkwalk.arrays import Rgb
from inkwalk.vision.memory import once
from inkwalk.vision.network import FAST, Network, checkpoint, hastened, model_input

MODEL = "facebook/dinov2-small"
PATCH = 14
CHANNELS = 384
HEADS = 6
TRAINED_PATCHES = 37
ATTENTION = ("attention.query", "attention.key", "attention.value", "output.dense")
FEWEST_PATCHES = 2  # Along the short side of a sliver.


@once
def network() -> Network:
    return Network(hastened(checkpoint(MODEL), used="", fast="^encoder"), epsilon=1e-6)


def patch_grid(height: int, width: int, patches: int) -> tuple[int, int]:
    """Rows and columns that keep the aspect and number about `patches` squared."""
    scale = patches / np.sqrt(height * width)
    most = patches * patches // FEWEST_PATCHES
    rows, columns = np.clip(np.round([height * scale, width * scale]), FEWEST_PATCHES, most)
    return int(rows), int(columns)


@torch.inference_mode()
def patch_features(
    image: Rgb, patches: int, layers: tuple[int, ...] = (9, 12)
) -> Float[np.ndarray, "rows columns channels"]:
    """Layer-normed features of the whole picture, 384 channels for each of `layers` (1 to 12).

    A square picture gives exactly `patches` by `patches`; others follow `patch_grid`.
    """
    dino = network()
    rows, columns = patch_grid(image.shape[0], image.shape[1], patches)
    pixels = model_input(image, columns * PATCH, rows * PATCH)
    grid = dino.patches("embeddings.patch_embeddings.projection", pixels, PATCH)
    states = torch.cat([dino["embeddings.cls_token"][0], grid.flatten(0, 1)])
    states += _positions(rows, columns)
    features = {}
    for number, layer in enumerate(dino.layers("encoder.layer", max(layers)), 1):
        normed = layer.norm("norm1", states).to(FAST)
        mixed = (layer / "attention").attention((normed, normed, normed), HEADS, ATTENTION)
        states.addcmul_(mixed, layer["layer_scale1.lambda1"])
        thought = layer.perceptron(("mlp.fc1", "mlp.fc2"), layer.norm("norm2", states), gelu)
        states.addcmul_(thought, layer["layer_scale2.lambda1"])
        if number in layers:
            features[number] = dino.norm("layernorm", states[1:])
    return torch.cat([features[one] for one in layers], dim=1).reshape(rows, columns, -1).numpy()


@lru_cache(maxsize=16)
def _positions(rows: int, columns: int) -> Float[Tensor, "tokens channels"]:
    trained = network()["embeddings.position_embeddings"]
    grid = trained[:, 1:].unflatten(1, (TRAINED_PATCHES, -1)).movedim(3, 1)
    stretched = interpolate(grid, (rows, columns), mode="bicubic")[0].flatten(1).T
    return torch.cat([trained[0, :1], stretched])
