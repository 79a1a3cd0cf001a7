"""SAM 2.1: embed a picture once, then ask it for masks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import gelu, relu_

from inkwalk.arrays import Rgb
from inkwalk.vision.hiera import encode_stages
from inkwalk.vision.memory import PictureCache, once
from inkwalk.vision.network import FAST, Network, checkpoint, hastened, model_input

MODEL = "facebook/sam2.1-hiera-tiny"
TRAINED_SIDE = 1024  # The prompt encoder measures in pixels of this square.
PROMPTS_AT_ONCE = 4  # The decoder copies the embedding for each prompt.
OUTSIDE, INSIDE, TOP_LEFT, BOTTOM_RIGHT = range(4)  # SAM's labels for points.
HEADS = 8
NECK = "vision_encoder.neck.convs"
ATTENTION = ("q_proj", "k_proj", "v_proj", "o_proj")
READER = ("proj_in", "layers.0", "proj_out")

Point = tuple[float, float]


@dataclass(frozen=True)
class Prompt:
    """One object: a box round it, points on it and points off it, in the picture's pixels."""

    box_xyxy: tuple[float, float, float, float] | None = None
    inside: Sequence[Point] = ()
    outside: Sequence[Point] = ()


@dataclass(frozen=True)
class Embedding:
    """A picture as SAM sees it."""

    coarse: Float[Tensor, "side side 256"]
    middle: Float[Tensor, "side side 4 64"]
    fine: Float[Tensor, "side side 4 4 32"]
    """The finer maps, by the quarters, and the quarters' quarters, of each coarse cell."""
    width: int
    height: int


@dataclass(frozen=True)
class Proposal:
    """SAM's four readings of a prompt: its single answer, then three from part to whole."""

    coarse_logits: Float[np.ndarray, "4 rows columns"]
    quality: Float[np.ndarray, " 4"]
    width: int
    height: int

    def logits(self, reading: int = 0) -> Float[np.ndarray, "height width"]:
        """At the picture's size; positive inside the object."""
        size = (self.width, self.height)
        coarse = self.coarse_logits[reading]
        return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC))


@once
def network() -> Network:
    tensors = checkpoint(MODEL)
    # An upscaling of stride 2 is one linear layer that gives a cell's four quarters.
    for name in ("mask_decoder.upscale_conv1", "mask_decoder.upscale_conv2"):
        tensors[f"{name}.weight"] = tensors[f"{name}.weight"].permute(2, 3, 1, 0).flatten(0, 2)
        tensors[f"{name}.bias"] = tensors[f"{name}.bias"].repeat(4)
    # The two linear layers on each finer map, wide and then narrow, are as one narrow one.
    for level in range(2):
        wide, narrow = f"{NECK}.{3 - level}", f"mask_decoder.conv_s{level}"
        weight = tensors[f"{narrow}.weight"].flatten(1)
        tensors[f"{narrow}.weight"] = weight @ tensors[f"{wide}.weight"].flatten(1)
        tensors[f"{narrow}.bias"] = weight @ tensors[f"{wide}.bias"] + tensors[f"{narrow}.bias"]
    used, fast = "^(vision_enc|mask_dec|prompt_enc|no_memory)", "blocks|transformer|upscale"
    return Network(hastened(tensors, used, fast), epsilon=1e-6)


_embeddings: PictureCache[Embedding] = PictureCache(capacity=6)


def embed(image: Rgb, side: int = 512) -> Embedding:
    """Encode the picture stretched to `side` squared (a multiple of 32; cost follows area)."""
    return _embeddings.get(image, side, lambda: _encode(image, side))


@torch.inference_mode()
def _encode(image: Rgb, side: int) -> Embedding:
    sam = network()
    pixels = model_input(image, side, side)
    fine, middle, coarse, top = encode_stages(sam / "vision_encoder.backbone", pixels)
    top, coarse = sam.linear(f"{NECK}.0", top), sam.linear(f"{NECK}.1", coarse)
    coarse += top.repeat_interleave(2, 0).repeat_interleave(2, 1)
    coarse += sam["no_memory_embedding"] + sam["prompt_encoder.no_mask_embed.weight"]
    return Embedding(
        coarse,
        _quartered(sam.linear("mask_decoder.conv_s1", middle)),
        _quartered(_quartered(sam.linear("mask_decoder.conv_s0", fine))),
        width=image.shape[1],
        height=image.shape[0],
    )


def _quartered(grid: Float[Tensor, "rows columns ..."]) -> Float[Tensor, "half half 4 ..."]:
    half = len(grid) // 2
    return grid.reshape(half, 2, half, 2, *grid.shape[2:]).transpose(1, 2).flatten(2, 3)


@torch.inference_mode()
def segment(embedding: Embedding, prompts: Sequence[Prompt]) -> list[Proposal]:
    """One proposal for each prompt. Prompts with as many points are decoded together."""
    tokens = [_prompt_tokens(embedding, prompt) for prompt in prompts]
    proposals: dict[int, Proposal] = {}
    for length in set(map(len, tokens)):
        alike = [index for index, token in enumerate(tokens) if len(token) == length]
        for start in range(0, len(alike), PROMPTS_AT_ONCE):
            batch = alike[start : start + PROMPTS_AT_ONCE]
            decoded = _decode(embedding, torch.stack([tokens[index] for index in batch]))
            proposals.update(zip(batch, decoded, strict=True))
    return [proposals[index] for index in range(len(prompts))]


def readings(
    embedding: Embedding, prompts: Sequence[Prompt], least_quality: float = -1
) -> list[tuple[Float[np.ndarray, "height width"], float]]:
    """The logits and the quality of each reading of each prompt."""
    return [
        (proposal.logits(index), float(quality))
        for proposal in segment(embedding, prompts)
        for index, quality in enumerate(proposal.quality)
        if quality > least_quality
    ]


def _prompt_tokens(embedding: Embedding, prompt: Prompt) -> Float[Tensor, "tokens 256"]:
    """Those that the answers are read from, those of the points, and one that ends them."""
    encoder, decoder = network() / "prompt_encoder", network() / "mask_decoder"
    labelled = [(point, INSIDE) for point in prompt.inside]
    labelled += [(point, OUTSIDE) for point in prompt.outside]
    if prompt.box_xyxy is not None:
        corners = [(prompt.box_xyxy[:2], TOP_LEFT), (prompt.box_xyxy[2:], BOTTOM_RIGHT)]
        labelled = corners + labelled
    points = torch.tensor([[float(x), float(y)] for (x, y), _ in labelled])
    places = points / torch.tensor([embedding.width, embedding.height]) + 0.5 / TRAINED_SIDE
    marks = _waves(places) + encoder["point_embed.weight"][[label for _, label in labelled]]
    answers = [decoder[f"{one}.weight"] for one in ("obj_score_token", "iou_token", "mask_tokens")]
    return torch.cat([*answers, marks, encoder["not_a_point_embed.weight"]])


def _waves(places: Float[Tensor, "places 2"]) -> Float[Tensor, "places 256"]:
    """How SAM is told of places, which run from 0 to 1."""
    phases = (2 * places - 1) @ network()["prompt_encoder.shared_embedding.positional_embedding"]
    return torch.cat([(math.tau * phases).sin(), (math.tau * phases).cos()], dim=1)


@lru_cache(maxsize=8)
def _cell_waves(side: int) -> Float[Tensor, "cells 256"]:
    steps = (torch.arange(side) + 0.5) / side
    return _waves(torch.cartesian_prod(steps, steps).flip(1))


def _decode(embedding: Embedding, prompts: Float[Tensor, "prompts tokens 256"]) -> list[Proposal]:
    decoder, side = network() / "mask_decoder", len(embedding.coarse)
    tokens, cells = _confer(decoder / "transformer", prompts, embedding.coarse)
    readers = torch.stack(
        [
            reader.perceptron(READER, tokens[:, 2 + index], relu_)
            for index, reader in enumerate(decoder.layers("output_hypernetworks_mlps", 4))
        ],
        dim=1,
    )
    quality = (decoder / "iou_prediction_head").perceptron(READER, tokens[:, 1], relu_).sigmoid()
    proposals = []
    for own, reader, sureness in zip(cells, readers, quality.numpy(), strict=True):
        middle = decoder.linear("upscale_conv1", own).view_as(embedding.middle)
        middle = gelu(decoder.norm("upscale_layer_norm", middle.add_(embedding.middle)))
        fine = decoder.linear("upscale_conv2", middle).view_as(embedding.fine)
        logits = reader @ gelu(fine.add_(embedding.fine)).flatten(0, 3).T
        logits = logits.view(4, side, side, 2, 2, 2, 2).permute(0, 1, 3, 5, 2, 4, 6)
        maps = logits.reshape(4, 4 * side, 4 * side).numpy()
        proposals.append(Proposal(maps, sureness, embedding.width, embedding.height))
    return proposals


def _confer(transformer: Network, prompts: Tensor, coarse: Tensor) -> tuple[Tensor, Tensor]:
    """The prompts' tokens and the picture's cells attend to each other in turn.

    The cells are one batch, shared by all the prompts, until these first change them.
    """

    def heed(layer: Network, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return layer.attention((query, key, value), HEADS, ATTENTION)

    tokens, cells, waves = prompts, coarse.flatten(0, 1)[None], _cell_waves(len(coarse))
    for number, layer in enumerate(transformer.layers("layers", 2)):
        asking = tokens + prompts if number else tokens
        heard = heed(layer / "self_attn", asking, asking, tokens)
        tokens = layer.norm("layer_norm1", tokens + heard if number else heard)
        placed = (cells + waves).to(FAST)
        heard = heed(layer / "cross_attn_token_to_image", tokens + prompts, placed, cells)
        tokens = layer.norm("layer_norm2", tokens + heard)
        thought = layer.perceptron(("mlp.proj_in", "mlp.proj_out"), tokens, relu_)
        tokens = layer.norm("layer_norm3", tokens + thought)
        heard = heed(layer / "cross_attn_image_to_token", placed, tokens + prompts, tokens)
        cells = layer.norm("layer_norm4", heard.add_(cells))
    heard = heed(transformer / "final_attn_token_to_image", tokens + prompts, cells + waves, cells)
    return transformer.norm("layer_norm_final_attn", tokens + heard), cells
