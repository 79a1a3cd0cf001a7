"""Drawn water: it lies flat as the ground does, and nobody walks on it."""

import cv2
import numpy as np
import shapely

from inkwalk.arrays import Mask
from inkwalk.ink.rasters import Points, blur, grow, shrink
from inkwalk.schema import Thing
from inkwalk.world.survey.perspective import Perspective

SMALLEST = 0.3
"""Square metres. A smaller puddle can be stepped over."""
FORD = 0.75
"""Half the width of the way that is left from the start to a figure drawn in the water."""


def shorelines(water: Mask, hidden: Mask, view: Perspective) -> list[Points]:
    """As x and z. Water goes on behind what is `hidden`, where there is water either side."""
    reach = 0.04 * np.sqrt(water.size)
    water = water | (shrink(grow(water, reach), reach) & hidden)
    wet = (blur(water, 4) > 0.5) & view.ground_mask()
    shores = []
    for contour in cv2.findContours(wet.astype(np.uint8), cv2.RETR_EXTERNAL, 1)[0]:
        pixels = cv2.approxPolyDP(contour, 3, True).reshape(-1, 2) + 0.5
        shore = view.unproject(pixels, view.ground_depth(pixels[:, 1]))[:, ::2]
        if len(shore) > 2 and cv2.contourArea(shore.astype(np.float32)) > SMALLEST:
            shores.append(shore)
    return shores


def pools(shores: list[Points], label: str, waders: list[Points]) -> list[tuple[Thing, Points]]:
    """Each with its outline. `waders` are where figures stand, who must be reached."""
    wet = shapely.union_all([shapely.Polygon(shore).buffer(0) for shore in shores])
    for spot in waders:
        if wet.distance(shapely.Point(spot)) < FORD / 2:
            wet = wet.difference(shapely.LineString([(0, 0), spot]).buffer(FORD))
    found = []
    for pool in shapely.get_parts(wet):
        if pool.area > SMALLEST:
            (x, z), edge = shapely.maximum_inscribed_circle(pool, 0.05).coords
            radius = float(np.hypot(edge[0] - x, edge[1] - z))
            thing = Thing(
                kind="water", label=label or "water", position=(x, 0, z), radius=radius, height=0
            )
            found.append((thing, np.array(pool.exterior.coords[:-1])))
    return found
