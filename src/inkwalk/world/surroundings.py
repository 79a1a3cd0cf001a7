"""All that lies outside the panel's frame."""

from dataclasses import dataclass

import numpy as np

from inkwalk.splats import Gaussians
from inkwalk.world.background import SKY_TOLERANCE, Background
from inkwalk.world.ground import underpainting
from inkwalk.world.landmarks import place_landmarks
from inkwalk.world.marks import ground_marks
from inkwalk.world.room import ceiling_height, room_splats
from inkwalk.world.scenery import outdoor_scenery, pencilled_distance
from inkwalk.world.site import Site
from inkwalk.world.sky import dome
from inkwalk.world.stage import stage_splats
from inkwalk.world.walking import Obstacle
from inkwalk.world.wings import closes_ring, wing_splats

RING_BUDGETS = (100_000, 280_000)
BARE_SKY = 0.9


@dataclass(frozen=True)
class Surroundings:
    behind: list[Gaussians]
    """These may show through the drawing, so they are fitted to the print along with it."""
    apart: list[Gaussians]
    """These are left as they are."""
    obstacles: list[Obstacle]


def surround(
    site: Site, background: Background, taken: list[Obstacle], budget: int, rng: np.random.Generator
) -> Surroundings:
    """About `budget` splats at most, which keep clear of what is `taken`."""
    landmarks, obstacles = place_landmarks(site, taken, rng)
    ring = site.setting != "stage" and closes_ring(site, background, _ceiling(site))
    around = _around(site, background, ring, budget - sum(len(part) for part in landmarks), rng)
    if _is_bare_paper(site, background):
        landmarks.append(pencilled_distance(site, rng))
    return Surroundings(around, landmarks, obstacles)


def _around(
    site: Site, background: Background, ring: bool, budget: int, rng: np.random.Generator
) -> list[Gaussians]:
    parts = [dome(site, background), underpainting(site, background)]
    if site.setting == "stage":
        return [*parts, stage_splats(site, rng), outdoor_scenery(site, 0.0, False, rng)]
    parts.append(ground_marks(site, background, rng))
    ceiling = _ceiling(site)
    if ceiling:
        parts.append(room_splats(site, ring, rng))
        if not ring:
            return parts
    else:
        walled = site.drawn_height if ring else 0.0
        parts.append(outdoor_scenery(site, walled, bool(background.sky.any()), rng))
    budget = int(np.clip(budget - sum(len(part) for part in parts), *RING_BUDGETS))
    return [*parts, wing_splats(site, background, ceiling, ring, budget)]


def _is_bare_paper(site: Site, background: Background) -> bool:
    """Whether nothing is drawn in the distance, and ground and sky are one colour."""
    if site.setting != "landscape" or not site.view.shows_floor:
        return False
    alike = np.abs(site.style.sky - site.style.ground).max() < SKY_TOLERANCE
    return bool(alike and background.sky[~site.view.ground_mask()].mean() > BARE_SKY)


def _ceiling(site: Site) -> float | None:
    return ceiling_height(site) if site.setting == "room" else None
