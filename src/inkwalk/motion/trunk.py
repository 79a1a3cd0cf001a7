"""The trunk: at the height that the action asks for, where legs can carry it, above the ground."""

from collections.abc import Sequence

import numpy as np

from inkwalk.motion.arms import Arm
from inkwalk.motion.legs import Leg
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Path, Posing, X, about, length

Rises = dict[str, Track]
"""How far each girdle is above its rest height, in metres."""

STEEPEST_BACK = np.radians(60)
"""A short, long-legged animal sits perched on its hind legs rather than lean further."""

CARRIED = {"hips": ("hips",), "chest": ("spine", "chest")}
"""The flesh that meets the ground when each girdle comes down."""

ROUNDS = 3
"""Height, tilt and clearance depend on one another, but weakly."""


def pose_trunk_and_legs(
    posing: Posing, legs: Sequence[Leg], arms: Sequence[Arm], key_frame: int
) -> None:
    anatomy = posing.anatomy
    for name in ("spine", "chest"):
        posing.local[:, anatomy.joint[name]] = posing.turn("spine", 1 / 2)
    posing.local[:, 0] = posing.turn("hips")
    posing.update()

    rises = {girdle: np.zeros(posing.frames) for girdle in anatomy.girdles}
    for _ in range(ROUNDS):
        rises = {girdle: _wanted_rise(posing, girdle, rise) for girdle, rise in rises.items()}
        _place(posing, rises)
    if "chest" in rises:
        rises["hips"] += _perch(posing, rises)
        _place(posing, rises)
    for leg in legs:
        leg.step_under(key_frame)
    _sink(posing, rises, legs, arms)
    # Sinking tilts the trunk, which moves the tops of the legs a little.
    _sink(posing, rises, legs, arms=())
    _pose_legs(posing, legs)
    # A person's thighs may be a skirt, which should not hold them off the ground.
    if anatomy.body == "quadruped":
        _rise_on_haunches(posing, rises, legs)


def _sink(posing: Posing, rises: Rises, legs: Sequence[Leg], arms: Sequence[Arm]) -> None:
    """Lowers each girdle until planted feet and reaching hands get to the ground."""
    for girdle in rises:
        needs = [leg.shortfall() for leg in legs if leg.limb.girdle == girdle]
        needs += [arm.shortfall() for arm in arms]
        needed = posing.soften(np.max(needs, axis=0))
        rises[girdle] -= np.minimum(needed, _clearance(posing, girdle))
    _place(posing, rises)


def _rise_on_haunches(posing: Posing, rises: Rises, legs: Sequence[Leg]) -> None:
    """Lifts each girdle until the thighs or elbows folded beneath it are above the ground."""
    for girdle in rises:
        folded = [j for leg in legs if leg.limb.girdle == girdle for j in leg.limb.joints[:2]]
        rises[girdle] += posing.soften(-posing.lowest(folded))
    _place(posing, rises)
    _pose_legs(posing, legs)


def _pose_legs(posing: Posing, legs: Sequence[Leg]) -> None:
    for leg in legs:
        leg.pose()
    posing.update()


def _wanted_rise(posing: Posing, girdle: str, rise: Track) -> Track:
    """Upwards `y` counts leg lengths; downwards it is a share of the way to the ground."""
    y = posing.controls.amount(girdle, "y")
    wanted: Track = y * np.where(
        y > 0, posing.anatomy.leg_length, _clearance(posing, girdle) - rise
    )
    return wanted


def _perch(posing: Posing, rises: Rises) -> Track:
    """How much of their drop the hips must give back for the forelegs to stay straight."""
    chest_at_rest = posing.anatomy.rest[posing.anatomy.girdles["chest"][0], 1]
    dragged_down = chest_at_rest + rises["chest"] - _girdle(posing, "chest")[:, 1]
    given_back: Track = np.minimum(posing.soften(dragged_down), np.maximum(-rises["hips"], 0))
    return given_back


def _clearance(posing: Posing, girdle: str) -> Track:
    return posing.lowest(posing.anatomy.joint[name] for name in CARRIED[girdle])


def _place(posing: Posing, rises: Rises) -> None:
    """Moves the trunk as a whole. With two girdles it tilts to bring each to its height."""
    anatomy = posing.anatomy
    at_rest = {girdle: anatomy.rest[tops].mean(axis=0) for girdle, tops in anatomy.girdles.items()}
    if "chest" in rises:
        back = _girdle(posing, "chest") - _girdle(posing, "hips")
        climb = at_rest["chest"][1] - at_rest["hips"][1] + rises["chest"] - rises["hips"]
        steepest = np.sin(STEEPEST_BACK)
        slope = np.arcsin((climb / length(back * [0, 1, 1])).clip(-steepest, steepest))
        posing.local[:, 0] = (
            about(X, np.arctan2(back[:, 1], back[:, 2]) - slope) @ posing.local[:, 0]
        )
        posing.update()
    moved = {girdle: _girdle(posing, girdle) - at_rest[girdle] for girdle in rises}
    x, z = (anatomy.leg_length * posing.controls.amount("body", axis) for axis in "xz")
    centre = np.mean(list(moved.values()), axis=0)
    shift = np.column_stack(
        [x - centre[:, 0], rises["hips"] - moved["hips"][:, 1], z - centre[:, 2]]
    )
    posing.root += shift
    posing.bones[..., 3] += shift[:, None]


def _girdle(posing: Posing, girdle: str) -> Path:
    middle: Path = np.mean([posing.position(top) for top in posing.anatomy.girdles[girdle]], axis=0)
    return middle
