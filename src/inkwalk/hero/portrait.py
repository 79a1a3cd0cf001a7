"""Painting a person's head: the drawn face in front, and skin, hair and hat all round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Vector
from inkwalk.hero.coat import OTHER_COLOUR, bands, flat_colours
from inkwalk.hero.drawing import colour_gap, darkened, distance_inside, nearest_depths, sample
from inkwalk.hero.features import ear_lines, nose_and_mouth_lines, oval, plain_face
from inkwalk.hero.head import Head, Likeness, ear_place
from inkwalk.hero.mesh import mix
from inkwalk.hero.skull import Skull
from inkwalk.hero.skull_fit import PROFILE
from inkwalk.hero.strands import combed, tips
from inkwalk.hero.surface import MIRROR
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

FACING = (0.28, 0.42)
"""Where the head turns further from the viewer than this, the drawing would be smeared."""
FAR_EYE_FACING = 0.5
"""A far eye that faces the viewer less is too squeezed to use: the near eye stands for both."""
FURTHEST_EYE = 0.82
BETTER_FACE = 1.5
"""Another picture gives the face if it shows it this much more clearly than the first."""
RIM = 0.13
LOCK_TIPS = 0.045


@dataclass(frozen=True)
class _Seen:
    """What one picture shows at the fine points of the head."""

    colours: Float[Array, "fine 3"]
    flat: Float[Array, "fine 3"]
    trust: Float[Array, " fine"]


def clearest_face(likenesses: Sequence[Likeness]) -> Likeness:
    def clarity(likeness: Likeness) -> float:
        view = likeness.view
        pixels = min(view.radius / view.drawing.zoom, 60)
        seen = view.shows_face * (0.3 + view.legible) * (1 + len(view.eyes))
        merit = pixels * seen * (1.3 + np.cos(view.yaw))
        return float(merit * (BETTER_FACE if likeness is likenesses[0] else 1))

    return max(likenesses, key=clarity)


def paint_head(head: Head, likenesses: Sequence[Likeness]) -> Float[Array, "fine 3"]:
    """The head has the shape of the first likeness."""
    topology, first, face = head.topology, likenesses[0], clearest_face(likenesses)
    points, hat, hair = (topology.refine(each) for each in (head.vertices, head.hat, head.hair))
    # Rounded, or each crease beside a nose or under a fringe would take another picture's paint.
    rounding = 2 * ramp(np.linalg.norm(head.vertices, axis=1), 1.5, 1.2) * (1 - head.hat)
    normals = topology.blur(topology.normals(head.vertices), 5) + rounding[:, None] * unit(
        head.vertices
    )
    normals = unit(topology.refine(normals))
    sights = [_both_halves(points, normals, first.skull, each) for each in likenesses]
    colours = _plain_head(head, points, hair, first, face, sights[0])
    colours = _with_hat(colours, points, hat, sights[0][0])
    on_face = ramp(np.abs(np.arctan2(points[:, 0], points[:, 2])), 1.5, 1.3) * (1 - hat)
    for half in (1, 0):
        for likeness, halves in zip(likenesses[::-1], sights[::-1], strict=True):
            gives_face = likeness is face or (not likeness.view.shows_face and half == 0)
            trust = halves[half].trust * (1 if gives_face else 1 - on_face * face.view.shows_face)
            if not (likeness.view.legible or likeness.view.drawing.photo):
                trust = trust * (1 - _features_cover(points, first.skull) * (1 - hat))
            colours = mix(colours, halves[half].colours, trust * (not likeness.view.blank))
    return _with_missing_features(colours, points, hat, first.skull, face)


def _plain_head(
    head: Head, points: Array, hair: Array, first: Likeness, face: Likeness, seen: Sequence[_Seen]
) -> Float[Array, "fine 3"]:
    """Skin with ears, and hair, before any picture is laid over them."""
    view, ear = face.view, ear_place(first.skull)
    tone = first.view.hair if first.plan.hair.any() else view.hair
    line = 0.6 * view.skin if view.drawing.photo else view.drawing.ink
    colours = _wash(head, seen, view.skin, head.hair < 0)
    if (first.plan.hair | first.plan.hat).any():
        lines = ear_lines(points[:, 2] - ear[2], points[:, 1] - ear[1])
        colours = mix(colours, line, lines * (np.abs(points[:, 0]) > 0.7 * ear[0]))
    hair = hair + LOCK_TIPS * tips(points)
    colours = mix(colours, combed(points, first, tone), ramp(hair, -0.008, 0.008))
    edge = ramp(np.abs(hair), 0.022, 0.008) * first.plan.hair.any() * (not view.drawing.photo)
    return mix(colours, line, 0.7 * edge)


def _wash(head: Head, seen: Sequence[_Seen], colour: Vector, where: Array) -> Array:
    """The drawn shades of a colour, carried on round the head."""
    count = head.topology.size
    pulls, totals = np.full(count, 0.004), np.tile(0.004 * colour, (count, 1))
    for half in seen:
        flat = half.flat[:count]
        pull = half.trust[:count] * where * (colour_gap(flat, colour) < OTHER_COLOUR)
        pulls, totals = pulls + pull, totals + flat * pull[:, None]
    return head.topology.refine(head.topology.membrane(totals / pulls[:, None], pulls))


def _with_hat(colours: Array, points: Array, hat: Array, seen: _Seen) -> Array:
    """Its bands run all round."""
    worn, evidence = hat > 0.02, seen.trust * hat
    if evidence.sum() < 30:
        return colours
    palette = flat_colours(seen.colours[worn], seen.flat[worn], evidence[worn])
    rings = bands(palette, seen.flat[worn], evidence[worn], points[worn, 1])
    colours[worn] = mix(colours[worn], rings, ramp(hat[worn], 0.4, 0.6))
    return colours


def _features_cover(points: Array, skull: Skull) -> Array:
    """One from the brows to the chin."""
    x, y, z = points.T
    reach = np.hypot(x / (skull.eye_gap + 0.33), (y - skull.eye_level + 0.1).clip(0) / 0.36)
    return np.asarray(ramp(reach, 1.05, 0.9) * ramp(z, 0, 0.2) * (y > skull.chin))


def _with_missing_features(
    colours: Array, points: Array, hat: Array, skull: Skull, face: Likeness
) -> Array:
    view, (x, y, z) = face.view, points.T
    front, up = (z > 0.1) * (1 - hat), y - skull.eye_level
    if view.blank:
        return colours
    if view.legible or (view.drawing.photo and len(view.eyes)):
        pupils = oval(np.abs(x) - skull.eye_gap, up, 0.05, 0.06)
        lines = np.maximum(nose_and_mouth_lines(x, up, skull.face_length), pupils)
        return mix(
            colours, darkened(view.drawing.ink, 0.12), lines * front * (abs(view.yaw) > PROFILE)
        )
    colours = mix(colours, view.skin, _features_cover(points, skull) * front * ramp(up, 0.2, 0.15))
    plain = plain_face(
        colours, x, up, max(skull.eye_gap, 0.31), skull.face_length, view.hair, view.drawing.ink
    )
    return mix(colours, plain, front)


def _both_halves(
    points: Array, normals: Array, shape: Skull, likeness: Likeness
) -> tuple[_Seen, _Seen]:
    """Each point's own pixel, and its mirror image's."""
    view, skull = likeness.view, likeness.skull
    points = _refitted(points, shape, skull)
    depths = nearest_depths(view.places(points), view.mask.shape, view.radius / 30)
    flip = MIRROR.astype(np.float32)
    return (
        _look(points, normals, likeness, depths),
        _look(points * flip, normals * flip, likeness, depths),
    )


def _refitted(points: Array, old: Skull, new: Skull) -> Array:
    """Points of one skull on another, with eyes, nose and chin kept in their places."""
    if old is new:
        return points
    old_levels, new_levels = (
        np.array(
            [each.chin - 2, each.chin, each.nose_level, each.eye_level, each.crown, each.crown + 2]
        )
        for each in (old, new)
    )
    old_across, new_across = (
        np.array([0, each.eye_gap, width := each.ring(each.eye_level)[0], width + 3])
        for each in (old, new)
    )
    old_eye, new_eye = (each.on_face(each.eye_gap, each.eye_level)[2] for each in (old, new))
    x, y, z = points.T
    across = np.sign(x) * np.interp(np.abs(x), old_across, new_across)
    return np.column_stack([across, np.interp(y, old_levels, new_levels), z * new_eye / old_eye])


def _look(points: Array, normals: Array, likeness: Likeness, depths: Array) -> _Seen:
    view, drawing = likeness.view, likeness.view.drawing
    places = view.places(points)
    facing = normals @ view.upright_from_head[2]
    in_front = ramp((sample(depths, places) - places[:, 2]) / view.radius, 0.3, 0.18)
    on_head = ramp(sample(distance_inside(view.mask), places), 0.5, 1.5)
    # A loose tracing leaves the outline further in than the body's, so lines near the edge go too.
    rim = ndimage.binary_dilation(drawing.lines & (drawing.depth_inside < RIM * view.radius))
    clear = sample(drawing.within_outline * ramp(distance_inside(~rim), 0.3, 1.5), places)
    off_edge = ramp(sample(drawing.depth_inside, places) - drawing.outline_width, 0.5, 2)
    for eye in view.from_upright(view.eyes):  # One that touches the outline is not peeled off.
        close = ramp(np.linalg.norm(places[:, :2] - eye, axis=1) / view.radius, 0.3, 0.22)
        clear = np.maximum(clear, close * off_edge)
    trust = ramp(facing, *FACING) * clear * in_front * on_head * _unsqueezed(points, likeness)
    return _Seen(view.colour_at(places), sample(drawing.flat, places), trust)


def _unsqueezed(points: Array, likeness: Likeness) -> Array:
    """Zero on the far half of a face that is turned too far for its eye to be of use."""
    view, skull = likeness.view, likeness.skull
    far = np.sign(view.yaw)
    inner, outer = (
        skull.on_face(far * (skull.eye_gap + d), skull.eye_level) for d in (-0.15, 0.15)
    )
    squeezed = abs(unit(outer - inner) @ view.upright_from_head[0]) < FAR_EYE_FACING
    squeezed |= abs(view.yaw) > 0.45 and view.eyes[:, 0].dot(far).max(initial=0) > FURTHEST_EYE
    if len(view.eyes) == 2 and far * (view.eyes[0, 0] - view.eyes[1, 0]) > 0:
        squeezed = False  # The far eye is the plainer one.
    if not (squeezed and view.shows_face):
        return np.ones(len(points))
    # Nose and mouth are kept whole, as they are not drawn symmetric.
    at_eyes = ramp(np.abs(points[:, 1] - skull.eye_level - 0.07), 0.36, 0.28)
    return 1 - ramp(far * points[:, 0], 0, 0.06) * np.maximum(at_eyes, abs(view.yaw) > PROFILE)
