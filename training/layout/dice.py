"""Seeded choices and colours."""

import colorsys
from typing import TypeVar

import cv2
import numpy as np

from inkwalk.arrays import Array

Option = TypeVar("Option")
Span = tuple[float, float]

BLACK = np.array([0.07, 0.06, 0.07])
WHITE = np.full(3, 0.98)


class Dice:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def __call__(self, low: float = 0, high: float = 1) -> float:
        return low + (high - low) * self.random.random()

    def vector(self, low: float, high: float) -> Array:
        return self.random.uniform(low, high, 3)

    def normal(self, spread: float) -> float:
        return self.random.normal() * spread

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def count(self, fewest: int, most: int) -> int:
        return int(self.random.integers(fewest, most + 1))

    def pick(self, *options: Option) -> Option:
        return options[self.random.integers(len(options))]

    def noise(self, shape: tuple[int, ...], across: float, down: float | None = None) -> Array:
        """Smooth unit noise whose features measure `across` by `down` pixels."""
        cells = (int(shape[0] / (down or across)) + 2, int(shape[1] / across) + 2)
        coarse = self.random.standard_normal(cells, np.float32)
        return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)

    def colour(
        self, hue: Span = (0, 1), saturation: Span = (0.1, 0.75), value: Span = (0.35, 0.95)
    ) -> Array:
        return np.array(colorsys.hsv_to_rgb(self(*hue), self(*saturation), self(*value)))

    def green(self) -> Array:
        return self.colour((0.14, 0.38), (0.3, 0.75), (0.35, 0.8))

    def brown(self) -> Array:
        return self.colour((0.04, 0.12), (0.3, 0.7), (0.3, 0.8))

    def pale(self) -> Array:
        return self.colour((0, 1), (0, 0.3), (0.7, 1))
