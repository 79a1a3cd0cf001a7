"""All that lies outside the panel's frame."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.ink.rasters import strongest
from inkwalk.schema.stagecraft import Block
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.background import Background
from inkwalk.world.modelling.materials import Materials, find_materials
from inkwalk.world.modelling.model import Model
from inkwalk.world.surroundings import marks, turf
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.surroundings.hills import hills, is_bare_paper, pencilled_distance
from inkwalk.world.surroundings.interiors import indoors_of
from inkwalk.world.surroundings.locales import OPEN_WATER, outdoors_of
from inkwalk.world.surroundings.paving import joints
from inkwalk.world.surroundings.plot import Plot
from inkwalk.world.surroundings.ribbons import path_behind
from inkwalk.world.surroundings.room import furnish
from inkwalk.world.surroundings.scenery import outdoor_things
from inkwalk.world.surroundings.sky import dome, in_the_sky
from inkwalk.world.surroundings.stage import stage_splats
from inkwalk.world.surroundings.wings import wing_reach, wing_splats
from inkwalk.world.survey.site import Site
from inkwalk.world.walking import Obstacle

WING_SHARE = 0.15
MARK_BUDGETS = (45_000, 130_000)
"""The ground's texture takes what the rest leaves, within these."""
THRIFTS = ((190_000, 330_000), (1.5, 1.0))
"""Splats to spare, and the thrift that usually fits them."""
MOST_THRIFT = 2.2
TRIES = 2


@dataclass(frozen=True)
class Surroundings:
    behind: list[Gaussians]
    """These may show through the drawing, so they are fitted to the print along with it."""
    apart: list[Gaussians]
    """These are left as they are."""
    obstacles: list[Obstacle]
    shelters: list[Block]


def surround(
    site: Site, background: Background, taken: list[Obstacle], budget: int, rng: np.random.Generator
) -> Surroundings:
    """About `budget` splats at most, which keep clear of what is `taken`."""
    materials = find_materials(site, background)
    floor = _floor(site, background, materials, rng)
    wings = wing_reach(site, background)
    behind = [dome(floor), floor.settled(floor.underpainting())]
    if wings:
        behind.append(wing_splats(site, background, wings, round(WING_SHARE * budget)))
    behind += _backdrop(floor, budget, rng)
    spare = budget - sum(map(len, behind))

    seed, thrift = int(rng.integers(2**31)), float(np.interp(spare, *THRIFTS))
    for _ in range(TRIES):
        plot = Plot(site, background, Model(materials, np.random.default_rng(seed), thrift), taken)
        if site.setting == "room":
            furnish(plot, indoors_of(site))
        else:
            outdoor_things(plot, outdoors_of(site, materials), floor, wings)
        things = floor.settled(plot.model.splats())
        excess = len(things) / max(1, spare - MARK_BUDGETS[0])
        if excess <= 1:
            break
        thrift = min(MOST_THRIFT, 1.05 * thrift * excess)
    apart = [things[~plot.shows(things.means, 1.5 * strongest(things.axes[:, 0]))]]
    flat = [marks.shadows(floor, plot.shadows, rng)] if plot.shadows else []
    if site.setting != "stage" or materials.sparse:
        spare -= sum(map(len, (*apart, *flat)))
        flat.append(marks.ground_marks(floor, int(np.clip(spare, *MARK_BUDGETS)), rng))
    apart += [floor.settled(part) for part in flat]
    if is_bare_paper(floor):
        apart.append(pencilled_distance(floor, rng))
    return Surroundings(behind, apart, plot.obstacles, plot.shelters)


def _floor(
    site: Site, background: Background, materials: Materials, rng: np.random.Generator
) -> Floor:
    locale = outdoors_of(site, materials)
    floor = Floor(site, background, materials, locale.lush)
    if site.setting != "landscape" or locale.paving != "earth":
        return floor
    side = np.sign(np.vstack(site.water)[:, 0].mean()) if site.water else rng.choice((-1, 1))
    lake = 1.2 * float(side) if locale.water else None
    return replace(floor, path=path_behind(site, floor.earth, rng), lake=lake)


def _backdrop(floor: Floor, budget: int, rng: np.random.Generator) -> list[Gaussians]:
    """The distance, and what covers the ground."""
    site = floor.site
    if site.setting == "room":
        return joints(floor, indoors_of(site).paving)
    locale = outdoors_of(site, floor.materials)
    land = [site.unseen(floor.settled(concatenate(hills(floor, locale, rng))))]
    if locale is OPEN_WATER:
        land.append(floor.settled(turf.waves(floor, rng)))
    elif site.setting == "stage" and not floor.materials.sparse:
        land.append(stage_splats(site, rng))
    elif locale.paving == "earth" or floor.materials.sparse:
        land.append(floor.settled(turf.grass(floor, budget, rng)))
    land += [floor.settled(part) for part in turf.ways_and_water(floor, rng)]
    return [*land, *joints(floor, locale.paving), *in_the_sky(floor, rng)]
