"""Keeps track of what stands where, so that nothing hides the drawing or blocks the way."""

from dataclasses import dataclass, field

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Positions, grow, sample
from inkwalk.schema import Thing
from inkwalk.schema.stagecraft import Block
from inkwalk.world.drawn.background import Background
from inkwalk.world.modelling.model import Model
from inkwalk.world.painting.sketch import arc, rectangle
from inkwalk.world.props.catalogue import PROPS, Prop
from inkwalk.world.props.houses import HUT
from inkwalk.world.surroundings.ribbons import Ribbon
from inkwalk.world.survey.site import Site, on_ground
from inkwalk.world.walking import Obstacle

START_CLEARANCE = 1.5
HIGHEST_EYE = 6.0
COARSENING = 5.0
"""Metres from the yard for each step of coarseness."""
CROWN_COARSENESS = 1.15
"""A crown is never nearer than overhead."""


def turned(points: Points, spot: Array, yaw: float) -> Points:
    """From a thing's own x and z to the world's."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.asarray(points @ np.array([[cos, -sin], [sin, cos]]) + spot)


def yaw_towards(spot: Array, target: Array) -> float:
    return float(np.arctan2(target[0] - spot[0], target[1] - spot[1]))


@dataclass
class Plot:
    site: Site
    background: Background
    model: Model
    taken: list[Obstacle]
    """What the artist drew."""
    kept_clear: Points = field(default_factory=lambda: np.zeros((1, 2)))
    obstacles: list[Obstacle] = field(default_factory=list)
    shelters: list[Block] = field(default_factory=list)
    shadows: list[tuple[Points, float]] = field(default_factory=list)
    """Outlines on the ground, and how dark each is."""
    crowns: list[tuple[Array, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        yard = self.site.yard
        eyes = yard.at(np.linspace(0, yard.length, 12, endpoint=False))
        self.model.seen_from = np.vstack([on_ground(eyes, 0.8), on_ground(eyes[::3], HIGHEST_EYE)])
        self._sky = grow(self.background.sky[::4, ::4], 3).astype(np.float32)

    def shows(self, points: Positions, margin: Array | float = 0.06) -> Array:
        """Whether each would show from the panel's camera, and so spoil the drawing."""
        view = self.site.view
        pixels = view.project(points)
        behind = -points[:, 2] > view.wall_depth(pixels[:, 0]) + 0.6
        screened = (
            behind & (sample(self._sky, pixels / 4) < 0.01) & (self.site.setting == "landscape")
        )
        return np.asarray(view.sees(points, margin) & ~screened)

    def hides(self, outline: Points, bottom: float, top: float) -> bool:
        """Whether a prism on `outline` would show from the panel's camera."""
        rim = np.vstack(
            [outline, (outline + np.roll(outline, 1, axis=0)) / 2, outline.mean(axis=0)]
        )
        heights = np.linspace(bottom, top, 7)
        return bool(self.shows(on_ground(np.tile(rim, (7, 1)), heights.repeat(len(rim)))).any())

    def stand(self, spot: Array, yaw: float, scale: float = 1.0, least: float = 1.0) -> None:
        away = max(0.0, -self.site.yard.clearance(spot) - 1)
        self.model.stand(spot, yaw, scale, least + away / COARSENING)

    def fits(self, prop: Prop, spot: Array, yaw: float, gap: float, scale: float = 1.0) -> bool:
        radius = scale * float(np.mean([max(prop.half), np.hypot(*prop.half)]))
        gaps = [
            np.linalg.norm(spot - one.thing.position[::2]) - one.thing.radius
            for one in (*self.taken, *self.obstacles)
        ]
        crowded = any(
            np.linalg.norm(spot - at) < 0.55 * (size + prop.spread) for at, size in self.crowns
        )
        return not (
            min(gaps, default=np.inf) < radius + gap
            or np.linalg.norm(spot)
            < radius + START_CLEARANCE + (self.site.setting != "room") * min(1.2, prop.height / 2)
            or np.linalg.norm(self.kept_clear - spot, axis=1).min() < radius + 0.5
            or (prop.spread > 1 and crowded)
            or self.hides(self._footprint(prop, spot, yaw, scale), 0, scale * prop.height)
            or (
                prop.spread > 0
                and self.hides(
                    arc(spot, scale * prop.spread)[::3],
                    0.33 * scale * prop.height,
                    scale * prop.height,
                )
            )
        )

    def put(self, prop: Prop, spot: Array, yaw: float, scale: float = 1.0) -> None:
        self.stand(spot, yaw, scale, CROWN_COARSENESS if prop.spread > 1 else 1.0)
        prop.build(self.model)
        footprint = self._footprint(prop, spot, yaw, scale)
        self.shadows.append((footprint, 1.0))
        if prop.spread > 1:
            self.crowns.append((spot, scale * prop.spread))
            self.shadows.append(
                (arc(np.add(spot, (0.5, -0.4)), 0.65 * scale * prop.spread)[::3], 0.4)
            )
        if prop is PROPS["hut"]:
            self._shelter(prop, spot, yaw)
        else:
            self.name(prop, spot, footprint, scale)

    def name(self, prop: Prop, spot: Array, footprint: Points, scale: float = 1.0) -> None:
        thing = Thing(
            kind=prop.kind,
            label=prop.label,
            position=(float(spot[0]), 0.0, float(spot[1])),
            radius=scale * max(prop.half),
            height=scale * prop.height,
            drawn=False,
        )
        self.obstacles.append(Obstacle(thing, footprint))

    def flood(self, stream: Ribbon) -> None:
        """As much of it as is in the yard cannot be walked in."""
        count = sum(self.site.yard.clearance(spot) > -1 for spot in stream.spine)
        if count > 4:
            spine, sides = stream.spine[:count:2], 0.85 * stream.sides[:count:2]
            x, z = (float(value) for value in spine[len(spine) // 2])
            radius = float(stream.halves[count // 2])
            water = Thing(
                kind="water",
                label="stream",
                position=(x, 0, z),
                radius=radius,
                height=0,
                drawn=False,
            )
            self.obstacles.append(
                Obstacle(water, np.vstack([spine + sides, (spine - sides)[::-1]]))
            )

    def _shelter(self, hut: Prop, spot: Array, yaw: float) -> None:
        """Its three walls are solid, and the room between them is roofed."""
        (half, deep), (x, z) = hut.half, spot
        back = turned(rectangle(-half, -deep, half, 0.1 - deep), spot, yaw)
        self.name(hut, back.mean(axis=0), back)
        for left in (-half, half - 0.1):
            side = turned(rectangle(left, -deep, left + 0.1, deep), spot, yaw)
            self.name(Prop("", hut.build, (0.05, deep), HUT[2]), side.mean(axis=0), side)
        self.kept_clear = np.vstack(
            [self.kept_clear, turned(np.array([[0, 0], [0, deep], [0, deep + 0.8]]), spot, yaw)]
        )
        size = (2 * half, HUT[2], 2 * deep)
        self.shelters.append(Block(middle=(float(x), HUT[2] / 2, float(z)), size=size, yaw=yaw))

    @staticmethod
    def _footprint(prop: Prop, spot: Array, yaw: float, scale: float) -> Points:
        square = prop.kind == "thing" and prop.half[0] != prop.half[1] and prop.label != "rock"
        shape = rectangle(-1, -1, 1, 1) if square else 1.08 * arc((0, 0), 1)[:-1:3]
        return turned(shape * prop.half * scale, spot, yaw)
