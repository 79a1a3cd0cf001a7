"""Everything that can be stood in a world, and the room that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from inkwalk.world.modelling.model import Model
from inkwalk.world.props import furniture, houses, large, small, trees


@dataclass(frozen=True)
class Prop:
    label: str
    build: Callable[[Model], None]
    half: tuple[float, float]
    """Half the width and depth of what one could walk into."""
    height: float
    kind: Literal["thing", "plant"] = "thing"
    spread: float = 0.0
    """The radius of its crown."""


def _tree(
    build: Callable[[Model], None], height: float, spread: float, label: str = "tree"
) -> Prop:
    return Prop(label, build, (0.27, 0.27), height, "plant", spread)


def _centred(build: Callable[[Model], None], depth: float) -> Callable[[Model], None]:
    def centred(model: Model) -> None:
        with model.moved((0, 0, depth / 2)):
            build(model)

    return centred


PROPS = {
    "oak": _tree(trees.oak, 5.3, 2.3),
    "fruit tree": _tree(trees.fruit_tree, 3.6, 1.5),
    "birch": _tree(trees.birch, 5.7, 1.5),
    "poplar": _tree(trees.poplar, 7.0, 1.1),
    "fir": _tree(trees.fir, 6.0, 1.6, "fir tree"),
    "pine": _tree(trees.pine, 6.0, 2.1, "pine tree"),
    "willow": _tree(trees.willow, 4.6, 2.1, "willow"),
    "bare tree": _tree(trees.bare_tree, 5.2, 2.1),
    "palm": _tree(trees.palm, 5.2, 2.2, "palm tree"),
    "cactus": Prop("cactus", trees.cactus, (0.62, 0.25), 2.15, "plant"),
    "bush": Prop("bush", trees.bush, (0.62, 0.62), 1.1, "plant"),
    "potted plant": Prop("potted plant", small.potted_plant, (0.3, 0.3), 1.45, "plant"),
    "rock": Prop("rock", small.rock, (0.52, 0.45), 0.7),
    "log": Prop("log", small.log, (0.85, 0.22), 0.4),
    "woodpile": Prop("woodpile", small.woodpile, (0.52, 0.38), 0.66),
    "stump": Prop("tree stump", small.stump, (0.32, 0.32), 0.42),
    "barrel": Prop("barrel", small.barrel, (0.34, 0.34), 0.84),
    "crate": Prop("crate", small.crate, (0.31, 0.31), 0.56),
    "bench": Prop("bench", small.bench, (0.8, 0.27), 0.86),
    "haystack": Prop("haystack", large.haystack, (0.85, 0.85), 1.7),
    "well": Prop("well", large.well, (0.6, 0.58), 2.1),
    "fountain": Prop("fountain", large.fountain, (0.92, 0.92), 1.7),
    "cart": Prop("cart", large.cart, (1.05, 0.53), 0.95),
    "boat": Prop("boat", large.boat, (1.2, 0.55), 0.6),
    "sailing boat": Prop("boat", large.sailing_boat, (1.2, 0.55), 2.9),
    "windmill": Prop("windmill", large.windmill, (3.0, 1.9), 8.7),
    "barn": Prop("barn", _centred(houses.barn, 6.0), (2.8, 3.1), 5.6),
    "signpost": Prop("signpost", small.signpost, (0.15, 0.15), 2.0, spread=0.6),
    "lamp post": Prop("lamp post", small.lamp_post, (0.15, 0.15), 3.4),
    "bin": Prop("bin", small.litter_bin, (0.27, 0.27), 0.8),
    "snowman": Prop("snowman", small.snowman, (0.42, 0.42), 1.7),
    "hut": Prop(
        "hut", _centred(houses.hut, houses.HUT[1]), (houses.HUT[0], houses.HUT[1] / 2), 2.9
    ),
    "cottage": Prop("cottage", _centred(houses.cottage, 3.6), (3.0, 1.9), 5.3),
    "table": Prop("table", furniture.table, (0.7, 0.42), 0.74),
    "side table": Prop("lamp", furniture.side_table, (0.28, 0.24), 1.16),
    "desk": Prop("desk", furniture.desk, (0.7, 0.33), 0.76),
    "workbench": Prop("workbench", furniture.workbench, (0.9, 0.33), 0.9),
    "chair": Prop("chair", furniture.chair, (0.22, 0.22), 0.95),
    "sofa": Prop("sofa", furniture.sofa, (1.02, 0.42), 0.95),
    "armchair": Prop("armchair", furniture.armchair, (0.46, 0.42), 0.95),
    "bed": Prop("bed", furniture.bed, (1.03, 0.5), 0.68),
    "bookcase": Prop("bookcase", furniture.bookcase, (0.6, 0.2), 1.96),
    "cupboard": Prop("cupboard", furniture.cupboard, (0.6, 0.28), 1.98),
    "drawers": Prop("chest of drawers", furniture.chest_of_drawers, (0.54, 0.25), 0.89),
    "stove": Prop("stove", furniture.stove, (0.4, 0.3), 0.85),
    "lamp": Prop("lamp", furniture.floor_lamp, (0.2, 0.2), 1.65),
}
