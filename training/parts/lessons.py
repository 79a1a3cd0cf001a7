"""Renders as features and targets, cached on disk because features are the slow part."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from jaxtyping import Float

from inkwalk.hero.bodies.body import body_model
from inkwalk.schema import BodyKind
from inkwalk.vision.parts import (
    CELLS,
    CLOSE_UP_PATCHES,
    FIGURE_PATCHES,
    Patches,
    gather_patches,
    glance,
    touched,
)
from training.parts.animals import draw_animal
from training.parts.oddities import draw_oddity
from training.parts.people import draw_person
from training.parts.puppet import Dice

ARTISTS = {"quadruped": draw_animal, "biped": draw_person, "oddity": draw_oddity}
BODIES: dict[str, BodyKind] = {"quadruped": "quadruped", "biped": "biped", "oddity": "biped"}
"""For each kind of render, the template whose parts it is taught by."""
CLOSE_UP_EVERY = 4
LANDMARK_SPREAD = 1.6  # In cells.
FACING = ("body_x", "body_z", "head_x", "head_z")


@dataclass(frozen=True)
class Lesson:
    patches: Patches
    targets: dict[str, Float[torch.Tensor, "patches names cells"]]
    """By group of outputs, and "coverage"."""


def target_names(kind: BodyKind) -> dict[str, list[str]]:
    body = body_model(kind)
    species = {"species": list(dict.fromkeys(body.template.species.values()))}
    return (species if body.template.species else {}) | {
        "part": list(body.parts),
        "landmark": [mark.name for mark in body.template.landmarks],
        "posture": list(body.template.postures),
        "facing": list(FACING),
    }


def load_lesson(kind: str, number: int, cache: Path) -> Lesson:
    path = cache / f"{kind}-{number}.pt"
    if not path.exists():
        torch.save(_render(kind, number), path)
    maps = torch.load(path)
    features, coverage = maps.pop("features"), maps["coverage"][0].float()

    def by_patch(values: torch.Tensor) -> torch.Tensor:
        cells = torch.nn.functional.pixel_unshuffle(values.expand(-1, *coverage.shape), CELLS)
        return cells[:, touched(coverage)].T.unflatten(1, (-1, CELLS**2)).contiguous()

    targets = {group: by_patch(values) for group, values in maps.items()}
    return Lesson(gather_patches(features, coverage), targets)


def _render(kind: str, number: int) -> dict[str, torch.Tensor]:
    close_up = number % CLOSE_UP_EVERY == 0 and kind != "oddity"
    example = ARTISTS[kind](Dice(list(ARTISTS).index(kind), number), close_up)
    seen = glance(example.cutout, CLOSE_UP_PATCHES if close_up else FIGURE_PATCHES)
    names = target_names(BODIES[kind])
    size = seen.coverage.shape[::-1]
    blur = 0.35 / seen.cells_from_pixels[0, 0]
    parts = [(example.parts == index).astype(np.float32) for index in range(len(names["part"]))]
    shares = np.stack(
        [
            cv2.warpAffine(cv2.GaussianBlur(p, (0, 0), blur), seen.cells_from_pixels, size)
            for p in parts
        ]
    )
    cells = np.stack(np.indices(seen.coverage.shape)[::-1], -1)
    heat = np.zeros((len(names["landmark"]), *seen.coverage.shape))
    for layer, name in zip(heat, names["landmark"], strict=True):
        for xy in example.landmarks[name]:
            gaps = np.square(cells - seen.cells_from_pixels @ [*xy, 1]).sum(-1)
            np.maximum(layer, np.exp(-gaps / (2 * LANDMARK_SPREAD**2)), out=layer)
    posture = np.array([name == example.posture for name in names["posture"]])
    arrays = {
        "features": seen.features,
        "coverage": seen.coverage[None],
        "part": shares / (shares.sum(0) + 1e-6),
        "landmark": heat,
        "posture": posture[:, None, None],
        "facing": example.facing[:, None, None],
    }
    if "species" in names:
        arrays["species"] = np.equal(names["species"], example.species)[:, None, None]
    return {name: torch.tensor(array, dtype=torch.float16) for name, array in arrays.items()}
