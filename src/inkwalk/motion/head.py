"""The neck, head and jaw."""

import numpy as np

from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import LEVEL, Path, Y, Z, about, cross, part_way, rotate
from inkwalk.splats import unit

NECK_GIVES = np.radians(70)
"""How far a neck rises to keep the head off the ground, before the head is tipped as well."""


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
    if not posing.depth(anatomy.skull).any():
        return
    away = _away(posing)
    floor = posing.position(head)[:, 1] - posing.lowest(anatomy.skull)
    if (lift := posing.lift_for(necks[0], anatomy.rest[[head]], away, floor)) is not None:
        posing.swing(necks[0], about(cross(away, Y), np.minimum(lift, NECK_GIVES)))
        posing.orient([head], [bearing])
    if posing.depth(anatomy.skull).any():
        lift = posing.lift_for(head, anatomy.flesh.outline(anatomy.skull), away)
        if lift is not None:
            posing.swing(head, about(cross(away, Y), np.minimum(lift, NECK_GIVES)))


def _away(posing: Posing) -> Path:
    """The level direction in which the neck leaves the body."""
    anatomy = posing.anatomy
    onward = posing.position(anatomy.joint["head"]) - posing.position(anatomy.back[0])
    ahead = rotate(about(Y, posing.controls.angle("body", "yaw")), Z)
    return unit(onward * LEVEL + 0.01 * anatomy.leg_length * ahead)
