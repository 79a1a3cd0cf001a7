"""The broad colour of the invented ground, from the drawn ground's edge to the horizon."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import (
    Picture,
    Points,
    Tint,
    as_picture,
    blur,
    lightness,
    mix,
    mottle,
    ramp,
    resize,
    sample,
    union,
)
from inkwalk.splats import Gaussians, discs
from inkwalk.world.drawn.background import Background
from inkwalk.world.modelling.materials import Materials
from inkwalk.world.surroundings.ribbons import Ribbon, running_on
from inkwalk.world.survey.site import Site, on_ground
from inkwalk.world.survey.style import TOO_DARK, Tints, commonest

NEAR_SPACING = 0.17
SINK = 1.2
"""The underpainting lies this many spacings down, so that it never sorts in front of feet."""
HORIZON = 70.0
CARRY = (5.0, 1.4)
"""Metres over which the drawn colours give way to the usual one: sideways, and forwards."""
INKED = (0.75, 0.45)
"""Shares of the ground's lightness between which a colour becomes a shadow, which soon ends."""
LAKE_ARC = 0.75
"""Radians either side of its middle."""


@dataclass(frozen=True)
class Floor:
    site: Site
    background: Background
    materials: Materials
    lush: bool = True
    path: Ribbon | None = None
    lake: float | None = None
    """The bearing of open water beyond the yard, in radians to the right of straight ahead."""

    def colours(self, points: Points) -> Tints:
        style = self.site.style
        patchy = 0.6 * mottle(points, 3.0, 1) + 0.4 * mottle(points, 0.9, 2)
        dark, usual, light = self._range
        colours = mix(
            usual, np.where(patchy[:, None] > 0, light, dark), ramp(np.abs(patchy), 0, 1.3)[:, None]
        )
        away = np.linalg.norm(points - self.site.middle, axis=1)
        fields = ramp(away, 7, 12) * ramp(mottle(points, 11, 3), -0.3, 0.0)
        colours = mix(colours, self.far_colour, fields[:, None])
        if self._broad is not None:
            colours = self._carried(points, self._broad, colours)
        for ribbon in self.ribbons:
            colours = mix(colours, ribbon.colour, ramp(ribbon.off(points), 1.05, 0.85)[:, None])
        colours = mix(colours, self._water, self._in_lake(points)[:, None])
        haze = ramp(away, 12, 90)[:, None]
        return mix(colours, style.sky, 0.5 * haze).clip(0, 1)

    @cached_property
    def ribbons(self) -> list[Ribbon]:
        site, own = self.site, [self.path] if self.path else []
        if self._broad is None or site.setting != "landscape":
            return own
        small = self._known.shape[::-1]
        water = resize(site.drawing.water & site.view.ground_mask(), small) > 0.5
        drawn = np.where(water[..., None], self._water, self._broad)
        return [*running_on(site, drawn, self._known, self._range[1], water & self.lush), *own]

    @cached_property
    def far_colour(self) -> Tint:
        """Of the furthest ground that is drawn, which the fields beyond the yard take up."""
        if self._broad is None or not self._sky_below_horizon or self.site.style.monochrome:
            return self._range[1]
        colours = self._broad[self._known]
        furthest = colours[: len(colours) // 6 + 1]
        return np.asarray(furthest[np.argsort(np.ptp(furthest, axis=1))[len(furthest) * 3 // 4]])

    def trodden(self, points: Points) -> Array:
        return union([one.off(points) < 0.95 for one in self.ribbons], np.zeros(len(points), bool))

    def wet(self, points: Points) -> Array:
        streams = [one.off(points) < 1 for one in self.ribbons if one.wet]
        return union(streams, self._in_lake(points))

    def _in_lake(self, points: Points) -> Array:
        if self.lake is None:
            return np.zeros(len(points), bool)
        offsets, corners = points - self.site.middle, self.site.yard.corners - self.site.middle
        bearings = np.arctan2(offsets[:, 0], -offsets[:, 1])
        shore = np.interp(
            bearings,
            np.arctan2(corners[:, 0], -corners[:, 1]),
            np.linalg.norm(corners, axis=1),
            period=2 * np.pi,
        )
        aside = np.abs(np.angle(np.exp(1j * (bearings - self.lake)))) / LAKE_ARC
        return np.asarray(
            np.linalg.norm(offsets, axis=1)
            > shore + 0.6 + 14 * aside**4 + 0.2 * mottle(points, 2, 5)
        )

    def underpainting(self) -> Gaussians:
        """Rings of soft discs, which grow beyond the yard."""
        site = self.site
        near = min(9.0, float(np.linalg.norm(site.yard.corners - site.middle, axis=1).max()))
        radius, rings, spacings = 0.0, [], []
        while radius < HORIZON:
            spacing = NEAR_SPACING + 0.055 * max(0.0, radius - near)
            angles = np.linspace(
                0, 2 * np.pi, int(2 * np.pi * radius / spacing) + 1, endpoint=False
            )
            rings.append(site.middle + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
            spacings.append(np.full(len(angles), spacing))
            radius += spacing
        points, sizes = np.concatenate(rings), np.concatenate(spacings)
        sink = np.minimum(SINK * sizes, 0.35)
        # Where the start's line of sight through each disc crosses the true ground.
        colours = self.colours(points / (1 + sink / site.view.eye_height)[:, None])
        return discs(on_ground(points, -sink), UP, 0.85 * sizes, colours)

    def height(self, points: Points) -> Array:
        """Where the drawn sky comes below the horizon, the land falls away ahead to let it."""
        view = self.site.view
        if not self._sky_below_horizon:
            return np.zeros(len(points))
        brink = float(view.wall_depth(view.wall_foot[:, 0]).max())
        half_view = np.arctan(view.size[0] / 2 / view.focal)
        ahead = ramp(np.abs(np.arctan2(points[:, 0], -points[:, 1])), half_view + 0.7, half_view)
        return np.asarray(
            1.05 * view.eye_height / brink * (points[:, 1] + brink).clip(None, 0) * ahead
        )

    def settled(self, splats: Gaussians) -> Gaussians:
        """Made for level ground, and brought down to this."""
        if not self._sky_below_horizon:
            return splats
        means, axes = splats.means.copy(), splats.axes.copy()
        far = np.flatnonzero(means[:, 2] < -2)
        spots = means[far, ::2]
        drops = self.height(spots)
        means[far, 1] += drops
        for axis, step in ((0, (0.1, 0)), (2, (0, 0.1))):
            axes[far, 1] += ((self.height(spots + step) - drops) / 0.1)[:, None] * axes[far, axis]
        return replace(splats, means=means, axes=axes)

    @cached_property
    def _sky_below_horizon(self) -> bool:
        return bool(self.background.sky[max(0, round(self.site.view.horizon)) :].sum() > 500)

    @cached_property
    def _known(self) -> Array:
        view = self.site.view
        small = (max(2, view.size[0] // 10), max(2, view.size[1] // 10))
        dry = view.ground_mask() & ~self.background.strays & ~self.site.drawing.water
        return np.asarray(resize(dry, small) > 0.99)

    @cached_property
    def _broad(self) -> Picture | None:
        if not self._known.any():
            return None
        fills = cv2.medianBlur(np.ascontiguousarray(self.background.ground[::3, ::3]), 11)
        return spread(resize(as_picture(fills), self._known.shape[::-1]), self._known)

    @cached_property
    def _range(self) -> tuple[Tint, Tint, Tint]:
        """The drawn ground's darker, usual and lighter colour."""
        usual = self.site.style.ground
        if self._broad is None or self.site.style.monochrome:
            return usual, usual, usual
        colours = self._broad[self._known]
        # Of a road and its verges, the colour that there is most of near the reader.
        some = colours[:: max(1, len(colours) // 300)]
        alike = np.abs(some[:, None] - some).max(axis=2) < 0.08
        votes = np.linspace(0.3, 1, len(some)) * lightness(some).clip(0.2, 0.6)
        usual = some[alike[(alike @ votes).argmax()]].mean(axis=0)
        if lightness(usual) < TOO_DARK < lightness(self.site.style.sky) - 0.2:
            # By day, ground so dark is a shadow, and no line would show on it.
            usual = mix(usual, self.materials.paint("bark"), 0.6)
        colours = np.vstack([colours[np.abs(colours - usual).max(axis=1) < 0.14], usual, usual])
        darker, lighter = np.array_split(colours[np.argsort(lightness(colours))], 2)
        return darker.mean(axis=0), usual, lighter.mean(axis=0)

    @cached_property
    def earth(self) -> Tint:
        style, ground = self.site.style, self._range[1]
        if not (self.lush and style.grassy):
            return style.shade(ground, 0.12) if lightness(ground) > 0.7 else style.pale(ground, 0.3)
        return mix(self.materials.paint("earth"), style.pale(ground, 0.4), 0.4)

    @cached_property
    def _water(self) -> Tint:
        drawing = self.site.drawing
        drawn = as_picture(drawing.image[drawing.water & drawing.shown][::23])
        return (
            commonest(drawn)
            if len(drawn)
            else mix(self.materials.paint("glass"), self.site.style.sky, 0.3)
        )

    def _carried(self, points: Points, broad: Picture, usual: Tints) -> Tints:
        site, view, small = self.site, self.site.view, broad.shape[1::-1]
        depths = (-points[:, 1]).clip(
            view.ground_depth(view.size[1]), view.wall_depth(view.size[0] / 2)
        )
        sideways = (np.abs(points[:, 0]) - depths * view.size[0] / 2 / view.focal).clip(0)
        pixels = (
            view.project(on_ground(np.column_stack([points[:, 0], -depths]))) * small / view.size
        )
        softened = sample(cv2.blur(blur(broad, 1), (small[0] // 3 + 1, 1)), pixels)
        carry = (
            CARRY[0] if site.setting == "landscape" and not site.style.monochrome else CARRY[1] / 2
        )
        inked = ramp(lightness(softened) / max(lightness(site.style.ground), 0.01), *INKED)
        fading = (1 - inked) / carry + inked * 2 / CARRY[1]
        away = np.hypot(sideways * fading, (points[:, 1] + depths) / CARRY[1])
        drawn = mix(sample(broad, pixels), softened, ramp(away, 0, 0.2)[:, None])
        return mix(drawn, usual, ramp(away, 0, 1)[:, None])
