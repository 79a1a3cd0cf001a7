"""A silhouette cut into pieces that turn in each other's sockets, and so can never tear."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.segmentation import watershed

from inkwalk.arrays import Array, Mask
from inkwalk.hero.inflate.parts import Chain, Parts
from inkwalk.hero.inflate.silhouette import Branch, Path
from inkwalk.hero.surfaces.maps import distance_inside

TRUNK, HEAD = 1, 2
ROOT = 1.6
"""In its own radii: how far a limb goes on inside the trunk."""


@dataclass(frozen=True)
class Piece:
    seen: Mask
    """The pixels that show it."""
    whole: Mask
    """With its root, which another piece hides."""
    branch: Branch | None = None
    chain: Chain = ()
    is_head: bool = False


def cut_up(parts: Parts) -> list[Piece]:
    """The trunk, the head if it has a neck, and each slender branch."""
    silhouette, spine, neck = parts.silhouette, parts.spine, parts.neck
    loose = [(b, chain) for chain, group in parts.limbs.items() for b in group if b.slender]
    loose += [(branch, ()) for branch in parts.trimmings]
    labels = {id(branch): HEAD + 1 + index for index, (branch, _) in enumerate(loose)}
    seeds = np.zeros(silhouette.mask.shape, np.int32)
    if neck is None:
        seeds[parts.trunk] = TRUNK
    else:
        _mark(seeds, spine[:neck], HEAD)
        _mark(seeds, spine[neck:], TRUNK)
    for branch, _ in loose:
        _mark(seeds, branch.path[branch.lengths > 0.8 * branch.radius], labels[id(branch)])
    owners = watershed(-silhouette.depth, seeds, mask=silhouette.mask, connectivity=2)
    owners[silhouette.mask & (owners == 0)] = TRUNK

    trunk = _without_stumps(owners == TRUNK, [branch for branch, _ in loose])
    pieces = [Piece(trunk, trunk)]
    if neck is not None:
        head = _without_stumps(owners == HEAD, parts.trimmings)
        # Both run on into the other, so that no gap opens as the head turns.
        collar = silhouette.discs(spine[neck : neck + 1])
        pieces = [Piece(trunk, trunk | collar), Piece(head, head | collar, is_head=True)]
    for branch, chain in loose:
        own = owners == labels[id(branch)]
        pieces.append(Piece(own, _rooted(own, branch) & silhouette.mask, branch, chain))
    return [piece for piece in pieces if piece.whole.any()]


def _mark(seeds: Array, path: Path, label: int) -> None:
    columns, rows = np.rint(path).astype(int).T
    seeds[rows, columns] = label


def _without_stumps(region: Mask, branches: Sequence[Branch]) -> Mask:
    """Rounded off where each branch was cut away, unless it is no thicker than the branch."""
    for branch in branches:
        if distance_inside(region).max() > 3 * branch.radius:
            radius = 2 * branch.radius
            smooth = distance_inside(distance_inside(region) < radius) <= radius
            near = np.zeros(region.shape, np.uint8)
            cv2.circle(
                near, np.rint(branch.path[0]).astype(int).tolist(), round(1.5 * radius), 1, -1
            )
            region = region & (smooth | (near == 0))
    return region


def _rooted(own: Mask, branch: Branch) -> Mask:
    start, onward = branch.path[0], branch.path[branch.lengths <= 3 * branch.radius]
    way = onward[-1] - start
    root = start - way / (np.linalg.norm(way) + 1e-9) * (ROOT - 1) * branch.radius
    line = np.zeros(own.shape, np.uint8)
    cv2.polylines(line, [np.rint(np.vstack([root, onward])).astype(np.int32)], False, 1)
    return np.asarray(own | (distance_inside(line == 0) <= branch.radius - 0.5))
