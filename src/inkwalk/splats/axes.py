"""Which way is up in a file."""

import re

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError

HALF_TURN_ABOUT_X = np.diag([1.0, -1.0, -1.0])
"""Stands up the customary frame of a PLY, whose axes are right, down and forward."""

USUAL_FRONT = {"y": "z", "-y": "-z", "z": "-y", "-z": "y", "x": "z", "-x": "z"}
"""For each way up, the front that leaves x, or failing that z, where it is."""


def world_from_axes(axes: str) -> Float[Array, "3 3"]:
    """The rotation that stands a file upright, from "UP" or "UP,FRONT", such as "z" or "-y,z"."""
    # A minus sign pasted from a document is often a dash.
    plain = re.sub("[\u2010-\u2015\u2212]", "-", axes.lower()).replace("+", "")
    match = re.fullmatch(r"\s*(-?[xyz])(?:[\s,]+(-?[xyz]))?\s*", plain)
    if match is None:
        raise InkwalkError(
            f"--axes takes the axis that points up and, if you like, the one that the subject"
            f" faces, such as -y or z,-y; not {axes!r}."
        )
    up, front = match[1], match[2] or USUAL_FRONT[match[1]]
    if up[-1] == front[-1]:
        raise InkwalkError(f"--axes {axes} names one axis twice; the front must be square to up.")
    rows = [_direction(up), _direction(front)]
    return np.array([np.cross(rows[0], rows[1]), *rows])


def _direction(name: str) -> Array:
    direction: Array = np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)
    return direction
