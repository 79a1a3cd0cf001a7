"""The visible edge of an open yard: rails, pickets or a dry stone wall."""

import numpy as np

from inkwalk.splats import Gaussians
from inkwalk.world.site import Site, on_ground
from inkwalk.world.sketch import Sketch, arc, rectangle

SPAN = 1.3
SET_BACK = 0.4


def fence(site: Site, rng: np.random.Generator) -> Gaussians:
    """Whole spans of one kind, with a gap where the panel's camera looks out."""
    length = site.yard.length
    sketch = Sketch((length + 0.2, 1.0), 0.012, site.style, 0.02)
    posts = np.linspace(0.1, length + 0.1, round(length / SPAN) + 1)
    feet = site.yard.at(posts, SET_BACK)
    in_view = [site.view.sees(on_ground(feet, y), 0.2) for y in np.linspace(0, 1.5, 7)]
    clear = ~np.any(in_view, axis=0)
    draw = (_rails, _pickets, _stones)[rng.integers(3)]
    for span in np.flatnonzero(clear[:-1] & clear[1:]):
        draw(sketch, posts[span], posts[span + 1], rng)
    return site.unseen(sketch.splats(lambda at, behind: site.yard.upright(at, behind + SET_BACK)))


def _stake(sketch: Sketch, at: float, height: float, lean: float) -> None:
    shoulder = height - 0.08
    corners = [
        (-0.05, 0),
        (0.05, 0),
        (0.05 + lean, shoulder),
        (lean, height),
        (lean - 0.05, shoulder),
    ]
    sketch.shape(np.add(corners, (at, 0)), sketch.style.pale(sketch.style.wood, 0.4), 0.9)


def _rails(sketch: Sketch, left: float, right: float, rng: np.random.Generator) -> None:
    for height in (0.28, 0.6):
        rail = rectangle(left, height, right, height + 0.085)
        rail[1:3, 1] += rng.normal(0, 0.025)
        sketch.shape(rail, sketch.style.pale(sketch.style.wood, 0.3), 0.8)
    for at in (left, right):
        _stake(sketch, at, 0.88, 0.0)


def _pickets(sketch: Sketch, left: float, right: float, rng: np.random.Generator) -> None:
    for height in (0.18, 0.52):
        sketch.shape(rectangle(left, height, right, height + 0.06), sketch.style.wood, 0.7)
    for at in np.linspace(left, right, 12)[1::2]:
        _stake(sketch, at - 0.06, rng.uniform(0.72, 0.84), rng.normal(0, 0.012))


def _stones(sketch: Sketch, left: float, right: float, rng: np.random.Generator) -> None:
    style = sketch.style
    sketch.fill(rectangle(left + 0.05, 0, right - 0.05, 0.52), style.shade(style.stone, 0.4))
    for course in range(3):
        cuts = np.linspace(left, right, 4 + course % 2)
        cuts[1:-1] += rng.uniform(-0.08, 0.08, len(cuts) - 2)
        for middle, width in zip(cuts[:-1] + np.diff(cuts) / 2, np.diff(cuts), strict=True):
            ring = arc((0, 0), 1.0)
            stone = np.sign(ring) * np.abs(ring) ** 0.55 * (width / 2, rng.uniform(0.095, 0.115))
            colour = style.shade(style.stone, rng.uniform(0, 0.16))
            sketch.shape(stone + np.array([middle, 0.1 + 0.21 * course]), colour, 0.8)
