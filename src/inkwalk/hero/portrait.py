"""Painting a person's head: the drawn face in front, and skin, hair and hat all round."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.coat import OTHER_COLOUR, bands, flat_colours
from inkwalk.hero.drawing import (
    LUMA,
    Drawing,
    colour_gap,
    commonest_colour,
    distance_inside,
    nearest_depths,
    sample,
)
from inkwalk.hero.features import ear_lines, plain_face
from inkwalk.hero.head import Head
from inkwalk.hero.head_view import HeadView
from inkwalk.hero.mesh import mix, ramp
from inkwalk.splats import unit

FACING = (0.25, 0.4)
HAIRLINE = ((0.0, 0.85, 1.2, 1.4, 1.75, 2.0, np.pi), (0.7, 0.6, 0.2, -0.1, 0.0, -0.6, -0.85))
"""The usual hairline: radians round from the nose, and its height there."""
HAIRLINE_PULL = 0.03
PALE_SKIN = np.array([0.96, 0.84, 0.74])
SMALLEST_FACE = 12.5
"""A head radius in the cut-out's own pixels, below which eyes and mouth are only smudges."""
SMALL_FACE, MOST_MARKED = 24.0, 0.42
"""A face up to this radius is a smear too if more than this share of it is hatching."""


@dataclass(frozen=True)
class _Seen:
    """What the drawing shows at the fine points of the head."""

    colours: Float[Array, "fine 3"]
    flat: Float[Array, "fine 3"]
    trust: Float[Array, " fine"]
    face: Float[Array, " fine"]
    hair: Float[Array, " fine"]
    """The odds of hair or hat."""


def paint_head(head: Head, view: HeadView, drawing: Drawing) -> tuple[Array, Vector]:
    """The head's colours at its fine points, and the colour of its skin."""
    points, hat = head.topology.refine(head.vertices), head.topology.refine(head.hat)
    seen = _both_halves(head, points, view, drawing)
    skin, hair = _skin_and_hair(seen, points, hat, view, drawing)
    hairiness = _hairiness(seen, skin, hair)
    hairy = _hairline(head, hairiness, seen.trust)
    eye_level = float(view.upright(view.eyes)[:, 1].mean()) if view.shows_face else -0.1

    colours = np.tile(skin, (len(points), 1))
    if abs(view.yaw) < 0.3 or not view.shows_face:  # A turned head has its own ear drawn.
        lines = ear_lines(points[:, 2] + 0.02, points[:, 1] - eye_level + 0.2)
        colours = mix(colours, drawing.ink, lines * (np.abs(points[:, 0]) > 0.5))
    if colour_gap(hair, skin) > OTHER_COLOUR / 2:
        colours = mix(colours, _hair(head, points, seen, hair), ramp(hairy, 0.46, 0.54))
        colours = mix(colours, drawing.ink, 0.6 * ramp(np.abs(hairy - 0.5), 0.05, 0.02))
    worn = hat > 0.02
    if (seen.trust * hat).sum() > 30:
        evidence = (seen.trust * hat)[worn]
        palette = flat_colours(seen.colours[worn], seen.flat[worn], evidence)
        rings = bands(palette, seen.flat[worn], evidence, points[worn, 1])
        colours[worn] = mix(colours[worn], rings, ramp(hat[worn], 0.4, 0.6))
    if _legible(seen, skin, view, drawing):
        return mix(colours, seen.colours, seen.trust), skin

    x, y, z = points.T
    level = float(np.clip(eye_level, head.chin + 0.65, 0.1))
    colours = mix(colours, seen.colours, seen.trust * np.maximum(ramp(hairy, 0.5, 0.7), hat))
    front = (z > 0.1) * (1 - hat)
    reach = np.hypot(x / 0.7, np.maximum(y - level + 0.15, 0) / 0.42)
    colours = mix(colours, skin, ramp(reach, 1.03, 0.97) * front * (y > head.chin))
    face = plain_face(colours, x, y - level, min(level - head.chin, 1), hair, drawing.ink)
    return mix(colours, face, front), skin


def _both_halves(head: Head, points: Array, view: HeadView, drawing: Drawing) -> _Seen:
    """Each point's own pixel, or else its mirror image's."""
    topology = head.topology
    normals = unit(topology.refine(topology.blur(topology.normals(head.vertices), 2)))
    depths = nearest_depths(view.places(points), drawing.mask.shape, view.radius / 30)
    flip = np.array([-1, 1, 1], np.float32)
    own = _look(points, normals, view, drawing, depths)
    other = _look(points * flip, normals * flip, view, drawing, depths)
    first, second = own.trust, other.trust
    if view.in_profile:
        near = ramp(-points[:, 0] * np.sign(view.yaw), -0.04, 0.04)
        first, second = first * near, second * (1 - near)
    elif view.shows_face:
        # Both eyes are drawn already; a mirrored one would be a third.
        among_features = ramp(np.abs(np.arctan2(points[:, 0], points[:, 2])), 1.2, 1.0)
        second = second * (1 - among_features * ramp(other.hair, 0.7, 0.4))
    trust = first + (1 - first) * second
    share = (trust - first) / (trust + 1e-6)
    return _Seen(
        mix(own.colours, other.colours, share),
        mix(own.flat, other.flat, share),
        trust,
        own.face + share * (other.face - own.face),
        own.hair + share * (other.hair - own.hair),
    )


def _look(points: Array, normals: Array, view: HeadView, drawing: Drawing, depths: Array) -> _Seen:
    places, sources = view.places(points), view.sources(points)
    facing = normals @ view.camera_from_head[2].astype(np.float32)
    in_front = ramp(np.abs(sample(depths, places) - places[:, 2]) / view.radius, 0.45, 0.3)
    on_head = ramp(sample(distance_inside(view.mask), sources), 0.5, 2)
    clear = sample(drawing.within_outline, sources)
    off_edge = ramp(sample(drawing.depth_inside, sources) - drawing.outline_width, -0.5, 1)
    for eye in view.eyes:  # An eye that touches the outline is not peeled off with it.
        close = ramp(np.linalg.norm(sources[:, :2] - eye, axis=1) / view.radius, 0.3, 0.22)
        clear = np.maximum(clear, close * off_edge)
    return _Seen(
        drawing.colour_at(sources),
        sample(drawing.flat, sources),
        ramp(facing, *FACING) * clear * in_front * on_head,
        sample(drawing.odds("face"), sources),
        sample(drawing.odds("hair", "hat"), sources),
    )


def _legible(seen: _Seen, skin: Vector, view: HeadView, drawing: Drawing) -> bool:
    """Whether the drawn face still reads as a face when it is life size."""
    radius = view.radius / drawing.zoom
    marks = colour_gap(seen.colours, skin) > OTHER_COLOUR
    marked = np.average(marks, weights=seen.trust * (seen.face > 0.6) + 1e-9)
    return (
        view.shows_face
        and radius > SMALLEST_FACE
        and bool(radius > SMALL_FACE or marked < MOST_MARKED)
    )


def _skin_and_hair(
    seen: _Seen, points: Array, hat: Array, view: HeadView, drawing: Drawing
) -> tuple[Vector, Vector]:
    bare = seen.trust * (1 - hat)
    unlined = 0.1 + ramp(seen.colours @ LUMA - seen.flat @ LUMA, -0.1, 0)
    lit = 0.2 + seen.colours @ LUMA  # Shadow and hatching are darker than skin, never lighter.
    skin = commonest_colour(
        seen.colours, bare * unlined * lit * (0.002 + ramp(seen.face, 0.4, 0.7))
    )
    if not view.shows_face:
        colourful = np.ptp(drawing.small[drawing.mask], axis=1).mean() > 0.05
        skin = PALE_SKIN if colourful else np.full(3, 0.96)
    crown = 0.02 * ramp(points[:, 1], 0.5, 0.9) + ramp(seen.hair, 0.4, 0.7)
    unlike_skin = 0.3 + (colour_gap(seen.flat, skin) > OTHER_COLOUR)
    return skin, commonest_colour(seen.flat, bare * crown * unlike_skin)


def _hairiness(seen: _Seen, skin: Vector, hair: Vector) -> Float[Array, " points"]:
    contrast = float(colour_gap(hair, skin))
    if contrast < OTHER_COLOUR:
        return seen.hair
    towards_hair = (seen.flat - skin) @ (hair - skin) / contrast**2
    return np.asarray(ramp(towards_hair, 0.3, 0.7) * ramp(seen.hair, 0.05, 0.3))


def _hairline(head: Head, hairiness: Array, trust: Array) -> Float[Array, " fine"]:
    """Over a half where there is hair: the drawn hairline, carried on round the head."""
    topology, corners = head.topology, head.vertices
    around = np.abs(np.arctan2(corners[:, 0], corners[:, 2]))
    usual = ramp(corners[:, 1] - np.interp(around, *HAIRLINE), -0.1, 0.1)
    usual[(np.linalg.norm(corners, axis=1) > 1.35) & (around > 1)] = 1
    pulls = trust[: topology.size] + HAIRLINE_PULL
    known = (trust * hairiness)[: topology.size]
    return topology.refine(topology.membrane((known + HAIRLINE_PULL * usual) / pulls, pulls))


def _hair(head: Head, points: Array, seen: _Seen, hair: Vector) -> Float[Array, "fine 3"]:
    """The drawn shades of the hair carried on round the head, combed into strands."""
    count = head.topology.size
    flat = seen.flat[:count]
    pulls = seen.trust[:count] * seen.hair[:count] * (colour_gap(flat, hair) < OTHER_COLOUR)
    targets = (flat * pulls[:, None] + 0.003 * hair) / (pulls + 0.003)[:, None]
    wash = head.topology.refine(head.topology.membrane(targets, pulls + 0.003))
    turn, height = np.arctan2(points[:, 0], 0.15 - points[:, 2]), points[:, 1]
    strands = ramp(np.sin(17 * turn + 1.3 * np.sin(5 * turn + 2 * height)), 0.86, 0.98)
    strands *= ramp(np.sin(7.3 * turn + 3.5 * height), -0.6, 0) * ramp(height, 1.05, 0.8)
    return mix(wash, wash * 0.6 if hair @ LUMA > 0.24 else wash + 0.18, strands)
