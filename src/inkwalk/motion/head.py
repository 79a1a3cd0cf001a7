"""The neck, head and jaw."""

import numpy as np

from inkwalk.motion.notation import Track, ease
from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import LEVEL, Path, Y, Z, about, cross, direction, part_way, rotate

NECK_GIVES = np.radians(70)
"""How far a neck rises to keep the head off the ground."""


def pose_head(posing: Posing) -> None:
    """The head keeps its own bearing whatever the back does, and the neck shares the difference."""
    anatomy = posing.anatomy
    head, necks = anatomy.joint["head"], anatomy.neck
    chest, bearing = posing.above(necks[0]), posing.turn("body") @ posing.turn("head")
    for place, neck in enumerate(necks, 1):
        share = place / (len(necks) + 1)
        posing.orient([neck], [part_way(chest, bearing, share) @ posing.turn("neck", 0.5 + share)])
    posing.orient([head], [bearing])
    jaw = posing.turn("jaw")
    if "jaw" in anatomy.joint:
        posing.set_local(anatomy.joint["jaw"], jaw)
    # A head that is rolled over lies on its ears.
    ears = max((anatomy.thickness[ear[0]] for ear in anatomy.ears.values()), default=0.0)
    rolled = ease(1 - np.cos(posing.controls.angle("body", "roll")))
    if (depth := posing.depth(anatomy.skull, rolled * ears / anatomy.leg_length)).any():
        _raise_neck(posing, depth)
        posing.orient([head], [bearing])
    # An animal's chest rises instead, which would leave a lying person afloat.
    if anatomy.arms and posing.depth(anatomy.skull).any():
        away = _away(posing)
        if (lift := posing.lift_for(head, anatomy.flesh.outline(anatomy.skull), away)) is not None:
            posing.swing(head, about(cross(away, Y), np.minimum(lift, NECK_GIVES)))


def _raise_neck(posing: Posing, by: Track) -> None:
    root, away = posing.anatomy.neck[0], _away(posing)
    neck = posing.position(posing.anatomy.joint["head"]) - posing.position(root)
    up, out = neck[:, 1], np.vecdot(neck, away)
    reach = np.maximum(np.hypot(up, out), 1e-9)
    lift = np.arcsin(np.clip((up + by) / reach, -1, 1)) - np.arctan2(up, out)
    lift = posing.soften(np.minimum(lift, NECK_GIVES) * (by > 0))
    posing.swing(root, about(cross(away, Y), lift))


def _away(posing: Posing) -> Path:
    """The level direction in which the neck leaves the body."""
    anatomy = posing.anatomy
    onward = posing.position(anatomy.joint["head"]) - posing.position(anatomy.back[0])
    ahead = rotate(about(Y, posing.controls.angle("body", "yaw")), Z)
    return direction(onward * LEVEL + 0.01 * anatomy.leg_length * ahead)
