"""A small network that marks the insides of panels. It runs in NumPy, without PyTorch."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from jaxtyping import Float, UInt8
from safetensors.numpy import load_file

from inkwalk.arrays import Array, Rgb

WEIGHTS = Path(__file__).parent / "weights" / "borders.safetensors"
UNIT_PIXELS = 457  # Across a page, as the network sees it.
CELL = 4  # Pixels each way that it gives one answer for.
STRIDE = 8  # Cells. Its grid is a multiple of this.
EDGE_RUNS = (7, 31)  # Pixels along which an edge is averaged, so that only straight ones remain.
RIM_CELLS = 1.25  # By which a panel's core stops short of its outline.

LAYERS = {
    "in": (11, 16, 3, 3),
    "down2": (16, 24, 3, 3),
    "mix2": (24, 24, 3, 3),
    "down4": (24, 32, 3, 3),
    "row4": (32, 32, 1, 9),
    "column4": (32, 32, 9, 1),
    "down8": (32, 32, 3, 3),
    "row8": (32, 32, 1, 9),
    "column8": (32, 32, 9, 1),
    "up4": (32, 24, 3, 3),
    "row_up4": (24, 24, 1, 7),
    "column_up4": (24, 24, 7, 1),
    "up2": (24, 16, 3, 3),
    "up1": (16, 8, 3, 3),
    "out": (8, 2, 1, 1),
}
"""Channels in and out, and the kernel's height and width."""

Step = Callable[[Any], Any]


def network(cells: Any, layer: Callable[[str, Any], Any], halve: Step, double: Step) -> Any:
    """A U-Net with long thin kernels, for arrays here and for tensors in training."""

    def along(values: Any, level: str) -> Any:
        values = values + layer(f"row{level}", values)
        return values + layer(f"column{level}", values)

    full = layer("in", cells)
    half = layer("mix2", layer("down2", halve(full)))
    quarter = along(layer("down4", halve(half)), "4")
    eighth = along(layer("down8", halve(quarter)), "8")
    quarter = along(layer("up4", quarter + double(eighth)), "_up4")
    half = layer("up2", half + double(quarter))
    return layer("out", layer("up1", full + double(half)))


def panel_chances(page: Rgb, unit: float) -> Float[Array, "rows columns 2"]:
    """For each cell, the chances that it is in a panel's core, and in a panel at all."""
    step = CELL * STRIDE
    steps = (np.array(page.shape[1::-1]) * UNIT_PIXELS / unit / step).round().clip(1)
    small = cv2.resize(page, (steps * step).astype(int), interpolation=cv2.INTER_AREA)
    cells = describe_cells(small) / np.float32(255)
    return np.asarray(0.5 + 0.5 * np.tanh(network(cells, _layer, _halve, _double) / 2))


def describe_cells(page: Rgb) -> UInt8[Array, "rows columns 11"]:
    """Colour, darkest and lightest, roughness, straight edges each way, and a constant."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    size = grey.shape[1] // CELL, grey.shape[0] // CELL
    block = np.ones((CELL, CELL), np.uint8)

    def greatest(values: Array) -> Array:
        return np.asarray(cv2.dilate(values, block, anchor=(0, 0))[::CELL, ::CELL])

    def mean(values: Array) -> Array:
        return cv2.resize(values, size, interpolation=cv2.INTER_AREA)

    edges = []
    for axis in (0, 1):
        slope = cv2.Sobel(grey, cv2.CV_16S, 1 - axis, axis, ksize=1)
        for run in EDGE_RUNS:
            straight = cv2.convertScaleAbs(cv2.blur(slope, (run, 1) if axis else (1, run)))
            edges.append(np.sqrt(greatest(straight) * np.float32(255)).astype(np.uint8))
    roughness = mean(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    extremes = [greatest(grey), greatest(255 - grey)]
    return np.dstack([mean(page), *extremes, roughness, *edges, np.full_like(roughness, 255)])


@cache
def _weights() -> dict[str, Array]:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}


def _layer(name: str, values: Array) -> Array:
    kernel = _weights()[name]
    rows, columns = values.shape[:2]
    padded = np.pad(values, [(side // 2,) * 2 for side in (*kernel.shape[:2], 0)])
    total = np.tile(_weights()[f"{name}.bias"], (rows, columns, 1))
    for y, x in np.ndindex(kernel.shape[:2]):
        total += padded[y : y + rows, x : x + columns] @ kernel[y, x]
    return total if name == "out" else np.maximum(total, 0)


def _halve(values: Array) -> Array:
    rows = np.maximum(values[::2], values[1::2])
    return np.asarray(np.maximum(rows[:, ::2], rows[:, 1::2]))


def _double(values: Array) -> Array:
    return values.repeat(2, axis=0).repeat(2, axis=1)
