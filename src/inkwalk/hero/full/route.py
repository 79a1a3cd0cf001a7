"""From a quick hero to a full one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from inkwalk.rig.hero import Hero


@dataclass(frozen=True)
class Scores:
    validation_psnr: float
    source_psnr: float | None
    splats: int
    steps: int


def refine(
    hero: Hero,
    reference: Path | None = None,
    preset: Literal["default", "paper"] = "default",
    coat: bool = True,
    progress: Callable[[float], None] | None = None,
) -> tuple[Hero, Scores]:
    return hero, Scores(0.0, None, len(hero.splats), 0)
