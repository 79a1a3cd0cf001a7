"""Finds, in a motion that does not say so, when each foot is on the ground."""

import numpy as np
from jaxtyping import Bool, Float
from scipy import ndimage

from inkwalk.arrays import Array, Vector
from inkwalk.motion.turns import LEVEL, Path, length

Feet = Float[Array, "frames feet 3"]
Contacts = Bool[Array, "frames feet"]

LOW = 0.1
"""In leg lengths above the least height at which a foot is usually seen."""
STILL = 0.4
"""In leg lengths a second: what a captured foot seems to do while it stands."""
LAGGING = 0.4
"""Of the body's speed. A swinging foot goes faster than the body, and a rolling one far slower."""
BRIEFEST = 0.04
"""In seconds. A shorter contact, or gap in one, is noise."""
SLOWEST_GAIT = 0.15
"""In leg lengths a second."""


def find_contacts(feet: Feet, body: Path, fps: float, leg_length: float) -> Contacts:
    """The ground stands still, and is level."""
    speeds, pace = (length(np.gradient(path, axis=0)) * fps for path in (feet, body * LEVEL))
    slow = speeds < np.maximum(STILL * leg_length, LAGGING * pace)[:, None]
    frames = max(round(BRIEFEST * fps), 1) | 1
    contacts: Array = ndimage.median_filter(slow & _low(feet, leg_length, LOW), (frames, 1))
    return contacts


def treadmill(feet: Feet, fps: float, leg_length: float) -> Vector:
    """The speed along +Z with which a figure that steps on the spot would travel."""
    velocities = np.diff(feet, axis=0) * fps
    lowest = _low(feet, leg_length, LOW / 3)
    down = velocities[lowest[1:] & lowest[:-1], 2]
    speed = -np.median(down) if len(down) else 0.0
    travel: Vector = np.array([0, 0, speed * (abs(speed) > SLOWEST_GAIT * leg_length)])
    return travel


def _low(feet: Feet, leg_length: float, margin: float) -> Contacts:
    heights = feet[..., 1]
    floors = np.quantile(heights, 0.08, axis=0)
    # A foot that is never put down has no floor of its own.
    floors = np.minimum(floors, floors.min() + LOW * leg_length)
    low: Array = heights < floors + margin * leg_length
    return low
