"""Lays a plot's spots out in a place, beside what is really there."""

from dataclasses import dataclass, field

import numpy as np

from inkwalk.arrays import Array
from inkwalk.schema import Place, Thing, Vec3
from inkwalk.schema.source import StorySpot
from inkwalk.story.footing import START, Footing, apart
from inkwalk.story.spots import stand_before

ERRANDS = (1.4, 4.5)
"""Metres between spots, in the smallest room and in the open: a walk, but not a trudge."""
PROP_ROOM = 0.7
CAMP_ROOM = 1.1
BESIDE = 1.8
"""A spot this near to a thing's edge is known by that thing."""
ARM = 1.1
WET = 2.0
"""Metres out of its way that a spot goes to be on dry land."""


@dataclass
class Layout:
    spots: dict[str, StorySpot] = field(default_factory=dict)
    by: dict[str, str] = field(default_factory=dict)
    """Where each spot is, in words, such as "by {first}"."""


def lay_out(place: Place, costar: Thing | None, names: dict[int, str]) -> Layout:
    """`names` are those of the place's things, by index."""
    planner = _Planner(place, names)
    footing, spots, errand = planner.footing, planner.layout.spots, planner.errand
    if costar:
        other, stand = costar.position, stand_before(costar.position, costar.radius, footing)
        spots["other"] = StorySpot(thing=place.things.index(costar))
    else:
        other = planner.beside_something("other", planner.ring(place.hero_position, 0.6 * errand))
        stand = stand_before(other, 0.2, footing)
        spots["other"].stand = stand
    gap = max(apart(stand, other), 0.01)
    feet = np.add(stand, min(0.4 / gap, 0.5) * np.subtract(other, stand))
    spots["feet"] = StorySpot(position=_rounded(feet), stand=stand)
    spots["under"] = StorySpot(position=_rounded(other))
    planner.open_spot("home", planner.ring(place.hero_position, ARM))

    # Whoever cannot come to the camp has it pitched beside them.
    host = other if costar and not costar.lifted else place.hero_position
    camp = planner.beside_something("camp", 2 * planner.ring(host, 2 * ARM), CAMP_ROOM, pull=0.2)
    hearth = planner.open_spot("hearth", 4 * footing.distances((camp[0], 0, camp[2] + 1.3 * ARM)))
    planner.open_spot("beside", 3 * planner.ring(hearth, ARM))

    first = planner.beside_something("first", planner.ring(other, errand))
    second = planner.beside_something("second", planner.ring(first, errand))
    third = planner.beside_something("third", planner.ring(first, 1.3 * errand))
    planner.open_spot("between", footing.distances(first) ** 2 + footing.distances(third) ** 2)
    planner.open_spot("far", planner.ring(other, 2.2 * errand) + 0.2 * planner.ring(second, errand))
    return planner.layout


def _rounded(point: Vec3 | Array) -> Vec3:
    return round(float(point[0]), 2), 0.0, round(float(point[2]), 2)


class _Planner:
    def __init__(self, place: Place, names: dict[int, str]) -> None:
        self.place, self.names, self.layout = place, names, Layout()
        self.footing = footing = Footing.of(place.walk_map)
        side = np.sqrt(len(footing.cells_xz)) * footing.cell
        self.errand = float(np.clip(side / 2.2, *ERRANDS))
        self.landmarks = {
            index: thing
            for index, thing in enumerate(place.things)
            if index in names and thing.kind not in ("person", "animal")
        }
        # The drawing is in front of the reader, and is the best of the world.
        self.cost: Array = 0.5 * (footing.cells_xz[:, 1] + 1.5).clip(0)
        for point in (START, place.hero_position, *(t.position for t in place.things if t.lifted)):
            self._take(point, ARM)
        for water in (thing for thing in place.things if thing.kind == "water"):
            self.cost = self.cost + WET * (footing.distances(water.position) < water.radius)

    def ring(self, middle: Vec3, radius: float) -> Array:
        return np.asarray(np.abs(self.footing.distances(middle) - radius))

    def open_spot(self, name: str, cost: Array, room: float = PROP_ROOM) -> Vec3:
        position = self.footing.cheapest(cost + self.cost, room)
        self.layout.spots[name] = StorySpot(position=position)
        self._take(position, ARM)
        return position

    def beside_something(
        self, name: str, cost: Array, room: float = PROP_ROOM, pull: float = 1.0
    ) -> Vec3:
        """An open spot, by a landmark that no other has, and best by one that the artist drew."""
        gaps = {
            index: (self.footing.distances(thing.position) - thing.radius).clip(room)
            for index, thing in self.landmarks.items()
        }
        draws = [gap + self._dullness(self.landmarks[index]) for index, gap in gaps.items()]
        spread = sum(
            (0.7 * self.errand - self.footing.distances(spot.position)).clip(0)
            for known, spot in self.layout.spots.items()
            if spot.position and known in ("first", "second")
        )
        lure = np.min(draws, axis=0).clip(0, 5) if draws else 0
        position = self.open_spot(name, 0.6 * cost + pull * lure + 2 * spread, room)
        cell = self.footing.distances(position).argmin()
        close = [index for index, gap in gaps.items() if gap[cell] < BESIDE]
        if close:
            best = min(close, key=lambda i: gaps[i][cell] + self._dullness(self.landmarks[i]))
            self.layout.spots[name].name = called = self.names[best]
            self.layout.by[name] = f"by {{{name}}}"
            self.landmarks = {i: t for i, t in self.landmarks.items() if self.names[i] != called}
        else:
            self.layout.by[name] = self._bearing(position)
        return position

    def _take(self, point: Vec3, room: float) -> None:
        self.cost = self.cost + 12 * (room - self.footing.distances(point)).clip(0)

    def _dullness(self, thing: Thing) -> float:
        return -0.5 if thing.kind == "water" else 0.0 if thing.drawn else 1.5

    def _bearing(self, position: Vec3) -> str:
        x, _, z = position
        side = "left" if x < 0 else "right"
        middle = "in the middle of the room" if self.place.kind == "indoors" else "out in the open"
        ways = [f"off to the {side}", f"on the far {side}", middle]
        ways = ways[::-1] if abs(x) < 0.25 * abs(z) else ways
        return next((way for way in ways if way not in self.layout.by.values()), "a little way off")
