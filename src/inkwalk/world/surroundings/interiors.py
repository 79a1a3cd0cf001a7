"""What suits each sort of room. Names are those of `catalogue.PROPS` and `room.FITTINGS`."""

from dataclasses import dataclass, replace

from inkwalk.world.surroundings.locales import Paving, place_name
from inkwalk.world.survey.site import Site


@dataclass(frozen=True)
class Indoors:
    bays: tuple[str, ...]
    """Along the walls: what stands there, then after a slash what hangs over it."""
    groups: tuple[str, ...] = ("table, chair, chair",)
    paving: Paving = "boards"
    homely: bool = True
    """Whether it has a rug, a dado and beams."""


_HOME = Indoors(
    (
        "sofa/picture",
        "lamp",
        "/window",
        "bookcase",
        "/door",
        "drawers/picture",
        "armchair/window",
        "side table/clock",
        "potted plant",
        "cupboard",
    )
)
_OFFICE = Indoors(
    (
        "desk/blind",
        "bookcase",
        "/door",
        "drawers/notices",
        "potted plant/clock",
        "desk/blind",
        "cupboard",
        "chair/picture",
    ),
    ("desk, chair",),
    "tiles",
    False,
)
_STORE = Indoors(
    (
        "barrel/shelf",
        "crate/blind",
        "woodpile",
        "/door",
        "cupboard",
        "barrel",
        "bench/shelf",
        "crate/blind",
        "stove",
    ),
    ("crate, barrel", "table, chair"),
    homely=False,
)
_HALL = Indoors(
    (
        "bench/picture",
        "/door",
        "potted plant/window",
        "drawers/clock",
        "/door",
        "chair/window",
        "cupboard",
        "side table/picture",
    ),
    (),
)
INDOORS = {
    "room": _HOME,
    "bedroom": replace(
        _HOME,
        bays=(
            "bed/picture",
            "side table",
            "/window",
            "cupboard",
            "/door",
            "desk/blind",
            "bookcase",
            "drawers/clock",
        ),
        groups=("armchair",),
    ),
    "kitchen": Indoors(
        (
            "stove",
            "drawers/shelf",
            "/window",
            "cupboard",
            "/door",
            "drawers/window",
            "barrel/clock",
            "chair/picture",
        ),
        paving="tiles",
    ),
    "hall": _HALL,
    "palace": replace(_HALL, paving="tiles", groups=_HOME.groups),
    "corridor": Indoors(
        ("bench/notices", "/door", "potted plant/window", "bench/blind", "/door", "bin/clock"),
        (),
        "tiles",
        False,
    ),
    "ward": replace(
        _OFFICE,
        bays=(
            "bed/blind",
            "side table",
            "bed/clock",
            "/door",
            "cupboard",
            "workbench/notices",
            "chair/window",
        ),
        groups=("chair",),
    ),
    "office": _OFFICE,
    "classroom": replace(_OFFICE, groups=("desk, chair",) * 3, paving="boards"),
    "laboratory": replace(
        _OFFICE,
        bays=(
            "workbench/shelf",
            "/window",
            "cupboard",
            "/door",
            "workbench/notices",
            "barrel/clock",
            "bookcase",
        ),
        groups=("workbench, chair",),
    ),
    "library": replace(
        _HOME,
        bays=(
            "bookcase",
            "bookcase",
            "armchair/window",
            "lamp",
            "bookcase",
            "/door",
            "desk/picture",
        ),
    ),
    "shop": replace(
        _STORE,
        bays=(
            "drawers/shelf",
            "bookcase",
            "crate/blind",
            "/door",
            "workbench/shelf",
            "barrel/clock",
            "cupboard",
        ),
    ),
    "restaurant": replace(_HALL, groups=_HOME.groups * 3),
    "cellar": _STORE,
    "barn": _STORE,
    "cave": replace(
        _STORE,
        bays=("rock", "barrel", "rock", "woodpile", "crate"),
        groups=("rock, rock",),
        paving="earth",
    ),
}
INDOORS["spaceship"] = INDOORS["laboratory"]


def indoors_of(site: Site) -> Indoors:
    return INDOORS.get(place_name(site), _HOME)
