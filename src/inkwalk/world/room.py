"""A room round an indoor panel: panelled walls with windows and doors, boards and a ceiling."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Positions, Tint, mix
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.site import Site, on_ground
from inkwalk.world.sketch import Sketch, arc, rectangle
from inkwalk.world.sprites import scalloped

LEAST_HEIGHT = 3.0
BAY = 2.1
DADO = 0.92
BOARD = 0.3
POST = 0.14
BEHIND_DRAWING = 0.03
"""The plain wall stands back this far, so that the drawn one always sorts in front."""


def ceiling_height(site: Site) -> float:
    return max(LEAST_HEIGHT, site.drawn_height + 0.45)


def room_splats(site: Site, ring: bool, rng: np.random.Generator) -> Gaussians:
    """With `ring`, the drawn wall goes all round and no others are needed."""
    parts = [_ceiling(site), site.unseen(_boards(site, rng))]
    if not ring:
        walls = _walls(site, rng)
        parts.append(walls[site.view.inset(walls.means) < 4])
    return concatenate(parts)


def _walls(site: Site, rng: np.random.Generator) -> Gaussians:
    style, top, length = site.style, ceiling_height(site), site.walls.length
    sketch = Sketch((length, top), 0.011, style, 0.02 * max(1, np.sqrt(length * top / 130)))
    trim = style.pale(style.wood, 0.3)
    panelling = mix(style.wall, style.wood, 0.55)
    sketch.fill(rectangle(0, 0, length, top), style.wall)
    corners = site.walls.marks[len(site.view.wall_foot) : -1]
    stops = [site.drawn_length, *corners, length]
    fittings = [_picture, _window, _shelves, _door, _window, _picture, _window, _shelves]
    count = 0
    for side, (start, end) in enumerate(pairwise(stops)):
        sketch.fill(rectangle(start, 0, end, top), style.shade(style.wall, 0.07 * (side % 2)))
        for stripe in np.arange(start + 0.1, end, 0.22):
            sketch.line([[stripe, DADO], [stripe, top]], 0.6, style.shade(style.wall, 0.14))
        sketch.shape(rectangle(start, 0, end, DADO), panelling)
        for left, right in pairwise(np.linspace(start, end, round((end - start) / 0.7) + 1)):
            inset = rectangle(left + 0.09, 0.26, right - 0.09, DADO - 0.16)
            sketch.shape(inset, style.shade(panelling, 0.08), 0.6)
        sketch.shape(rectangle(start, 0, end, 0.14), trim)
        sketch.shape(rectangle(start, DADO - 0.06, end, DADO), trim, 0.8)
        bays = int((end - start - 0.4) / BAY) if 0 < side < len(corners) else 0
        for bay in range(bays):
            fittings[count % len(fittings)](sketch, start + (bay + 0.5) * (end - start) / bays, rng)
            count += 1
    for corner in corners:
        sketch.line([[corner, 0], [corner, top]], 1.3, style.line_on(style.wall))
    _proscenium(site, sketch)
    sketch.shape(rectangle(0, top - 0.16, length, top), trim)
    return sketch.splats(lambda points, behind: site.walls.upright(points, behind + BEHIND_DRAWING))


def _proscenium(site: Site, sketch: Sketch) -> None:
    """Curtains and a beam round the drawn wall, so that it ends as a stage does."""
    view, style, length = site.view, site.style, site.walls.length
    columns = view.wall_foot[:, 0]
    tops = view.unproject(columns[:, None] * [1, 0], view.wall_depth(columns))[:, 1]
    edge = np.column_stack([site.walls.marks[: len(tops)], tops])
    sketch.shape(np.vstack([edge, edge[::-1] + np.array([0, POST])]), style.wood, 1.2)
    for at, side, top in ((site.drawn_length, 1, tops[-1]), (length, -1, tops[0])):
        _curtain(sketch, at + side * POST, side, (0.02, top + 0.05), 0.75)
        sketch.shape(rectangle(at, 0, at + side * POST, top + POST), style.wood, 1.2)
        sketch.shape(rectangle(at, top, at + side * (POST + 0.85), top + POST), style.wood, 1.2)


def _curtain(sketch: Sketch, at: float, side: int, span: tuple[float, float], width: float) -> None:
    """Hanging straight at `at`, and tied back towards there from `side`."""
    style = sketch.style
    drop = np.linspace(0, 1, 20)
    heights = mix(np.array(span[1]), np.array(span[0]), drop)
    gathered = side * width * np.interp(drop, (0, 0.2, 0.45, 0.66, 1), (1, 0.92, 0.68, 0.26, 0.45))
    folds = [np.column_stack([at + share * gathered, heights]) for share in np.linspace(0, 1, 5)]
    cloth = style.pale(style.accent, 0.3)
    for index, (near, far) in enumerate(pairwise(folds)):
        sketch.shape(np.vstack([near, far[::-1]]), style.shade(cloth, 0.14 * (index % 2)), 0.7)
    sketch.line([folds[0][12], folds[-1][13]], 2.2)


def _framed(
    sketch: Sketch, box: tuple[float, float, float, float], frame: Tint, fill: Tint
) -> None:
    sketch.shape(rectangle(*np.add(box, (-0.08, -0.08, 0.08, 0.08))), frame, 1.2)
    sketch.shape(rectangle(*box), fill, 0.8)


def _view(sketch: Sketch, box: tuple[float, float, float, float], rng: np.random.Generator) -> None:
    """Hills under a cloud."""
    style = sketch.style
    left, bottom, right, top = box
    size = np.array([right - left, top - bottom])
    puff = scalloped(
        (left, bottom) + size * (rng.uniform(0.3, 0.7), 0.76), size * (0.22, 0.09), 9, rng
    )
    sketch.shape(puff, style.paper, 0.5)
    across = np.linspace(left, right, 16)
    for level, colour in ((0.42, style.leaves[2]), (0.22, style.leaves[1])):
        crest = bottom + size[1] * (level + 0.08 * np.sin(across * 4 + rng.uniform(0, 6)))
        hill = np.vstack([np.column_stack([across, crest]), [[right, bottom], [left, bottom]]])
        sketch.shape(hill, colour, 0.6)


def _window(sketch: Sketch, at: float, rng: np.random.Generator) -> None:
    style = sketch.style
    box = (at - 0.55, 1.1, at + 0.55, 2.4)
    _framed(sketch, box, style.paper, style.pale(style.sky, 0.5))
    _view(sketch, box, rng)
    sketch.shape(rectangle(at - 0.025, 1.1, at + 0.025, 2.4), style.paper, 0.7)
    sketch.shape(rectangle(at - 0.55, 1.8, at + 0.55, 1.85), style.paper, 0.7)
    sketch.shape(rectangle(at - 0.7, 0.98, at + 0.7, 1.05), style.paper)
    for side in (-1, 1):
        _curtain(sketch, at - side * 0.8, side, (0.96, 2.56), 0.5)
    sketch.line([[at - 0.88, 2.57], [at + 0.88, 2.57]], 2.2)


def _door(sketch: Sketch, at: float, rng: np.random.Generator) -> None:
    style = sketch.style
    _framed(sketch, (at - 0.45, 0, at + 0.45, 2.1), style.pale(style.wood, 0.3), style.wood)
    for left in (at - 0.35, at + 0.05):
        for bottom, top in ((0.18, 0.85), (1.1, 1.95)):
            panel = rectangle(left, bottom, left + 0.3, top)
            sketch.shape(panel, style.shade(style.wood, 0.12), 0.7)
    sketch.shape(arc((at + 0.36 * rng.choice((-1, 1)), 0.98), 0.04), style.paper)


def _picture(sketch: Sketch, at: float, rng: np.random.Generator) -> None:
    style = sketch.style
    box = (at - 0.45, 1.4, at + 0.45, 2.05)
    sketch.line([[at - 0.25, 2.1], [at, 2.35], [at + 0.25, 2.1]], 0.6, style.line_on(style.wall))
    _framed(sketch, box, style.wood, style.pale(style.accent, 0.7))
    _view(sketch, box, rng)


def _shelves(sketch: Sketch, at: float, rng: np.random.Generator) -> None:
    style = sketch.style
    _framed(sketch, (at - 0.6, 0.08, at + 0.6, 2.08), style.wood, style.shade(style.wood, 0.55))
    for shelf in np.arange(0.08, 2, 0.4):
        left, end = at - 0.59, at + rng.uniform(0.2, 0.5)
        while left < end:
            right, top = left + rng.uniform(0.06, 0.11), shelf + rng.uniform(0.23, 0.34)
            colour = rng.choice(np.vstack([style.swatches, style.accent]))
            sketch.shape(rectangle(left, shelf, right, top), colour, 0.6)
            sketch.line([[left, top - 0.06], [right, top - 0.06]], 0.5)
            left = right
        sketch.shape(rectangle(at - 0.6, shelf - 0.02, at + 0.6, shelf + 0.03), style.wood, 0.7)


def _plan(site: Site, pen: float, cell: float) -> tuple[Sketch, Array]:
    """A sheet the size of the room, and the x and z of its corner."""
    low, high = site.walls.corners.min(axis=0), site.walls.corners.max(axis=0)
    width, depth = high - low + 0.6
    return Sketch((width, depth), pen, site.style, cell), low - 0.3


def _boards(site: Site, rng: np.random.Generator) -> Gaussians:
    sketch, corner = _plan(site, 0.013, 0.02)
    (width, depth), ground = sketch.size, site.style.ground
    line = mix(site.style.line_on(ground), ground, 0.45)
    for x in np.arange(0, width, BOARD * max(1, width / 12)):
        joints = np.cumsum(rng.uniform(1.2, 2.6, int(depth) + 1)) - 2.6
        for start, end in pairwise(joints[joints < depth + 2]):
            start, end = max(start, 0), min(max(end, 0), depth)
            sketch.line([[x, start + 0.15 * rng.random()], [x, end], [x + BOARD, end]], 0.5, line)
    return sketch.splats(lambda points, behind: on_ground(points + corner, 0.003 + 0 * behind))


def _ceiling(site: Site) -> Gaussians:
    style, top = site.style, ceiling_height(site)
    sketch, corner = _plan(site, 0.016, 0.05)
    width, depth = sketch.size
    plaster = style.pale(style.wall, 0.45)
    sketch.fill(rectangle(0, 0, width, depth), plaster)
    for z in np.arange(0.9, depth, 1.7):
        sketch.shape(rectangle(0, z, width, z + 0.22), mix(plaster, style.wood, 0.6), 0.8)
    for x in np.arange(0.5, width, 0.9):
        sketch.line([[x, 0], [x, depth]], 0.5, style.shade(plaster, 0.25))

    def overhead(points: Points, behind: Array) -> Positions:
        return on_ground(points + corner, top + behind)

    return sketch.splats(overhead)
