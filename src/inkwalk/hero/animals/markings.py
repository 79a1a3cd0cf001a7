"""An animal's markings where no photograph shows them, inferred from where one does."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, commonest_colour, mix
from inkwalk.hero.surfaces.surface import BodySurface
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
        [1e-5, 0.02, 0.3, 1, 0.05, 0.3, 3],
    ],
    np.float32,
)
"""How much a zone (row) is likely to look like another (column)."""
DORSAL_REACH = 0.17
BACK_SEEN = (0.12, 0.03)
CROWN = 60.0
"""With less of the back seen than that, a coloured crown counts this much more for it."""
WITNESSES, SEEDS = 700, 1100
SAME_FUR = 0.16
"""Colours further apart than this are different markings, and are not averaged."""
SHADE_OF = 0.28
ONE_COLOUR = (0.55, 0.7)
"""The share of a coat that is shades of its main colour."""
PRIOR_PULL = 0.25
"""At a seed. Seen colour runs on for about six edges before the likeliest one takes over."""
BLOTCH = 0.07
"""In the template's units."""
SPOTTED = (0.13, 0.18)
"""How much neighbouring fur on the trunk differs: from shading to patches."""


@dataclass(frozen=True)
class Markings:
    ground: Float[Array, "vertices 3"]
    """The coat without its small marks."""
    spotted: float
    """From zero for a plain coat to one for merle, spots or stripes."""
    seeds: Int[Array, " seeds"]
    """Evenly scattered vertices."""
    features: Float[Array, "vertices 11"]


def infer_markings(
    surface: BodySurface, seen: Float[Array, "vertices 3"], trust: Float[Array, " vertices"]
) -> Markings:
    """`seen` is what the pictures show, as far as `trust` says."""
    rng = np.random.default_rng(0)
    topology, features, seeds = surface.topology, _features(surface), _scattered(surface, SEEDS)
    witnesses = drawn_by_lot(trust * surface.areas, rng)
    colours = topology.spread(seen, trust, 1)[witnesses]
    kin = kinship(features[seeds], features[witnesses])
    trunk, head = surface.share("torso", "hind_leg", "tail"), surface.share("head", "ear")
    spotted = _spottedness(features[witnesses], trunk[seeds] @ unit(kin), colours)

    backless = ramp(np.average(trust, weights=surface.share("belly", "rump") + 1e-9), *BACK_SEEN)
    crown = surface.share("skull", "ear")[witnesses] * ramp(np.ptp(colours, axis=1), 0.22, 0.45)
    kin *= 1 + CROWN * backless * np.outer((trunk * ramp(features[:, 3], 0.35, 0.6))[seeds], crown)

    likeliest, pulls = np.zeros_like(seen), np.zeros(topology.size)
    likeliest[seeds] = _likeliest(kin, colours, head[seeds])
    # A muzzle's markings run on further from where they show.
    pulls[seeds] = (PRIOR_PULL * (1 - trust) * (1 - 0.85 * surface.share(*ZONES[0])))[seeds]
    totals = pulls + trust + 1e-9
    targets = (likeliest * pulls[:, None] + seen * trust[:, None]) / totals[:, None]

    luck = waver(surface.vertices * [1, 0.7, 1], BLOTCH, rng).sum(axis=1)
    nearest = KDTree(surface.vertices[seeds]).query(surface.vertices)[1]
    blotches = topology.blur(_ranked(kin, colours, nearest, 0.5 + 0.38 * np.tanh(luck)), 1)
    unseen = ramp(topology.blur(trust, 6), 0.5, 0.1)
    ground = mix(topology.membrane(targets, totals), blotches, trunk * unseen * spotted)
    return Markings(ground, spotted, seeds, features)


def socks(surface: BodySurface) -> Float[Array, " vertices"]:
    """The legs below elbow and knee."""
    heights = surface.vertices[:, 1]
    return np.asarray(
        surface.share("foreleg", "hind_leg") * ramp(heights / heights.min(), 0.3, 0.6)
    )


def kinship(ours: Array, theirs: Array) -> Float[Array, "ours theirs"]:
    """How likely each of our places is to wear the fur of each of theirs."""
    apart = cdist(ours[:, :3], theirs[:, :3], "sqeuclidean")
    level = 1 + ((ours[:, 3:4] - theirs[:, 3]) / DORSAL_REACH) ** 2
    return np.asarray(ours[:, 4:] @ KINSHIP @ theirs[:, 4:].T / (level**3 * (apart + 0.02)) + 1e-12)


def drawn_by_lot(weights: Array, rng: np.random.Generator) -> Int[Array, " witnesses"]:
    weights = weights.clip(0).astype(float) + 1e-12
    return rng.choice(len(weights), WITNESSES, p=weights / weights.sum())


def waver(points: Array, size: float, rng: np.random.Generator) -> Float[Array, "points 3"]:
    """Smooth noise of about unit spread, in blotches about `size` across."""
    waves = (rng.normal(size=(3, 9)) * 1.2 / size).astype(np.float32)
    return np.asarray(np.sin(points @ waves).reshape(-1, 3, 3).sum(axis=2) / 1.7)


def _dorsality(surface: BodySurface) -> Float[Array, " vertices"]:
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


def _features(surface: BodySurface) -> Float[Array, "vertices 11"]:
    """The place on either side, the dorsality, and the share in each zone."""
    x, y, z = surface.vertices.T
    # Socks come in sets, so below the elbow it does not matter which leg a place is on.
    z = z * (1 - socks(surface))
    zones = [surface.share(*zone) for zone in ZONES]
    return np.column_stack([np.abs(x), y, z, _dorsality(surface), *zones]).astype(np.float32)


def _likeliest(
    kin: Array, colours: Float[Array, "theirs 3"], on_head: Array
) -> Float[Array, "ours 3"]:
    """Nearer the commonest colour than the mean: black and white do not make a grey dog."""
    alike = np.exp(-cdist(colours, colours, "sqeuclidean") / (2 * SAME_FUR**2))
    support = kin @ alike
    votes = kin * (support / support.max(axis=1, keepdims=True)) ** 3
    likeliest = votes @ colours / votes.sum(axis=1, keepdims=True)
    # On a coat of one colour, a shade of it is a light that was not taken out.
    main = commonest_colour(colours, 0.01 + np.ptp(colours, axis=1) ** 3)
    plain = ramp(float(np.mean(colour_gap(colours, main) < SHADE_OF)), *ONE_COLOUR)
    shade = ramp(colour_gap(likeliest, main), 1.6 * SHADE_OF, SHADE_OF)
    return mix(likeliest, main, 0.75 * plain * shade * (1 - on_head))


def _ranked(
    kin: Array, colours: Array, rows: Int[Array, " points"], ranks: Float[Array, " points"]
) -> Float[Array, "points 3"]:
    """The colour at a rank of lightness among kindred fur. Ranks that wander make patches."""
    order = np.argsort(colours @ LUMA)
    totals = np.cumsum(kin[:, order], axis=1)
    rising = totals / totals[:, -1:] + np.arange(len(totals))[:, None]
    return np.asarray(colours[order][np.searchsorted(rising.ravel(), rows + ranks) % len(order)])


def _spottedness(features: Array, weights: Array, colours: Float[Array, "witnesses 3"]) -> float:
    """One if fur often differs from the fur beside it, and zero if it only shades."""
    beside = KDTree(features[:, :4]).query(features[:, :4], 12)[1]
    steps = colour_gap(colours[:, None], colours[beside]).mean(axis=1)
    return float(ramp(np.average(steps, weights=weights + 1e-12), *SPOTTED))


def _scattered(surface: BodySurface, count: int) -> Int[Array, " seeds"]:
    """About `count` vertices, one in each cell of a grid."""
    cell = np.sqrt(1.4 * surface.areas.sum() / count)
    order = np.random.default_rng(0).permutation(surface.topology.size)
    cells = (
        np.floor(surface.vertices[order] / cell) @ [1, 1e3, 1e6]
        + 0.5 * (surface.share("jaw") > 0.5)[order]
    )
    return order[np.unique(cells, return_index=True)[1]]
