"""Settles a story's spots in a place, and proves that each can be walked to when it is needed."""

from collections.abc import Mapping
from functools import cache
from math import radians

from inkwalk.schema import Block, Place, Spot, Thing, Vec3
from inkwalk.schema.source import HERO, Story, StorySpot
from inkwalk.story.footing import START, Footing, apart
from inkwalk.story.script import StoryError
from inkwalk.story.situations import Situation, Ways

ELBOW_ROOM = 0.5
"""Metres that a reader or a hero needs around them to stand and turn."""
ARMS_LENGTH = 1.3
"""How far beyond the standing place the reader may be and still act."""
WITHIN_EARSHOT = 2.5
"""A thing whose edge is further than this from anywhere walkable is out of reach."""
STEP_BACK = 0.6
"""From the edge of a thing to where one stands before it."""
LOW = 0.4
"""The height of a spot that gives none: about that of a prop."""


def settle_spots(story: Story, place: Place, footing: Footing) -> dict[str, Spot]:
    spots = dict(story.spots)
    if HERO in [s.spot for s in story.steps.values()] + [o.spot for o in story.obstacles.values()]:
        start = footing.nearest(place.hero_position, 0)
        spots[HERO] = StorySpot(position=start, height=place.hero_drawn_height)
    return {name: _settled(name, spot, place, footing) for name, spot in spots.items()}


def thing_of(name: str, spot: StorySpot, place: Place) -> Thing | None:
    if spot.thing is not None:
        if not 0 <= spot.thing < len(place.things):
            raise StoryError(
                ("spots", name, "thing"),
                f"this world has no thing {spot.thing}; give {name!r} a `position` instead.",
            )
        return place.things[spot.thing]
    if spot.character is None:
        return None
    return next((thing for thing in place.things if thing.character == spot.character), None)


def _settled(name: str, spot: StorySpot, place: Place, footing: Footing) -> Spot:
    thing = thing_of(name, spot, place)
    position = thing.position if thing and (thing.lifted or not spot.position) else spot.position
    if position is None:
        raise StoryError(("spots", name), f"[spots.{name}] needs a `position`, such as [1, -4].")
    radius = thing.radius if thing else 0.0
    stand = spot.stand and _footed(spot.stand, footing)
    if not stand or apart(stand, position) > (spot.reach or radius + WITHIN_EARSHOT):
        stand = stand_before(position, radius, footing)
    return Spot(
        name=spot.name,
        position=position,
        height=spot.height if spot.height is not None else thing.height if thing else LOW,
        stand=stand,
        reach=spot.reach
        or round(min(apart(stand, position), radius + WITHIN_EARSHOT) + ARMS_LENGTH, 2),
        character=thing.character if thing and thing.lifted else None,
    )


def _footed(point: Vec3, footing: Footing) -> Vec3:
    return point if footing.holds(point) else footing.nearest(point, 0)


def stand_before(position: Vec3, radius: float, footing: Footing) -> Vec3:
    """Things look their best from the side that the artist drew."""
    gaps = footing.distances(position)
    cost = abs(gaps - radius - STEP_BACK) + 0.3 * footing.distances(START)
    roomy = footing.cheapest(cost + 100 * (gaps > radius + WITHIN_EARSHOT), ELBOW_ROOM)
    near = apart(roomy, position) <= radius + WITHIN_EARSHOT
    return roomy if near else footing.nearest(position, 0)


def barriers_in(story: Story, done: frozenset[str]) -> dict[str, Block]:
    return {
        name: Block(middle=barrier.middle, size=barrier.size, yaw=radians(barrier.yaw))
        for name, barrier in story.barriers.items()
        if barrier.holds(done)
    }


def prove_walkable(story: Story, ways: Ways, spots: Mapping[str, Spot], place: Place) -> None:
    """From wherever the last step was done, past that moment's barriers."""

    @cache
    def footing(shut: tuple[str, ...], start: Vec3) -> Footing:
        blocks = [
            Block(middle=one.middle, size=one.size, yaw=radians(one.yaw))
            for one in map(story.barriers.__getitem__, shut)
        ]
        return Footing.of(place.walk_map, blocks, start)

    @cache
    def reaches(shut: tuple[str, ...], start: Vec3, target: str) -> bool:
        spot = spots[target]
        near = apart(spot.stand, spot.position) < spot.reach
        return near and footing(shut, start if shut else START).holds(spot.stand)

    def target(situation: Situation, step: str) -> str | None:
        """None for whoever keeps up with the reader."""
        spot = story.steps[step].spot
        how, where = dict(situation.errands).get(spot, ("", spot))
        return None if how == "follow" or spot == HERO else where

    arrivals = [(next(iter(ways)), START)]
    known = set(arrivals)
    for situation, start in arrivals:
        shut = tuple(barriers_in(story, situation.done))
        for step, result in ways[situation].items():
            spot = target(situation, step)
            if spot is not None and not reaches((), START, spot):
                raise _out_of_reach(spot, spots[spot])
            if spot is not None and not reaches(shut, start, spot):
                raise StoryError(
                    ("steps", step, "spot"),
                    f"{spot!r} cannot be walked to past the barrier {' and '.join(shut)} when "
                    f"{step!r} is due; give it the step that opens the way in `needs`.",
                )
            arrival = result, start if spot is None else spots[spot].stand
            if arrival not in known:
                known.add(arrival)
                arrivals.append(arrival)
    for obstacle in story.obstacles.values():
        if not reaches((), START, obstacle.spot):
            raise _out_of_reach(obstacle.spot, spots[obstacle.spot])


def _out_of_reach(name: str, spot: Spot) -> StoryError:
    (x, _, z), gap = spot.stand, apart(spot.stand, spot.position)
    return StoryError(
        ("spots", name, "position"),
        f"{name!r} cannot be walked to: the nearest ground is {gap:.1f}"
        f" m away, at [{x}, {z}]. Move it nearer.",
    )
