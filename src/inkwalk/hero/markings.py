"""The coat where no photograph shows it, made up from where one does."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.hero.drawing import distance_inside, sample
from inkwalk.hero.medium import blur_within
from inkwalk.hero.sight import Sight
from inkwalk.hero.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

ZONES = (("muzzle", "left_lip", "right_lip", "nose", "jaw"), ("skull", "left_cheek", "right_cheek"),
         ("ear",), ("torso",), ("foreleg",), ("hind_leg",), ("tail",))  # fmt: skip
KINSHIP = np.array(
    [
        [1, 0.05, 1e-4, 1e-3, 1e-4, 1e-4, 1e-5],
        [0.01, 1, 0.03, 0.3, 0.01, 0.01, 1e-3],
        [1e-4, 0.02, 1, 0.005, 1e-4, 1e-4, 1e-4],
        [1e-5, 0.03, 0.005, 1, 0.3, 0.5, 0.05],
        [1e-5, 0.002, 1e-4, 0.15, 1, 0.5, 0.01],
        [1e-5, 0.002, 1e-4, 0.3, 0.6, 1, 0.05],
        [1e-5, 0.02, 0.01, 1, 0.05, 0.3, 3],
    ],
    np.float32,
)
"""How much a zone (row) is likely to look like another (column)."""
DORSAL_REACH = 0.17
WITNESSES, SEEDS = 700, 1100
SAME_FUR = 0.16
"""Colours further apart than this are different markings, and are not averaged."""
PRIOR_PULL = 0.25
"""At a seed. Seen colour runs on for about six edges before the likeliest one takes over."""
GRAIN = 0.045
"""In the template's units: marks smaller than this are copied, and larger ones inferred."""
RAGGED = 0.018
"""How far the borders between markings and between patches stray."""
NEIGHBOURS = 3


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
    def ground(self) -> Float[Array, "height width 3"]:
        """The fur without its small marks."""
        drawing = self.sight.drawing
        logs = blur_within(np.log(drawing.small + 0.05), self.fur, GRAIN * drawing.pixels_per_unit)
        return np.asarray(np.exp(logs) - 0.05, np.float32)


def dorsality(surface: BodySurface) -> Float[Array, " vertices"]:
    """Zero on chest, belly and paws, and one on the back. Most coats follow this."""
    _, up, ahead = unit(surface.topology.blur(surface.normals, 8)).T
    heights = surface.vertices[:, 1] - surface.vertices[:, 1].min()
    back = np.percentile(heights[surface.share("belly", "rump") > 0.5], 95)
    trunk = 0.62 + 0.42 * up - 0.6 * ahead.clip(0) + 0.2 * surface.share("neck") * (-ahead).clip(0)
    values = (
        surface.share("torso") * trunk.clip(0, 1)
        + surface.share("foreleg", "hind_leg")
        * ramp(heights / back, 0.3, 1.1)
        * trunk.clip(0.2, 1)
        * 1.3
        + surface.share("head") * (0.68 + 0.5 * up - 0.25 * ahead).clip(0, 1)
        + 0.9 * surface.share("ear", "tail")
    )
    return surface.topology.blur(values.clip(0, 1), 4)


def made_up_coat(
    surface: BodySurface,
    flow: Float[Array, "vertices 3"],
    exemplars: list[Exemplar],
    seen: Float[Array, "vertices 3"],
    trust: Float[Array, " vertices"],
    wanted: Int[Array, " some"],
) -> Float[Array, "some 3"]:
    """Colours at the `wanted` fine points. `seen` is what the pictures show, as far as `trust`."""
    rng = np.random.default_rng(0)
    topology, features = surface.topology, _features(surface)
    seeds = _scattered(surface, SEEDS)
    witnesses = rng.choice(topology.size, WITNESSES, p=_odds(trust * surface.areas))
    kinship = _kinship(features[seeds], features[witnesses])
    likeliest = np.zeros_like(seen)
    likeliest[seeds] = _likeliest(kinship, topology.spread(seen, trust, 2)[witnesses])
    pulls = np.zeros(topology.size)
    pulls[seeds] = PRIOR_PULL * (1 - trust[seeds])
    totals = pulls + trust + 1e-9
    ground = topology.membrane(
        (likeliest * pulls[:, None] + seen * trust[:, None]) / totals[:, None], totals
    )

    points = surface.fine_points[wanted]
    strayed = points + RAGGED * _noise(points, rng)
    gaps, nearest = KDTree(surface.vertices[seeds]).query(strayed, NEIGHBOURS)
    patches = _choose_patches(surface, exemplars, features, seeds, ground[seeds], rng)
    frames = np.stack([flow, np.cross(surface.normals, flow)], axis=2)[seeds]
    total, weight = np.zeros((len(points), 3)), np.zeros(len(points))
    for seed, gap in zip(nearest.T, gaps.T, strict=True):
        offsets = np.einsum("pk,pkd->pd", points - surface.vertices[seeds[seed]], frames[seed])
        claim = ((gaps[:, 0] + 1e-4) / (gap + 1e-4)) ** 8
        for index, exemplar in enumerate(exemplars):
            its = np.flatnonzero(patches[seed, 0] == index)
            marks, clean = _marks(exemplar, patches[seed[its], 1], offsets[its])
            total[its] += marks * (claim[its] * clean)[:, None]
            weight[its] += claim[its] * clean
    marks = total / (weight[:, None] + 1e-3)
    return np.asarray((topology.refine(ground)[wanted] + 0.05) * np.exp(marks) - 0.05)


def _features(surface: BodySurface) -> Float[Array, "vertices 11"]:
    """The place on either side, the dorsality, and the share in each zone."""
    x, y, z = surface.vertices.T
    zones = [surface.share(*zone) for zone in ZONES]
    return np.column_stack([np.abs(x), y, z, dorsality(surface), *zones]).astype(np.float32)


def _kinship(ours: Array, theirs: Array) -> Float[Array, "ours theirs"]:
    """How likely each of our places is to wear the fur of each of theirs."""
    apart = cdist(ours[:, :3], theirs[:, :3], "sqeuclidean")
    level = 1 + ((ours[:, 3:4] - theirs[:, 3]) / DORSAL_REACH) ** 2
    return np.asarray(ours[:, 4:] @ KINSHIP @ theirs[:, 4:].T / (level**3 * (apart + 0.02)) + 1e-12)


def _likeliest(kinship: Array, colours: Float[Array, "theirs 3"]) -> Float[Array, "ours 3"]:
    """Nearer the commonest colour than the mean: black and white do not make a grey dog."""
    alike = np.exp(-cdist(colours, colours, "sqeuclidean") / (2 * SAME_FUR**2))
    support = kinship @ alike
    votes = kinship * (support / support.max(axis=1, keepdims=True)) ** 2
    return np.asarray(votes @ colours / votes.sum(axis=1, keepdims=True))


def _choose_patches(
    surface: BodySurface,
    exemplars: list[Exemplar],
    features: Array,
    seeds: Array,
    ground: Float[Array, "seeds 3"],
    rng: np.random.Generator,
) -> Int[Array, "seeds 2"]:
    """For each seed, a picture and a vertex in it with fur of the same kind and colour."""
    offers, colours = [], []
    for exemplar in exemplars:
        sight, drawing = exemplar.sight, exemplar.sight.drawing
        room = sample(distance_inside(exemplar.fur > 0.5), sight.places) / drawing.pixels_per_unit
        square_on = ramp(sight.normals[:, 2], 0.2, 0.7)
        offers.append(exemplar.trust * square_on * ramp(room, 0, 1.3 * GRAIN) * surface.areas)
        colours.append(sample(exemplar.ground, sight.places) * exemplar.gains[:, None])
    offered = rng.choice(np.size(offers), WITNESSES, p=_odds(np.ravel(offers)))
    pictures, vertices = np.divmod(offered, surface.topology.size)
    unlike = cdist(ground, np.array(colours)[pictures, vertices], "sqeuclidean") / SAME_FUR**2
    merit = np.log(_kinship(features[seeds], features[vertices])) - 2 * unlike
    best = (merit + rng.gumbel(size=merit.shape)).argmax(axis=1)
    return np.column_stack([pictures[best], vertices[best]])


def _marks(
    exemplar: Exemplar, centres: Array, offsets: Array
) -> tuple[Float[Array, "points 3"], Float[Array, " points"]]:
    """The log of the picture over its ground, at offsets along and across the fur from vertices."""
    drawing, places = exemplar.sight.drawing, exemplar.sight.places[:, :2]
    along = exemplar.lie[centres]
    across = along[:, ::-1] * [1, -1]
    pixels = (
        places[centres]
        + (offsets[:, :1] * along + offsets[:, 1:] * across) * drawing.pixels_per_unit
    )
    marks = np.log((drawing.colour_at(pixels) + 0.05) / (sample(exemplar.ground, pixels) + 0.05))
    return marks, sample(exemplar.fur, pixels)


def _scattered(surface: BodySurface, count: int) -> Int[Array, " seeds"]:
    """About `count` vertices, one in each cell of a grid."""
    cell = np.sqrt(1.4 * surface.areas.sum() / count)
    order = np.random.default_rng(0).permutation(surface.topology.size)
    cells = (
        np.floor(surface.vertices[order] / cell) @ [1, 1e3, 1e6]
        + 0.5 * (surface.share("jaw") > 0.5)[order]
    )
    return order[np.unique(cells, return_index=True)[1]]


def _noise(points: Array, rng: np.random.Generator) -> Float[Array, "points 3"]:
    waves = (rng.normal(size=(3, 9)) * 1.2 / RAGGED).astype(np.float32)
    return np.asarray(np.sin(points @ waves).reshape(-1, 3, 3).sum(axis=2) / 1.7)


def _odds(weights: Array) -> Array:
    weights = weights.clip(0).astype(float) + 1e-12
    return np.asarray(weights / weights.sum())
