"""SAM 2.1: embed a picture once, then ask it for masks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
import torch
from jaxtyping import Float
from torch import nn
from transformers import Sam2Model

from inkwalk.arrays import Rgb
from inkwalk.vision.models import PictureCache, hasten, load_model, model_folder, model_input

MODEL = "facebook/sam2.1-hiera-tiny"
TRAINED_SIDE = 1024  # The prompt encoder measures in pixels of this square.
PROMPTS_AT_ONCE = 4  # The decoder copies the embedding for each prompt.
OUTSIDE, INSIDE, TOP_LEFT, BOTTOM_RIGHT = range(4)  # SAM's labels for points.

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

    levels: list[torch.Tensor]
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


class _LeanAttention(nn.Module):
    """Hiera's attention. The one in `transformers` also builds a weight matrix it never uses."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.qkv, self.proj = attention.qkv, attention.proj
        self.heads, self.stride = attention.num_attention_heads, attention.query_stride

    def forward(self, hidden_states: torch.Tensor, **_: Any) -> torch.Tensor:
        query, key, value = self.qkv(hidden_states).chunk(3, dim=-1)
        if self.stride:
            query = nn.functional.max_pool2d(query.permute(0, 3, 1, 2), self.stride)
            query = query.permute(0, 2, 3, 1)
        by_head = [
            part.flatten(1, 2).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (query, key, value)
        ]
        mixed = nn.functional.scaled_dot_product_attention(by_head[0], by_head[1], by_head[2])
        result: torch.Tensor = self.proj(mixed.transpose(1, 2).reshape(query.shape))
        return result


@cache
def _sam() -> Any:
    model: Any = load_model(Sam2Model, model_folder(MODEL))
    blocks = model.vision_encoder.backbone.blocks
    for block in blocks:
        block.attn = _LeanAttention(block.attn)
    hasten(blocks)
    hasten(model.mask_decoder.transformer)
    return model


_embeddings: PictureCache[Embedding] = PictureCache(capacity=6)


def embed(image: Rgb, side: int = 512) -> Embedding:
    """Encode the picture stretched to `side` squared (a multiple of 32; cost follows area)."""
    return _embeddings.get(image, side, lambda: _encode(image, side))


@torch.inference_mode()
def _encode(image: Rgb, side: int) -> Embedding:
    model = _sam()
    levels = model.get_image_features(model_input(image, side, side)).fpn_hidden_states
    levels[-1] = levels[-1] + model.no_memory_embedding
    maps = [
        level.permute(1, 2, 0).unflatten(2, (side // stride, -1))
        for level, stride in zip(levels, (4, 8, 16), strict=True)
    ]
    return Embedding(maps, width=image.shape[1], height=image.shape[0])


def segment(embedding: Embedding, prompts: Sequence[Prompt]) -> list[Proposal]:
    """One proposal for each prompt. Prompts with as many points are decoded together."""
    tokens = [_prompt_tokens(embedding, prompt) for prompt in prompts]
    proposals: dict[int, Proposal] = {}
    for length in {token.shape[2] for token in tokens}:
        alike = [index for index, token in enumerate(tokens) if token.shape[2] == length]
        for start in range(0, len(alike), PROMPTS_AT_ONCE):
            batch = alike[start : start + PROMPTS_AT_ONCE]
            decoded = _decode(embedding, torch.cat([tokens[index] for index in batch], dim=1))
            proposals.update(zip(batch, decoded, strict=True))
    return [proposals[index] for index in range(len(prompts))]


@torch.inference_mode()
def _prompt_tokens(embedding: Embedding, prompt: Prompt) -> Float[torch.Tensor, "1 1 points 256"]:
    labelled = [(point, INSIDE) for point in prompt.inside]
    labelled += [(point, OUTSIDE) for point in prompt.outside]
    if prompt.box_xyxy is not None:
        corners = [(prompt.box_xyxy[:2], TOP_LEFT), (prompt.box_xyxy[2:], BOTTOM_RIGHT)]
        labelled = corners + labelled
    points = torch.tensor([[float(x), float(y)] for (x, y), _ in labelled])
    points *= TRAINED_SIDE / torch.tensor([embedding.width, embedding.height])
    labels = torch.tensor([label for _, label in labelled])
    tokens: torch.Tensor = _sam().prompt_encoder(
        points[None, None], labels[None, None], None, None
    )[0]
    return tokens


@torch.inference_mode()
def _decode(
    embedding: Embedding, prompts: Float[torch.Tensor, "1 prompts points 256"]
) -> list[Proposal]:
    """The mask decoder, run by hand to allow any input size and to keep all four readings."""
    model = _sam()
    decoder = model.mask_decoder
    fine, middle, coarse = embedding.levels
    count, side = prompts.shape[1], coarse.shape[-1]
    steps = (torch.arange(side) + 0.5) / side
    positions = model.shared_image_embedding(
        torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1)
    )
    outputs = torch.cat(
        [decoder.obj_score_token.weight, decoder.iou_token.weight, decoder.mask_tokens.weight]
    )
    unprompted = coarse + model.prompt_encoder.no_mask_embed.weight.reshape(1, -1, 1, 1)
    tokens, features = decoder.transformer(
        point_embeddings=torch.cat([outputs.expand(1, count, -1, -1), prompts], dim=2),
        image_embeddings=unprompted.expand(count, -1, -1, -1),
        image_positional_embeddings=positions.permute(2, 0, 1).expand(count, -1, -1, -1),
        attention_similarity=None,
    )
    features = features.transpose(2, 3).reshape(count, -1, side, side)
    features = decoder.activation(
        decoder.upscale_layer_norm(decoder.upscale_conv1(features) + middle)
    )
    features = decoder.activation(decoder.upscale_conv2(features) + fine)
    readers = [
        mlp(tokens[0, :, 2 + index]) for index, mlp in enumerate(decoder.output_hypernetworks_mlps)
    ]
    logits = torch.einsum("prc,pcyx->pryx", torch.stack(readers, dim=1), features).numpy()
    quality = decoder.iou_prediction_head(tokens[0, :, 1]).numpy()
    return [
        Proposal(logits[index], quality[index], embedding.width, embedding.height)
        for index in range(count)
    ]
