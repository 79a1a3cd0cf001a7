"""A panel's world, as files of a book."""

from collections.abc import Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from inkwalk.arrays import Array, Rgb
from inkwalk.book.store import Draft
from inkwalk.errors import InkwalkError
from inkwalk.schema import PageReading, World
from inkwalk.splats import load_splats
from inkwalk.splats.spz import encode_spz

if TYPE_CHECKING:
    from trimesh import Trimesh

    from inkwalk.comic.scene_types import Scene
    from inkwalk.world.types import World as Built

MAP_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".pfm", ".npy", ".npz", ".exr"}
"""A missing name that ends in one of these is a mistyped file, and not a model."""


def check_sources(
    depth: Path | str | None, world: "Path | Built | None", collider: Path | None
) -> None:
    """Raises for what `make_world` could not use, without running any model."""
    from inkwalk.world.depth_files import read_depth

    if collider is not None and not isinstance(world, Path):
        raise InkwalkError("A collider belongs to a world made elsewhere; give --world too.")
    if depth is not None and world is not None:
        raise InkwalkError("A given world has its own depth; leave out --depth or --world.")
    if depth is not None and not _is_model(depth):
        read_depth(Path(depth))
    if collider is not None:
        _load_collider(collider)
    if isinstance(world, Path):
        load_splats(world)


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

    from inkwalk.world.build import build_world
    from inkwalk.world.lighter import lighter

    if world is None or isinstance(world, Path):
        scene = _scene(page, reading, panel, lifted)
        if world is None:
            built = build_world(scene, _depth_map(depth, scene, reading, panel))
        else:
            from inkwalk.world.foreign.adopt import adopt_world

            mesh = None if collider is None else _load_collider(collider)
            built = adopt_world(scene, load_splats(world), mesh)
    else:
        built = world
    with ThreadPoolExecutor(1) as beside:
        encoding = beside.submit(encode_spz, built.splats)
        fewer = lighter(built.splats, built.place)
        light = None if fewer is built.splats else encode_spz(fewer)
    return World(
        splats=draft.add("world", ".spz", encoding.result()),
        collider=draft.add("collider", ".glb", export_glb(built.collider.scene())),
        place=built.place,
        lighter=None if light is None else draft.add("lighter", ".spz", light),
    )


def _scene(page: Rgb, reading: PageReading, panel: int, lifted: Set[int]) -> "Scene":
    from inkwalk.comic.scene import study_panel

    scene = study_panel(page, reading, panel, reading.hero)
    cutouts = [replace(one, lifted=one.character in lifted) for one in scene.cutouts]
    return replace(scene, cutouts=cutouts)


def _is_model(depth: Path | str) -> bool:
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils._validators import validate_repo_id

    path = Path(depth)
    if path.is_dir():
        if not (path / "config.json").is_file():
            raise InkwalkError(f"{path} has no config.json; give a depth model's folder or a map.")
        return True
    if isinstance(depth, Path) or path.exists() or path.suffix.lower() in MAP_SUFFIXES:
        return False
    try:
        validate_repo_id(depth)
    except HFValidationError:
        return False
    return True


def _depth_map(
    depth: Path | str | None, scene: "Scene", reading: PageReading, panel: int
) -> Array | None:
    from inkwalk.vision.depth import estimate_depth
    from inkwalk.world.depth_files import of_panel, read_depth

    if depth is None:
        return None
    if _is_model(depth):
        return estimate_depth(scene.image, str(depth))
    values = read_depth(Path(depth))
    return of_panel(values, reading.size, reading.panels[panel].box, scene.nearness)


def _load_collider(path: Path) -> "Trimesh":
    from trimesh import Trimesh

    from inkwalk.rig.asset import load_asset

    asset = load_asset(path)
    return Trimesh(asset.vertices, asset.faces, process=False)
