"""Which pixels belong to an object: SAM, the layout head and the ink, weighed by a tiny network.

SAM spills over plain paper and doubts white faces; the head knows better, but is blurred; the ink
is sharp, but does not know what it outlines. The network sees none of the picture itself, only
such evidence, so what it learns from renders holds for real drawings.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from jaxtyping import Float, Int
from safetensors.torch import load_file
from torch import nn

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.memory import PictureCache

WEIGHTS = Path(__file__).parent / "weights" / "grouping.safetensors"
CLUES = 22
WIDTH = 32
REACH = 40  # Pixels round SAM's mask in which the object may gain.
EDGE_CONTRAST = 34  # Levels across a line, or between two fills.
GAPS = (1, 5)  # Breaks in a line that still close a cell, in pixels.
COLOUR_STEP = 32

Plane = Float[Array, "height width"]


def grouping_net() -> nn.Module:
    return nn.Sequential(
        nn.Linear(CLUES, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
    )


@cache
def _net() -> nn.Module:
    net = grouping_net()
    net.load_state_dict(load_file(WEIGHTS))
    return net


@torch.inference_mode()
def regroup(logits: Plane, image: Rgb, layout: Layout, chance: Plane) -> Plane:
    """Better logits for the object of SAM's `logits`. `chance` is the head's, for its class."""
    if not (logits > 0).any():
        return logits
    near, clues = gather_clues(logits, image, layout, chance)
    better = np.full(logits.shape, -10, np.float32)
    better[near] = _net()(torch.from_numpy(clues))[:, 0].numpy().clip(-10, 10)
    return cv2.GaussianBlur(better, (0, 0), 1)


def gather_clues(
    logits: Plane, image: Rgb, layout: Layout, chance: Plane
) -> tuple[Mask, Float[Array, "pixels clues"]]:
    """The pixels in and round SAM's mask, which must not be empty, and what is known of each."""
    taken = logits > 0
    inward, outward = (
        cv2.distanceTransform(side.astype(np.uint8), cv2.DIST_L2, 3) for side in (taken, ~taken)
    )
    near = outward < REACH
    weights = stretch(taken * chance, layout.tags.shape) ** 2 + 1e-9
    centre = np.average(layout.tags, axis=(0, 1), weights=weights)
    same = stretch(np.exp(-np.square(layout.tags - centre).sum(axis=2)), taken.shape)
    votes = [taken.astype(np.float32), np.tanh(logits / 3), chance, chance * same]
    edges, cells = _cells.get(image, None, lambda: _find_cells(image))
    clues = [vote[near] for vote in votes[1:]]
    clues += [cv2.blur(vote, (15, 15))[near] for vote in votes[:2]]
    clues += [np.tanh((inward - outward)[near] / 12), edges[near], image[near].mean(axis=1) / 255]
    clues += [_colour_odds(image[near], (taken * chance)[near], (~taken * (1 - chance))[near])]
    clues += [np.full(len(clues[0]), chance[taken].mean())]
    for numbers in cells:
        areas, own = np.bincount(numbers.ravel()).clip(1), numbers[near]
        clues += [(np.bincount(numbers.ravel(), vote.ravel()) / areas)[own] for vote in votes]
        clues += [np.log(areas / taken.sum())[own] / 5, np.log(areas)[own] / 10]
    return near, np.stack(clues, axis=1, dtype=np.float32)


def _colour_odds(colours: Array, inside: Array, outside: Array) -> Array:
    """From 0 to 1: how much more each colour is found in the object than round it."""
    bins = (colours // COLOUR_STEP).astype(np.intp) @ (256 // COLOUR_STEP) ** np.arange(3)
    own, other = (np.bincount(bins, one) / (one.sum() + 1) + 1e-3 for one in (inside, outside))
    return np.asarray((own / (own + other))[bins])


_cells: PictureCache[tuple[Mask, list[Int[Array, "height width"]]]] = PictureCache(capacity=2)


def _find_cells(image: Rgb) -> tuple[Mask, list[Int[Array, "height width"]]]:
    """The lines, and for each of `GAPS` the flat areas between them, numbered."""
    smooth = cv2.GaussianBlur(image, (0, 0), 1)
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = np.maximum.reduce(cv2.split(contrast)) > EDGE_CONTRAST
    cells = []
    for gap in GAPS:
        lines = cv2.dilate(edges.astype(np.uint8), np.ones((gap, gap), np.uint8))
        lines[0, 0] = 0  # So that there is a cell even in a picture that is all line.
        _, numbers = cv2.distanceTransformWithLabels(lines, cv2.DIST_L2, 3)
        cells.append(numbers.astype(np.intp))
    return edges, cells
