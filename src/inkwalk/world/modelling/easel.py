"""Gathers faces and pen lines wherever they are stood, and turns them all into splats at once."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, Tint, lightness, mix
from inkwalk.schema import Stance
from inkwalk.splats import Gaussians, concatenate, unit, world_from_stance
from inkwalk.world.modelling import surfaces
from inkwalk.world.modelling.materials import Materials, Stuff
from inkwalk.world.modelling.surfaces import LIGHT, laid, sway
from inkwalk.world.painting.grain import CENTRE, Grain, runs
from inkwalk.world.painting.sketch import strokes
from inkwalk.world.survey.style import Tints

PIECES = (4.0, 14.0)
"""A line's splats are this many pen widths long: at its ends, and at most."""
MARKS = 200.0
"""The most marks of texture on a square metre, near to."""
INK_DEPTH = 0.42
SHADE = 0.3
THIN = 0.06
"""A face with less room than this behind it may be a sheet that is seen from both sides."""
HAZE = 0.075
"""For each step of coarseness, colours go this much of the way to the sky's."""


class Easel:
    """Shapes are given in metres about a thing's own foot, with its front towards +Z."""

    def __init__(self, materials: Materials, rng: np.random.Generator, thrift: float = 1.0) -> None:
        """Leaves and marks are `thrift` times as far apart, where splats are short."""
        self.materials, self.rng, self.thrift = materials, rng, thrift
        self.seen_from: Positions | None = None
        """Where eyes can be, if not everywhere. What faces away from all of them is left out."""
        self.coarse, self.scale, self._placing = 1.0, 1.0, np.eye(4)
        self._faces: dict[Stuff, list[Array]] = defaultdict(list)
        self._lines: list[Array] = []
        self._parts: list[Gaussians] = []

    def stand(
        self, spot: ArrayLike, yaw: float = 0.0, scale: float = 1.0, coarse: float = 1.0
    ) -> None:
        """Where what follows stands, as x and z. Far things are `coarse`: fewer, larger splats."""
        x, z = np.asarray(spot, float)
        self._placing = world_from_stance(Stance(position=(x, 0, z), yaw=float(yaw)), scale)
        self.coarse, self.scale = coarse, scale

    @contextmanager
    def moved(self, offset: ArrayLike, yaw: float = 0.0) -> Iterator[None]:
        x, y, z = np.asarray(offset, float)
        before = self._placing
        self._placing = before @ world_from_stance(Stance(position=(x, y, z), yaw=yaw))
        yield
        self._placing = before

    @contextmanager
    def coarser(self, times: float) -> Iterator[None]:
        before, self.coarse = self.coarse, self.coarse * times
        yield
        self.coarse = before

    @property
    def pen(self) -> float:
        return float(self.materials.pen * self.coarse**0.7)

    def placed(self, points: ArrayLike) -> Positions:
        return np.asarray(
            np.asarray(points, float) @ self._placing[:3, :3].T + self._placing[:3, 3]
        )

    def faces_an_eye(self, points: Positions, normals: Positions, slack: float = 0.1) -> Array:
        if self.seen_from is None:
            return np.ones(len(points), bool)
        towards = unit(self.seen_from - points.mean(axis=0))
        return np.asarray((normals @ towards.T).max(axis=1) > -slack)

    def hazed(self, colours: Tints) -> Tints:
        return mix(colours, self.materials.style.sky, min(0.4, HAZE * max(self.coarse - 1.5, 0)))

    def ink_on(self, colour: Tint) -> Tint:
        """A soft ink is made darker where it would not show."""
        ink = self.materials.ink
        return np.asarray(ink * min(1.0, INK_DEPTH * lightness(colour) / (lightness(ink) + 1e-3)))

    def add(self, splats: Gaussians) -> None:
        """Splats that are already in their place in the world."""
        self._parts.append(splats)

    def lines(self, ends: ArrayLike, weight: ArrayLike = 1.0, colour: Tints | None = None) -> None:
        """Straight pen lines, each given by its two ends."""
        points = self.placed(np.reshape(ends, (-1, 3))).reshape(-1, 6)
        rows = np.empty((len(points), 10))
        rows[:, :6], rows[:, 6] = points, np.multiply(weight, self.pen)
        rows[:, 7:] = self.hazed(self.materials.ink if colour is None else colour)
        self._lines.append(rows)

    def line(self, path: ArrayLike, weight: ArrayLike = 1.0, colour: Tint | None = None) -> None:
        points = np.asarray(path, float)
        self.lines(np.hstack([points[:-1], points[1:]]), weight, colour)

    def face(
        self,
        corners: ArrayLike,
        colour: Tint,
        stuff: Stuff = "plain",
        ink: float = 1.0,
        depth: float = 0.02,
    ) -> None:
        """Four corners, anticlockwise from the bottom left, with `depth` of room behind them."""
        quad = np.asarray(corners, float)
        placed = self.placed(quad)
        normal = surfaces.quad_normal(placed)
        sideways = abs(normal @ self._placing[:3, 0]) > 0.6 * self.scale
        settings = (self.pen, self.coarse, depth * self.scale, sideways)
        if depth > THIN and not self.faces_an_eye(placed[:1], normal[None])[0]:
            return
        self._faces[stuff].append(np.concatenate([placed.ravel(), self.hazed(colour), settings]))
        if ink:
            proud = quad + 0.5 * self.pen * surfaces.quad_normal(quad)
            self.line(proud[[0, 1, 2, 3, 0]], ink, self.ink_on(colour))

    def splats(self) -> Gaussians:
        faces = [part for stuff in self._faces for part in self._face_splats(stuff)]
        flat = [replace(part, means=self._wobbled(part.means)) for part in faces]
        return concatenate([*self._parts, *flat, self._line_splats()])

    def _grains(self, stuff: Stuff) -> list[tuple[Grain, bool]]:
        """Each with whether it is hatching, which only the shaded side gets."""
        materials = self.materials
        grains = [(grain, False)] if (grain := materials.grain(stuff)) else []
        hatched = materials.style.monochrome and not materials.sparse and stuff in ("wood", "stone")
        return [*grains, (materials.hatching, True)] if hatched else grains

    def _wobbled(self, points: Positions) -> Positions:
        return np.asarray(
            points + 0.9 * self.materials.wobble * self.materials.pen * sway(points, 0.55)
        )

    def _face_splats(self, stuff: Stuff) -> list[Gaussians]:
        rows = np.array(self._faces[stuff])
        quads, (pens, coarse, depths, sideways) = rows[:, :12].reshape(-1, 4, 3), rows[:, 15:].T
        lit = surfaces.quad_normals(quads) @ LIGHT
        shade = (
            (0.4 if stuff == "wall" else 1)
            * SHADE
            * (0.55 - lit).clip(0, 1)
            * np.where(lit < -0.7, 0.4, 1)
        )
        colours = self.materials.shaded(rows[:, 12:15], shade[:, None])
        widest = np.clip(2.5 * depths, 0.085 * coarse, 0.17 * coarse) * np.sqrt(self.thrift)
        parts = [surfaces.filled(quads, colours, 1.6 * pens * np.sqrt(self.thrift), widest, depths)]
        sizes = surfaces.quad_sizes(quads)
        for grain, hatching in self._grains(stuff):
            faces = np.flatnonzero(((lit < 0.1) & (sideways > 0) | (not hatching)) & (lit > -0.7))
            scales = coarse[faces] * (1.5 if stuff == "wall" else 1)
            owners, marks = grain.cover(sizes[faces], scales, MARKS / self.thrift**2, self.rng)
            at = faces[owners]
            means, x, y = surfaces.on_quads(quads[at], marks[:, CENTRE] / sizes[at])
            parts.append(laid(marks, means, unit(x), unit(y), colours[at]))
        return parts

    def _line_splats(self) -> Gaussians:
        rows = np.concatenate([np.empty((0, 10)), *self._lines])
        lengths = np.linalg.norm(rows[:, 3:6] - rows[:, :3], axis=1)
        pens = rows[:, 6].clip(self.materials.pen, 3 * self.materials.pen) * np.sqrt(self.thrift)
        _, counts, middles, metres, _ = surfaces.graded(lengths + 1e-5, *np.outer(PIECES, pens))
        lines, _ = runs(counts)
        halves = metres / (2 * lengths[lines] + 2e-5)
        starts, ends = (
            self._wobbled(mix(rows[lines, :3], rows[lines, 3:6], share[:, None]))
            for share in (middles - halves, middles + halves)
        )
        pressure = 1 + 0.3 * self.materials.wobble * sway(starts, 0.3)[:, 0]
        return strokes(starts, ends, rows[lines, 6] * pressure, rows[lines, 7:])
