"""Hair and small marks for unseen fur, copied in patches that follow its lie."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.hero.animals.markings import SAME_FUR, Markings, drawn_by_lot, kinship, waver
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, mix
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.hero.surfaces.sight import Sight
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import blur, ramp

GRAIN = 0.045
"""In the template's units: marks smaller than this are copied, and larger ones inferred."""
RAGGED = 0.018
"""How far the borders between markings and between patches stray."""
NEIGHBOURS = 3
HUE_KEPT = 0.4
"""Of a small mark's own hue, which on other ground would be a colour that the animal lacks."""
FACE_MARKS = 0.45
"""Marks are this faint on the head, where they would be taken for features."""
HAIR = 0.009
"""Marks smaller than this are hairs."""
BOLDEST = (0.16, 1.2)
"""The strongest mark, in log lightness, on a plain coat and on a spotted one."""


@dataclass(frozen=True)
class Exemplar:
    """One photograph's plain fur."""

    sight: Sight
    trust: Float[Array, " vertices"]
    gains: Float[Array, " vertices"]
    fur: Float[Array, "height width"]
    """One on pixels that may be copied anywhere."""
    lie: Float[Array, "vertices 2"]
    """The way that the fur runs in the picture."""

    @cached_property
    def smooth(self) -> Float[Array, "height width 3"]:
        """The fur without its hairs."""
        return blur(self.sight.drawing.small, HAIR * self.sight.drawing.pixels_per_unit)

    @cached_property
    def ground(self) -> Float[Array, "height width 3"]:
        """The fur without its small marks."""
        drawing = self.sight.drawing
        # A median keeps the borders of large markings, which are not to be copied.
        reach = min(round(GRAIN * drawing.pixels_per_unit), 60)
        whole = spread(drawing.small, self.fur > 0.5) if (self.fur > 0.5).any() else drawing.small
        median = cv2.medianBlur((whole * 255).astype(np.uint8), 2 * reach + 3)
        return blur(median / 255, 1.0)


def grained(
    surface: BodySurface,
    flow: Float[Array, "vertices 3"],
    markings: Markings,
    exemplars: list[Exemplar],
    wanted: Int[Array, " some"],
) -> Float[Array, "some 3"]:
    """Colours at the `wanted` fine points."""
    rng = np.random.default_rng(0)
    topology, seeds, points = surface.topology, markings.seeds, surface.fine_points[wanted]
    strayed = points + RAGGED * waver(points, RAGGED, rng)
    gaps, nearest = KDTree(surface.vertices[seeds]).query(strayed, NEIGHBOURS)
    patches = _choose_patches(surface, markings, exemplars, rng)
    frames = np.stack([flow, np.cross(surface.normals, flow)], axis=2)[seeds]
    total, weight = np.zeros((len(points), 3)), np.zeros(len(points))
    for seed, gap in zip(nearest.T, gaps.T, strict=True):
        offsets = np.einsum("pk,pkd->pd", points - surface.vertices[seeds[seed]], frames[seed])
        claim = ((gaps[:, 0] + 1e-4) / (gap + 1e-4)) ** 8
        for index, exemplar in enumerate(exemplars):
            its = np.flatnonzero(patches[seed, 0] == index)
            marks, clean = _marks(exemplar, patches[seed[its], 1], offsets[its], markings.spotted)
            total[its] += marks * (claim[its] * clean)[:, None]
            weight[its] += claim[its] * clean
    boldness = 1 - (1 - FACE_MARKS) * topology.refine(surface.share("head", "ear"))[wanted]
    marks = total * (boldness / (weight + 0.02))[:, None]
    return np.asarray((topology.refine(markings.ground)[wanted] + 0.1) * np.exp(marks) - 0.1)


def _choose_patches(
    surface: BodySurface, markings: Markings, exemplars: list[Exemplar], rng: np.random.Generator
) -> Int[Array, "seeds 2"]:
    """For each seed, a picture and a vertex in it with fur of the same kind and colour."""
    offers, colours = [], []
    for exemplar in exemplars:
        sight, drawing = exemplar.sight, exemplar.sight.drawing
        room = sample(distance_inside(exemplar.fur > 0.5), sight.places) / drawing.pixels_per_unit
        square_on = ramp(sight.normals[:, 2], 0.2, 0.7)
        marked = colour_gap(drawing.small, exemplar.ground) ** 2
        busy = sample(blur(marked, GRAIN * drawing.pixels_per_unit), sight.places)
        # An unusually busy patch holds a crease, a whisker or the corner of a marking.
        usual = np.average(np.sqrt(busy.clip(0)), weights=exemplar.trust + 1e-9) ** 2 + 1e-6
        plain = ramp(room, 0, 1.3 * GRAIN) / (1 + (busy / usual) ** 3)
        offers.append(exemplar.trust * square_on * plain * surface.areas)
        colours.append(sample(exemplar.ground, sight.places) * exemplar.gains[:, None])
    offered = drawn_by_lot(np.ravel(offers), rng)
    pictures, vertices = np.divmod(offered, surface.topology.size)
    features, seeds = markings.features, markings.seeds
    unlike = cdist(markings.ground[seeds], np.array(colours)[pictures, vertices]) / SAME_FUR
    merit = 0.5 * np.log(kinship(features[seeds], features[vertices])) - np.minimum(
        2 * unlike**2, 4
    )
    best = (merit + rng.gumbel(size=merit.shape)).argmax(axis=1)
    return np.column_stack([pictures[best], vertices[best]])


def _marks(
    exemplar: Exemplar, centres: Array, offsets: Array, spotted: float
) -> tuple[Float[Array, "points 3"], Float[Array, " points"]]:
    """The log of the picture over its ground, at offsets along and across the fur from vertices."""
    drawing, places = exemplar.sight.drawing, exemplar.sight.places[:, :2]
    along = exemplar.lie[centres]
    across = along[:, ::-1] * [1, -1]
    pixels = (
        places[centres]
        + (offsets[:, :1] * along + offsets[:, 1:] * across) * drawing.pixels_per_unit
    )
    ground = sample(exemplar.ground, pixels)
    # On a plain coat, all that is larger than hair is shine and shade.
    under = mix(sample(exemplar.smooth, pixels), ground, np.asarray(0.25 + 0.75 * spotted))
    marks = np.log((drawing.colour_at(pixels) + 0.1) / (under + 0.1))
    boldest = BOLDEST[0] + spotted * (BOLDEST[1] - BOLDEST[0])
    marks = boldest * np.tanh(marks / boldest)
    tones = (marks @ LUMA)[:, None]
    strayed = colour_gap(ground, sample(exemplar.ground, places)[centres])
    clean = sample(exemplar.fur, pixels) * ramp(strayed, 1.5 * SAME_FUR, 0.5 * SAME_FUR)
    return tones + HUE_KEPT * (marks - tones), clean
