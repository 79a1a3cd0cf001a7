"""Hats, glasses, flowers and bows: found or marked, and pinned rigidly to one joint."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from jaxtyping import Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.clouds import clumps, quick_tree
from inkwalk.hero.bind.placing import Placed
from inkwalk.hero.bind.standing import Standing

FREE = -1
LEAST_GAP = 0.004
"""Of the figure's size: glasses stand about twice this far off a person's face."""
ROUGHNESS = 3.0
"""A part stands off by this many times the usual gap, which fur or a loose fit makes larger."""
LEAST_SPLATS = 12
UNLIKE = 0.15
"""A part this different in colour from the skin around it is not a ruff or a longer ear."""
TALL = 0.06
"""Of the figure's size: what stands off this far is an accessory in any colour."""
GROWTHS = 3


@dataclass(frozen=True)
class Pin:
    """The splats within a ball follow one joint. In the finished hero's metres, at rest."""

    joint: str
    centre: tuple[float, float, float]
    radius: float

    @classmethod
    def parse(cls, text: str) -> "Pin":
        joint, _, numbers = text.rpartition(":")
        try:
            x, y, z, radius = map(float, numbers.split(","))
        except ValueError:
            x = y = z = radius = math.nan
        if not (joint and math.isfinite(x + y + z + radius) and radius > 0):
            raise InkwalkError(
                f"--pin takes JOINT:X,Y,Z,RADIUS, such as head:0,0.7,0.4,0.1; not {text!r}."
            )
        return cls(joint.strip(), (x, y, z), radius)

    def __str__(self) -> str:
        numbers = (f"{round(number, 3) + 0:g}" for number in (*self.centre, self.radius))
        return f"{self.joint}:{','.join(numbers)}"


def check_pins(pins: Sequence[Pin], standing: Standing) -> None:
    names = standing.rig.skeleton.names
    for pin in pins:
        if pin.joint not in names:
            raise InkwalkError(f"The rig has no joint {pin.joint!r}. Pin to: {', '.join(names)}.")


def mark(pins: Sequence[Pin], places: Array, standing: Standing, joints: Array) -> None:
    """Sets the `joints` of the splats whose resting `places` are within each pin."""
    for pin in pins:
        inside = np.linalg.norm(places - pin.centre, axis=1) <= pin.radius
        if not inside.any():
            low, high = (",".join(f"{x:.2f}" for x in f(places, axis=0)) for f in (np.min, np.max))
            raise InkwalkError(
                f"No splat lies within the pin {pin}. The hero reaches from {low} to {high}."
            )
        joints[inside] = standing.rig.skeleton.names.index(pin.joint)


def find(placed: Placed, standing: Standing) -> list[tuple[str, Int[Array, " some"]]]:
    """Each part that stands off the head or the neck: its joint, and its splats."""
    gaps, splats, weights = placed.gaps, placed.splats, placed.surface.weights
    on_head = (weights @ standing.part("head"))[placed.spots]
    on_neck = (weights @ standing.part("neck"))[placed.spots] - on_head
    on_features = on_head - (weights @ np.equal(standing.rig.skeleton.names, "head"))[placed.spots]
    clear = max(LEAST_GAP * standing.size, ROUGHNESS * float(np.median(gaps)))
    off, skin = np.flatnonzero(gaps > clear), np.flatnonzero(gaps <= clear)
    if len(off) < LEAST_SPLATS or not {"head", "neck"} <= set(standing.rig.skeleton.names):
        return []
    reach = max(2 * clear, 3 * placed.surface.spacing * np.sqrt(weights.shape[0] / len(gaps)))
    labels = clumps(splats.means[off], reach)
    skin_tree = quick_tree(splats.means[skin])
    found: list[Array] = []
    for label in np.flatnonzero(np.bincount(labels) >= LEAST_SPLATS):
        part = off[labels == label]
        head, neck, peak = on_head[part].mean(), on_neck[part].mean(), gaps[part].max()
        # Ears and jaws seldom lie just where the rig has them, and must stay free to move.
        least = max(1.5 * clear, TALL / 2 * standing.size * (on_features[part].mean() > 0.5))
        if peak < least or not _worn_high(standing, splats.means[part], head + neck):
            continue
        # Far enough to pass over the part's own foot, which stands on the skin.
        some = part[:: len(part) // 200 + 1]
        around = skin_tree.query_ball_point(splats.means[some], gaps[some] + 2 * reach)
        surround = np.median(splats.colours[skin[np.unique(np.concatenate(around)).astype(int)]], 0)
        unlike = np.median(np.linalg.norm(splats.colours[part] - surround, axis=1)) > UNLIKE
        if unlike:
            part = _with_foot(placed, part, reach, surround)
        if unlike or peak > TALL * standing.size:
            touching = [np.isin(other, part).any() for other in found]
            whole = np.unique(np.concatenate([part, *compress(found, touching)]))
            found = [*compress(found, np.logical_not(touching)), whole]
    return [("head" if on_head[part].mean() > 0.5 else "neck", part) for part in found]


def _worn_high(standing: Standing, points: Array, share: float) -> bool:
    """On skin that has this `share` of head and neck, or at the throat, which follows the chest."""
    gaps = np.linalg.norm(standing.rig.skeleton.rest_positions - points.mean(axis=0), axis=1)
    return bool(share > 0.3 or standing.part("neck")[gaps.argmin()])


def _with_foot(placed: Placed, part: Array, reach: float, surround: Array) -> Array:
    """Adds the splats beside the part that have its colours, and not those of the skin."""
    means, colours = placed.splats.means, placed.splats.colours
    margin = GROWTHS * reach
    low, high = means[part].min(axis=0) - margin, means[part].max(axis=0) + margin
    near = np.flatnonzero(((means > low) & (means < high)).all(axis=1))
    for _ in range(GROWTHS):
        near = np.setdiff1d(near, part)
        gaps, nearest = KDTree(means[part]).query(means[near], distance_upper_bound=reach)
        beside, nearest = near[gaps < reach], part[nearest[gaps < reach]]
        to_part = np.linalg.norm(colours[beside] - colours[nearest], axis=1)
        to_skin = np.linalg.norm(colours[beside] - surround, axis=1)
        part = np.concatenate([part, beside[to_part < np.minimum(UNLIKE, to_skin / 2)]])
    return part
