"""From a body's angles to its joints, for any number of poses at once."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.motion.turns import broadcasting
from inkwalk.splats.triples import column_at, dot, triple_at


def rotation_matrices(angles: Float[Array, "*batch 3"]) -> Float[Array, "*batch 3 3"]:
    """Pitch about X, then roll about Z, then yaw about Y."""
    cx, cy, cz = np.moveaxis(np.cos(angles), -1, 0)
    sx, sy, sz = np.moveaxis(np.sin(angles), -1, 0)
    entries = [
        *(cy * cz, sy * sx - cy * sz * cx, sy * cx + cy * sz * sx),
        *(sz, cz * cx, -cz * sx),
        *(-sy * cz, cy * sx + sy * sz * cx, cy * cx - sy * sz * sx),
    ]
    return np.stack(entries, axis=-1).reshape(*angles.shape, 3)


@broadcasting("f8[:,:,:], f8[:,:], i8[:], f8[:,:,:], f8[:,:]", "(j,n,n),(j,n),(j)->(j,n,n),(j,n)")
def chained(local: Array, offsets: Array, parents: Array, rotations: Array, places: Array) -> None:
    """chained(local, offsets, parents): each joint's rotation and place."""
    rotations[0], places[0] = local[0], offsets[0]
    for joint in range(1, len(parents)):
        for row in range(3):
            above = triple_at(rotations[parents[joint]], row, 0)
            places[joint, row] = places[parents[joint], row] + dot(
                above, triple_at(offsets, joint, 0)
            )
            for k in range(3):
                rotations[joint, row, k] = dot(above, column_at(local, joint, k))


@broadcasting("f8[:,:,:], f8[:,:], i8[:], f8[:,:], f8[:,:]", "(j,n,n),(j,n),(p),(p,n)->(p,n)")
def carried(rotations: Array, places: Array, joints: Array, offsets: Array, points: Array) -> None:
    """carried(rotations, places, joints, offsets): points at these offsets from these joints."""
    for point, joint in enumerate(joints):
        for row in range(3):
            step = dot(triple_at(rotations[joint], row, 0), triple_at(offsets, point, 0))
            points[point, row] = places[joint, row] + step
