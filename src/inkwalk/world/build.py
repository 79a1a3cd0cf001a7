"""From a scene to a world."""

import zlib
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from inkwalk.arrays import Mask
from inkwalk.comic.scene_types import Scene
from inkwalk.ink.rasters import Plane, as_picture, blur, grow, resize, union
from inkwalk.splats import Camera, Gaussians, concatenate
from inkwalk.world.collider import collider
from inkwalk.world.drawn.backdrop import backdrop_splats, feathered_sky
from inkwalk.world.drawn.background import Background, paint_background
from inkwalk.world.drawn.complete import complete
from inkwalk.world.drawn.ground import drawn_ground, hidden_shadow
from inkwalk.world.drawn.solids import solid_splats
from inkwalk.world.matching.refit import refit
from inkwalk.world.matching.tone import tone_of
from inkwalk.world.painting.dabs import care_for
from inkwalk.world.surroundings.surround import surround
from inkwalk.world.survey.drawing import HALO, Drawing, prepare_drawing
from inkwalk.world.survey.perspective import find_perspective
from inkwalk.world.survey.site import Site, lay_out
from inkwalk.world.survey.standing import BEHIND_SUPPORT, Piece, stand_up
from inkwalk.world.survey.water import pools
from inkwalk.world.things import backdrop_things, drawn_spot, obstacle_of, place_of
from inkwalk.world.types import MOST_SPLATS, World
from inkwalk.world.walking import Obstacle, walk_map

TOTAL_BUDGET = 770_000
DETAIL_RANGE = (1.0e6, 4.6e6)
DRAWN_BUDGETS = (200_000, 360_000)
"""Splats for what the panel's camera sees, shared out by how much detail each part has."""
GROUND_WEIGHT = 1.25
"""The ground runs on past the frame."""
HIDDEN_CARE = 0.65
"""Painted-out places deserve fewer splats than the artist's own."""


def build_world(scene: Scene, depth: Plane | None = None) -> World:
    """A place that looks like the panel from its camera, and goes on in every direction.

    `depth` is a depth map of the panel, in any units and either way round.
    """
    rng = np.random.default_rng(zlib.crc32(scene.image.tobytes()))
    drawing = prepare_drawing(scene, depth)
    site = lay_out(drawing, find_perspective(drawing))
    pieces = stand_up(site)
    standing = union([piece.cutout.mask for piece in pieces], np.zeros_like(drawing.inside))
    spots = [drawn_spot(site, figure, pieces) for figure in drawing.actors]
    size = (scene.image.shape[1], scene.image.shape[0])
    # Fitting the fringe of a standing piece would print its outline on whatever is behind it.
    fringe = grow(standing, 0.5 * HALO * drawing.span) & ~grow(standing, 1)
    judged = (resize(drawing.shown, size) > 0.99) & (resize(fringe, size) < 0.5)

    with ThreadPoolExecutor(1) as beside:
        painting = beside.submit(paint_background, site, standing)
        shares, care = _shares(drawing, standing)
        solids = [_solid(site, piece, pieces, shares) for piece in pieces]
        obstacles = [obstacle_of(*pair) for pair in zip(pieces, solids, strict=True)]
        shadows = [hidden_shadow(site, obstacle.footprint, standing) for obstacle in obstacles]
        obstacles += [Obstacle(*pool) for pool in pools(site.water, drawing.water_label, spots)]
        tone = tone_of(resize(drawing.picture, size), as_picture(scene.image), judged)
        background = painting.result()

        laying = beside.submit(_flats, site, background, shares * ~standing, care)
        spare = TOTAL_BUDGET - sum(map(len, solids)) - int(GROUND_WEIGHT * shares[~standing].sum())
        spare -= min(int(np.count_nonzero(tone[..., 0])), spare // 4)
        around = surround(site, background, obstacles, spare, rng)
        splats = concatenate([*laying.result(), *solids, *around.behind, *shadows])

    camera = site.view.on_page(size)
    spare = max(0, MOST_SPLATS - len(splats) - sum(map(len, around.apart)))
    fitted = refit(splats, Camera.of_panel(camera), scene.image, tone, judged, spare)
    sky = feathered_sky(site, background, fitted, spare - len(fitted) + len(splats), rng)
    things = [one.thing for one in obstacles] + backdrop_things(site)
    # An unnamed part of the surroundings is a piece of something, such as one wall of a hut.
    things += [one.thing for one in around.obstacles if one.thing.label]
    obstacles += around.obstacles
    walkable = walk_map(site.yard, obstacles, spots)
    place = place_of(site, camera, spots, things, walkable, around.shelters)
    return World(concatenate([fitted, sky, *around.apart]), collider(site.yard, obstacles), place)


def _shares(drawing: Drawing, standing: Mask) -> tuple[Plane, Plane]:
    """How many splats each pixel may have, and how much an error there counts."""
    grey = cv2.cvtColor(drawing.image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = np.sqrt(blur(np.abs(cv2.Laplacian(grey, cv2.CV_32F)), 2) + 0.2)
    open_view = drawing.shown & ~standing
    detail *= np.where(standing, 1.3, np.where(open_view, 1, HIDDEN_CARE))
    care = np.where(grow(open_view, 4), 1, HIDDEN_CARE) * care_for(drawing.picture)
    return detail * np.interp(detail.sum(), DETAIL_RANGE, DRAWN_BUDGETS) / detail.sum(), care


def _solid(site: Site, piece: Piece, pieces: list[Piece], shares: Plane) -> Gaussians:
    nearer = [one.cutout.mask for one in pieces if one.depth < piece.depth - 0.9 * BEHIND_SUPPORT]
    whole = complete(site, piece, union(nearer, np.zeros_like(piece.cutout.mask)))
    return solid_splats(site, piece, whole, int(shares[piece.cutout.mask].sum()) + 500)


def _flats(site: Site, background: Background, shares: Plane, care: Plane) -> list[Gaussians]:
    """The drawn backdrop and ground."""
    ground = site.view.ground_mask()
    parts = [backdrop_splats(site, background, int(shares[~ground].sum()) + 500, care)]
    if site.view.shows_floor:
        budget = int(GROUND_WEIGHT * shares[ground].sum()) + 500
        parts.append(drawn_ground(site, background, budget, care))
    return parts
