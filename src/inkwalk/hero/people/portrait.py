"""Painting a person's head: the drawn face in front, and skin, hair and hat all round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Vector
from inkwalk.hero.people.face import ear_lines, with_missing_features
from inkwalk.hero.people.head import Head, ear_place
from inkwalk.hero.people.head_study import HeadStudy, clearest_face
from inkwalk.hero.people.skull import Skull
from inkwalk.hero.people.skull_fit import PROFILE
from inkwalk.hero.people.strands import combed, tips
from inkwalk.hero.surfaces.coat import OTHER_COLOUR, bands, flat_colours
from inkwalk.hero.surfaces.colours import colour_gap, mix
from inkwalk.hero.surfaces.maps import distance_inside, nearest_depths, sample
from inkwalk.hero.surfaces.surface import MIRROR
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

FACING = (0.28, 0.42)
"""Where the head turns further from the viewer than this, the drawing would be smeared."""
FAR_EYE_FACING = 0.5
"""A far eye that faces the viewer less is too squeezed to use: the near eye stands for both."""
FURTHEST_EYE = 0.82
RIM = 0.13
LOCK_TIPS = 0.045


@dataclass(frozen=True)
class _Seen:
    """What one picture shows at the fine points of the head."""

    colours: Float[Array, "fine 3"]
    flat: Float[Array, "fine 3"]
    trust: Float[Array, " fine"]


def paint_head(
    head: Head, model: HeadStudy, studies: Sequence[HeadStudy]
) -> tuple[Float[Array, "fine 3"], Float[Array, " fine"]]:
    """Colours for a head shaped from `model`, and where they improve on the first picture."""
    topology, first, face = head.topology, studies[0], clearest_face(studies)
    points, hat, hair = (topology.refine(each) for each in (head.vertices, head.hat, head.hair))
    # Rounded, or each crease beside a nose or under a fringe would take another picture's paint.
    rounding = 2 * ramp(np.linalg.norm(head.vertices, axis=1), 1.5, 1.2) * (1 - head.hat)
    normals = topology.blur(topology.normals(head.vertices), 5) + rounding[:, None] * unit(
        head.vertices
    )
    normals = unit(topology.refine(normals))
    sights = [_both_halves(points, normals, model.skull, each) for each in studies]
    modelled = next(seen for seen, each in zip(sights, studies, strict=True) if each is model)
    colours = _plain_head(head, points, hair, model, face, modelled)
    colours = _with_hat(colours, points, hat, modelled[0])
    front = ramp(np.abs(np.arctan2(points[:, 0], points[:, 2])), 1.5, 1.3) * (1 - hat)
    bare = front * ramp(hair, 0.03, -0.03)
    for half in (1, 0):
        for study, halves in zip(studies[::-1], sights[::-1], strict=True):
            gives_face = study is face and face.view.legible
            trust = halves[half].trust * (
                1 - (front if face.view.legible else bare) * (not gives_face)
            )
            colours = mix(colours, halves[half].colours, trust * (not study.view.blank))
    colours, firm = with_missing_features(colours, points, 1 - hat, model.skull, face.view)
    if face is not first or not face.view.legible:
        firm = np.maximum(firm, bare * (not face.view.blank))
    return colours, np.maximum(
        firm, bare * _far_eye(_refitted(points, model.skull, first.skull), first)
    )


def _plain_head(
    head: Head, points: Array, hair: Array, model: HeadStudy, face: HeadStudy, seen: Sequence[_Seen]
) -> Float[Array, "fine 3"]:
    """Skin with ears, and hair, before any picture is laid over them."""
    view, ear = face.view, ear_place(model.skull)
    tone = model.view.hair if model.plan.hair.any() else view.hair
    line = 0.6 * view.skin if view.drawing.photo else view.drawing.ink
    colours = _wash(head, seen, view.skin, head.hair < 0)
    if (model.plan.hair | model.plan.hat).any():
        lines = ear_lines(points[:, 2] - ear[2], points[:, 1] - ear[1])
        colours = mix(colours, line, lines * (np.abs(points[:, 0]) > 0.7 * ear[0]))
    hair = hair + LOCK_TIPS * tips(points)
    colours = mix(colours, combed(points, model, tone), ramp(hair, -0.008, 0.008))
    edge = ramp(np.abs(hair), 0.022, 0.008) * model.plan.hair.any() * (not view.drawing.photo)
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


def _both_halves(
    points: Array, normals: Array, shape: Skull, study: HeadStudy
) -> tuple[_Seen, _Seen]:
    """Each point's own pixel, and its mirror image's."""
    view, skull = study.view, study.skull
    points = _refitted(points, shape, skull)
    depths = nearest_depths(view.places(points), view.mask.shape, view.radius / 30)
    flip = MIRROR.astype(np.float32)
    return (
        _look(points, normals, study, depths),
        _look(points * flip, normals * flip, study, depths),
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


def _look(points: Array, normals: Array, study: HeadStudy, depths: Array) -> _Seen:
    view, drawing = study.view, study.view.drawing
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
    trust = ramp(facing, *FACING) * clear * in_front * on_head * (1 - _far_eye(points, study))
    if view.shows_face and abs(view.yaw) > PROFILE:
        trust *= ramp(np.sign(view.yaw) * points[:, 0], 0.06, 0)
    return _Seen(view.colour_at(places), sample(drawing.flat, places), trust)


def _far_eye(points: Array, study: HeadStudy) -> Array:
    """One round the far eye of a face that is turned too far for that eye to be of use."""
    view, skull = study.view, study.skull
    far = np.sign(view.yaw)
    inner, outer = (
        skull.on_face(far * (skull.eye_gap + d), skull.eye_level) for d in (-0.15, 0.15)
    )
    squeezed = abs(unit(outer - inner) @ view.upright_from_head[0]) < FAR_EYE_FACING
    squeezed |= abs(view.yaw) > 0.45 and view.eyes[:, 0].dot(far).max(initial=0) > FURTHEST_EYE
    if len(view.eyes) == 2 and far * (view.eyes[0, 0] - view.eyes[1, 0]) > 0:
        squeezed = False  # The far eye is the plainer one.
    if not (squeezed and len(view.eyes)):
        return np.zeros(len(points))
    # Nose and mouth are kept whole, as they are not drawn symmetric.
    at_eyes = ramp(np.abs(points[:, 1] - skull.eye_level - 0.07), 0.36, 0.28)
    return np.asarray(ramp(far * points[:, 0], 0, 0.06) * at_eyes)
