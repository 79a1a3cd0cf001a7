"""Taking a photograph's light and shadow out of an animal's coat."""

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.animals.markings import socks
from inkwalk.hero.surfaces.colours import LUMA, commonest_colour
from inkwalk.hero.surfaces.maps import sample
from inkwalk.hero.surfaces.sight import Sight
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

PAIRS, PAIR_REACH = 6000, 48
"""Light is read from near neighbours, which differ in slope but seldom in colour."""
MARKING = 0.2
"""A step in log lightness between neighbours that is more likely a marking than light."""
STRONGEST_LIGHT = 0.45
LOPSIDED = (0.45, 0.9)
"""Sides that differ by more than this, in log lightness, are marked differently."""
SHADOW = (0.72, 0.5)
"""The share of a coat's usual lightness at which a sheltered place is in shadow."""
SAME_HUE = (0.2, 0.13)
"""Between colours of unit length."""
GLOSS_KEPT = 0.55
"""Of the broad light and dark on a coat of one strong colour, which is mostly shine and shade."""


def unlit(
    surface: BodySurface, sight: Sight, trust: Float[Array, " vertices"]
) -> tuple[Float[Array, " vertices"], Float[Array, " vertices"]]:
    """The gain that evens out the light at each vertex, and how far it is lost in shadow."""
    if np.count_nonzero(trust > 0.5) < PAIR_REACH:
        return np.ones(len(trust)), np.zeros(len(trust))
    colours = sample(sight.drawing.flat, sight.places)
    tones = np.log(colours @ LUMA + 0.04)
    gains = -_light(surface, sight, trust, tones)
    gains += _evened_sides(surface, trust, tones + gains)
    body = trust * (1 - surface.share("head", "ear"))
    coat = commonest_colour(colours * np.exp(gains)[:, None], body * (colours @ LUMA))
    excess = tones + gains - np.log(coat @ LUMA + 0.04)
    # Dark socks and tail tips are common on coats of any colour.
    upper = 1 - surface.share("tail") - socks(surface)
    gains += _matted(surface, colours, coat, excess, body) * (0.4 + 0.6 * upper)
    shadow = ramp(np.exp(excess), *SHADOW)
    plain = upper * _self_coloured(colours, coat, shadow * body * upper)
    shadow *= np.maximum(_sheltered(surface, sight), plain)
    shadow *= 1 - surface.share("ear", "muzzle", "nose", "left_lip", "right_lip", "skull")
    return np.exp(gains), np.maximum(shadow, _far_legs(surface, sight, tones + gains))


def _light(surface: BodySurface, sight: Sight, trust: Array, tones: Array) -> Array:
    """The log of a light that varies linearly with the normal, and is zero on average."""
    seen = np.flatnonzero(trust > 0.5)
    rng = np.random.default_rng(0)
    starts = rng.choice(seen, PAIRS // 8)
    near = KDTree(surface.vertices[seen]).query(surface.vertices[starts], PAIR_REACH)[1]
    starts, ends = starts.repeat(8), seen[near[:, rng.choice(PAIR_REACH, 8, replace=False)]].ravel()
    slopes, steps = sight.normals[ends] - sight.normals[starts], tones[ends] - tones[starts]
    on_coat = 1 - 0.9 * surface.share("head", "ear")[starts].clip(0, 1)
    light = np.zeros(3)
    for _ in range(5):
        weighted = slopes.T * on_coat / (1 + ((steps - slopes @ light) / MARKING) ** 2)
        light = np.linalg.solve(weighted @ slopes + 0.005 * PAIRS * np.eye(3), weighted @ steps)
    # Beyond the rim nothing was measured, and a limb's hidden side is painted from its front.
    lit = (sight.normals * np.where(sight.normals[:, 2:] < 0, [1, 1, -1], 1)) @ light
    return np.asarray(np.clip(lit - lit[seen].mean(), -STRONGEST_LIGHT, STRONGEST_LIGHT))


def _evened_sides(surface: BodySurface, trust: Array, tones: Array) -> Array:
    """Where both sides show, the duller is brought most of the way up to the brighter."""
    topology, twins = surface.topology, surface.twins
    both = trust * trust[twins]
    lead = topology.spread(tones - tones[twins], both, 12)
    lead *= ramp(np.abs(lead), *LOPSIDED[::-1]) * np.where(lead > 0, 0.35, 0.65)
    return -topology.spread(lead, both + 0.02, 12)


def _matted(
    surface: BodySurface, colours: Array, coat: Array, excess: Array, known: Array
) -> Array:
    """Less contrast wherever the coat keeps its hue: markings would change that."""
    hue_gap = np.linalg.norm(unit(colours + 0.01) - unit(coat + 0.01), axis=1)
    coloured = ramp(np.ptp(coat) / (coat.max() + 1e-6), 0.25, 0.45)
    alike = coloured * ramp(hue_gap, 1.6 * SAME_HUE[0], SAME_HUE[1])
    broad = surface.topology.spread(excess.clip(-1.2, 0.5) * alike, known + 0.01, 4)
    return np.asarray((GLOSS_KEPT - 1) * broad * (1 - surface.share("head", "ear")))


def _self_coloured(colours: Array, coat: Array, dark: Float[Array, " vertices"]) -> float:
    """One if the dark parts of a strongly coloured coat are that colour too, and so are shade."""
    pooled = dark @ colours + 1e-6
    strength, dark_strength = (np.ptp(colour) / (colour.max() + 1e-6) for colour in (coat, pooled))
    return float(ramp(strength, 0.35, 0.48) * ramp(dark_strength / (strength + 1e-6), 0.7, 0.9))


def _sheltered(surface: BodySurface, sight: Sight) -> Float[Array, " vertices"]:
    """Bellies, throats and the insides of legs."""
    underside = ramp(np.minimum(surface.normals[:, 1], sight.normals[:, 1] + 0.2), -0.15, -0.5)
    inner = ramp(surface.normals[:, 0] * np.sign(surface.vertices[:, 0]), -0.2, -0.6)
    legs = surface.share("foreleg", "hind_leg")
    return np.asarray(surface.share("torso") * underside + legs * inner)


def _far_legs(surface: BodySurface, sight: Sight, tones: Array) -> Float[Array, " vertices"]:
    """A leg that is further off than its twin, and darker, stands in the body's shadow."""
    twins = surface.twins
    further = (sight.places[twins, 2] - sight.places[:, 2]) / sight.drawing.pixels_per_unit
    known = np.maximum(sight.front, sight.back)
    darker = surface.topology.spread(tones[twins] - tones, known * known[twins], 8)
    legs = surface.share("foreleg", "hind_leg")
    return np.asarray(legs * ramp(further, 0.0, 0.08) * ramp(darker, 0.1, 0.3))
