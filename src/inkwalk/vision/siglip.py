"""SigLIP: how well a drawing, or any part of it, answers to each of the project's nouns.

A picture is encoded once. The model's own pooling, given only the patches of a region, then
describes that region, which costs almost nothing and works better than a small crop.
"""

from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
import torch
from jaxtyping import Float
from safetensors.numpy import load_file
from torch import Tensor
from torch.nn import functional

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import resize
from inkwalk.vision.memory import PictureCache, once
from inkwalk.vision.network import FAST, Network, checkpoint, hastened
from inkwalk.vision.nouns import MEANINGS

MODEL = "google/siglip-base-patch16-224"
SIDE = 224  # At any other size the model knows much less.
PATCHES = 14
LAYERS = HEADS = 12
SHARPNESS = 117  # The model's own scale from cosines to logits.

_gelu = partial(functional.gelu, approximate="tanh")


@dataclass(frozen=True)
class Gist:
    """Scores are logits, one for each of `nouns.ENTRIES`."""

    claims: Float[Tensor, "patches heads 1"]
    """Each patch's say in the pooling, as a logarithm."""
    offers: Float[Tensor, "patches heads depth"]

    def of_whole(self) -> Float[Array, " entries"]:
        return self.of(np.ones((PATCHES, PATCHES), bool))

    def of(self, mask: Mask) -> Float[Array, " entries"]:
        return scores_of(self.meaning_of(mask))

    def meaning_of(self, mask: Mask) -> Float[Array, " channels"]:
        cover = resize(mask, (PATCHES, PATCHES)).ravel()
        chosen = torch.from_numpy(cover >= cover.max() / 2)
        return _meaning((self.claims[chosen].softmax(0) * self.offers[chosen]).sum(0))

    def of_patches(self) -> Float[Array, "rows columns entries"]:
        return scores_of(_meaning(self.offers)).reshape(PATCHES, PATCHES, -1)


@once
def network() -> Network:
    tensors = hastened(checkpoint(MODEL), used="^vision_model", fast="encoder")
    return Network(tensors, epsilon=1e-6) / "vision_model"


@cache
def _meanings() -> Float[Array, "entries channels"]:
    return load_file(MEANINGS)["meanings"].astype(np.float32)


def scores_of(meanings: Float[Array, "... channels"]) -> Float[Array, "... entries"]:
    return np.asarray(SHARPNESS * meanings @ _meanings().T)


def _meaning(pooled: Float[Tensor, "... heads depth"]) -> Float[Array, "... channels"]:
    head = network() / "head"
    states = head.linear("attention.out_proj", pooled.flatten(-2))
    states += head.perceptron(("mlp.fc1", "mlp.fc2"), head.norm("layernorm", states), _gelu)
    return functional.normalize(states, dim=-1).numpy()


_gists: PictureCache[Gist] = PictureCache(capacity=48)


def gist_of(image: Rgb) -> Gist:
    return _gists.get(image, None, lambda: _encode(image))


@torch.inference_mode()
def _encode(image: Rgb) -> Gist:
    siglip = network()
    square = torch.from_numpy(cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
    grid = siglip.patches("embeddings.patch_embedding", square / 127.5 - 1, SIDE // PATCHES)
    states = grid.flatten(0, 1) + siglip["embeddings.position_embedding.weight"]
    for layer in siglip.layers("encoder.layers", LAYERS):
        normed = layer.norm("layer_norm1", states).to(FAST)
        states += (layer / "self_attn").attention((normed, normed, normed), HEADS)
        states += layer.perceptron(("mlp.fc1", "mlp.fc2"), layer.norm("layer_norm2", states), _gelu)
    states, head = siglip.norm("post_layernorm", states), siglip / "head"
    weights, biases = (head[f"attention.in_proj_{one}"].chunk(3) for one in ("weight", "bias"))
    query, keys, values = (
        functional.linear(one, weight, bias).unflatten(1, (HEADS, -1))
        for one, weight, bias in zip(
            (head["probe"][0], states, states), weights, biases, strict=True
        )
    )
    return Gist((query * keys).sum(2, keepdim=True) / query.shape[2] ** 0.5, values)
