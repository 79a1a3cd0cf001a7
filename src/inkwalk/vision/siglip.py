"""SigLIP: how well a drawing, or any part of it, answers to each of the project's nouns.

A picture is encoded once. The model's own pooling, given only the patches of a region, then
describes that region, which costs almost nothing and works better than a small crop.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
import torch
from jaxtyping import Float
from safetensors.numpy import load_file
from transformers import SiglipVisionModel

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.vision.layout import stretch
from inkwalk.vision.models import PictureCache, hasten, load_model, model_folder
from inkwalk.vision.nouns import MEANINGS

MODEL = "google/siglip-base-patch16-224"
SIDE = 224  # At any other size the model knows much less.
PATCHES = 14
SHARPNESS = 117  # The model's own scale from cosines to logits.


@dataclass(frozen=True)
class Gist:
    """Scores are logits, one for each of `nouns.ENTRIES`."""

    tokens: Float[torch.Tensor, "rows columns channels"]

    def of_whole(self) -> Float[Array, " entries"]:
        return scores_of(_pooled(self.tokens.flatten(0, 1)[None])[0])

    def of(self, mask: Mask) -> Float[Array, " entries"]:
        return scores_of(self.meaning_of(mask))

    def meaning_of(self, mask: Mask) -> Float[Array, " channels"]:
        cover = stretch(mask, self.tokens.shape)
        chosen = torch.from_numpy(cover >= cover.max() / 2)
        return np.asarray(_pooled(self.tokens[chosen][None])[0])

    def of_patches(self) -> Float[Array, "rows columns entries"]:
        meanings = _pooled(self.tokens.flatten(0, 1)[:, None])
        return scores_of(meanings).reshape(PATCHES, PATCHES, -1)


@cache
def _siglip() -> Any:
    model: Any = load_model(SiglipVisionModel, model_folder(MODEL))
    hasten(model.encoder)
    return model


@cache
def _meanings() -> Float[Array, "entries channels"]:
    return load_file(MEANINGS)["meanings"].astype(np.float32)


def scores_of(meanings: Float[Array, "... channels"]) -> Float[Array, "... entries"]:
    return np.asarray(SHARPNESS * meanings @ _meanings().T)


@torch.inference_mode()
def _pooled(regions: Float[torch.Tensor, "regions patches channels"]) -> Array:
    return torch.nn.functional.normalize(_siglip().head(regions)).numpy()


_gists: PictureCache[Gist] = PictureCache(capacity=48)


def gist_of(image: Rgb) -> Gist:
    return _gists.get(image, None, lambda: _encode(image))


@torch.inference_mode()
def _encode(image: Rgb) -> Gist:
    square = cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    pixels = torch.from_numpy(square).permute(2, 0, 1)[None] / 127.5 - 1
    return Gist(_siglip()(pixels).last_hidden_state.reshape(PATCHES, PATCHES, -1))
