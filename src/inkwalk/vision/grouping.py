"""Which pixels belong to an object: SAM, the layout head and the ink, weighed by a tiny network.

SAM spills over plain paper and doubts white faces; the head knows better, but is blurred; the ink
is sharp, but does not know what it outlines. The network sees none of the picture itself, only
such evidence, so what it learns from renders holds for real drawings.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from jaxtyping import Float, Int
from safetensors.torch import load_file
from scipy import sparse
from torch import nn

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import Plane
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.memory import PictureCache
from inkwalk.vision.threads import MOST_AT_ONCE

WEIGHTS = Path(__file__).parent / "weights" / "grouping.safetensors"
CLUES = 22
WIDTH = 32
REACH = 40  # Pixels round SAM's mask in which the object may gain.
EDGE_CONTRAST = 34  # Levels across a line, or between two fills.
GAPS = (1, 5)  # Breaks in a line that still close a cell, in pixels.
COLOUR_STEP = 32
PIXELS_AT_ONCE = 4096  # So that the network works within the processor's cache.


def grouping_net() -> nn.Module:
    return nn.Sequential(
        nn.Linear(CLUES, WIDTH),
        nn.ReLU(True),
        nn.Linear(WIDTH, WIDTH),
        nn.ReLU(True),
        nn.Linear(WIDTH, 1),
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
    verdicts = [_net()(some) for some in torch.from_numpy(clues).split(PIXELS_AT_ONCE)]
    better[near] = torch.cat(verdicts)[:, 0].numpy().clip(-10, 10)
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
    look = _looks.get(image, None, lambda: _look_at(image))
    clues = [vote[near] for vote in votes[1:]]
    clues += [cv2.blur(vote, (15, 15))[near] for vote in votes[:2]]
    clues += [np.tanh((inward - outward)[near] / 12), look.edges[near], look.grey[near]]
    own, other = (taken * chance)[near], (~taken * (1 - chance))[near]
    clues += [_colour_odds(look.colours[near], own, other)]
    clues += [np.full_like(own, chance[taken].mean())]
    by_pixel = cv2.merge([vote.astype(np.float32, copy=False) for vote in votes]).reshape(-1, 4)
    for numbers, areas, members in look.cells:
        sizes = [np.log(areas / taken.sum()) / 5, np.log(areas) / 10]
        by_cell = np.array([*(members @ by_pixel).T / areas, *sizes], np.float32)
        clues += list(by_cell.take(numbers[near], axis=1))
    return near, np.array(clues, np.float32).T


def _colour_odds(bins: Array, inside: Array, outside: Array) -> Array:
    """From 0 to 1: how much more each colour is found in the object than round it."""
    own, other = (np.bincount(bins, one) / (one.sum() + 1) + 1e-3 for one in (inside, outside))
    return np.asarray((own / (own + other)).take(bins))


@dataclass(frozen=True)
class _Look:
    """What is known of a picture, whichever object is asked about."""

    edges: Mask
    grey: Plane
    colours: Int[Array, "height width"]
    cells: list[tuple[Int[Array, "height width"], Array, sparse.csc_array]]
    """For each of `GAPS`, the flat areas between the lines: their numbers, their sizes, and a
    matrix that sums over the pixels of each."""


_looks: PictureCache[_Look] = PictureCache(capacity=MOST_AT_ONCE)


def _look_at(image: Rgb) -> _Look:
    smooth = cv2.GaussianBlur(image, (0, 0), 1)
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = np.maximum.reduce(cv2.split(contrast)) > EDGE_CONTRAST
    cells = []
    for gap in GAPS:
        lines = cv2.dilate(edges.astype(np.uint8), np.ones((gap, gap), np.uint8))
        lines[0, 0] = 0  # So that there is a cell even in a picture that is all line.
        _, numbers = cv2.distanceTransformWithLabels(lines, cv2.DIST_L2, 3)
        ones, starts = (
            np.ones(numbers.size, np.float32),
            np.arange(numbers.size + 1, dtype=np.int32),
        )
        members = sparse.csc_array((ones, numbers.ravel(), starts))
        cells.append((numbers, (members @ ones).clip(1), members))
    red, green, blue = (channel.astype(np.int32) for channel in cv2.split(image))
    steps = 256 // COLOUR_STEP
    colours = red // COLOUR_STEP + steps * (green // COLOUR_STEP + steps * (blue // COLOUR_STEP))
    return _Look(edges, (red + green + blue).astype(np.float32) / (3 * 255), colours, cells)
