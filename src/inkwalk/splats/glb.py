"""A GLB of plain splats, with KHR_gaussian_splatting."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pygltflib as gl

from inkwalk.arrays import Array, Transform
from inkwalk.splats.accessors import Packer, attribute_indices, read_rows, read_view
from inkwalk.splats.capture import MAKER, SOURCE_KEY, checked_rotation
from inkwalk.splats.gaussians import Gaussians, concatenate
from inkwalk.splats.gltf_json import open_glb
from inkwalk.splats.harmonics import harmonic_basis
from inkwalk.splats.khr import (
    COLOUR,
    HARMONICS,
    OPACITY,
    ROTATION,
    SCALE,
    SPLATTING,
    count_harmonics,
    pack_splats,
    unpack_splats,
)
from inkwalk.splats.nodes import root_nodes, scene_nodes, walk
from inkwalk.splats.spz import decode_spz
from inkwalk.splats.srgb import srgb_from_linear
from inkwalk.splats.stored import MOST_COEFFICIENTS, Stored, check_claim
from inkwalk.splats.unreadable import UnreadableError

SPZ_COMPRESSION = f"{SPLATTING}_compression_spz_2"
NEEDED = ("POSITION", ROTATION, SCALE, OPACITY, COLOUR)
VIEW_SAMPLES = 64
"""Directions in which a colour is sampled to refit its harmonics: four to a coefficient."""


def encode_glb(splats: Gaussians, world_from_source: Array | None = None) -> bytes:
    source = {} if world_from_source is None else {SOURCE_KEY: world_from_source.tolist()}
    document = gl.GLTF2(
        asset=gl.Asset(generator=MAKER, extras=source),
        extensionsUsed=[SPLATTING],
        scene=0,
        scenes=[gl.Scene(nodes=[0])],
        nodes=[gl.Node(name="splats", mesh=0)],
    )
    packer = Packer(document)
    document.meshes = [gl.Mesh(name="splats", primitives=[pack_splats(packer, splats)])]
    return packer.finish()


def decode_glb(content: bytes) -> Stored:
    """The splats of the default scene; if it has none, those of every node."""
    document = open_glb(content)
    placed = list(_placed(document, scene_nodes(document)))
    placed = placed or list(_placed(document, root_nodes(document)))
    if not placed:
        raise UnreadableError(f"it holds no splats ({SPLATTING})", "choose a GLB that does")

    # Any number of nodes may show one mesh, so the total is checked as it grows.
    parts, count = [], 0
    for primitive, world_from_node in placed:
        part = _stored(document, primitive)
        count += part.count
        check_claim(count, MOST_COEFFICIENTS, len(content))
        parts.append(_moved(part, world_from_node))
    extras = document.asset.extras
    recorded = extras.get(SOURCE_KEY) if isinstance(extras, dict) else None
    source = None if recorded is None else checked_rotation(recorded)
    if len(parts) == 1:
        return replace(parts[0], world_from_source=source)
    return Stored.of(concatenate([part.turned(np.eye(3)) for part in parts]), source)


def _placed(document: gl.GLTF2, roots: list[int]) -> Iterator[tuple[gl.Primitive, Transform]]:
    for index, _, world_from_node in walk(document, roots):
        node = document.nodes[index]
        for primitive in [] if node.mesh is None else document.meshes[node.mesh].primitives:
            if SPLATTING in (primitive.extensions or {}):
                # glTF ignores the transform of a skinned node.
                yield primitive, world_from_node if node.skin is None else np.eye(4)


def _stored(document: gl.GLTF2, primitive: gl.Primitive) -> Stored:
    settings = primitive.extensions[SPLATTING]
    if compression := settings.get("extensions", {}).get(SPZ_COMPRESSION):
        stored = decode_spz(bytes(read_view(document, compression["bufferView"])))
    else:
        stored = _plain(document, primitive)
    if settings.get("colorSpace") != "lin_rec709_display":
        return stored
    return replace(stored, decode=lambda rows: _in_srgb(stored.decode(rows)))


def _plain(document: gl.GLTF2, primitive: gl.Primitive) -> Stored:
    indices = attribute_indices(primitive)
    outdated = "export it with a newer program, or as PLY"
    if missing := [name for name in NEEDED if name not in indices]:
        raise UnreadableError(f"its splats have no {missing[0]}", outdated)
    names = [*NEEDED, *HARMONICS[: count_harmonics(indices)]]
    attributes = {name: read_rows(document, indices[name]) for name in names}
    if len({len(values) for values in attributes.values()}) != 1:
        raise UnreadableError("its attributes hold different numbers of splats")
    if (attributes[SCALE] < 0).any():
        raise UnreadableError("it has negative scales, which the extension forbids", outdated)

    def decode(rows: slice) -> Gaussians:
        block = unpack_splats({name: values[rows] for name, values in attributes.items()})
        return replace(block, opacities=block.opacities.clip(0, 1))

    return Stored(len(attributes["POSITION"]), decode)


def _moved(stored: Stored, world_from_node: Transform) -> Stored:
    if np.array_equal(world_from_node, np.eye(4)):
        return stored
    return replace(stored, decode=lambda rows: stored.decode(rows).transformed(world_from_node))


def _in_srgb(linear: Gaussians) -> Gaussians:
    """Splats that each show the same colour from every side, as nearly as harmonics allow."""
    count = linear.harmonics.shape[1]
    if count == 0:
        return replace(linear, colours=srgb_from_linear(linear.colours.clip(0)))
    rays = np.random.default_rng(0).normal(size=(VIEW_SAMPLES, 3))
    basis = np.column_stack([np.ones(len(rays)), harmonic_basis(rays, count)]).astype(np.float32)
    seen = basis @ np.concatenate([linear.colours[:, None], linear.harmonics], axis=1)
    fitted = np.linalg.pinv(basis) @ srgb_from_linear(seen.clip(0))
    return replace(linear, colours=fitted[:, 0], harmonics=fitted[:, 1:])
