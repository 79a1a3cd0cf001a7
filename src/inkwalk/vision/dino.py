"""DINOv2 patch features: what the trained heads see."""

from functools import cache

import numpy as np
import torch
from jaxtyping import Float
from transformers import Dinov2Model

from inkwalk.arrays import Rgb
from inkwalk.vision.models import hasten, load_model, model_folder, model_input

MODEL = "facebook/dinov2-small"
PATCH = 14
CHANNELS = 384
FEWEST_PATCHES = 2  # Along the short side of a sliver.


@cache
def _dino() -> Dinov2Model:
    model = load_model(Dinov2Model, model_folder(MODEL))
    hasten(model.encoder)
    return model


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
    model = _dino()
    rows, columns = patch_grid(image.shape[0], image.shape[1], patches)
    pixels = model_input(image, columns * PATCH, rows * PATCH)
    states = model(pixels, output_hidden_states=True).hidden_states
    features = torch.cat([model.layernorm(states[layer][0, 1:]) for layer in layers], dim=1)
    return features.reshape(rows, columns, -1).numpy()
