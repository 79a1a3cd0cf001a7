"""Body parts, landmarks, posture and facing of a cut-out figure, from DINOv2 features.

The head is trained by `python -m training.parts` on renders of the body templates.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from jaxtyping import Bool, Float, Int
from safetensors import safe_open
from scipy import ndimage, special
from torch import nn

from inkwalk.arrays import Array, Rgba
from inkwalk.schema import BodyKind
from inkwalk.vision.dino import CHANNELS, patch_features
from inkwalk.vision.memory import PictureCache

WEIGHTS = Path(__file__).parent / "weights" / "parts.safetensors"
LAYERS = (9, 12)
FIGURE_PATCHES = 24
CLOSE_UP_PATCHES = 16
CELLS = 2  # Answers along each side of a patch.
WIDTH = 160
REACHES = (1, 3, 1)  # How many patches away each round of the head looks.
MARGIN = 0.04  # Of the figure's long side, so that its outline lies inside patches.
BACKDROP = 128
SPECIES_BY_TRUNK = 0.25  # The say of any other cell, beside one of the head.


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
    """Where the body, and the head, point: rightwards and at the viewer. Short if unsure."""
    kind_odds: float
    """How likely it is to be this kind of body rather than the other."""
    oddness: float
    """How likely it is to be neither, such as a ball with legs."""
    species_odds: dict[str, float]
    """Empty for a person."""


class Patches(NamedTuple):
    """The patches that the figure touches. Nothing is spent on the empty ones."""

    features: Float[torch.Tensor, "patches channels"]
    outline: Float[torch.Tensor, "patches window"]
    """The coverage of the patch's cells and of its neighbours'."""
    neighbours: Int[torch.Tensor, "reaches patches 4"]
    """Indices of the patches on each side. Where there is none, the patch's own."""


class PartsHead(nn.Module):
    """A small network over neighbouring patches. Outputs are named like "biped/landmark/eye"."""

    def __init__(self, outputs: list[str]) -> None:
        super().__init__()
        self.outputs = outputs
        self.look = nn.Linear(CHANNELS * len(LAYERS), WIDTH)
        self.outline = nn.Linear((3 * CELLS) ** 2, WIDTH)
        self.listen = nn.Parameter(torch.randn(len(REACHES), 4, WIDTH) * 0.3)
        self.think = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in REACHES)
        self.answer = nn.Linear(WIDTH, len(outputs) * CELLS**2)

    def forward(self, patches: Patches) -> Float[torch.Tensor, "patches outputs cells"]:
        hidden = (self.look(patches.features) + self.outline(patches.outline)).float().relu()
        for sides, listen, think in zip(patches.neighbours, self.listen, self.think, strict=True):
            heard = hidden
            for side, weights in zip(sides.T, listen, strict=True):
                heard = heard.addcmul(hidden.index_select(0, side), weights)
            hidden = hidden + think(heard).float().relu()
        answers: torch.Tensor = self.answer(hidden).float().unflatten(1, (-1, CELLS**2))
        return answers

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


def touched(coverage: torch.Tensor) -> Bool[torch.Tensor, "rows columns"]:
    return nn.functional.max_pool2d(coverage[None], CELLS)[0] > 0


def gather_patches(features: torch.Tensor, coverage: torch.Tensor) -> Patches:
    """From the arrays of a `Glance`."""
    inside = touched(coverage)
    windows = nn.functional.unfold(coverage[None], 3 * CELLS, stride=CELLS, padding=CELLS)
    own, border = torch.arange(int(inside.sum())), max(REACHES)
    numbers = nn.functional.pad(torch.full(inside.shape, -1), (border,) * 4, value=-1)
    places = inside.nonzero() + border
    numbers[places[:, 0], places[:, 1]] = own
    sides = torch.tensor([[0, 1], [0, -1], [1, 0], [-1, 0]])
    around = places[:, None] + torch.tensor(REACHES)[:, None, None, None] * sides
    neighbours = numbers[around[..., 0], around[..., 1]]
    return Patches(
        features[:, inside].T.contiguous(),
        windows.T[inside.flatten()],
        torch.where(neighbours < 0, own[:, None], neighbours),
    )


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

    def choice(prefix: str, weights: Array = seen.coverage) -> dict[str, float]:
        names = head.named(prefix)
        odds = special.softmax(pooled(names, weights)).tolist() if names else []
        return dict(zip(names, odds, strict=True))

    parts, marks, facing = (
        head.named(f"{body}/{group}") for group in ("part", "landmark", "facing")
    )
    odds = special.softmax(answers[list(parts.values())], axis=0)
    heat = special.expit(answers[list(marks.values())]) * (seen.coverage > 0)
    on_head = [odds[i] for i, name in enumerate(parts) if name in ("head", "face", "hair")]
    head_weights = seen.coverage * (np.sum(on_head, axis=0) + 1e-3)
    kinds = choice("kind")
    oddness = kinds.pop("oddity")
    return Anatomy(
        part_odds=maps(parts, odds),
        landmark_heat=maps(marks, heat),
        posture_odds=choice(f"{body}/posture"),
        facing=np.stack([pooled(facing)[:2], pooled(facing, head_weights)[2:]]),
        kind_odds=kinds[body] / sum(kinds.values()),
        oddness=oddness,
        species_odds=choice(f"{body}/species", head_weights + SPECIES_BY_TRUNK * seen.coverage),
    )


_answers: PictureCache[tuple[Glance, Array]] = PictureCache(capacity=8)


@torch.inference_mode()
def _answer(cutout: Rgba, patches: int) -> tuple[Glance, Array]:
    seen = glance(cutout, patches)
    coverage = torch.from_numpy(seen.coverage)
    by_patch = _head()(gather_patches(torch.from_numpy(seen.features), coverage)).flatten(1)
    grid = torch.zeros(by_patch.shape[1], *seen.features.shape[1:])
    grid[:, touched(coverage)] = by_patch.T
    answers = nn.functional.pixel_shuffle(grid, CELLS).numpy()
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
