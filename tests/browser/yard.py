"""A tiny book that is made without any model: a chequered yard with one wall in it."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import trimesh
from browser.driver import Driver
from running_server import running_server

from inkwalk.book.store import Draft
from inkwalk.hero.animals.companion import make_companion
from inkwalk.pipeline.opened import encode_png
from inkwalk.rig.gltf import encode_hero
from inkwalk.schema import (
    Adventure,
    Book,
    CastHero,
    Page,
    PageReading,
    Palette,
    Panel,
    PanelCamera,
    Place,
    Stance,
    Thing,
    WalkMap,
    World,
)
from inkwalk.splats import Camera, concatenate, discs, render
from inkwalk.splats.spz import encode_spz
from inkwalk.story.graph import compile_story
from inkwalk.story.props import build_prop
from inkwalk.story.script import parse_story

FIRST_STORY = Path(__file__).parents[1] / "first_story.toml"
HALF_WIDTH = 10
CELL = 0.25
WALL_X, WALL_Z = (-1.5, 1.5), (-5.2, -5.0)
PANEL_BOX = (40, 30, 300, 200)
CAMERA = PanelCamera(size=PANEL_BOX[2:], focal=260, principal=(110, 60), eye_height=1.5)
PALETTE = Palette(
    ink=(30, 25, 30),
    paper=(250, 245, 230),
    ground=(120, 170, 90),
    sky=(170, 210, 235),
    accent=(210, 60, 40),
    monochrome=False,
)


def yard_splats():
    x, z = np.mgrid[-HALF_WIDTH:HALF_WIDTH:0.15, -HALF_WIDTH:HALF_WIDTH:0.15].reshape(2, -1)
    shade = np.where((np.floor(x) + np.floor(z)) % 2, 1.0, 0.7)[:, None]
    lawn = discs(np.c_[x, 0 * x, z], np.array([0, 1.0, 0]), 0.1, shade * PALETTE.ground / 255)
    x, y = np.mgrid[WALL_X[0] : WALL_X[1] : 0.05, 0:2:0.05].reshape(2, -1)
    brick = np.array(PALETTE.accent) / 255
    wall = discs(np.c_[x, y, 0 * x + WALL_Z[1]], np.array([0, 0, 1.0]), 0.035, brick)
    return concatenate([lawn, wall])


def yard_place():
    z, x = np.mgrid[-HALF_WIDTH:HALF_WIDTH:CELL, -HALF_WIDTH:HALF_WIDTH:CELL] + CELL / 2
    blocked = (np.abs(x) < WALL_X[1] + 0.4) & (np.abs(z - np.mean(WALL_Z)) < 0.5)
    return Place(
        kind="outdoors",
        camera=CAMERA,
        hero_position=(1.2, 0, -3.5),
        hero_drawn_height=None,
        things=[Thing(kind="person", position=(0, 0, -8), radius=0.3, height=1.6)],
        walk_map=WalkMap(
            origin_xz=(-HALF_WIDTH, -HALF_WIDTH),
            cell=CELL,
            rows=["".join(row) for row in np.where(blocked, "#", ".")],
        ),
        palette=PALETTE,
    )


def make_yard(folder, hero, splats=None, script=FIRST_STORY, place=None):
    """The place's lifted things are played by extras that look like the hero."""
    draft, place, splats = Draft(folder), place or yard_place(), splats or yard_splats()
    left, top, width, height = PANEL_BOX
    page = np.full((300, 400, 3), PALETTE.paper, np.uint8)
    drawing = render(splats, Camera.of_panel(CAMERA)).over(PALETTE.sky)
    page[top : top + height, left : left + width] = drawing
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    reading = PageReading(
        size=(400, 300), direction="ltr", panels=[Panel(box=PANEL_BOX, polygon=corners)]
    )
    wall = trimesh.creation.box(bounds=np.transpose([WALL_X, (0, 2), WALL_Z]))
    story = parse_story(script.read_text())
    props = {
        name: draft.add(prop.model, ".spz", encode_spz(build_prop(prop.model, PALETTE)))
        for name, prop in story.props.items()
    }
    adventure = Adventure(
        page=0,
        panel=0,
        hero=CastHero(
            file=draft.add("hero", ".glb", encode_hero(hero)),
            body=hero.body,
            character=None,
            source_panel=None,
            start=Stance(position=place.hero_position, yaw=-0.8),
            scale=1.2,
            as_drawn=False,
        ),
        world=World(
            splats=draft.add("world", ".spz", encode_spz(splats)),
            collider=draft.add("collider", ".glb", wall.export(file_type="glb")),
            place=place,
        ),
        story=draft.add("story", ".toml", script.read_bytes()),
        graph=compile_story(story, props, hero.clips.keys(), place),
    )
    for thing in place.things:
        if thing.lifted:
            part = {"character": thing.character, "start": Stance(position=thing.position)}
            adventure.extras.append(adventure.hero.model_copy(update=part))
    pages = [Page(file=draft.add("page", ".png", encode_png(page)), reading=reading)]
    return draft.commit(Book(title="Yard", pages=pages, adventure=adventure))


companion = cache(make_companion)


@contextmanager
def served_yard(folder):
    """Yields the address of a server that has the yard open, from `folder / "book"`."""
    make_yard(folder / "book", companion())
    with running_server(folder / "shelf", folder / "book") as url:
        yield url


def step_in(page, url, query="?stepped"):
    address, mark, route = url.partition("#")
    page.set_viewport_size({"width": 720, "height": 480})
    page.goto(address + query + mark + route)
    page.get_by_role("button", name="Step in").click()
    return Driver(page)
