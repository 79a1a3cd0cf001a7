"""From a cut-out drawing to a solid, painted, animated hero."""

from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Rgba, Vector
from inkwalk.hero.animal_face import with_animal_face
from inkwalk.hero.body import Pose, Posed
from inkwalk.hero.drawing import LUMA, Drawing, commonest_colour
from inkwalk.hero.dress import Painted, dress
from inkwalk.hero.fit import fit_body
from inkwalk.hero.fitted import Fit
from inkwalk.hero.head import shape_head
from inkwalk.hero.head_view import HeadView, view_head
from inkwalk.hero.outline import pushed_to_outline
from inkwalk.hero.paint import paint_body
from inkwalk.hero.portrait import paint_head
from inkwalk.hero.regions import region_shares
from inkwalk.hero.sight import Sight, look_at
from inkwalk.hero.surface import BEAD_DENSITY, BodySurface, Surface, body_surface, bones_between
from inkwalk.rig.hero import Clip, Hero
from inkwalk.rig.skeleton import QUADRUPED_EARS
from inkwalk.rig.skinning import blend_bones, forward_kinematics, move_points
from inkwalk.schema import BodyKind

ANIMAL_HEIGHT = 0.7
LONGEST_ANIMAL = 1.3
"""In metres, nose to rump: a low, long animal is not scaled up to a dog's height."""
HEIGHT_BY_HEADS = ((3.0, 7.0), (1.15, 1.68))
"""A person three heads tall is a child; at seven heads, an adult."""
ANIMAL_VERTICES, PERSON_VERTICES = 17_000, 12_000
"""A person's head is a mesh of its own."""
FACE_ATTENTION = 3.0
STICK = 0.033
"""The radius, in the template's units, below which a limb is a line."""
NARROWEST_HANDS, NARROWEST_HIPS = 0.2, 0.07
"""From the midline. A thinner body holds its limbs out, or they would merge into one stroke."""
SMALLEST_HEAD = 0.072
"""Its radius over the height of the neck. Tall figures are drawn with less, but look pinheaded."""
CHIN_ABOVE_JOINT = (-0.045, -0.01)
"""The range for the chin's height over the head joint: no gap, and no sinking into the chest."""


def lift_hero(cutout: Rgba, body: BodyKind) -> Hero:
    """The figure in `cutout`, which is transparent around it, as a hero."""
    return lift_fit(fit_body(cutout, body))


def lift_fit(fit: Fit) -> Hero:
    """The hero for a body that is already laid over its picture."""
    drawing = Drawing(fit)
    return _lift_person(drawing) if fit.body.kind == "biped" else _lift_animal(drawing)


def _lift_animal(drawing: Drawing) -> Hero:
    fit, body = drawing.fit, drawing.fit.body
    pose = _ears_hanging(fit)
    standing = body.pose(fit.shape, pose)
    apart = pose + body.angles({"left_shoulder": (0, 0, 0.12), "left_hip": (0, 0, 0.12)})
    tail = [name.startswith("tail") for name in body.joint_names]
    apart[tail] = body.rest_pose[tail]
    built = body.pose(fit.shape, apart, density=BEAD_DENSITY)
    surface = body_surface(body, built, ANIMAL_VERTICES)
    surface, colours, sight = _shape_and_paint(surface, built, drawing, {})
    colours = with_animal_face(surface, built, colours, sight, drawing)

    attention = 1 + FACE_ATTENTION * surface.share("head")
    surface = surface.moved(bones_between(built, standing))
    _, tall, long = np.ptp(surface.vertices[surface.share("tail", "ear") < 0.5], axis=0)
    height = min(ANIMAL_HEIGHT, LONGEST_ANIMAL * tall / long)
    hero = dress([Painted(surface, colours, attention)], body, standing, height, drawing.ink)
    return _with_drawing(hero, fit, standing, _levelled(fit))


def _lift_person(drawing: Drawing) -> Hero:
    fit, body = drawing.fit, drawing.fit.body
    view = view_head(drawing)
    stride = 0.06 if fit.has("skirt") else 0.16
    apart = body.angles({"leftUpperArm": (0, 0, 0.85), "leftUpperLeg": (0, 0, stride)})
    built = body.pose(fit.shape, apart, density=BEAD_DENSITY)
    surface = body_surface(
        body, built, PERSON_VERTICES, ["face", *([] if fit.has("skirt") else ["skirt"])]
    )
    # A stick figure's neck and hands are strokes like the rest of it.
    skin = drawing.ink if view.blank and np.median(surface.thickness) < STICK else view.skin
    surface, colours, _ = _shape_and_paint(surface, built, drawing, {"skin": skin})
    standing = body.pose(fit.shape, _limbs_clear(fit, surface, built))
    surface = surface.moved(bones_between(built, standing))

    head, height = _head_on(standing, view, drawing)
    hero = dress([Painted(surface, colours), head], body, standing, height, drawing.ink)
    turns = _levelled(fit)
    turns[body.joint_names.index("head")] = view.camera_from_head
    return _with_drawing(hero, fit, standing, turns)


def _head_on(standing: Posed, view: HeadView, drawing: Drawing) -> tuple[Painted, float]:
    """The painted head on the body's neck, and the height in metres that its size suggests."""
    body, head = drawing.fit.body, shape_head(view, drawing)
    joint = body.joint_names.index("head")
    neck_height = standing.joint_positions[joint, 1] - standing.floor
    radius = max(view.radius / drawing.pixels_per_unit, SMALLEST_HEAD * neck_height)
    drawn_joint = view.upright(drawing.pixels(drawing.fit.posed().joint_positions[joint])[:2])
    chin = np.clip((head.chin - drawn_joint[1]) * radius, *CHIN_ABOVE_JOINT)
    centre = standing.joint_positions[joint] + [0, chin - head.chin * radius, 0.1 * radius]
    weights = np.tile(np.eye(len(body.joints))[joint], (head.topology.size, 1))
    skull = Surface(head.vertices * radius + centre, head.topology, weights)

    bareheaded = centre[1] + radius - standing.floor
    stature = np.interp(bareheaded / (radius * (1 - head.chin)), *HEIGHT_BY_HEADS)
    height = float(stature * (skull.vertices[:, 1].max() - standing.floor) / bareheaded)
    return Painted(skull, paint_head(head, view, drawing), FACE_ATTENTION), height


def _shape_and_paint(
    surface: BodySurface, built: Posed, drawing: Drawing, stock: dict[str, Vector]
) -> tuple[BodySurface, Float[Array, "fine 3"], Sight]:
    to_drawn = bones_between(built, drawing.fit.posed())
    shown = _shown(surface, drawing.fit)
    surface = pushed_to_outline(surface, to_drawn, drawing, shown)
    figure = commonest_colour(drawing.flat[drawing.mask], drawing.odds("torso")[drawing.mask])
    # Invented trousers take a hint of the figure's hue, and a tone that tells them from its top.
    tone = figure @ LUMA
    trousers = (0.25 if tone > 0.33 else 0.45) + 0.2 * (figure - tone)
    stock = {"figure": figure, "trousers": trousers, "shoes": drawing.ink + 0.04, **stock}
    shares = region_shares(surface, built)
    sight = look_at(surface, shares, to_drawn, drawing, shown)
    return surface, paint_body(surface, built, shares, sight, drawing, stock), sight


def _shown(surface: BodySurface, fit: Fit) -> Bool[Array, " vertices"]:
    """False on limbs that the picture lacks, whose place in it is only a guess."""
    missing = {"tail", "arm", "hand", "leg", "foot"} - fit.seen
    return np.asarray(surface.share(*missing) < 0.5)


def _ears_hanging(fit: Fit) -> Pose:
    """The standing pose. Ears that droop at all hang down, however they swing in the picture."""
    body, pose = fit.body, fit.standing_pose
    ears = [body.joint_names.index(ear) for ear in QUADRUPED_EARS.values()]
    if body.pose(fit.shape, pose).joint_rotations[ears[0], 1, 1] < 0:
        pose[ears] += 0.8 * (body.rest_pose[ears] - pose[ears])
    return pose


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


def _levelled(fit: Fit) -> Float[Array, "joints 3 3"]:
    """The drawn joints, less the picture's looking down: a world's camera does that again."""
    up = fit.view.camera_from_body[:, 1]
    level = Rotation.align_vectors([up[0], up[1] + 1e-6, 0], up)[0]
    return np.asarray(level.as_matrix() @ fit.posed().joint_rotations)


def _with_drawing(hero: Hero, fit: Fit, standing: Posed, turns: Float[Array, "joints 3 3"]) -> Hero:
    """Adds the cut-out and the clip `as_drawn`. `turns` are the joints in the picture's camera."""
    from_rest = turns @ standing.joint_rotations.transpose(0, 2, 1)
    local = from_rest[hero.skeleton.parents].transpose(0, 2, 1) @ from_rest
    local[0] = from_rest[0]
    bones = forward_kinematics(hero.skeleton, local, np.zeros(3))
    points = move_points(blend_bones(bones, hero.mesh.skin), hero.mesh.vertices)
    root = -(points.min(axis=0) + points.max(axis=0)) / 2
    root[1] = -points[:, 1].min()
    clip = Clip(1.0, Rotation.from_matrix(local).as_quat()[None], root[None], loop=False)
    return replace(hero, clips={**hero.clips, "as_drawn": clip}, cutout=fit.cutout)
