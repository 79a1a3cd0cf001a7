"""Finds the stride in a long take that repeats best."""

import numpy as np

from inkwalk.motion.capture import Capture
from inkwalk.motion.turns import Y, about, length, rotate

SHORTEST, LONGEST = 0.25, 2.5
"""In seconds: from a small dog's gallop to a stroll."""
AHEAD = 0.1
"""In seconds. Poses are compared with where they are heading, so that directions agree too."""
CLOSES = 0.3
"""A loop's ends differ by less than this share of how far its poses stray from them."""
LIVELY = 0.1
"""In leg lengths. Poses that stray less than this are a figure standing still."""
VEERING = 0.3
"""What a radian of turning costs, beside the share by which the ends differ."""
NEARLY = 0.06
"""A loop that closes this much worse than the best is preferred if it is shorter."""


def find_loop(capture: Capture) -> slice | None:
    """The frames of one cycle, both ends included, in a take that is two cycles long or more."""
    anatomy, frames = capture.anatomy, len(capture.bones)
    limbs = [limb.joints[-1] for limb in anatomy.legs + anatomy.arms]
    ends = np.stack([capture.position(joint) for joint in limbs], axis=1) - capture.centre[:, None]
    poses = rotate(about(Y, -capture.heading)[:, None], ends).reshape(frames, -1)
    poses = np.hstack([poses, np.asarray(np.gradient(poses, axis=0)) * capture.fps * AHEAD])
    poses /= anatomy.leg_length * np.sqrt(len(limbs))

    strayed, found = np.zeros(frames), []
    for steps in range(1, min(round(LONGEST * capture.fps), frames // 2) + 1):
        gaps = length(poses[steps:] - poses[:-steps])
        strayed = np.maximum(strayed[: len(gaps)], gaps)
        costs = np.where(strayed > LIVELY, gaps / np.maximum(strayed, LIVELY), np.inf)
        costs += VEERING * np.abs(capture.heading[steps:] - capture.heading[:-steps])
        if steps >= SHORTEST * capture.fps and costs.min() < CLOSES:
            found.append((float(costs.min()), int(costs.argmin()), steps))
    if not found:
        return None
    shortest = next(steps for cost, _, steps in found if cost <= min(found)[0] + NEARLY)
    _, start, steps = min(each for each in found if each[2] < 1.5 * shortest)
    return slice(start, start + steps + 1)
