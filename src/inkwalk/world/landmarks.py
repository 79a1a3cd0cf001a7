"""A few invented things to walk up to, outside the panel's view."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import mix
from inkwalk.schema import Thing
from inkwalk.splats import Gaussians
from inkwalk.world import plants, props
from inkwalk.world.ground import contact_shadow
from inkwalk.world.scenery import facing
from inkwalk.world.site import Site, on_ground
from inkwalk.world.sketch import arc
from inkwalk.world.town import is_town
from inkwalk.world.walking import Obstacle

BEARINGS = (-0.8, 0.85, 2.15, -1.9, 2.8)
"""Radians to the right of straight ahead at which each is wanted."""
PASSAGE = 1.0
START_CLEARANCE = 2.0


def place_landmarks(
    site: Site, taken: list[Obstacle], rng: np.random.Generator
) -> tuple[list[Gaussians], list[Obstacle]]:
    splats, obstacles = [], list(taken)
    rim = site.yard.at(np.arange(0, site.yard.length, 0.4), -0.35)
    shares = (0.85, 0.93) if site.setting == "room" else (0.65, 0.78, 0.9)
    inner = np.vstack([mix(site.middle, rim, share) for share in shares])
    wanted_distance = 5.0
    for prop, bearing in zip(_props(site, rng), BEARINGS, strict=True):
        candidates = rim if prop.one_sided else inner
        costs = 1 - np.cos(np.arctan2(candidates[:, 0], -candidates[:, 1]) - bearing)
        costs += 0.03 * np.abs(np.linalg.norm(candidates, axis=1) - wanted_distance)
        for spot in candidates[np.argsort(costs)[:80]]:
            if not _has_room(site, spot, prop.radius, obstacles):
                continue
            placed = facing(prop.splats, on_ground(spot[None])[0], site.middle + 1)
            if site.view.sees(placed.means[::7], 0.1).any():
                continue
            thing = Thing(
                kind=prop.kind,
                label=prop.label,
                position=(float(spot[0]), 0.0, float(spot[1])),
                radius=prop.radius,
                height=float(placed.means[:, 1].max()),
                drawn=False,
            )
            obstacles.append(Obstacle(thing, arc(spot, prop.radius)[:-1:2]))
            splats += [placed, contact_shadow(site, arc(spot, prop.radius))]
            break
    return splats, obstacles[len(taken) :]


def _props(site: Site, rng: np.random.Generator) -> list[props.Prop]:
    style = site.style
    plant, crate = plants.potted_plant(style, rng), props.crate(style)
    if site.setting == "room":
        return [plant, props.table(style), plant, crate, props.table(style)]
    tree, bush, barrel = plants.tree(style, rng), plants.bush(style, rng), props.barrel(style)
    if site.setting == "stage":
        return [plant, crate, tree, props.table(style), bush]
    if is_town(site) and not style.grassy:
        return [plant, crate, tree, barrel, plant]
    return [bush, barrel, tree, *((crate, bush) if rng.random() < 0.5 else (bush, crate))]


def _has_room(site: Site, spot: Array, radius: float, obstacles: list[Obstacle]) -> bool:
    gaps = [np.linalg.norm(spot - o.thing.position[::2]) - o.thing.radius for o in obstacles]
    return bool(
        site.yard.clearance(spot) > radius
        and np.linalg.norm(spot) > START_CLEARANCE
        and min(gaps, default=np.inf) > radius + PASSAGE
    )
