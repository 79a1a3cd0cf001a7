"""From fitted pictures to a painted animal."""

from collections.abc import Sequence

import numpy as np

from inkwalk.hero.animal_face import with_animal_face
from inkwalk.hero.body import Pose
from inkwalk.hero.drawing import Drawing
from inkwalk.hero.figurine import Figurine, Painted, Sitting
from inkwalk.hero.fitted import Fit
from inkwalk.hero.painting import FACE_ATTENTION, shape_and_paint
from inkwalk.hero.surface import BEAD_DENSITY, body_surface, bones_between
from inkwalk.rig.clip import composed
from inkwalk.rig.skeleton import QUADRUPED_EARS, Skeleton

ANIMAL_HEIGHT = 0.7
LONGEST_ANIMAL = 1.3
"""In metres, nose to rump: a low, long animal is not scaled up to a dog's height."""
ANIMAL_VERTICES = 17_000


def sculpt_animal(fits: Sequence[Fit]) -> Figurine:
    drawing = Drawing(fits[0])
    fit, body = drawing.fit, drawing.fit.body
    pose = _ears_hanging(fit)
    standing = body.pose(fit.shape, pose)
    apart = pose + body.angles({"left_shoulder": (0, 0, 0.12), "left_hip": (0, 0, 0.12)})
    tail = [name.startswith("tail") for name in body.joint_names]
    apart[tail] = body.rest_pose[tail]
    built = body.pose(fit.shape, apart, density=BEAD_DENSITY)
    surface = body_surface(body, built, ANIMAL_VERTICES)
    surface, colours, sight, to_drawn = shape_and_paint(surface, built, drawing, {})
    colours = with_animal_face(surface, built, colours, sight, drawing)

    attention = 1 + FACE_ATTENTION * surface.share("head")
    surface = surface.moved(bones_between(built, standing))
    _, tall, long = np.ptp(surface.vertices[surface.share("tail", "ear") < 0.5], axis=0)
    height = min(ANIMAL_HEIGHT, LONGEST_ANIMAL * tall / long)
    skeleton = Skeleton(body.joint_names, body.parents, standing.joint_positions)
    sitting = Sitting(fit.cutout, fit.view, composed(to_drawn, bones_between(standing, built)))
    pieces = [Painted(surface, colours, attention)]
    return Figurine(body.kind, skeleton, pieces, height, drawing.ink, sitting)


def _ears_hanging(fit: Fit) -> Pose:
    """The standing pose. Ears that droop at all hang down, however they swing in the picture."""
    body, pose = fit.body, fit.standing_pose
    ears = [body.joint_names.index(ear) for ear in QUADRUPED_EARS.values()]
    if body.pose(fit.shape, pose).joint_rotations[ears[0], 1, 1] < 0:
        pose[ears] += 0.8 * (body.rest_pose[ears] - pose[ears])
    return pose
