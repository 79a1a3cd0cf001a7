"""From a scene to a world."""

import zlib

import cv2
import numpy as np

from inkwalk.arrays import Mask
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.ink.rasters import as_picture, blur, grow, resize, union
from inkwalk.schema import Place, SceneKind, Thing, Vec3, WalkMap
from inkwalk.splats import Camera, Gaussians, concatenate
from inkwalk.world.backdrop import backdrop_splats
from inkwalk.world.background import Background, paint_background
from inkwalk.world.complete import complete
from inkwalk.world.drawing import HALO, prepare_drawing
from inkwalk.world.ground import drawn_ground, hidden_shadow
from inkwalk.world.perspective import TALLEST_PERSON, find_perspective, row_range
from inkwalk.world.refit import refit
from inkwalk.world.site import Setting, Site, lay_out
from inkwalk.world.solids import solid_splats
from inkwalk.world.standing import BEHIND_SUPPORT, Piece, place_cutout, stand_up
from inkwalk.world.surroundings import surround
from inkwalk.world.tone import tone_of
from inkwalk.world.types import World
from inkwalk.world.walking import Obstacle, collider, footprint_of, free_spots, walk_map

TOTAL_BUDGET = 760_000
LEAST_SPECKS = 25_000
DETAIL_RANGE = (1.0e6, 4.6e6)
DRAWN_BUDGETS = (230_000, 390_000)
"""Splats for what the panel's camera sees, shared out by how much detail each part has."""
KINDS: dict[Setting, SceneKind] = {"landscape": "outdoors", "room": "indoors", "stage": "close_up"}
SEAT_ROOM = 0.25
REACH = 0.9
"""Only things that the reader can get this near are offered to the story."""
HIDDEN_CARE = 0.65
"""Painted-out places deserve fewer splats than the artist's own."""


def build_world(scene: Scene) -> World:
    """A place that looks like the panel from its camera, and goes on in every direction."""
    rng = np.random.default_rng(zlib.crc32(scene.image.tobytes()))
    drawing = prepare_drawing(scene)
    site = lay_out(drawing, find_perspective(drawing))
    pieces = stand_up(site)
    standing = union([piece.cutout.mask for piece in pieces], np.zeros_like(drawing.inside))
    background = paint_background(site, standing)
    drawn, obstacles = _drawn_parts(site, background, pieces, standing)

    size = (scene.image.shape[1], scene.image.shape[0])
    camera = site.view.on_page(size)
    # Fitting the fringe of a standing piece would print its outline on whatever is behind it.
    fringe = grow(standing, 0.5 * HALO * drawing.span) & ~grow(standing, 1)
    judged = (resize(drawing.shown, size) > 0.99) & (resize(fringe, size) < 0.5)
    tone = tone_of(resize(as_picture(drawing.image), size), as_picture(scene.image), judged)
    spare = TOTAL_BUDGET - sum(len(part) for part in drawn)
    for_specks = min(int(np.count_nonzero(tone[..., 0])), spare // 3)
    around = surround(site, background, obstacles, spare - for_specks, rng)
    shadows = [hidden_shadow(site, obstacle.footprint, standing) for obstacle in obstacles]
    spare = max(LEAST_SPECKS, spare - sum(len(part) for part in (*around.behind, *around.apart)))
    splats = concatenate([*drawn, *around.behind, *shadows])
    fitted = refit(splats, Camera.of_panel(camera), scene.image, tone, judged, spare)

    obstacles += around.obstacles
    walkable = walk_map(site.yard, obstacles)
    hero_position, hero_height = _hero_spot(site, pieces, walkable)
    place = Place(
        kind=KINDS[site.setting],
        camera=camera,
        hero_position=hero_position,
        hero_drawn_height=hero_height,
        things=[
            *(_actor(site, extra, pieces) for extra in drawing.extras),
            *(o.thing for o in obstacles if _within_reach(o.thing, walkable)),
        ],
        walk_map=walkable,
        palette=site.style.palette(),
    )
    return World(concatenate([fitted, *around.apart]), collider(site.yard, obstacles), place)


def _drawn_parts(
    site: Site, background: Background, pieces: list[Piece], standing: Mask
) -> tuple[list[Gaussians], list[Obstacle]]:
    drawing = site.drawing
    grey = cv2.cvtColor(drawing.image, cv2.COLOR_RGB2GRAY)
    detail = np.sqrt(blur(np.abs(cv2.Laplacian(grey, cv2.CV_32F)), 2) + 0.2)
    open_view = drawing.shown & ~standing
    detail *= np.where(standing, 1.3, np.where(open_view, 1, HIDDEN_CARE))
    # A faint line shows on a plain fill, and is lost among strong ones.
    contrast = np.sqrt((blur(np.square(grey / 255), 4) - np.square(blur(grey / 255, 4))).clip(0))
    care = np.where(grow(open_view, 4), 1, HIDDEN_CARE)
    care *= np.sqrt(0.05 / (contrast + 0.02))

    total = np.interp(detail.sum(), DETAIL_RANGE, DRAWN_BUDGETS)

    def budget(mask: Mask) -> int:
        return int(total * detail[mask].sum() / detail.sum()) + 500

    ground = site.view.ground_mask()
    parts = [backdrop_splats(site, background, budget(~ground & ~standing), care)]
    if site.view.shows_floor:
        parts.append(drawn_ground(site, background, round(1.25 * budget(ground & ~standing)), care))
    obstacles, nearer = [], np.zeros_like(standing)
    for piece in pieces:
        nearer[:] = False
        for other in pieces:
            nearer |= other.cutout.mask & (other.depth < piece.depth - 0.9 * BEHIND_SUPPORT)
        whole = complete(site, piece, nearer)
        parts.append(solid_splats(site, piece, whole, budget(piece.cutout.mask)))
        obstacles.append(_obstacle(piece, parts[-1]))
    return parts, obstacles


def _obstacle(piece: Piece, splats: Gaussians) -> Obstacle:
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


def _hero_spot(site: Site, pieces: list[Piece], walkable: WalkMap) -> tuple[Vec3, float | None]:
    hero, view = site.drawing.hero, site.view
    if hero is None:
        free = free_spots(walkable)
        wanted = np.array([0, -min(4.0, float(view.ground_depth(view.size[1])) + 0.6)])
        x, z = free[np.linalg.norm((free - wanted) * [1.5, 1], axis=1).argmin()]
        return (float(x), 0.0, float(z)), None
    thing = _actor(site, hero, pieces)
    return thing.position, thing.height


def _actor(site: Site, figure: Cutout, pieces: list[Piece]) -> Thing:
    """Where a figure that was painted out stands, and how tall it is drawn."""
    view = site.view
    piece = place_cutout(site, figure, [])
    depth = piece.depth if piece else float(view.wall_depth(view.size[0] / 2)) - 1
    if figure is site.drawing.hero:
        depth = min([depth, *(seat.depth - SEAT_ROOM for seat in pieces if seat.lean)])
    left, right = row_range(figure.mask.T)
    head = np.array([[(left + right) / 2, row_range(figure.mask)[0]]])
    x, height, z = view.unproject(head, np.array([depth]))[0]
    tallest = TALLEST_PERSON if figure.kind == "person" else np.inf
    return Thing(
        kind="animal" if figure.kind == "animal" else "person",
        label=figure.label,
        position=(float(x), 0.0, float(z)),
        radius=(right - left) / 2 * depth / view.focal,
        height=float(np.clip(height, 0.05, tallest)),
        character=figure.character,
        lifted=True,
    )


def _within_reach(thing: Thing, walkable: WalkMap) -> bool:
    gaps = np.linalg.norm(free_spots(walkable) - thing.position[::2], axis=1)
    return bool(gaps.min() < thing.radius + REACH)
