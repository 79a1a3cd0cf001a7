"""Making a fitted surface agree with the drawn outline."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.rig.clip import Bones
from inkwalk.splats import unit

RIM_FACING = 0.3
"""A vertex is on the rim when its normal leans less than this towards or away from the viewer."""
REACH = 18.0
"""Pixels within which a piece of rim and a piece of outline can be the same edge."""
DIRECTION_WEIGHT = 14.0
"""Pixels that a radian between their directions counts for."""
SWELLING = {"quadruped": (-0.35, 0.55), "biped": (-0.35, 0.35)}
"""How far a limb may shrink or swell, as a share of its radius."""
SLEEVE_RESTRAINT = 0.8
"""What bulges beside an arm is usually a fold, a pack or the trunk."""
STIFFNESS = {"quadruped": 5.0, "biped": 20.0}
"""Clothes fold differently in every pose, so less of their outline belongs to the figure."""
SLIDE_STIFFNESS = 3.0

Edge = tuple[Float[Array, "points 2"], Float[Array, "points 2"]]
"""Pixels along it, and the way out at each."""


@dataclass(frozen=True)
class _Gaps:
    """Between rim vertices, some of them repeated, and the outline."""

    vertices: Int[Array, " gaps"]
    outwards: Float[Array, "gaps 2"]
    lengths: Float[Array, " gaps"]


def meet_outline(
    surface: BodySurface, to_drawn: Bones, drawing: Drawing, shown: Bool[Array, " vertices"]
) -> BodySurface:
    """The surface, swollen or shrunk alike on both sides so that its rim meets the outline."""
    topology, kind = surface.topology, surface.body.kind
    directions = unit(topology.blur(surface.normals, 6))
    least, most = (share * surface.thickness for share in SWELLING[kind])
    most *= 1 - SLEEVE_RESTRAINT * surface.share("arm")
    least = np.maximum(least, np.minimum(surface.spacing - surface.thickness, 0))
    offsets, pushed = np.zeros(topology.size), surface
    for _ in range(2):
        gaps = _gaps(pushed.moved(to_drawn), drawing, shown)
        wanted = offsets[gaps.vertices] + gaps.lengths / drawing.pixels_per_unit
        votes = np.bincount(gaps.vertices, minlength=topology.size)
        totals = np.bincount(gaps.vertices, wanted, topology.size)
        pulls = votes + votes[surface.twins] + 0.04
        offsets = topology.membrane(
            (totals + totals[surface.twins]) / pulls, pulls / STIFFNESS[kind]
        )
        offsets = topology.blur(offsets.clip(least, most), 3)
        pushed = replace(surface, vertices=surface.vertices + offsets[:, None] * directions)
    return pushed


def places_in_drawing(
    drawn: BodySurface, drawing: Drawing, shown: Bool[Array, " vertices"]
) -> Float[Array, "vertices 3"]:
    """Where each vertex takes its colour: its projection, slid to close the gaps that remain."""
    topology = drawn.topology
    gaps = _gaps(drawn, drawing, shown)
    pulls = np.bincount(gaps.vertices, minlength=topology.size) + 0.03
    totals = np.zeros((topology.size, 2))
    np.add.at(totals, gaps.vertices, gaps.outwards * gaps.lengths[:, None])
    places = drawing.pixels(drawn.vertices)
    places[:, :2] += topology.membrane(totals / pulls[:, None], pulls / SLIDE_STIFFNESS)
    return places


def _gaps(drawn: BodySurface, drawing: Drawing, shown: Bool[Array, " vertices"]) -> _Gaps:
    places = drawing.pixels(drawn.vertices)[:, :2]
    on_rim = shown & (np.abs(drawn.normals[:, 2]) < RIM_FACING)
    covered = np.zeros(drawing.mask.shape, np.uint8)
    step = drawn.spacing * drawing.pixels_per_unit
    columns, rows = np.rint(places[shown]).astype(int).clip(0, np.array(covered.shape[::-1]) - 1).T
    covered[rows, columns] = 1
    side = 2 * round(step / 2) + 3
    closed = cv2.morphologyEx(covered, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    rim = np.flatnonzero(on_rim & (sample(distance_inside(closed > 0), places) < step + 1))
    outwards = unit(drawn.normals[rim] * [1, -1, 0])[:, :2]

    edge, edge_outwards = _drawn_edge(drawing)
    ours, theirs = (places[rim], outwards), (edge, edge_outwards)
    of_rim, of_edge = paired_edges(ours, theirs, DIRECTION_WEIGHT, REACH)
    lengths = ((edge[of_edge] - places[rim[of_rim]]) * outwards[of_rim]).sum(axis=1)
    return _Gaps(rim[of_rim], outwards[of_rim], lengths)


def paired_edges(ours: Edge, theirs: Edge, turn: float, reach: float) -> tuple[Array, Array]:
    """Each point of either edge with its nearest of the other. A radian counts for `turn`."""
    here, there = (np.hstack([places, turn * outwards]) for places, outwards in (ours, theirs))
    to_here, from_there = KDTree(here).query(there, distance_upper_bound=reach)
    to_there, from_here = KDTree(there).query(here, distance_upper_bound=reach)
    our = np.r_[from_there[to_here < reach], np.flatnonzero(to_there < reach)]
    return our, np.r_[np.flatnonzero(to_here < reach), from_here[to_there < reach]]


def _drawn_edge(drawing: Drawing) -> Edge:
    """Of the body proper."""
    depth = cv2.GaussianBlur(drawing.depth_inside, (0, 0), 2.0)
    own = drawing.odds("face", "hair", "hat", "prop") < 0.5
    rows, columns = np.nonzero((drawing.depth_inside > 0) & (drawing.depth_inside < 1.2) & own)
    down, right = (slope[rows, columns] for slope in np.gradient(depth))
    return np.column_stack([columns, rows]).astype(float), -unit(np.column_stack([right, down]))
