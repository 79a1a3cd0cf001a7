"""Modelling solid things as the artist might draw them: paint and texture under an ink line."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.ink.rasters import Positions, Tint, mix, ramp
from inkwalk.splats import patches, unit
from inkwalk.world.modelling import surfaces
from inkwalk.world.modelling.easel import MARKS, SHADE, Easel
from inkwalk.world.modelling.materials import Stuff
from inkwalk.world.modelling.surfaces import LIGHT, SIGMA, laid, sway
from inkwalk.world.painting.grain import CENTRE

BOX_CORNERS = np.array(list(product((0, 1), repeat=3)))
BOX_FACES = ((1, 5, 7, 3), (4, 0, 2, 6), (5, 4, 6, 7), (0, 1, 3, 2), (3, 7, 6, 2), (0, 4, 5, 1))
BOX_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])


class Model(Easel):
    """Boxes and round things."""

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
        quad = quad if surfaces.quad_normal(quad)[1] > 0 else quad[[1, 0, 3, 2]]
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
            surfaces.buried_ink(flat, around, along, pen, self.hazed(self.ink_on(colour)))[above]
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
