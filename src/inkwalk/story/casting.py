"""Chooses the things and spots of a place that a quest is played among."""

from dataclasses import dataclass

import numpy as np

from inkwalk.schema import Place, Spot, Thing, Vec3
from inkwalk.story.footing import Footing, apart

UNNAMED = "the note"
"""What has no name and cannot speak is known by the note that stands before it."""
START: Vec3 = (0.0, 0.0, 0.0)
ELBOW_ROOM = 0.5
"""Metres that a reader or a hero needs around them to stand and turn."""
ARMS_LENGTH = 1.3
"""How far beyond the standing place the reader may be and still act."""
WITHIN_EARSHOT = 2.5
"""A thing whose edge is further than this from anywhere walkable takes no part."""
ERRAND = 4.5
"""Metres from the friend to the hiding place: a walk, but not a trudge."""
HEAP_ROOM = 0.8


@dataclass(frozen=True)
class Cast:
    home: Spot
    """Whoever, or whatever, the lost thing belongs with."""
    home_speaks: bool
    doorstep: Spot
    """Where the lost thing is put down."""
    hiding: Spot


def cast_place(place: Place) -> Cast:
    footing = Footing.of(place.walk_map)
    things = [
        t for t in place.things if footing.distances(t.position).min() < t.radius + WITHIN_EARSHOT
    ]
    things.sort(key=_prominence, reverse=True)
    if things:
        home = _spot_at(things[0], footing)
    else:
        home = _open_spot(UNNAMED, footing.nearest(place.hero_position, ELBOW_ROOM), footing)
    name, position = _hiding_place(things[1:], home, footing)
    return Cast(
        home=home,
        home_speaks=bool(things) and _is_figure(things[0]),
        doorstep=home.model_copy(update={"position": _doorstep(home), "height": 0.3}),
        hiding=_open_spot(name, position, footing),
    )


def _doorstep(home: Spot) -> Vec3:
    """Between the standing place and what is stood before."""
    share = 0.25 / max(apart(home.stand, home.position), 0.25)
    x, _, z = np.add(home.stand, share * np.subtract(home.position, home.stand)).round(2).tolist()
    return x, 0.0, z


def _is_figure(thing: Thing) -> bool:
    return thing.kind in ("person", "animal")


def _prominence(thing: Thing) -> tuple[bool, bool, float]:
    return (
        _is_figure(thing),
        thing.drawn,
        min(thing.height, 2.0) / (2 + apart(thing.position, START)),
    )


def _name(thing: Thing) -> str:
    if thing.kind == "person":
        return "the stranger"
    if thing.label:
        return f"the {thing.label}"
    if thing.kind == "animal":
        return "the little one" if thing.height < 0.8 else "the neighbour"
    if thing.kind == "plant":
        return "the tree" if thing.height > 2.2 else "the bush"
    return UNNAMED


def _spot_at(thing: Thing, footing: Footing) -> Spot:
    # Things look their best from the side that the artist drew.
    cost = footing.distances(thing.position) + 0.4 * footing.distances(START)
    stand = footing.cheapest(cost, ELBOW_ROOM)
    x, _, z = thing.position
    return Spot(
        name=_name(thing),
        position=(round(x, 2), 0.0, round(z, 2)),
        height=round(thing.height, 2),
        stand=stand,
        reach=round(apart(stand, thing.position) + ARMS_LENGTH, 2),
    )


def _open_spot(name: str, position: Vec3, footing: Footing) -> Spot:
    beside = np.abs(footing.distances(position) - 0.6) + 0.3 * np.abs(
        footing.cells_xz[:, 1] - position[2]
    )
    stand = footing.cheapest(beside, ELBOW_ROOM)
    return Spot(name=name, position=position, height=0.4, stand=stand, reach=2.2)


def _hiding_place(things: list[Thing], home: Spot, footing: Footing) -> tuple[str, Vec3]:
    """A walk from home and from the start, in the drawn half, beside a thing if one is near."""
    x, z = footing.cells_xz.T
    cost = np.abs(footing.distances(home.position) - ERRAND)
    cost += 2 * (2.5 - footing.distances(START)).clip(0) + 0.7 * (z + 3).clip(0) + 0.1 * np.abs(x)
    named = [
        thing
        for thing in things
        if thing.kind != "person" and (thing.label or thing.kind == "plant")
    ]
    gaps = np.array([footing.distances(thing.position) - thing.radius for thing in named])
    if named:
        cost += 0.8 * gaps.min(axis=0).clip(0, 3)
    position = footing.cheapest(cost, HEAP_ROOM)
    beside = [
        t for t in named if apart(t.position, position) < t.radius + 2 and _name(t) != home.name
    ]
    if beside:
        return f"by {_name(min(beside, key=lambda t: apart(t.position, position)))}", position
    return "out in the open", position
