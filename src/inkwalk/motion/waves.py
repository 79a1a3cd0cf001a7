"""A looping clip in which each bone swings to a sine wave of its own."""

import math
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.motion.baking import FRAMES_A_SECOND
from inkwalk.rig.clip import Clip
from inkwalk.rig.skeleton import Skeleton

FRAMES_A_CYCLE = 32
"""Straight lines between this many frames stay within 0.5% of a sine."""
DETUNING = 0.005
"""The share by which a frequency may be changed, so that the loop closes sooner."""
MOST_FRAMES = 20_000


@dataclass(frozen=True)
class Waves:
    """A bone turns by amplitude · sin(360° · frequency · seconds + phase), on top of its parent."""

    frequencies: Float[Array, " bones"]
    """In cycles a second. At 0 the bone holds still, at the angle that its phase gives."""
    phases: Float[Array, " bones"]
    """In degrees."""
    amplitudes: Float[Array, " bones"]
    """In degrees."""
    axes: Float[Array, "bones 3"]
    """Unit vectors in the rest pose."""


def bake_waves(skeleton: Skeleton, waves: Waves) -> Clip:
    seconds = loop_seconds(waves.frequencies)
    cycles = np.rint(waves.frequencies * seconds)
    steps = max(seconds * FRAMES_A_SECOND, cycles.max() * FRAMES_A_CYCLE)
    if steps > MOST_FRAMES:
        raise InkwalkError(
            f"These frequencies take {steps:,.0f} frames to repeat together. "
            "Choose simple multiples of one, such as 0.5,1,1.5."
        )
    steps = math.ceil(steps)
    turns = np.outer(np.arange(steps + 1) % steps / steps, cycles)
    angles = np.radians(waves.amplitudes) * np.sin(2 * np.pi * turns + np.radians(waves.phases))
    quats = Rotation.from_rotvec((angles[..., None] * waves.axes).reshape(-1, 3)).as_quat()
    most_bent = int(np.abs(angles[:, 1:].sum(axis=1)).argmax())
    return Clip(
        fps=steps / seconds,
        rotations_xyzw=quats.reshape(steps + 1, -1, 4).astype(np.float32),
        root_positions=np.tile(skeleton.rest_positions[0], (steps + 1, 1)),
        loop=True,
        contact=most_bent * seconds / steps,
    )


def loop_seconds(frequencies: Float[Array, " bones"]) -> float:
    """The shortest time that holds a whole number of cycles of each, give or take `DETUNING`."""
    moving = frequencies[frequencies > 0]
    if not len(moving):
        return 1.0
    # With this many cycles of the slowest, rounding to whole ones is always within the limit.
    lengths = np.arange(1, math.ceil(0.5 / DETUNING) + 2) / moving.min()
    cycles = np.outer(lengths, moving)
    closes = (np.abs(np.rint(cycles) - cycles) <= DETUNING * cycles).all(axis=1)
    return float(lengths[closes.argmax()])
