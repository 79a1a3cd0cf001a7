"""A panel's world, as files of a book."""

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft
from inkwalk.schema import (
    PageReading,
    World,
)
from inkwalk.splats.spz import encode_spz


def make_world(page: Rgb, reading: PageReading, panel: int, draft: Draft) -> World:
    from trimesh.exchange.gltf import export_glb

    from inkwalk.comic.scene import study_panel
    from inkwalk.world.build import build_world

    built = build_world(study_panel(page, reading, panel, reading.hero))
    return World(
        splats=draft.add("world", ".spz", encode_spz(built.splats)),
        collider=draft.add("collider", ".glb", export_glb(built.collider.scene())),
        place=built.place,
    )
