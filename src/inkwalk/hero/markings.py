"""The coat where no photograph shows it, made up from where one does."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.hero.drawing import LUMA, colour_gap, commonest_colour, distance_inside, sample
from inkwalk.hero.mesh import mix
from inkwalk.hero.sight import Sight
from inkwalk.hero.surface import BodySurface
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import blur, ramp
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
        [1e-5, 0.02, 0.3, 1, 0.05, 0.3, 3],
    ],
    np.float32,
)
"""How much a zone (row) is likely to look like another (column)."""
DORSAL_REACH = 0.17
WITNESSES, SEEDS = 700, 1100
SAME_FUR = 0.16
"""Colours further apart than this are different markings, and are not averaged."""
SHADE_OF = 0.24
ONE_COLOUR = (0.55, 0.7)
"""The share of a coat that is shades of its main colour."""
PRIOR_PULL = 0.25
"""At a seed. Seen colour runs on for about six edges before the likeliest one takes over."""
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
BOLDEST = (0.16, 1.2)
"""The strongest mark, in log lightness, on a plain coat and on a spotted one."""
BLOTCH = 0.07
SPOTTED = (0.115, 0.18)
"""How much neighbouring fur on the trunk differs: from shading to patches."""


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


def socks(surface: BodySurface) -> Float[Array, " vertices"]:
    """The legs below elbow and knee."""
    heights = surface.vertices[:, 1]
    return np.asarray(
        surface.share("foreleg", "hind_leg") * ramp(heights / heights.min(), 0.3, 0.6)
    )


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
    colours = topology.spread(seen, trust, 1)[witnesses]
    likeliest, pulls = np.zeros_like(seen), np.zeros(topology.size)
    likeliest[seeds], pulls[seeds] = (
        _likeliest(kinship, colours, features[seeds, 4:7].sum(axis=1)),
        PRIOR_PULL * (1 - trust[seeds]),
    )
    pulls *= 1 - 0.85 * surface.share("head")  # A face's markings run on from where they show.
    totals = pulls + trust + 1e-9
    ground = topology.membrane(
        (likeliest * pulls[:, None] + seen * trust[:, None]) / totals[:, None], totals
    )
    trunk = surface.share("torso", "hind_leg", "tail")
    spotted = _spottedness(features[witnesses], trunk[seeds] @ unit(kinship), colours)
    tree = KDTree(surface.vertices[seeds])
    luck = _noise(surface.vertices * [1, 0.7, 1], BLOTCH, rng).sum(axis=1)
    blotches = _ranked(
        kinship, colours, tree.query(surface.vertices)[1], 0.5 + 0.38 * np.tanh(luck)
    )
    unseen = ramp(topology.blur(trust, 6), 0.5, 0.1)
    ground = mix(ground, topology.blur(blotches, 1), trunk * unseen * spotted)

    points = surface.fine_points[wanted]
    strayed = points + RAGGED * _noise(points, RAGGED, rng)
    gaps, nearest = tree.query(strayed, NEIGHBOURS)
    patches = _choose_patches(surface, exemplars, features, seeds, ground[seeds], rng)
    frames = np.stack([flow, np.cross(surface.normals, flow)], axis=2)[seeds]
    total, weight = np.zeros((len(points), 3)), np.zeros(len(points))
    for seed, gap in zip(nearest.T, gaps.T, strict=True):
        offsets = np.einsum("pk,pkd->pd", points - surface.vertices[seeds[seed]], frames[seed])
        claim = ((gaps[:, 0] + 1e-4) / (gap + 1e-4)) ** 8
        for index, exemplar in enumerate(exemplars):
            its = np.flatnonzero(patches[seed, 0] == index)
            marks, clean = _marks(exemplar, patches[seed[its], 1], offsets[its], spotted)
            total[its] += marks * (claim[its] * clean)[:, None]
            weight[its] += claim[its] * clean
    boldness = 1 - (1 - FACE_MARKS) * topology.refine(surface.share("head", "ear"))[wanted]
    marks = total * (boldness / (weight + 0.02))[:, None]
    return np.asarray((topology.refine(ground)[wanted] + 0.1) * np.exp(marks) - 0.1)


def _features(surface: BodySurface) -> Float[Array, "vertices 11"]:
    """The place on either side, the dorsality, and the share in each zone."""
    x, y, z = surface.vertices.T
    # Socks come in sets, so below the elbow it does not matter which leg a place is on.
    z = z * (1 - socks(surface))
    zones = [surface.share(*zone) for zone in ZONES]
    return np.column_stack([np.abs(x), y, z, dorsality(surface), *zones]).astype(np.float32)


def _kinship(ours: Array, theirs: Array) -> Float[Array, "ours theirs"]:
    """How likely each of our places is to wear the fur of each of theirs."""
    apart = cdist(ours[:, :3], theirs[:, :3], "sqeuclidean")
    level = 1 + ((ours[:, 3:4] - theirs[:, 3]) / DORSAL_REACH) ** 2
    return np.asarray(ours[:, 4:] @ KINSHIP @ theirs[:, 4:].T / (level**3 * (apart + 0.02)) + 1e-12)


def _likeliest(
    kinship: Array, colours: Float[Array, "theirs 3"], on_head: Array
) -> Float[Array, "ours 3"]:
    """Nearer the commonest colour than the mean: black and white do not make a grey dog."""
    alike = np.exp(-cdist(colours, colours, "sqeuclidean") / (2 * SAME_FUR**2))
    support = kinship @ alike
    votes = kinship * (support / support.max(axis=1, keepdims=True)) ** 3
    likeliest = votes @ colours / votes.sum(axis=1, keepdims=True)
    # On a coat of one colour, a shade of it is a light that was not taken out.
    main = commonest_colour(colours, 0.1 + np.ptp(colours, axis=1))
    plain = ramp(np.mean(colour_gap(colours, main) < SHADE_OF), *ONE_COLOUR)
    shade = ramp(colour_gap(likeliest, main), 1.6 * SHADE_OF, SHADE_OF)
    return mix(likeliest, main, 0.75 * plain * shade * (1 - on_head))


def _ranked(
    kinship: Array, colours: Array, rows: Int[Array, " points"], ranks: Float[Array, " points"]
) -> Float[Array, "points 3"]:
    """The colour at a rank of lightness among kindred fur. Ranks that wander make patches."""
    order = np.argsort(colours @ LUMA)
    totals = np.cumsum(kinship[:, order], axis=1)
    rising = totals / totals[:, -1:] + np.arange(len(totals))[:, None]
    return np.asarray(colours[order][np.searchsorted(rising.ravel(), rows + ranks) % len(order)])


def _spottedness(features: Array, weights: Array, colours: Float[Array, "witnesses 3"]) -> float:
    """One if fur often differs from the fur beside it, and zero if it only shades."""
    beside = KDTree(features[:, :4]).query(features[:, :4], 12)[1]
    steps = colour_gap(colours[:, None], colours[beside]).mean(axis=1)
    return float(ramp(np.average(steps, weights=weights + 1e-12), *SPOTTED))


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
        marked = colour_gap(drawing.small, exemplar.ground) ** 2
        busy = sample(blur(marked, GRAIN * drawing.pixels_per_unit), sight.places)
        # An unusually busy patch holds a crease, a whisker or the corner of a marking.
        usual = np.average(np.sqrt(busy.clip(0)), weights=exemplar.trust + 1e-9) ** 2 + 1e-6
        plain = ramp(room, 0, 1.3 * GRAIN) / (1 + (busy / usual) ** 3)
        offers.append(exemplar.trust * square_on * plain * surface.areas)
        colours.append(sample(exemplar.ground, sight.places) * exemplar.gains[:, None])
    offered = rng.choice(np.size(offers), WITNESSES, p=_odds(np.ravel(offers)))
    pictures, vertices = np.divmod(offered, surface.topology.size)
    unlike = cdist(ground, np.array(colours)[pictures, vertices], "sqeuclidean") / SAME_FUR**2
    merit = 0.5 * np.log(_kinship(features[seeds], features[vertices])) - np.minimum(2 * unlike, 4)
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


def _scattered(surface: BodySurface, count: int) -> Int[Array, " seeds"]:
    """About `count` vertices, one in each cell of a grid."""
    cell = np.sqrt(1.4 * surface.areas.sum() / count)
    order = np.random.default_rng(0).permutation(surface.topology.size)
    cells = (
        np.floor(surface.vertices[order] / cell) @ [1, 1e3, 1e6]
        + 0.5 * (surface.share("jaw") > 0.5)[order]
    )
    return order[np.unique(cells, return_index=True)[1]]


def _noise(points: Array, size: float, rng: np.random.Generator) -> Float[Array, "points 3"]:
    waves = (rng.normal(size=(3, 9)) * 1.2 / size).astype(np.float32)
    return np.asarray(np.sin(points @ waves).reshape(-1, 3, 3).sum(axis=2) / 1.7)


def _odds(weights: Array) -> Array:
    weights = weights.clip(0).astype(float) + 1e-12
    return np.asarray(weights / weights.sum())
