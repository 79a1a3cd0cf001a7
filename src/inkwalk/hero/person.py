"""From fitted pictures to a painted person."""

from collections.abc import Sequence

import numpy as np

from inkwalk.hero.body import Pose, Posed
from inkwalk.hero.drawing import Drawing
from inkwalk.hero.figurine import Figurine, Painted, Sitting
from inkwalk.hero.fitted import Fit
from inkwalk.hero.head import shape_head
from inkwalk.hero.head_view import HeadView, view_head
from inkwalk.hero.painting import FACE_ATTENTION, shape_and_paint
from inkwalk.hero.portrait import paint_head
from inkwalk.hero.surface import BEAD_DENSITY, BodySurface, Surface, body_surface, bones_between
from inkwalk.rig.clip import composed, move_points
from inkwalk.rig.skeleton import Skeleton

HEIGHT_BY_HEADS = ((3.0, 7.0), (1.15, 1.68))
"""A person three heads tall is a child; at seven heads, an adult."""
PERSON_VERTICES = 12_000
"""The head is a mesh of its own."""
STICK = 0.033
"""The radius, in the template's units, below which a limb is a line."""
NARROWEST_HANDS, NARROWEST_HIPS = 0.2, 0.07
"""From the midline. A thinner body holds its limbs out, or they would merge into one stroke."""
SMALLEST_HEAD = 0.072
"""Its radius over the height of the neck. Tall figures are drawn with less, but look pinheaded."""
CHIN_ABOVE_JOINT = (-0.045, -0.01)
"""The range for the chin's height over the head joint: no gap, and no sinking into the chest."""


def sculpt_person(fits: Sequence[Fit]) -> Figurine:
    drawing = Drawing(fits[0])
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
    surface, colours, _, to_drawn = shape_and_paint(surface, built, drawing, {"skin": skin})
    standing = body.pose(fit.shape, _limbs_clear(fit, surface, built))
    surface = surface.moved(bones_between(built, standing))

    head, height = _head_on(standing, view, drawing)
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    bones, joint = (
        composed(to_drawn, bones_between(standing, built)),
        body.joint_names.index("head"),
    )
    place = move_points(bones[joint], standing.joint_positions[joint])
    turn = view.camera_from_head @ standing.joint_rotations[joint].T
    bones[joint] = np.column_stack([turn, place - turn @ standing.joint_positions[joint]])
    sitting = Sitting(fit.cutout, fit.view, bones)
    pieces = [Painted(surface, colours), head]
    return Figurine(body.kind, skeleton, pieces, height, drawing.ink, sitting)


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
