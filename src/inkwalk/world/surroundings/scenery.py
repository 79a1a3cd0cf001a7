"""An outdoor place: things in the yard, its edge, and the copses and houses beyond."""

import numpy as np

from inkwalk.ink.rasters import Tint, mix
from inkwalk.world.modelling.materials import wall_colours
from inkwalk.world.props import trees
from inkwalk.world.props.catalogue import PROPS
from inkwalk.world.surroundings.boundary import enclose, house_between, open_stretch
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.surroundings.landmarks import place_groups
from inkwalk.world.surroundings.locales import Outdoors
from inkwalk.world.surroundings.plot import Plot, yaw_towards

COPSE_RANGE = (2.5, 22.0)
"""Metres beyond the yard's edge."""
GOLDEN = 0.618
LOW_WALL = 3.6
"""Trees show over a drawn wall that is lower than this."""
FLOWER_BEDS = 12


def outdoor_things(plot: Plot, locale: Outdoors, floor: Floor, wings: float) -> None:
    site, rng = plot.site, plot.model.rng
    walls = wall_colours(site, plot.background)
    species = tuple(str(name) for name in rng.permutation(locale.trees)[:3])
    for ribbon in floor.ribbons:
        banks = [ribbon.spine + share * ribbon.sides for share in (-0.6, 0, 0.6)]
        plot.kept_clear = np.vstack([plot.kept_clear, *banks])
        if ribbon.wet:
            plot.flood(ribbon)
    enclose(plot, locale, floor, open_stretch(plot, wings), walls)
    place_groups(plot, locale.groups, species)
    if species and site.setting != "stage":
        _frame_the_drawing(plot, species, wings, locale.lush and "houses" not in locale.edges)
        _screen(plot, species, wings)
    _buildings(plot, locale, floor, walls)
    _copses(plot, locale, floor, species)
    if site.style.grassy and locale.lush:
        for spot in mix(
            site.middle,
            site.yard.at(rng.uniform(0, 99, FLOWER_BEDS)),
            rng.uniform(0.45, 1, (FLOWER_BEDS, 1)),
        ):
            if plot.fits(PROPS["chair"], spot, 0, 0) and not floor.wet(spot[None]).any():
                plot.stand(spot, rng.uniform(0, 6), rng.uniform(0.6, 1))
                (trees.flowers if rng.random() < 0.6 else trees.weed)(plot.model)


def _frame_the_drawing(plot: Plot, species: tuple[str, ...], wings: float, bushy: bool) -> None:
    """A tree and a bush at either end of the drawn wall, as close as the panel's view allows."""
    site, rng = plot.site, plot.model.rng
    for side, end in ((-1, -wings), (1, site.drawn_length + wings)):
        for name, outwards in (("bush", -0.45), (str(rng.choice(species)), 0.3), ("bush", -0.2)):
            if name == "bush" and not bushy:
                continue
            scale = rng.uniform(0.9, 1.3) if name == "bush" else rng.uniform(0.9, 1.15)
            for spot in site.walls.at(end + side * np.arange(0, 4, 0.2), outwards):
                if plot.fits(PROPS[name], spot, 0, -0.35, scale):
                    plot.put(PROPS[name], spot, rng.uniform(0, 6), scale)
                    break


def _screen(plot: Plot, species: tuple[str, ...], wings: float) -> None:
    """Trees before and behind the wings, which break up their repeats and their flat skyline."""
    site, rng = plot.site, plot.model.rng
    past = np.arange(1.8, wings - 1, 3.6)
    before = site.walls.at(np.r_[-past, site.drawn_length + past + 0.6], -0.7)
    spaced = (
        np.arange(-wings, site.drawn_length + wings, 3.5)
        if site.drawn_height < LOW_WALL
        else past[:0]
    )
    for spot in (*before, *site.walls.at(spaced, rng.uniform(3.5, 6, len(spaced)))):
        tree, scale = PROPS[str(rng.choice(species))], rng.uniform(0.9, 1.2)
        if plot.fits(tree, spot, 0, 0, scale):
            plot.put(tree, spot, rng.uniform(0, 6), scale)


def _buildings(plot: Plot, locale: Outdoors, floor: Floor, walls: tuple[Tint, Tint]) -> None:
    site, rng = plot.site, plot.model.rng
    if "houses" in locale.edges:
        for along in (np.arange(locale.built) + rng.random()) * site.yard.length / locale.built:
            ends = site.yard.at(along + np.array([0, 2.3]), rng.uniform(8, 11))
            house_between(
                plot,
                ends.mean(axis=0)
                + 2.6 * (ends - ends.mean(axis=0)) / np.linalg.norm(ends[1] - ends.mean(axis=0)),
                walls,
            )
        return
    spots = [floor.path.spine[-1] * 1.08] if floor.path else []
    spots += list(site.yard.at(rng.uniform(0, 99, 12), rng.uniform(7, 13, 12)))
    wanted = [
        PROPS[str(name)] for name in np.resize(rng.permutation(locale.buildings), locale.built)
    ]
    plot.kept_clear = plot.kept_clear[np.linalg.norm(plot.kept_clear, axis=1) < 12]
    for spot in spots:
        yaw = yaw_towards(spot, site.middle) + rng.choice((-0.5, 0.5))
        if wanted and not floor.wet(spot[None]).any() and plot.fits(wanted[-1], spot, yaw, 2):
            plot.put(wanted.pop(), spot, yaw)


def _copses(plot: Plot, locale: Outdoors, floor: Floor, species: tuple[str, ...]) -> None:
    """Each mostly of one species, and larger the further off it is."""
    site, rng = plot.site, plot.model.rng
    first = rng.random()
    copses = round(locale.copses / plot.model.thrift**1.1)
    for index in range(copses):
        away = np.interp(((index + 0.5) / copses) ** 1.4, (0, 1), COPSE_RANGE)
        [middle] = site.yard.at(np.array([(first + GOLDEN * index) * site.yard.length]), away)
        count = 1 + round(away / 4.5)
        for spot in middle + rng.normal(0, 1.0 + 0.5 * count, (count, 2)):
            name = (
                species[index % len(species)] if rng.random() < 0.75 else str(rng.choice(species))
            )
            scale = rng.uniform(0.8, 1.3)
            outside = site.yard.clearance(spot) < -1 and not floor.wet(spot[None]).any()
            if outside and plot.fits(PROPS[name], spot, 0, 0.2, scale):
                plot.put(PROPS[name], spot, rng.uniform(0, 6), scale)
