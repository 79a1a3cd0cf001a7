"""What suits each place out of doors. Names are those of `catalogue.PROPS` and `fences.EDGES`."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from inkwalk.ink.rasters import lightness
from inkwalk.world.modelling.materials import Materials
from inkwalk.world.props.fences import Edge
from inkwalk.world.survey.site import Site

Paving = Literal["bare", "earth", "flags", "boards", "tiles"]

BUILT_UP = 0.15
"""The share of a panel that must be wall, and more wall than greenery, to make a town."""
WOODED = 0.3
AFLOAT = 0.7
"""Where this much of the drawn ground is water, so is all the rest."""


@dataclass(frozen=True)
class Outdoors:
    trees: tuple[str, ...]
    groups: tuple[str, ...]
    """Things that stand together, the chief one first. "tree" is any of `trees`."""
    edges: tuple[Edge | Literal["houses"], ...]
    paving: Paving = "earth"
    copses: int = 8
    buildings: tuple[str, ...] = ("cottage",)
    built: int = 1
    """How many stand beyond the yard."""
    hills: float = 1.0
    """Their height, as a share of the usual."""
    water: bool = False
    lush: bool = True
    """Whether grass, bushes and flowers grow."""


_MEADOW = Outdoors(
    ("oak", "birch", "poplar", "fruit tree", "pine"),
    (
        "tree, bush, rock",
        "tree, log",
        "rock, bush",
        "hut, woodpile",
        "haystack",
        "stump, bush",
        "signpost, rock",
        "cart",
        "tree",
        "rock, rock",
        "log",
    ),
    ("rails", "hedge", "stones", "rails"),
    buildings=("cottage", "windmill", "barn"),
)
_FARM = replace(
    _MEADOW,
    trees=("fruit tree", "oak", "poplar"),
    groups=(
        "tree, bush",
        "cart, crate",
        "hut, barrel, crate",
        "haystack",
        "well, barrel",
        "tree, woodpile",
        "crate, barrel",
        "bench, barrel",
    ),
    edges=("stones", "boards", "rails", "hedge"),
    buildings=("barn", "cottage"),
    built=2,
)
_GARDEN = replace(
    _FARM,
    trees=("fruit tree", "oak", "birch", "poplar"),
    groups=(
        "tree, bench",
        "tree, bush, rock",
        "hut, barrel",
        "bush, bush",
        "well",
        "potted plant, crate",
        "fountain",
        "table, chair, chair",
        "bush, stump",
    ),
    edges=("hedge", "pickets", "boards", "stones"),
    buildings=("cottage",),
)
_FOREST = Outdoors(
    ("oak", "fir", "birch", "pine"),
    (
        "tree, bush, rock",
        "tree, log",
        "hut, woodpile",
        "tree, stump",
        "rock, rock, bush",
        "tree, bush",
        "log, stump",
        "signpost, bush",
    ),
    ("hedge", "rocks", "hedge", "rails"),
    copses=14,
    built=0,
)
_STREET = Outdoors(
    ("oak", "birch", "bare tree"),
    (
        "tree, bench, bin",
        "lamp post",
        "crate, barrel",
        "tree",
        "lamp post, bench",
        "potted plant, potted plant",
        "fountain",
        "table, chair, chair",
    ),
    ("houses", "houses", "railings", "houses", "houses"),
    "flags",
    copses=3,
    built=6,
    hills=0.5,
)
_BEACH = Outdoors(
    ("palm", "pine"),
    ("hut, barrel", "boat", "tree, rock", "rock, rock", "crate, barrel", "log", "tree, bush"),
    ("rocks", "wire", "rocks"),
    copses=3,
    hills=0.5,
    water=True,
    lush=False,
)
_MOUNTAINS = replace(
    _FOREST, trees=("fir", "pine"), edges=("rocks", "rails", "stones"), copses=7, hills=2.4
)
PAPER = Outdoors(
    ("bare tree", "fruit tree"),
    ("tree, rock", "bench", "signpost", "crate", "tree", "lamp post", "rock"),
    ("wire",),
    "bare",
    copses=3,
    built=0,
    hills=0.6,
    lush=False,
)
OPEN_WATER = Outdoors(
    (),
    ("sailing boat", "rock, rock", "barrel, crate", "boat, barrel", "rock", "log"),
    ("rocks", "wire", "rocks", "wire"),
    "bare",
    0,
    ("sailing boat",),
    built=4,
    hills=0.7,
    lush=False,
)
OUTDOORS = {
    "meadow": _MEADOW,
    "countryside": _MEADOW,
    "road": replace(_MEADOW, copses=11),
    "yard": _FARM,
    "garden": _GARDEN,
    "park": replace(
        _GARDEN,
        edges=("railings", "hedge"),
        groups=("tree, bench, bin", "lamp post", "tree, bush", "fountain", "bush, rock", "bench"),
    ),
    "forest": _FOREST,
    "jungle": replace(_FOREST, trees=("palm", "willow", "oak")),
    "street": _STREET,
    "village": replace(
        _STREET, edges=("houses", "stones", "pickets", "houses", "houses"), built=4, copses=6
    ),
    "beach": _BEACH,
    "sea": _BEACH,
    "riverbank": replace(
        _MEADOW,
        trees=("willow", "poplar", "birch", "oak"),
        groups=("tree, rock", "boat", *_MEADOW.groups[1:4], "stump", "rock, rock"),
        edges=("rocks", "rails", "hedge"),
        water=True,
    ),
    "mountains": _MOUNTAINS,
    "desert": Outdoors(
        ("cactus", "cactus", "palm"),
        ("tree, rock", "rock, rock", "hut, barrel", "tree", "well", "signpost", "cart"),
        ("rocks", "wire"),
        copses=6,
        built=0,
        lush=False,
    ),
    "snow": replace(
        _MOUNTAINS,
        trees=("fir", "bare tree"),
        groups=("tree, rock", "snowman", "hut, woodpile", "tree, log", "stump"),
        built=1,
        hills=1.6,
        lush=False,
    ),
}


def outdoors_of(site: Site, materials: Materials) -> Outdoors:
    """By the name that the place was given, or else by what the panel is made of."""
    locale = OUTDOORS.get(place_name(site)) or _guessed(site.lender or site)
    if site.setting == "stage" or materials.sparse:
        return PAPER
    ground = site.view.ground_mask() & site.drawing.shown & ~site.drawing.covered()
    if (site.drawing.water & ground).sum() > AFLOAT * ground.sum():
        return OPEN_WATER
    return replace(locale, water=True) if site.water else locale


def place_name(site: Site) -> str:
    named = site.drawing.setting
    return named if named not in ("", "blank") or not site.lender else site.lender.drawing.setting


def _guessed(site: Site) -> Outdoors:
    drawing, style = site.drawing, site.style
    wall = drawing.shown & (drawing.share("wall", "ceiling") > 0.5)
    plants = float(drawing.classes["plant"].mean())
    built = (
        wall.mean() > max(BUILT_UP, 2 * plants)
        and cv2.meanStdDev(drawing.image, mask=wall.view(np.uint8))[1].max() > 25
    )
    if plants > WOODED:
        return _FOREST
    if style.grassy:
        return _GARDEN if built else _MEADOW
    if built:
        earthy = style.ground[0] > style.ground[2] + 0.15 and lightness(style.ground) > 0.4
        return _FARM if earthy else _STREET
    return _MEADOW
