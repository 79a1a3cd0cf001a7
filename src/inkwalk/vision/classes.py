"""What the layout head tells apart. Naming them needs no PyTorch."""

from typing import Literal, get_args

LayoutClass = Literal[
    "ground", "wall", "sky", "ceiling", "plant", "thing", "person", "animal", "balloon"
]
CLASSES: tuple[LayoutClass, ...] = get_args(LayoutClass)
OBJECT_CLASSES: tuple[LayoutClass, ...] = ("thing", "person", "animal")
