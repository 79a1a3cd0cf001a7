"""From fitted pictures to a painted person."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkwalk.arrays import Array, Vector
from inkwalk.hero.bodies.body import MIRROR_ANGLES, Pose, Posed
from inkwalk.hero.figurine import Figurine, Painted, Sitting
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.fitting.pack import find_pack
from inkwalk.hero.people.complexion import is_same_hide, is_turned_away
from inkwalk.hero.people.hands import hand_colour, hands
from inkwalk.hero.people.head import Head, shape_head
from inkwalk.hero.people.head_study import HeadStudy, clearest_face, study_heads
from inkwalk.hero.people.head_view import HeadView
from inkwalk.hero.people.portrait import paint_head
from inkwalk.hero.people.tailoring import with_pack, with_sharp_hem, with_sloping_shoulders
from inkwalk.hero.surfaces.coat import OTHER_COLOUR, vividness
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, commonest_colour
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.outline import meet_outline
from inkwalk.hero.surfaces.paint import paint_body
from inkwalk.hero.surfaces.regions import region_shares
from inkwalk.hero.surfaces.sight import look_at
from inkwalk.hero.surfaces.surface import (
    BEAD_DENSITY,
    MIRROR,
    BodySurface,
    Surface,
    body_surface,
    bones_between,
)
from inkwalk.ink.rasters import ramp
from inkwalk.rig.clip import Bones, composed
from inkwalk.rig.skeleton import Skeleton

HEIGHT_BY_HEADS = ((3.0, 7.0), (1.15, 1.68))
"""A person three heads tall is a child; at seven heads, an adult."""
PERSON_VERTICES = 9_000
"""Head and hands are meshes of their own."""
FACE_ATTENTION = 4.0
FACING_VIEWER = 0.5
STICK = 0.033
"""The radius, in the template's units, below which a limb is a line."""
NARROWEST_HANDS, NARROWEST_HIPS = 0.2, 0.07
"""From the midline. A thinner body holds its limbs out, or they would merge into one stroke."""
SMALLEST_HEAD = 0.072
"""Its radius over the height of the neck. Tall figures are drawn with less, but look pinheaded."""
SHORTEST_NECK = 0.015
CHIN_ABOVE_JOINT = (-0.045, -0.01)
"""The range for the chin's height over the head joint: no gap, and no sinking into the chest."""


def sculpt_person(fits: Sequence[Fit]) -> Figurine:
    """The fits share one shape. The figure sits for the first."""
    fits = [_facing_as_its_head(fit) for fit in fits]
    drawings = [Drawing(fit) for fit in fits]
    fit, drawing, body = fits[0], drawings[0], fits[0].body
    studies = study_heads(drawings)
    face = clearest_face(studies).view
    skirted = any(each.has("skirt") for each in fits)
    stride = 0.06 if skirted else 0.16
    apart = body.angles({"leftUpperArm": (0, 0, 0.85), "leftUpperLeg": (0, 0, stride)})
    built = body.pose(fit.shape, apart, density=BEAD_DENSITY)
    surface = body_surface(
        body, built, PERSON_VERTICES, ["face", "hand", *["skirt"] * (not skirted)]
    )
    # A stick figure's neck and hands are strokes like the rest of it.
    skin = drawing.ink if face.blank and np.median(surface.thickness) < STICK else face.skin
    surface = _neck_follows_head(with_sharp_hem(surface), built)
    surface, colours, to_drawn = _clothed(surface, built, drawings, skin, face.hair)
    standing = body.pose(fit.shape, _limbs_clear(fit, surface, built))
    pieces = _accessories(Painted(surface, colours), surface, built, drawings, skin)
    to_standing = bones_between(built, standing)
    pieces = [replace(piece, surface=piece.surface.moved(to_standing)) for piece in pieces]
    pieces[0] = replace(
        pieces[0], surface=with_sloping_shoulders(surface.moved(to_standing), standing)
    )

    head, head_bone, height = _head_on(standing, studies)
    bones = composed(to_drawn, bones_between(standing, built))
    bones[body.joint_names.index("head")] = head_bone
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    ink, sitting = None if drawing.photo else drawing.ink, Sitting(fit.cutout, fit.view, bones)
    return Figurine(body.kind, skeleton, [*pieces, head], height, ink, sitting)


def _facing_as_its_head(fit: Fit) -> Fit:
    """A body seen from behind has the outline of one seen from the front, but it has no face."""
    if fit.view.camera_from_body[2, 2] < FACING_VIEWER or not is_turned_away(fit):
        return fit
    turn = np.diag([1, 1, -1]) @ fit.view.camera_from_body @ np.diag(MIRROR)
    # Its limbs swap sides, and keep their places in the picture.
    pose = fit.pose[fit.body.twins] * MIRROR_ANGLES
    return replace(fit, pose=pose, view=replace(fit.view, camera_from_body=turn))


def _accessories(
    figure: Painted, surface: BodySurface, built: Posed, drawings: Sequence[Drawing], skin: Vector
) -> list[Painted]:
    """The body with its hands, and its pack if any picture shows one."""
    first, pieces = drawings[0], [figure]
    gloves = hand_colour(first, skin)
    for fit in (each.fit for each in drawings):
        if (cloth := find_pack(fit.cutout, fit.part_odds, fit.body.parts)).any():
            pieces = with_pack(figure, surface, built, fit, cloth, first.ink)
    return pieces + hands(surface.body, built, gloves, 0.6 * gloves if first.photo else first.ink)


def _clothed(
    surface: BodySurface, built: Posed, drawings: Sequence[Drawing], skin: Vector, hair: Vector
) -> tuple[BodySurface, Array, Bones]:
    """The body shaped to its first picture and painted from all, and its bones in the first."""
    first = drawings[0]
    poses = [bones_between(built, each.fit.posed()) for each in drawings]
    # Where a picture lacks a limb, its place there is only a guess.
    shown = [surface.share(*{"arm", "leg", "foot"} - d.fit.seen) < 0.5 for d in drawings]
    surface = meet_outline(surface, poses[0], first, shown[0])
    shares = region_shares(surface, built)
    sights = [look_at(surface, shares, *each) for each in zip(poses, drawings, shown, strict=True)]
    flat = first.flat[first.mask]
    # Folded arms hide most of a trunk, but they wear the same cloth unless they are bare.
    sleeves = first.odds("arm")[first.mask] * (colour_gap(flat, skin) > OTHER_COLOUR)
    top = commonest_colour(flat, (first.odds("torso")[first.mask] + sleeves / 2) * vividness(flat))
    # Invented trousers take a hint of the top's hue, and a tone that tells them from it.
    tone = top @ LUMA
    trousers = (0.25 if tone > 0.33 else 0.45) + 0.2 * (top - tone)
    stock = {"figure": top, "trousers": trousers, "shoes": first.ink + 0.04, "skin": skin}
    if is_same_hide(top, skin) or is_same_hide(top, hair):
        stock |= {"trousers": top, "shoes": 0.6 * top}
    return surface, paint_body(surface, built, shares, sights, stock), poses[0]


def _neck_follows_head(surface: BodySurface, built: Posed) -> BodySurface:
    neck, head = (surface.body.joint_names.index(name) for name in ("neck", "head"))
    low, high = built.joint_positions[[neck, head], 1]
    follows = (surface.share("neck") * ramp(surface.vertices[:, 1], low, high + 0.02))[:, None]
    carried = np.eye(len(surface.body.joints))[head]
    return replace(surface, weights=surface.weights + follows * (carried - surface.weights))


def _head_on(standing: Posed, studies: Sequence[HeadStudy]) -> tuple[Painted, Array, float]:
    """The painted head on the neck, its bone in the sitting, and the height that it suggests."""
    view = studies[0].view
    model = studies[0] if view.legible else clearest_face(studies)
    chin, head = model.skull.chin, shape_head(model)
    drawing, body = view.drawing, view.drawing.fit.body
    joint = body.joint_names.index("head")
    neck_height = standing.joint_positions[joint, 1] - standing.floor
    radius = max(view.radius / drawing.pixels_per_unit, SMALLEST_HEAD * neck_height)
    drawn_joint = view.upright(drawing.pixels(drawing.fit.posed().joint_positions[joint])[:2])
    lift = np.clip((chin - drawn_joint[1]) * radius, *CHIN_ABOVE_JOINT)
    collar = standing.joint_positions[body.parents[joint], 1] - standing.joint_positions[joint, 1]
    lift = max(lift, collar + SHORTEST_NECK)
    centre = standing.joint_positions[joint] + [0, lift - chin * radius, 0.1 * radius]
    weights = np.tile(np.eye(len(body.joints))[joint], (head.topology.size, 1))
    skull = Surface(head.vertices * radius + centre, head.topology, weights)

    bareheaded = centre[1] + radius - standing.floor
    stature = np.interp(bareheaded / (radius * (1 - chin)), *HEIGHT_BY_HEADS)
    height = float(stature * (skull.vertices[:, 1].max() - standing.floor) / bareheaded)
    colours, firm = paint_head(head, model, studies)
    painted = Painted(skull, colours, _attention(head), firm)
    return painted, _head_bone(view, centre, radius), height


def _attention(head: Head) -> Array:
    """The face comes first, then the hair round it, and last the strands that are made up."""
    ahead = ramp(head.vertices[:, 2], -0.1, 0.4)
    return np.asarray(1 + ahead * (1 + FACE_ATTENTION * ramp(head.hair, 0.2, 0) * (1 - head.hat)))


def _head_bone(view: HeadView, centre: Vector, radius: float) -> Array:
    """Carries a head of this centre and radius on to the drawn one."""
    drawing, fit = view.drawing, view.drawing.fit
    turn = view.camera_from_head * view.radius / drawing.pixels_per_unit / radius
    across, down = (view.centre - drawing.to_map(fit.view.root_xy)) / drawing.pixels_per_unit
    place = np.array([across, -down, fit.posed().centres[fit.body.skull, 2]])
    return np.column_stack([turn, place - turn @ centre])


def _limbs_clear(fit: Fit, surface: BodySurface, built: Posed) -> Pose:
    """The standing pose, with the arms hanging just clear of the hips, and the feet apart."""
    body = fit.body
    joint = body.joint_names.index("leftUpperArm")
    shoulder = built.joint_positions[joint]
    reach = np.linalg.norm(built.joint_positions[body.joint_names.index("leftHand")] - shoulder)
    out, up, _ = (surface.vertices[surface.share("arm", "hand") < 0.1] - shoulder).T
    sleeve = 0.7 * np.median(surface.thickness[surface.share("arm") > 0.5])
    beside = (-up > 0.55 * reach) & (-up < 1.1 * reach)
    roll = np.arctan2(out[beside] + sleeve, -up[beside]).max(initial=0.16)
    roll = max(roll, (NARROWEST_HANDS - shoulder[0]) / reach)
    change = min(roll, 0.7) - body.rest_pose[joint, 2]
    hip = built.joint_positions[body.joint_names.index("leftUpperLeg")]
    spread = max(NARROWEST_HIPS - hip[0], 0) / (hip[1] - built.floor)
    turns = {
        "leftUpperArm": (0, 0, change),
        "leftUpperLeg": (0, 0, spread),
        "leftFoot": (0, 0, -spread),
    }
    return np.asarray(fit.standing_pose + body.angles(turns))
