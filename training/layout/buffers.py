"""What each pixel of a shot shows, with the wobble of a hand."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.vision.classes import CLASSES, OBJECT_CLASSES
from training.layout.dice import WHITE, Dice
from training.layout.shots import Shot
from training.layout.stage import Material, Solid, cast

GROUND = CLASSES.index("ground")
OBJECTS = [CLASSES.index(name) for name in OBJECT_CLASSES]


@dataclass(frozen=True)
class Buffers:
    """What lies under each pixel."""

    depth: Array
    normal: Array
    position: Array
    solid: Array
    label: Array
    owner: Array
    part: Array
    material: Array
    colour: Array
    solid_axes: Array


def look(shot: Shot, dice: Dice) -> Buffers:
    """Cast the rays, then wobble them as a hand would; leaves and figures wobble most."""
    solids, view = Solid(*map(np.array, zip(*shot.stage.solids, strict=True))), shot.view
    depth, index, normal = cast(solids, view)

    def per_pixel(values: Array, background: object) -> Array:
        return np.concatenate([values, [background]])[index]

    leafy = cv2.dilate(
        (per_pixel(solids.material, 0) == Material.LEAF).astype(np.float32), np.ones((9, 9))
    )
    alive = cv2.blur(
        np.isin(per_pixel(solids.owner, 0), list(shot.stage.figures)).astype(np.float32), (15, 15)
    )
    wobbles = ((dice(0, 1.8), 35), (leafy * dice(2, 5), 5), (alive * dice(0, 2.2), 16))
    rows, columns = (
        axis + sum(amount * dice.noise(depth.shape, size) for amount, size in wobbles)
        for axis in np.indices(depth.shape, np.float32)
    )
    source = (
        rows.round().astype(int).clip(0, view.height - 1),
        columns.round().astype(int).clip(0, view.width - 1),
    )
    depth, index, normal = depth[source], index[source], normal[source]
    rays = np.dstack(
        [columns - view.width / 2, view.centre_y - rows, np.full_like(rows, view.focal)]
    )
    return Buffers(
        depth=depth,
        normal=normal,
        position=(rays @ view.axes.T) * (depth / view.focal)[..., None] + view.eye,
        solid=index,
        label=per_pixel(solids.label, CLASSES.index("wall" if shot.blank else "sky")),
        owner=per_pixel(solids.owner, 0),
        part=per_pixel(solids.part, 0),
        material=per_pixel(solids.material, Material.PLAIN),
        colour=per_pixel(solids.colour, WHITE).astype(np.float32),
        solid_axes=solids.axes,
    )


def edges_of(values: Array) -> Array:
    edges = np.zeros(values.shape, bool)
    edges[1:] |= values[1:] != values[:-1]
    edges[:, 1:] |= values[:, 1:] != values[:, :-1]
    return edges
