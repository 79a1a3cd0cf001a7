"""What a story can know of the drawing: where its figures, things and landmarks stand."""

import cv2
import numpy as np

from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import Points
from inkwalk.schema import Block, PanelCamera, Place, SceneKind, Thing, WalkMap
from inkwalk.splats import Gaussians
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.site import Setting, Site
from inkwalk.world.survey.standing import Piece, is_sat_on, place_cutout
from inkwalk.world.survey.yardstick import TALLEST_PERSON
from inkwalk.world.walking import Obstacle, footprint_of, free_spots

SEAT_ROOM = 0.25
REACH = 0.9
"""Only things that the reader can get this near are offered to the story."""
STEPS_FORWARD = np.arange(0, 1.2, 0.05)
"""A figure with no room where it is drawn comes nearer, which changes its picture least."""
WIDEST_LANDMARK = 1.0
KINDS: dict[Setting, SceneKind] = {"landscape": "outdoors", "room": "indoors", "stage": "close_up"}


def place_of(
    site: Site,
    camera: PanelCamera,
    spots: list[Points],
    things: list[Thing],
    walkable: WalkMap,
    shelters: list[Block],
) -> Place:
    """`spots` are where the drawing's actors stand."""
    figures = site.drawing.actors
    actors = [_actor(site, *pair, walkable) for pair in zip(figures, spots, strict=True)]
    hero = actors.pop(0) if site.drawing.hero else None
    x, z = hero.position[::2] if hero else _spot_in_view(site, walkable)
    return Place(
        kind=KINDS[site.setting],
        camera=camera,
        hero_position=(x, 0.0, z),
        hero_drawn_height=hero.height if hero else None,
        things=actors + _within_reach(things, walkable),
        walk_map=walkable,
        palette=site.style.palette(),
        shelters=shelters,
    )


def obstacle_of(piece: Piece, splats: Gaussians) -> Obstacle:
    footprint = footprint_of(splats)
    (x, z), radius = cv2.minEnclosingCircle(footprint.astype(np.float32))
    kind = piece.cutout.kind
    thing = Thing(
        kind="thing" if kind == "balloon" else kind,
        label=piece.cutout.label,
        position=(x, 0.0, z),
        radius=radius,
        height=float(splats.means[:, 1].max()),
        character=piece.cutout.character,
    )
    return Obstacle(thing, footprint)


def drawn_spot(site: Site, figure: Cutout, pieces: list[Piece]) -> Points:
    """The x and z of a figure that was painted out."""
    view = site.view
    piece = place_cutout(site, figure, [])
    depth = piece.depth if piece else float(view.wall_depth(view.size[0] / 2)) - 1
    if figure is site.drawing.hero:
        seats = [seat for seat in pieces if is_sat_on(site.drawing, seat.cutout)]
        depth = min([depth, *(seat.depth - SEAT_ROOM for seat in seats)])
    middle = np.array([[np.mean(row_range(figure.mask.T)), 0]])
    return view.unproject(middle, np.array([depth]))[0, ::2]


def _actor(site: Site, figure: Cutout, spot: Points, walkable: WalkMap) -> Thing:
    """On free ground at or near `spot`, and as tall as it is drawn there."""
    view = site.view
    nearer = spot * (1 - STEPS_FORWARD / np.linalg.norm(spot))[:, None]
    free = free_spots(walkable)
    gaps = np.abs(nearer[:, None] - free).max(axis=2)
    on_free = gaps.min(axis=1) < 0.499 * walkable.cell
    x, z = nearer[on_free.argmax()] if on_free.any() else free[gaps[0].argmin()]
    pixel = max(-z, 0.5) / view.focal
    height = view.eye_height - (row_range(figure.mask)[0] - view.horizon) * pixel
    return Thing(
        kind="animal" if figure.kind == "animal" else "person",
        label=figure.label,
        position=(float(x), 0.0, float(z)),
        radius=float(np.ptp(row_range(figure.mask.T))) / 2 * pixel,
        height=float(np.clip(height, 0.05, TALLEST_PERSON if figure.kind == "person" else np.inf)),
        character=figure.character,
        lifted=True,
    )


def _spot_in_view(site: Site, walkable: WalkMap) -> Points:
    """For a hero whom the panel does not show."""
    free, view = free_spots(walkable), site.view
    wanted = np.array([0, -min(4.0, float(view.ground_depth(view.size[1])) + 0.6)])
    return np.asarray(free[np.linalg.norm((free - wanted) * [1.5, 1], axis=1).argmin()])


def backdrop_things(site: Site) -> list[Thing]:
    """Named parts of the backdrop, such as a door, at its foot: the largest of each name."""
    view, things = site.view, []
    by_size = sorted(site.drawing.landmarks, key=lambda landmark: landmark.mask.sum())
    for landmark in {landmark.label: landmark for landmark in by_size}.values():
        if landmark.mask.any():
            (left, right), top = row_range(landmark.mask.T), row_range(landmark.mask)[0]
            crown = np.array([[(left + right) / 2, top]])
            [(x, height, z)] = view.unproject(crown, view.wall_depth(crown[:, 0]))
            thing = Thing(
                kind="plant" if landmark.kind == "plant" else "thing",
                label=landmark.label,
                position=(x, 0.0, z),
                radius=min(WIDEST_LANDMARK, (right - left) / 2 * -z / view.focal),
                height=max(height, 0.1),
            )
            things.append(thing)
    return things


def _within_reach(things: list[Thing], walkable: WalkMap) -> list[Thing]:
    free = free_spots(walkable)
    return [
        thing
        for thing in things
        if np.linalg.norm(free - thing.position[::2], axis=1).min() < thing.radius + REACH
    ]
