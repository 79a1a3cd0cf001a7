"""A hero from a rigged glTF: alone, or with splats that were made apart from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.accessories import FREE, Pin, check_pins, find, mark
from inkwalk.hero.bind.attach import at_rest, attach, with_harmonics
from inkwalk.hero.bind.coat import coat
from inkwalk.hero.bind.finish import finish
from inkwalk.hero.bind.placing import place
from inkwalk.hero.bind.standing import Standing, stand_up
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero, Skin
from inkwalk.rig.influences import skin_of
from inkwalk.splats import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE

DEFAULT_SPLATS = 50_000
LEAST_SPLATS = 200
"""Fewer have no shape to go by."""
MOST_BYTES = 5_000_000
SPLAT_BYTES, COEFFICIENT_BYTES = 56, 12
FEWEST_FOR_SIZE = 20_000
"""A rig's own clips may fill the file, but do not get to spoil its looks."""


@dataclass(frozen=True)
class Bound:
    hero: Hero
    accessories: list[Pin]
    """A ball around each one that was found."""
    floaters: int
    notes: list[str]


def import_hero(path: Path, notes: list[str] | None = None) -> Hero:
    """Splats that show the rig's own surface. What its user should know is added to `notes`."""
    standing = stand_up(path)
    if notes is not None:
        notes += _notes(standing)
    return _small_enough(standing, lambda count: coat(standing, count))


def bind_splats(
    splats: Gaussians,
    standing: Standing,
    max_splats: int | None = None,
    pins: Sequence[Pin] = (),
    *,
    find_accessories: bool = True,
    upright: bool = False,
) -> Bound:
    """Without `max_splats`, as many as fit in `MOST_BYTES`, up to `DEFAULT_SPLATS`."""
    check_pins(pins, standing)
    if len(splats) < LEAST_SPLATS:
        raise InkwalkError(f"{len(splats)} splats are too few to show a figure. Choose others.")
    placed = place(splats, standing, upright)
    surface, pose = placed.surface, placed.surface.pose
    count = min(len(placed.splats), max_splats or DEFAULT_SPLATS)
    spare = SPLAT_BYTES * (DEFAULT_SPLATS / count - 1) if pose is None else 0
    fitting = (each for each in COEFFICIENTS_BY_DEGREE if each * COEFFICIENT_BYTES <= spare)
    placed = with_harmonics(placed, max(fitting, default=0))

    parts = find(placed, standing) if find_accessories else []
    places = placed.splats.means
    if pose is not None and (parts or pins):
        places = at_rest(placed.splats, skin_of(surface.weights[placed.spots]), pose).means
    pinned, found = np.full(len(places), FREE), []
    for joint, part in parts:
        pinned[part] = standing.rig.skeleton.names.index(joint)
        centre = (places[part].min(axis=0) + places[part].max(axis=0)) / 2
        radius = np.linalg.norm(places[part] - centre, axis=1).max()
        found.append(Pin(joint, tuple(centre.tolist()), float(radius)))
    mark(pins, places, standing, pinned)

    if max_splats is None:
        hero = _small_enough(standing, lambda most: attach(placed, standing, pinned, most))
    else:
        hero = finish(standing, *attach(placed, standing, pinned, max_splats))
    return Bound(hero, found, len(splats) - len(places), _notes(standing))


def _small_enough(standing: Standing, dressed: Callable[[int], tuple[Gaussians, Skin]]) -> Hero:
    hero = finish(standing, *dressed(DEFAULT_SPLATS))
    excess = len(encode_hero(hero)) - MOST_BYTES
    if excess <= 0 or len(hero.splats) <= FEWEST_FOR_SIZE:
        return hero
    # With a little to spare, as the bounds in the file's description may grow.
    fewer = len(hero.splats) - excess // SPLAT_BYTES - 20
    return finish(standing, *dressed(max(fewer, FEWEST_FOR_SIZE)))


def _notes(standing: Standing) -> list[str]:
    return [f"It has only its own clips. {standing.unmapped}"] if standing.unmapped else []
