"""The small network that reads a panel's layout from DINOv2 patches."""

from pathlib import Path
from typing import NamedTuple, get_args

import torch
from jaxtyping import Float
from torch import Tensor, nn

from inkwalk.schema import SceneKind
from inkwalk.vision.classes import CLASSES

KINDS: tuple[SceneKind, ...] = get_args(SceneKind)
WEIGHTS = Path(__file__).parent / "weights" / "layout.safetensors"

FEATURES = 768  # Layers 9 and 12.
WIDTH = 128
SUBPATCHES = 2  # Classes and nearness come at twice the patches' resolution.
BOX_FLOOR = 0.03  # Added to distances before their logarithm, in units of the root of the area.
TAG_SIZE = 8


class HeadOutput(NamedTuple):
    class_logits: Float[Tensor, "subrows subcolumns classes"]
    nearness: Float[Tensor, "subrows subcolumns"]
    below_horizon: Float[Tensor, "rows columns"]
    """In panel heights."""
    reach: Float[Tensor, "rows columns 4"]
    """Log distances to the left, top, right and bottom of the patch's object."""
    tags: Float[Tensor, "rows columns tag"]
    """Close together for patches of one object."""
    showing_logits: Float[Tensor, "rows columns 2"]
    """How much of a figure is in sight, and whether from a good side."""
    kind_logits: Float[Tensor, " kinds"]


class _Block(nn.Module):
    """Mixes each patch with its four neighbours `step` away, its row and the whole picture."""

    def __init__(self, step: int) -> None:
        super().__init__()
        self.step = step
        self.own = nn.Linear(WIDTH, WIDTH)
        self.neighbours, self.row, self.whole = (
            nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(3)
        )

    def forward(self, hidden: Tensor) -> Tensor:
        step = self.step
        below, above, right, left = nn.functional.pad(hidden, (0, 0, *[step] * 4)).chunk(4, dim=2)
        inner, ahead, behind = slice(step, -step), slice(2 * step, None), slice(-2 * step)
        around = [
            below[ahead, inner],
            above[behind, inner],
            right[inner, ahead],
            left[inner, behind],
        ]
        context = self.row(hidden.mean(1, keepdim=True)) + self.whole(hidden.mean((0, 1)))
        mixed = self.own(hidden) + self.neighbours(torch.cat(around, dim=2)) + context
        return hidden + nn.functional.gelu(mixed)


class LayoutHead(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(FEATURES))
        self.register_buffer("spread", torch.ones(FEATURES))
        self.entry, self.position = nn.Linear(FEATURES, WIDTH), nn.Linear(2, WIDTH)
        self.blocks = nn.Sequential(_Block(1), _Block(3), _Block(2))
        self.fine = nn.Linear(WIDTH, (len(CLASSES) + 1) * SUBPATCHES**2)
        self.coarse = nn.Linear(WIDTH, 1 + 4 + TAG_SIZE + 2)
        self.kind = nn.Linear(WIDTH, len(KINDS))

    def forward(self, features: Float[Tensor, "rows columns features"]) -> HeadOutput:
        axes = [torch.linspace(-1, 1, size) for size in features.shape[:2]]
        position = torch.stack(torch.meshgrid(*axes, indexing="ij"), dim=2)
        hidden = self.entry((features - self.mean) / self.spread) + self.position(position)
        hidden = self.blocks(nn.functional.gelu(hidden))
        fine = nn.functional.pixel_shuffle(self.fine(hidden).permute(2, 0, 1), SUBPATCHES).permute(
            1, 2, 0
        )
        horizon, reach, tags, showing = self.coarse(hidden).split([1, 4, TAG_SIZE, 2], dim=2)
        kind = self.kind(hidden.mean((0, 1)))
        # The constants start training near the typical values.
        return HeadOutput(
            fine[..., :-1], fine[..., -1] - 1, horizon[..., 0], reach - 2, tags, showing, kind
        )
