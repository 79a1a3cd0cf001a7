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
    distance_inside,
    nearest_depths,
    sample,
)
from inkwalk.hero.features import ear_lines, nose_and_mouth_lines, oval, plain_face
from inkwalk.hero.head import Head
from inkwalk.hero.head_view import HeadView
from inkwalk.hero.mesh import mix
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

FACING = (0.25, 0.4)
HAIRLINE = ((0.0, 0.85, 1.2, 1.4, 1.75, 2.0, np.pi), (0.56, 0.5, 0.2, -0.1, 0.0, -0.6, -0.85))
"""The usual hairline: radians round from the nose, and its height there."""
HAIRLINE_PULL = 0.03
EYE_BEARING = 0.44
"""Radians from the nose to an eye."""
FURTHEST_EYE = 0.8
"""In head radii. An eye sighted further out is one that the outline cuts."""
EYE_PATCH = 0.34
"""The radius, in head radii, that holds an eye and its brow."""


@dataclass(frozen=True)
class _Seen:
    """What the drawing shows at the fine points of the head."""

    colours: Float[Array, "fine 3"]
    flat: Float[Array, "fine 3"]
    trust: Float[Array, " fine"]
    hair: Float[Array, " fine"]
    """The odds of hair or hat."""


def paint_head(head: Head, view: HeadView, drawing: Drawing) -> Float[Array, "fine 3"]:
    points, hat = head.topology.refine(head.vertices), head.topology.refine(head.hat)
    seen = _both_halves(head, points, view, drawing)
    skin, hair = view.skin, view.hair
    hairiness = _hairiness(seen, skin, hair)
    # Where the face is too small to read, so is the hairline round it.
    hairy = _hairline(head, hairiness, seen.trust * view.legible)

    colours = np.tile(skin, (len(points), 1))
    if not view.legible or (view.shows_face and abs(view.yaw) < 0.3):  # Else the ear is drawn.
        lines = ear_lines(points[:, 2] + 0.02, points[:, 1] - view.eye_level + 0.2)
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
    if not view.legible:
        like_hair = ramp(colour_gap(seen.flat, hair), OTHER_COLOUR, OTHER_COLOUR / 2)
        kept = np.maximum(ramp(hairy, 0.5, 0.7) * like_hair * (not view.shows_face), hat)
        return _with_plain_face(
            mix(colours, seen.colours, seen.trust * kept), points, hat, head, view, drawing
        )
    if view.blank:  # All there is to copy is its outline.
        return colours
    colours = mix(colours, seen.colours, seen.trust)
    return _profile_from_front(colours, points, head, view, drawing) if view.in_profile else colours


def _profile_from_front(
    colours: Array, points: Array, head: Head, view: HeadView, drawing: Drawing
) -> Array:
    """The drawn eye, moved round to where it shows from the front, and a mouth under it."""
    x, y, z = points.T
    side, eye = np.sign(view.yaw), view.upright(view.eyes[0])
    eye[0] = np.clip(eye[0], -FURTHEST_EYE, FURTHEST_EYE)
    up, bearing = y - eye[1], np.abs(np.arctan2(x, z))
    front = ramp(bearing, 1.5, 1.3) * ramp(np.hypot(x, z), 1.4, 1.25)
    drawn_at = ramp(np.hypot(np.maximum(side * eye[0] - z, 0), up), EYE_PATCH, 0.9 * EYE_PATCH)
    colours = mix(colours, view.skin, drawn_at * front)
    offsets = np.column_stack([side * (EYE_BEARING - bearing), up])
    patch = ramp(np.linalg.norm(offsets, axis=1), EYE_PATCH, 0.85 * EYE_PATCH) * front
    # Where the outline cuts the eye off, its other half completes it.
    cut_off = view.plan(drawing.depth_inside, eye + offsets) < drawing.outline_width
    offsets[cut_off, 0] *= -1
    colours = mix(colours, drawing.colour_at(view.from_upright(eye + offsets)), patch)
    colours = mix(colours, drawing.ink, oval(offsets[:, 0], up, 0.045, 0.055))
    lines = nose_and_mouth_lines(x, up, min(eye[1] - head.chin, 1.1))
    return mix(colours, drawing.ink, lines * (z > 0))


def _with_plain_face(
    colours: Array, points: Array, hat: Array, head: Head, view: HeadView, drawing: Drawing
) -> Array:
    x, y, z = points.T
    level = float(np.clip(view.eye_level, -0.35, -0.05))
    front = (z > 0.1) * (1 - hat)
    reach = np.hypot(x / 0.7, np.maximum(y - level + 0.15, 0) / 0.42)
    colours = mix(colours, view.skin, ramp(reach, 1.03, 0.97) * front * (y > head.chin))
    face = plain_face(colours, x, y - level, min(level - head.chin, 1), view.hair, drawing.ink)
    return mix(colours, face, front)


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
        sample(drawing.odds("hair", "hat"), sources),
    )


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
