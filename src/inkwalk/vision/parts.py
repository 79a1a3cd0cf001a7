"""Body parts, landmarks, posture and facing of a cut-out figure, from DINOv2 features.

The head is trained by `python -m training.parts` on renders of the body templates.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from jaxtyping import Float
from safetensors import safe_open
from scipy import ndimage, special
from torch import nn

from inkwalk.arrays import Array, Rgba
from inkwalk.schema import BodyKind
from inkwalk.vision.dino import CHANNELS, patch_features
from inkwalk.vision.models import PictureCache

WEIGHTS = Path(__file__).parent / "weights" / "parts.safetensors"
LAYERS = (9, 12)
FIGURE_PATCHES = 24
CLOSE_UP_PATCHES = 16
CELLS = 2  # Answers along each side of a patch.
WIDTH = 160
MARGIN = 0.04  # Of the figure's long side, so that its outline lies inside patches.
BACKDROP = 128


@dataclass(frozen=True)
class Glance:
    """A figure as the head takes it in."""

    features: Float[Array, "channels rows columns"]
    coverage: Float[Array, "cell_rows cell_columns"]
    """The share of each cell that is figure."""
    cells_from_pixels: Float[Array, "2 3"]


@dataclass(frozen=True)
class Anatomy:
    """What the head makes of a cutout, taken as one kind of body. Maps have the cutout's size."""

    part_odds: dict[str, Float[Array, "height width"]]
    landmark_heat: dict[str, Float[Array, "height width"]]
    posture_odds: dict[str, float]
    facing: Float[Array, "2 2"]
    """Rightward and viewer-ward components of where the body, and the head, point. Short if unsure."""
    kind_odds: float
    """How likely it is to be this kind of body at all."""


class PartsHead(nn.Module):
    """A small convolutional network. Outputs are named like "biped/landmark/eye"."""

    def __init__(self, outputs: list[str]) -> None:
        super().__init__()
        self.outputs = outputs
        self.drop = nn.Dropout2d(0.2)
        self.look = nn.Conv2d(CHANNELS * len(LAYERS), WIDTH, 1)
        self.outline = nn.Conv2d(1, WIDTH, 3 * CELLS, stride=CELLS, padding=CELLS)
        self.context = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(WIDTH, WIDTH, 3, padding=reach, dilation=reach, groups=WIDTH),
                nn.Conv2d(WIDTH, WIDTH, 1),
                nn.GELU(),
                nn.Dropout2d(0.1),
            )
            for reach in (1, 3, 1)
        )
        self.answer = nn.Conv2d(WIDTH, len(outputs) * CELLS**2, 1)

    def forward(
        self,
        features: Float[torch.Tensor, "batch channels rows columns"],
        coverage: Float[torch.Tensor, "batch 1 cell_rows cell_columns"],
    ) -> Float[torch.Tensor, "batch outputs cell_rows cell_columns"]:
        inside = nn.functional.max_pool2d(coverage, CELLS) > 0
        hidden = (
            nn.functional.gelu(self.look(self.drop(features)) + self.outline(coverage)) * inside
        )
        for block in self.context:
            hidden = hidden + block(hidden) * inside
        return nn.functional.pixel_shuffle(self.answer(hidden), CELLS)

    def named(self, prefix: str) -> dict[str, int]:
        """The outputs under `prefix`, by the rest of their name."""
        return {
            name.removeprefix(f"{prefix}/"): index
            for index, name in enumerate(self.outputs)
            if name.startswith(f"{prefix}/")
        }


def glance(cutout: Rgba, patches: int) -> Glance:
    """Crops to the figure, on grey, and takes its features."""
    x, y, width, height = cv2.boundingRect(cutout[..., 3])
    pad = round(MARGIN * max(width, height))
    crop = np.pad(cutout[y : y + height, x : x + width], ((pad, pad), (pad, pad), (0, 0)))
    alpha = crop[..., 3].astype(np.float32) / 255
    picture = crop[..., :3] * alpha[..., None] + BACKDROP * (1 - alpha[..., None])
    features = patch_features(picture.astype(np.uint8), patches, LAYERS)
    cells = np.array(features.shape[1::-1]) * CELLS
    scale = cells / alpha.shape[::-1]
    shift = (pad - np.array([x, y]) + 0.5) * scale - 0.5
    coverage = cv2.resize(alpha, cells.tolist(), interpolation=cv2.INTER_AREA)
    return Glance(features.transpose(2, 0, 1), coverage, np.column_stack([np.diag(scale), shift]))


def read_anatomy(cutout: Rgba, body: BodyKind, patches: int = FIGURE_PATCHES) -> Anatomy:
    """`cutout` must not be wholly transparent."""
    head = _head()
    seen, answers = _answers.get(cutout, patches, lambda: _answer(cutout, patches))

    def maps(names: dict[str, int], values: Array) -> dict[str, Array]:
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
        size, border = cutout.shape[1::-1], cv2.BORDER_REPLICATE
        return {
            name: cv2.warpAffine(cells, seen.cells_from_pixels, size, None, flags, border).clip(
                0, 1
            )
            for name, cells in zip(names, values, strict=True)
        }

    def pooled(names: dict[str, int], weights: Array = seen.coverage) -> Array:
        mean: Array = (answers[list(names.values())] * weights).sum((1, 2)) / weights.sum()
        return mean

    parts, marks, postures, facing = (
        head.named(f"{body}/{group}") for group in ("part", "landmark", "posture", "facing")
    )
    odds = special.softmax(answers[list(parts.values())], axis=0)
    heat = special.expit(answers[list(marks.values())]) * (seen.coverage > 0)
    on_head = [odds[i] for i, name in enumerate(parts) if name in ("head", "face", "hair")]
    head_weights = seen.coverage * (np.sum(on_head, axis=0) + 1e-3)
    kinds = head.named("kind")
    return Anatomy(
        part_odds=maps(parts, odds),
        landmark_heat=maps(marks, heat),
        posture_odds=dict(zip(postures, special.softmax(pooled(postures)).tolist(), strict=True)),
        facing=np.stack([pooled(facing)[:2], pooled(facing, head_weights)[2:]]),
        kind_odds=float(special.softmax(pooled(kinds))[list(kinds).index(body)]),
    )


_answers: PictureCache[tuple[Glance, Array]] = PictureCache(capacity=8)


@torch.inference_mode()
def _answer(cutout: Rgba, patches: int) -> tuple[Glance, Array]:
    seen = glance(cutout, patches)
    inputs = (torch.from_numpy(seen.features)[None], torch.from_numpy(seen.coverage)[None, None])
    answers = _head()(*inputs)[0].numpy()
    # Cells outside the figure are never trained; they take their nearest neighbour's answer.
    rows, columns = ndimage.distance_transform_edt(seen.coverage == 0, return_indices=True)[1]
    return seen, answers[:, rows, columns]


@cache
def _head() -> PartsHead:
    with safe_open(WEIGHTS, "pt") as file:
        head = PartsHead(file.metadata()["outputs"].split())
        names = file.keys()
        head.load_state_dict({name: file.get_tensor(name) for name in names})
    return head.eval()
