"""A panel's world, as files of a book."""

from collections.abc import Set
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft
from inkwalk.schema import PageReading, World
from inkwalk.splats.spz import encode_spz

if TYPE_CHECKING:
    from inkwalk.world.types import World as Built


def make_world(
    page: Rgb,
    reading: PageReading,
    panel: int,
    draft: Draft,
    *,
    lifted: Set[int] = frozenset(),
    depth: Path | str | None = None,
    world: "Path | Built | None" = None,
    collider: Path | None = None,
) -> World:
    """`lifted` are the characters, besides the hero, that extras play."""
    from trimesh.exchange.gltf import export_glb

    from inkwalk.comic.scene import study_panel
    from inkwalk.world.build import build_world
    from inkwalk.world.types import World as Built

    if isinstance(world, Built):
        built = world
    else:
        scene = study_panel(page, reading, panel, reading.hero)
        cutouts = [replace(one, lifted=one.character in lifted) for one in scene.cutouts]
        built = build_world(replace(scene, cutouts=cutouts))
    return World(
        splats=draft.add("world", ".spz", encode_spz(built.splats)),
        collider=draft.add("collider", ".glb", export_glb(built.collider.scene())),
        place=built.place,
    )
