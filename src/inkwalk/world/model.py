"""Modelling solid things as the artist might draw them: paint and texture under an ink line."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, Tint, lightness, mix, ramp
from inkwalk.schema import Stance
from inkwalk.splats import Gaussians, concatenate, patches, unit, world_from_stance
from inkwalk.world import surfaces
from inkwalk.world.grain import CENTRE, Grain, runs
from inkwalk.world.materials import Materials, Stuff
from inkwalk.world.sketch import strokes
from inkwalk.world.style import Tints
from inkwalk.world.surfaces import LIGHT, SIGMA, laid, sway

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
BOX_CORNERS = np.array(list(product((0, 1), repeat=3)))
BOX_FACES = ((1, 5, 7, 3), (4, 0, 2, 6), (5, 4, 6, 7), (0, 1, 3, 2), (3, 7, 6, 2), (0, 4, 5, 1))
BOX_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


class Model:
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
        normal = surfaces.quad_normals(placed[None])
        sideways = abs(normal[0] @ self._placing[:3, 0]) > 0.6 * self.scale
        settings = (self.pen, self.coarse, depth * self.scale, sideways)
        if depth > THIN and not self.faces_an_eye(placed[:1], normal)[0]:
            return
        self._faces[stuff].append(np.concatenate([placed.ravel(), self.hazed(colour), settings]))
        if ink:
            proud = quad + 0.5 * self.pen * surfaces.quad_normals(quad[None])
            self.line(proud[[0, 1, 2, 3, 0]], ink, self.ink_on(colour))

    def panel(
        self, box: ArrayLike, z: float, colour: Tint, ink: float = 0.7, stuff: Stuff = "plain"
    ) -> None:
        """An upright face towards +Z, from its left, bottom, right and top."""
        left, bottom, right, top = np.asarray(box, float)
        corners = [(left, bottom, z), (right, bottom, z), (right, top, z), (left, top, z)]
        self.face(corners, colour, stuff, ink, 0.015)

    def outline(self, box: ArrayLike, z: float, weight: float) -> None:
        left, bottom, right, top = np.asarray(box, float)
        corners = (left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)
        self.line(np.insert(corners, 2, z, axis=1), weight)

    def slab(self, corners: ArrayLike, colour: Tint, thickness: float = 0.05) -> None:
        """A sloping board, such as one side of a roof."""
        quad = np.asarray(corners, float)
        quad = quad if surfaces.quad_normals(quad[None])[0, 1] > 0 else quad[[1, 0, 3, 2]]
        below = quad[[3, 0, 3, 0, 2, 1, 2, 1]]
        self.solid(below + np.outer(BOX_CORNERS[:, 1] - 0.5, [0, thickness, 0]), colour, "stone")

    def frustum(
        self, foot: float, halves: tuple[float, float], height: float, colour: Tint
    ) -> None:
        corners = (2.0 * BOX_CORNERS - 1) * np.take(halves, BOX_CORNERS[:, 1:2])
        corners[:, 1] = foot + height * BOX_CORNERS[:, 1]
        self.solid(corners, colour)

    def disc(self, centre: ArrayLike, normal: ArrayLike, radius: float, colour: Tint) -> None:
        facing = np.asarray(normal, float)
        x = unit(np.cross(facing, [0.6, 0.1, 0.8]))
        turns = np.linspace(0, 2 * np.pi, 17)[:, None]
        rim = np.add(centre, radius * (np.cos(turns) * x + np.sin(turns) * np.cross(facing, x)))
        for first in range(7):
            self.face(rim[[first, first + 1, 14 - first, 15 - first]], colour, ink=0, depth=0.01)
        self.line(rim + 0.5 * self.pen * facing, 0.9)

    def box(
        self,
        low: ArrayLike,
        high: ArrayLike,
        colour: Tint,
        stuff: Stuff = "plain",
        ink: float = 1.0,
    ) -> None:
        low, high = np.minimum(low, high), np.maximum(low, high)
        self.solid(mix(low, high, BOX_CORNERS), colour, stuff, ink)

    def solid(
        self, corners: Positions, colour: Tint, stuff: Stuff = "plain", ink: float = 1.0
    ) -> None:
        """A box that may lean or taper. Its corners are in the order of `BOX_CORNERS`."""
        extents = np.linalg.norm(corners[[1, 4, 2]] - corners[0], axis=1).repeat(2)
        for face, extent in zip(BOX_FACES, extents, strict=True):
            if corners[face, 1].max() > 0.01:
                self.face(corners[face, :], colour, stuff, 0, 0.4 * extent)
        if ink:
            proud = corners + 0.45 * self.pen * np.sign(corners - corners.mean(axis=0))
            self.lines(proud[BOX_EDGES], ink, self.ink_on(colour))

    def tube(
        self,
        path: ArrayLike,
        radii: ArrayLike,
        colour: Tint,
        stuff: Stuff = "plain",
        lumps: float = 0.0,
        stretch: ArrayLike = (1, 1, 1),
    ) -> None:
        """A round thing, such as a trunk or a pot, outlined from every side."""
        spine, pen = np.asarray(path, float), self.pen
        girths = np.broadcast_to(np.asarray(radii, float), len(spine))
        widest = float(girths.max()) * self.scale
        if widest < 1.3 * pen:
            self.line(spine, np.maximum(2.2 * girths[1:] * self.scale / pen, 0.6))
            return
        # Wider facets would stand out past the limb and cover its outline.
        facet = np.sqrt(widest * pen * self.thrift)
        length = np.linalg.norm(np.diff(spine, axis=0), axis=1).sum() * self.scale
        step = (
            facet * float(np.clip(length / widest / 2.5, 0.8, 2.2 * self.coarse**1.5)) / self.scale
        )
        points = surfaces.tube_points(spine, girths, step, int(2 * np.pi * widest / facet) + 1)
        rows, sides = points.shape[:2]
        flat = self.placed(points.reshape(-1, 3) * stretch)
        flat += lumps * widest * sway(flat, 1.6 * widest)
        around, along, normals = surfaces.tube_frames(flat.reshape(rows, sides, 3))
        shadow = ramp(normals @ LIGHT, 0.12, -0.08)
        colours = self.hazed(self.materials.shaded(colour[None], SHADE * shadow[:, None]))
        above = (flat[:, 1] > -facet) & self.faces_an_eye(flat, normals, 0.5)
        self.add(patches(flat, SIGMA * around, SIGMA * along, colours)[above])
        self.add(
            surfaces.buried_ink(flat, along, normals, pen, self.hazed(self.ink_on(colour)))[above]
        )
        size = np.array([[sides * np.linalg.norm(around, axis=1).mean(), rows * step * self.scale]])
        for grain, hatching in self._grains(stuff):
            _, marks = grain.cover(size, np.array([self.coarse]), MARKS / self.thrift**2, self.rng)
            column, row = (marks[:, CENTRE] / size * (sides, rows)).astype(np.intp).T
            at = row * sides + column
            kept = above[at] & ((shadow[at] > 0.6) | (not hatching))
            at, marks = at[kept], marks[kept]
            slid = flat[at] + along[at] * self.rng.uniform(-0.5, 0.5, (len(at), 1))
            self.add(
                laid(
                    marks,
                    slid + 1.5 * pen * normals[at],
                    unit(around[at]),
                    unit(along[at]),
                    colours[at],
                )
            )

    def turned(
        self, foot: ArrayLike, profile: ArrayLike, colour: Tint, stuff: Stuff = "plain"
    ) -> None:
        """Round about an upright through `foot`. The profile holds heights and radii."""
        heights, radii = np.asarray(profile, float).T
        rising = heights + 1e-4 * np.arange(len(heights))
        self.tube(np.add(foot, np.outer(rising, [0, 1, 0])), radii, colour, stuff)

    def ball(
        self,
        centre: ArrayLike,
        radii: ArrayLike,
        colour: Tint,
        stuff: Stuff = "plain",
        lumps: float = 0.0,
    ) -> None:
        sizes = np.broadcast_to(np.asarray(radii, float), 3)
        stretch, angles = sizes / sizes.max(), np.linspace(0, np.pi, 15)
        path = np.divide(centre, stretch) - np.outer(np.cos(angles), [0, sizes.max(), 0])
        self.tube(path, np.sin(angles) * sizes.max(), colour, stuff, lumps, stretch)

    def hoop(self, centre: ArrayLike, radius: float, weight: float = 1.0) -> None:
        angles = np.linspace(0, 2 * np.pi, 21)
        ring = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
        self.line(np.add(centre, (radius + 0.6 * self.pen) * ring), weight)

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
        return points + 0.9 * self.materials.wobble * self.materials.pen * sway(points, 0.55)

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
