"""How points on a posed body move with each free number of its guess. These are the kernels."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats.triples import cross, dot, plus, set_triple, triple_at

VIEW = 6
YAW, ELEVATION, ROLL, SHIFT_X, SHIFT_Y, LOG_SCALE = range(-VIEW, 0)


class Anchors(NamedTuple):
    """A body's beads, then its landmarks, then its joints."""

    carriers: Int[Array, " anchors"]
    place_growth: Float[Array, "anchors 3 shape"]
    """How its place on the joint that carries it grows with the shape."""
    arm_growth: Float[Array, "anchors 3 shape"]
    moved_by: Int[Array, "joints most"]
    """The slopes' columns of the angles that move each joint, and then -1."""


class Linkage(NamedTuple):
    """The guesses' skeletons, in camera space."""

    joints: Float[Array, "guesses joints 3"]
    rotations: Float[Array, "guesses joints 3 3"]
    places: Float[Array, "guesses anchors 3"]
    twists: Float[Array, "guesses free 6"]
    """For each angle, its axis and the velocity that it gives the origin."""
    joint_growth: Float[Array, "guesses joints 3 shape"]
    shifts: Float[Array, "guesses 3"]


@njit(cache=True, fastmath=True, nogil=True)
def twists_and_growth(
    rows: Array, free: Array, parents: Array, growth: Array, posed: tuple[Array, ...]
) -> tuple[Array, Array]:
    """Those of a `Linkage`. `growth` is that of each joint's offset from its parent."""
    joints, rotations, turns, tilts, shifts = posed
    twists = np.zeros((len(rows), len(free), 6))
    joint_growth = np.zeros((*joints.shape, growth.shape[2]), np.float32)
    for g in range(len(rows)):
        own, places, twist, grown = rotations[g], joints[g], twists[g], joint_growth[g]
        for column, number in enumerate(free):
            joint, angle = divmod(number, 3)
            pivot = triple_at(shifts, g, 0)
            if joint < len(parents):
                pivot = triple_at(places, joint, 0)
                above = own[parents[joint]] if joint else turns[g]
                yaw = rows[g, 3 * joint + 1]
                x, z = np.sin(yaw) * (angle == 2), np.cos(yaw) * (angle == 2)
                for i in range(3):
                    across = above[i, 0] * x + above[i, 1] * (angle == 1) + above[i, 2] * z
                    twist[column, i] = across if angle else own[joint, i, 0]
            elif column == len(free) + YAW:
                twist[column, :3] = turns[g, :, 1]
            elif column == len(free) + ELEVATION:
                twist[column, :3] = tilts[g, :, 0]
            elif column == len(free) + ROLL:
                twist[column, 2] = 1
            set_triple(twist, column, 3, cross(pivot, triple_at(twist, column, 0)))
        for joint in range(len(parents)):
            parent = parents[joint]
            above = own[parent] if joint else turns[g]
            start = triple_at(places, parent, 0) if joint else triple_at(shifts, g, 0)
            link = plus(triple_at(places, joint, 0), start, -1.0)
            if joint:
                for i, s in np.ndindex(3, growth.shape[2]):
                    grown[joint, i, s] = grown[parent, i, s]
            for k in range(3):
                along = dot((above[0, k], above[1, k], above[2, k]), link)
                for i in range(3):
                    step = np.float32(above[i, k] * along)
                    for s in range(growth.shape[2]):
                        grown[joint, i, s] += step * growth[joint, k, s]
    return twists, joint_growth


@njit(cache=True, fastmath=True, nogil=True)
def slopes_of(
    linkage: Linkage, body: Anchors, probes: tuple[Array, Array, Array], scales: Array
) -> Float[Array, "chosen free"]:
    """A row for each probe whose scale is not zero, times that scale."""
    joints, rotations, places, twists, joint_growth, shifts = linkage
    carriers, place_growth, arm_growth, moved_by = body
    anchors, arms, directions = probes
    free, shapes = twists.shape[1], joint_growth.shape[3]
    slopes = np.zeros((np.count_nonzero(scales), free), np.float32)
    row = -1
    by_shape = np.empty(shapes, np.float32)
    for g, p in np.ndindex(scales.shape):
        scale = scales[g, p]
        if scale == 0:
            continue
        row += 1
        anchor = anchors[g, p]
        joint = carriers[anchor]
        way = scale * directions[g, p, 0], scale * directions[g, p, 1], scale * directions[g, p, 2]
        arm = arms[g, p, 0], arms[g, p, 1], arms[g, p, 2]
        place = places[g, anchor, 0], places[g, anchor, 1], places[g, anchor, 2]
        offset = plus(place, (joints[g, joint, 0], joints[g, joint, 1], joints[g, joint, 2]), -1.0)
        by_shape[:] = 0
        for i in range(3):
            axis = rotations[g, joint, 0, i], rotations[g, joint, 1, i], rotations[g, joint, 2, i]
            along, by_joint = dot(axis, way), np.float32(way[i])
            by_place = np.float32(along * dot(axis, offset))
            by_arm = np.float32(along * dot(axis, arm))
            for s in range(shapes):
                by_shape[s] += (
                    by_joint * joint_growth[g, joint, i, s]
                    + by_place * place_growth[anchor, i, s]
                    + by_arm * arm_growth[anchor, i, s]
                )
        for s in range(shapes):
            slopes[row, free - VIEW - shapes + s] = by_shape[s]
        point = plus(place, arm, 1.0)
        moment = cross(point, way)
        for index in range(moved_by.shape[1]):
            column = moved_by[joint, index]
            if column < 0:
                break
            work = 0.0
            for i in range(3):
                work += moment[i] * twists[g, column, i] + way[i] * twists[g, column, 3 + i]
            slopes[row, column] = work
        slopes[row, SHIFT_X], slopes[row, SHIFT_Y] = way[0], way[1]
        slopes[row, LOG_SCALE] = dot(plus(point, triple_at(shifts, g, 0), -1.0), way)
    return slopes
