"""What lies where in a panel, as read by the layout head."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import torch
from jaxtyping import Float
from safetensors.torch import load_file

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import resize
from inkwalk.schema import SceneKind
from inkwalk.vision.classes import CLASSES, LayoutClass
from inkwalk.vision.dino import CHANNELS, patch_features
from inkwalk.vision.layout_head import BOX_FLOOR, KINDS, WEIGHTS, LayoutHead
from inkwalk.vision.memory import PictureCache


@dataclass(frozen=True)
class Layout:
    """Coarse maps, each stretched over the whole picture. Lengths are fractions of its sides."""

    classes: Float[Array, "subrows subcolumns classes"]
    nearness: Float[Array, "subrows subcolumns"]
    boxes_xyxy: Float[Array, "rows columns 4"]
    """The box of the object that each patch lies on."""
    tags: Float[Array, "rows columns tag"]
    """Two patches share an object with probability exp(-squared distance)."""
    showing: Float[Array, "rows columns 2"]
    """How much of a figure is in sight, and how good its angle is, from 0 to 1."""
    looks: Float[Array, "rows columns channels"]
    """DINOv2's last layer, for telling one character from another."""
    horizon: float
    kinds: dict[SceneKind, float]

    def chance_of(self, *names: LayoutClass) -> Float[Array, "subrows subcolumns"]:
        total: Array = self.classes[..., [CLASSES.index(name) for name in names]].sum(axis=2)
        return total


def stretch(values: Array, shape: tuple[int, ...]) -> Array:
    """`resize`, to the rows and columns of `shape`."""
    return resize(values, (shape[1], shape[0]))


def mean_under(mask: Mask, values: Float[Array, "rows columns channels"]) -> Array:
    """Patches on the mask's edge count little, as they hold what is behind it too."""
    weights = stretch(mask, values.shape) ** 2 + 1e-9
    return np.asarray(np.average(values, axis=(0, 1), weights=weights))


@cache
def _head() -> LayoutHead:
    head = LayoutHead()
    head.load_state_dict(load_file(WEIGHTS))
    return head


_layouts: PictureCache[Layout] = PictureCache(capacity=32)


def read_layout(image: Rgb, scales: tuple[int, ...] = (22, 32)) -> Layout:
    """The mean of readings with about `scale` squared patches, for each of the rising `scales`."""
    readings = [_layouts.get(image, scale, partial(_read, image, scale)) for scale in scales]

    def at_finest(name: str) -> list[Array]:
        return [stretch(getattr(one, name), getattr(readings[-1], name).shape) for one in readings]

    return Layout(
        classes=np.mean(at_finest("classes"), axis=0),
        nearness=np.mean(at_finest("nearness"), axis=0),
        boxes_xyxy=np.mean(at_finest("boxes_xyxy"), axis=0),
        # Each reading has tags of its own, so their squared distances are averaged instead.
        tags=np.concatenate(at_finest("tags"), axis=2) / len(scales) ** 0.5,
        showing=np.mean(at_finest("showing"), axis=0),
        looks=readings[-1].looks,
        horizon=float(np.mean([one.horizon for one in readings])),
        kinds={kind: float(np.mean([one.kinds[kind] for one in readings])) for kind in KINDS},
    )


@torch.inference_mode()
def _read(image: Rgb, patches: int) -> Layout:
    features = patch_features(image, patches)
    output = _head()(torch.from_numpy(features))
    rows, columns = features.shape[:2]
    height, width = image.shape[:2]
    centres = np.dstack(
        np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    )
    reach = (output.reach.exp().numpy() - BOX_FLOOR).clip(0.01) * np.sqrt(width * height)
    return Layout(
        classes=output.class_logits.softmax(2).numpy(),
        nearness=output.nearness.numpy(),
        boxes_xyxy=(np.tile(centres, 2) + reach / [-width, -height, width, height]).clip(0, 1),
        tags=output.tags.numpy(),
        showing=output.showing_logits.sigmoid().numpy(),
        looks=features[..., -CHANNELS:].copy(),
        horizon=0.5 - float(output.below_horizon.mean()),
        kinds=dict(zip(KINDS, output.kind_logits.softmax(0).tolist(), strict=True)),
    )
