"""DETR: boxes and plain nouns. It knows photographs, so only its surest answers are kept."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from inkwalk.arrays import Rgb
from inkwalk.vision.dino import patch_grid
from inkwalk.vision.models import (
    WEIGHTS,
    PictureCache,
    hasten,
    load_model,
    model_folder,
    model_input,
)

MODEL = "facebook/detr-resnet-50"
STRIDE = 32
CELLS = 18  # The picture is read at about (18 * 32) squared pixels.
LEAST_SCORE = 0.6

# The checkpoint names its backbone as timm does; these turn that into transformers' own ResNet.
RENAMES = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    *((rf"layer{n + 1}\.(\d+)\.", rf"encoder.stages.{n}.layers.\1.") for n in range(4)),
    *((rf"(\d)\.conv{n + 1}\.", rf"\1.layer.{n}.convolution.") for n in range(3)),
    *((rf"(\d)\.bn{n + 1}\.", rf"\1.layer.{n}.normalization.") for n in range(3)),
    (r"downsample\.0\.", "shortcut.convolution."),
    (r"downsample\.1\.", "shortcut.normalization."),
)


@dataclass(frozen=True)
class Detection:
    noun: str
    score: float
    box_xyxy: tuple[float, float, float, float]


def _renamed(name: str) -> str:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


@cache
def _detr() -> Any:
    folder = model_folder(MODEL)
    settings, _ = DetrConfig.get_config_dict(folder)
    config = DetrConfig(
        backbone_config=ResNetConfig(out_features=["stage4"]), id2label=settings["id2label"]
    )
    weights = {_renamed(name): values for name, values in load_file(folder / WEIGHTS).items()}
    model = load_model(DetrForObjectDetection, None, config=config, state_dict=weights)
    hasten(model.model.backbone)
    return model


_detections: PictureCache[list[Detection]] = PictureCache(capacity=32)


def detect(image: Rgb) -> list[Detection]:
    """What DETR finds in the picture, surest first."""
    return _detections.get(image, None, lambda: _detect(image))


@torch.inference_mode()
def _detect(image: Rgb) -> list[Detection]:
    model = _detr()
    height, width = image.shape[:2]
    rows, columns = patch_grid(height, width, CELLS)
    output = model(model_input(image, columns * STRIDE, rows * STRIDE))
    scores, labels = output.logits[0].softmax(1)[:, :-1].max(1)
    centres, sizes = (output.pred_boxes[0] * torch.tensor([width, height] * 2)).chunk(2, dim=1)
    boxes = torch.cat([centres - sizes / 2, centres + sizes / 2], dim=1)
    return [
        Detection(
            model.config.id2label[int(labels[index])],
            float(scores[index]),
            tuple(boxes[index].tolist()),
        )
        for index in scores.argsort(descending=True)
        if scores[index] >= LEAST_SCORE
    ]
