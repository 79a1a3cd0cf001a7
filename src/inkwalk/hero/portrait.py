"""Painting a person's head: the drawn face in front, and skin, hair and hat all round."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.coat import OTHER_COLOUR, bands, flat_colours, snapped
from inkwalk.hero.drawing import (
    LUMA,
    Drawing,
    colour_gap,
    commonest_colour,
    distance_inside,
    nearest_depths,
    sample,
)
from inkwalk.hero.features import plain_face
from inkwalk.hero.head import PROFILE, Head, HeadView
from inkwalk.hero.mesh import mix, ramp
from inkwalk.splats import unit

FACING = (0.22, 0.38)
HAIRLINE = ((0.0, 0.9, 1.45, 1.9, np.pi), (0.72, 0.6, 0.0, -0.6, -0.85))
"""The usual hairline: radians round from the nose, and its height there."""
HAIRLINE_PULL = 0.02
PALE_SKIN = np.array([0.96, 0.84, 0.74])


@dataclass(frozen=True)
class _Seen:
    """What the drawing shows at some points of the head."""

    colours: Float[Array, "points 3"]
    flat: Float[Array, "points 3"]
    trust: Float[Array, " points"]
    face: Float[Array, " points"]
    hair: Float[Array, " points"]
    """The odds of hair or hat."""


def paint_head(head: Head, view: HeadView, drawing: Drawing) -> tuple[Array, Vector]:
    """The head's colours at its fine points, and the colour of its skin."""
    topology = head.topology
    normals = topology.blur(topology.normals(head.vertices), 2)
    points, normals = topology.refine(head.vertices), unit(topology.refine(normals))
    depths = nearest_depths(view.places(points), drawing.mask.shape, view.radius / 30)
    flip = np.array([-1, 1, 1], np.float32)
    own = _look(points, normals, view, drawing, depths)
    mirrored = _look(points * flip, normals * flip, view, drawing, depths)
    hat = topology.refine(head.hat)
    skin, hair = _skin_and_hair(own, points, hat, view, drawing)

    own_trust, mirrored_trust = own.trust, mirrored.trust
    if abs(view.yaw) > PROFILE and view.shows_face:
        near = ramp(-points[:, 0] * np.sign(view.yaw), -0.04, 0.04)
        own_trust, mirrored_trust = own_trust * near, mirrored_trust * (1 - near)
    elif view.shows_face:
        # Both eyes are drawn already; a mirrored one would be a third.
        mirrored_trust = mirrored_trust * (1 - _among_features(points, view) * (1 - mirrored.hair))

    hairy = [_hairiness(seen, skin, hair) for seen in (own, mirrored)]
    mirrored_share = (1 - own_trust) * mirrored_trust
    known = own_trust * hairy[0] + mirrored_share * hairy[1]
    colours = _skin_under_hair(
        head, points, known, own_trust + mirrored_share, skin, hair, drawing.ink
    )
    if (own.trust * hat).sum() > 30:
        worn = hat > 0.02
        evidence = own.trust[worn] * hat[worn]
        palette = flat_colours(own.colours[worn], own.flat[worn], evidence)
        rings = snapped(bands(palette, own.flat[worn], evidence, points[worn, 1]), palette)
        colours[worn] = mix(colours[worn], rings, ramp(hat[worn], 0.4, 0.6))
    colours = mix(mix(colours, mirrored.colours, mirrored_trust), own.colours, own_trust)
    if not view.shows_face:
        colours = _with_plain_face(colours, points, hat, skin, drawing.ink)
    return colours, skin


def _look(points: Array, normals: Array, view: HeadView, drawing: Drawing, depths: Array) -> _Seen:
    places = view.places(points)
    facing = normals @ view.camera_from_head[2].astype(np.float32)
    in_front = ramp(np.abs(sample(depths, places) - places[:, 2]) / view.radius, 0.45, 0.3)
    on_head = ramp(sample(distance_inside(view.mask), places), 0.5, 2)
    trust = ramp(facing, *FACING) * sample(drawing.within_outline, places)
    for eye in view.eyes:  # An eye that touches the outline is still wanted whole.
        close = ramp(np.linalg.norm(places[:, :2] - eye, axis=1) / view.radius, 0.3, 0.22)
        trust = np.maximum(trust, close * ramp(facing, 0.1, 0.2))
    return _Seen(
        drawing.colour_at(places),
        sample(drawing.flat, places),
        trust * in_front * on_head,
        sample(drawing.odds("face"), places),
        sample(drawing.odds("hair", "hat"), places),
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


def _among_features(points: Array, view: HeadView) -> Float[Array, " points"]:
    """One over the part of the face that holds eyes, nose and mouth."""
    return ramp(np.abs(np.arctan2(points[:, 0], points[:, 2])), 1.15, 0.95)


def _skin_under_hair(
    head: Head, points: Array, known: Array, trust: Array, skin: Vector, hair: Vector, ink: Vector
) -> Float[Array, "fine 3"]:
    """The drawn hairline carried on round the head, with strands on the hair."""
    topology, corners = head.topology, head.vertices
    around = np.abs(np.arctan2(corners[:, 0], corners[:, 2]))
    usual = ramp(corners[:, 1] - np.interp(around, *HAIRLINE), -0.1, 0.1)
    usual[(np.linalg.norm(corners, axis=1) > 1.35) & (around > 1)] = 1
    pulls = trust[: topology.size] + HAIRLINE_PULL
    hairy = topology.refine(
        topology.membrane((known[: topology.size] + HAIRLINE_PULL * usual) / pulls, pulls)
    )
    turn, height = np.arctan2(points[:, 0], 0.15 - points[:, 2]), points[:, 1]
    strands = ramp(np.sin(17 * turn + 1.3 * np.sin(5 * turn + 2 * height)), 0.86, 0.98)
    strands *= ramp(np.sin(7.3 * turn + 3.5 * height), -0.6, 0) * ramp(height, 1.05, 0.8)
    bald = colour_gap(hair, skin) < OTHER_COLOUR / 2
    strand = hair * 0.6 if hair @ LUMA > 0.24 else hair + 0.16
    colours = mix(skin, mix(hair, strand, strands * (not bald)), ramp(hairy, 0.46, 0.54))
    edge = ramp(np.abs(hairy - 0.5), 0.05, 0.02)
    return colours if bald else mix(colours, ink, 0.6 * edge)


def _with_plain_face(colours: Array, points: Array, hat: Array, skin: Vector, ink: Vector) -> Array:
    x, y, z = points.T
    front = (z > 0.2) * (1 - hat)
    clear = ramp(np.hypot(x / 0.72, (y + 0.35) / 0.72), 1.03, 0.97) * front
    return mix(colours, plain_face(mix(colours, skin, clear), x, y + 0.1, ink), front)
