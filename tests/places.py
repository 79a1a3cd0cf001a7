"""Small made-up places for the story's tests."""

import numpy as np

from inkwalk.schema import (
    Balloon,
    Character,
    PageReading,
    Palette,
    Panel,
    PanelCamera,
    Place,
    Thing,
    WalkMap,
)
from inkwalk.story.premise import Shown

CELL = 0.25
PALETTE = Palette(
    ink=(30, 24, 20),
    paper=(245, 238, 220),
    ground=(140, 170, 90),
    sky=(170, 205, 230),
    accent=(200, 110, 40),
    monochrome=False,
)


def random_place(seed):
    """A yard with up to five things in it, and a wall that cuts its left side off."""
    rng = np.random.default_rng(seed)
    things = [
        Thing(
            kind=rng.choice(["person", "animal", "thing", "plant"]),
            position=(rng.uniform(-9, 7), 0, rng.uniform(-11, -2.5)),
            radius=rng.uniform(0.2, 1.2),
            height=rng.uniform(0.4, 3),
        )
        for _ in range(seed % 6)
    ]
    x, z = np.meshgrid(np.arange(-10, 6, CELL) + CELL / 2, np.arange(-10, 3, CELL) + CELL / 2)
    blocked = np.abs(x + 3) < 0.3
    for thing in things:
        blocked |= np.hypot(x - thing.position[0], z - thing.position[2]) < thing.radius + 0.2
    return Place(
        kind=rng.choice(["outdoors", "indoors"]),
        camera=PanelCamera(size=(300 + seed, 300), focal=350, principal=(150, 100), eye_height=1.5),
        hero_position=(0.5, 0, -2),
        hero_drawn_height=0.6,
        things=things,
        walk_map=WalkMap(
            origin_xz=(-10, -10),
            cell=CELL,
            rows=["".join(row) for row in np.where(blocked, "#", ".")],
        ),
        palette=PALETTE,
    )


def is_free(walk_map, point):
    column, row = ((np.array(point)[::2] - walk_map.origin_xz) // walk_map.cell).astype(int)
    return walk_map.rows[row][column] == "."


def page_of(place, hero="", body="quadruped", lines=(), setting=""):
    """A one-panel page whose character 0 is the hero. `lines` are (speaker, text)."""
    box = (0, 0, *place.camera.size)
    figures = [thing for thing in place.things if thing.kind in ("person", "animal")]
    for index, thing in enumerate(figures, 1):
        thing.character = index
    reading = PageReading(
        size=place.camera.size,
        direction="ltr",
        panels=[Panel(box=box, polygon=[], setting=setting)],
        balloons=[Balloon(panel=0, box=box, outline=[], speaker=s, text=t) for s, t in lines],
        characters=[
            Character(body=body, label=hero, appearances=[]),
            *(Character(body="biped", label=one.label, appearances=[]) for one in figures),
        ],
        hero=0,
    )
    return Shown(reading, 0, place)


def meadow(other="wolf", lifted=True, kind="animal"):
    """A stream, a tree and, unless `other` is None, one figure besides the hero."""
    place = random_place(0)
    place.kind = "outdoors"
    place.things = [
        Thing(kind="water", label="stream", position=(-1.5, 0, -7), radius=1.2, height=0),
        Thing(kind="plant", label="tree", position=(4, 0, -5), radius=0.4, height=4),
    ]
    if other is not None:
        where = {"position": (-0.5, 0, -4.5), "radius": 0.5, "height": 0.9}
        place.things.append(Thing(kind=kind, label=other, lifted=lifted, **where))
    return place
