"""DETR: boxes and plain nouns. It knows photographs, so only its surest answers are kept."""

import json
import math
import re
from dataclasses import dataclass

import torch
from jaxtyping import Float
from torch import Tensor
from torch.nn.functional import linear, max_pool2d, pad, relu_

from inkwalk.arrays import Rgb
from inkwalk.vision.dino import patch_grid
from inkwalk.vision.memory import PictureCache, once
from inkwalk.vision.models import CONFIG, model_folder
from inkwalk.vision.network import FAST, Network, checkpoint, hastened, model_input

MODEL = "facebook/detr-resnet-50"
STRIDE = 32
CELLS = 18  # The picture is read at about (18 * 32) squared pixels.
LEAST_SCORE = 0.6
RESNET = "model.backbone.conv_encoder.model"
RESNET_BLOCKS = (3, 4, 6, 3)
LAYERS, HEADS, CHANNELS = 6, 8, 256

Grid = Float[Tensor, "rows columns channels"]


@dataclass(frozen=True)
class Detection:
    noun: str
    score: float
    box_xyxy: tuple[float, float, float, float]


@once
def network() -> Network:
    """Each batch norm is folded into the convolution before it, whose channels go last."""
    tensors = checkpoint(MODEL)
    for norm in [name.removesuffix(".running_var") for name in tensors if "running_var" in name]:
        convolution = re.sub(r"downsample\.1$", "downsample.0", norm.replace(".bn", ".conv"))
        gain = tensors[f"{norm}.weight"] / (tensors[f"{norm}.running_var"] + 1e-5).sqrt()
        kernel = tensors[f"{convolution}.weight"] * gain[:, None, None, None]
        tensors[f"{convolution}.weight"] = kernel.movedim(1, 3).contiguous()
        shift = tensors[f"{norm}.bias"] - gain * tensors[f"{norm}.running_mean"]
        tensors[f"{convolution}.bias"] = shift
    return Network(hastened(tensors, used="", fast="backbone|projection|fc[12]"))


@once
def _nouns() -> dict[str, str]:
    return dict(json.loads((model_folder(MODEL) / CONFIG).read_text("utf-8"))["id2label"])


_detections: PictureCache[list[Detection]] = PictureCache(capacity=32)


def detect(image: Rgb) -> list[Detection]:
    """What DETR finds in the picture, surest first."""
    return _detections.get(image, None, lambda: _detect(image))


@torch.inference_mode()
def _detect(image: Rgb) -> list[Detection]:
    detr, (height, width) = network(), image.shape[:2]
    rows, columns = patch_grid(height, width, CELLS)
    features = _resnet(detr / RESNET, model_input(image, columns * STRIDE, rows * STRIDE))
    answers = _transformer(detr / "model", features)
    scores, labels = detr.linear("class_labels_classifier", answers).softmax(1)[:, :-1].max(1)
    shares = (detr / "bbox_predictor.layers").perceptron(("0", "1", "2"), answers, relu_).sigmoid()
    centres, sizes = (shares * torch.tensor([width, height] * 2)).chunk(2, dim=1)
    boxes = torch.cat([centres - sizes / 2, centres + sizes / 2], dim=1)
    return [
        Detection(
            _nouns()[str(int(labels[index]))], float(scores[index]), tuple(boxes[index].tolist())
        )
        for index in scores.argsort(descending=True)
        if scores[index] >= LEAST_SCORE
    ]


def _resnet(resnet: Network, pixels: Grid) -> Grid:
    grid = _convolve(resnet / "conv1", pixels.to(FAST), stride=2).relu_()
    grid = max_pool2d(grid[None].movedim(3, 1), 3, 2, 1)[0].movedim(0, 2)
    for stage, count in enumerate(RESNET_BLOCKS, 1):
        for number, block in enumerate(resnet.layers(f"layer{stage}", count)):
            stride = 2 if stage > 1 and number == 0 else 1
            narrow = _convolve(block / "conv1", grid).relu_()
            narrow = _convolve(block / "conv2", narrow, stride).relu_()
            if number == 0:
                grid = _convolve(block / "downsample.0", grid, stride)
            grid = _convolve(block / "conv3", narrow).add_(grid).relu_()
    return grid


def _convolve(layer: Network, grid: Grid, stride: int = 1) -> Grid:
    """As one matrix product, which in bfloat16 is far faster than PyTorch's convolution."""
    kernel = layer["weight"]
    side = kernel.shape[1]
    padded = pad(grid, (0, 0, *[side // 2] * 4)) if side > 1 else grid
    windows = padded.unfold(0, side, stride).unfold(1, side, stride).movedim(2, 4)
    return linear(windows.flatten(2).contiguous(), kernel.flatten(1), layer["bias"])


def _transformer(model: Network, features: Grid) -> Float[Tensor, "queries channels"]:
    def heeded(layer: Network, name: str, states: Tensor, *inputs: Tensor) -> Tensor:
        query, key, value = inputs
        heard = (layer / name).attention((query, key, value), HEADS)
        return layer.norm(f"{name}_layer_norm", states + heard)

    def pondered(layer: Network, states: Tensor) -> Tensor:
        thought = layer.perceptron(("fc1", "fc2"), states, relu_)
        return layer.norm("final_layer_norm", states + thought)

    cells = model.linear("input_projection", features).flatten(0, 1)
    waves = _waves(*features.shape[:2])
    for layer in model.layers("encoder.layers", LAYERS):
        placed = cells + waves
        cells = pondered(layer, heeded(layer, "self_attn", cells, placed, placed, cells))
    queries, placed = model["query_position_embeddings.weight"], cells + waves
    states = torch.zeros_like(queries)
    for layer in model.layers("decoder.layers", LAYERS):
        states = heeded(layer, "self_attn", states, states + queries, states + queries, states)
        states = heeded(layer, "encoder_attn", states, states + queries, placed, cells)
        states = pondered(layer, states)
    return model.norm("decoder.layernorm", states)


def _waves(rows: int, columns: int) -> Float[Tensor, "cells channels"]:
    """How DETR is told where each cell lies."""
    places = torch.cartesian_prod(*(torch.arange(1, side + 1) / side for side in (rows, columns)))
    periods = 10_000 ** (torch.arange(CHANNELS // 4) / (CHANNELS // 4))
    phases = math.tau * places[..., None] / periods
    return torch.stack([phases.sin(), phases.cos()], dim=3).flatten(1)
