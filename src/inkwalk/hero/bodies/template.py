"""The words in which a body is described: joints, chains of ellipsoids and landmarks.

A template faces +Z with its left at +X. Angles are (pitch, yaw, roll) in radians, about X, Y and Z,
and apply in the order pitch, roll, yaw. Whatever is named `left...` is mirrored to `right...`.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from inkwalk.schema import BodyKind

Triple = tuple[float, float, float]
Angles = Mapping[str, Triple]
"""By joint name."""

ORIGIN: Triple = (0.0, 0.0, 0.0)
ANY_ANGLE = (-math.inf, math.inf)


def twin_name(name: str) -> str:
    """The name of the same thing on the other side."""
    if name.startswith("left"):
        return "right" + name.removeprefix("left")
    return "left" + name.removeprefix("right") if name.startswith("right") else name


@dataclass(frozen=True)
class Sized:
    """A vector that grows with the shape."""

    value: Triple
    by: str | tuple[str, str, str] = ""
    """For all axes or for each: "girth*0.7 leg" multiplies by exp(0.7 girth + leg)."""

    def mirrored(self) -> Self:
        x, y, z = self.value
        return replace(self, value=(-x, y, z))


def ball(radius: float, by: str = "") -> Sized:
    return Sized((radius, radius, radius), by)


AT_JOINT = Sized(ORIGIN)


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str | None
    offset: Sized
    freedom: Triple
    """How far each angle usually strays from its posture. A fit leaves those at zero alone."""
    pitch_range: tuple[float, float] = ANY_ANGLE
    roll_range: tuple[float, float] = ANY_ANGLE
    keeps: float = 0.0
    """The share of a drawn pose that belongs to the character, and stays when it stands up."""
    hard_stop: bool = False
    """Whether its ranges are where bone meets bone, rather than where it grows uncomfortable."""

    def mirrored(self) -> Self:
        return replace(
            self,
            name=twin_name(self.name),
            parent=self.parent and twin_name(self.parent),
            offset=self.offset.mirrored(),
            roll_range=(-self.roll_range[1], -self.roll_range[0]),
        )


@dataclass(frozen=True)
class Chain:
    """A row of ellipsoids on one joint, tapering from `start` to `end`."""

    name: str
    part: str
    """What its pixels are called."""
    joint: str
    start: Sized
    end: Sized
    start_radii: Sized
    end_radii: Sized
    count: int
    blend: float
    """The radius of the fillet where its surface meets the rest."""

    def mirrored(self) -> Self:
        return replace(
            self,
            name=twin_name(self.name),
            joint=twin_name(self.joint),
            start=self.start.mirrored(),
            end=self.end.mirrored(),
        )


@dataclass(frozen=True)
class Landmark:
    """A point that can be told in a picture. Off the midline, it has a twin."""

    name: str
    joint: str
    offset: Sized = AT_JOINT
    weight: float = 1.0
    """How much it counts in a fit."""
    on: tuple[str, ...] = ()
    """If given, a sighting is believed only on pixels of these parts."""

    def mirrored(self) -> Self:
        return replace(self, joint=twin_name(self.joint), offset=self.offset.mirrored())


@dataclass(frozen=True)
class Template:
    kind: BodyKind
    shape_spread: Mapping[str, float]
    """Each shape parameter, a logarithm of scale, with its standard deviation."""
    joints: tuple[Joint, ...]
    chains: tuple[Chain, ...]
    landmarks: tuple[Landmark, ...]
    parts: tuple[str, ...]
    """The classes of pixel."""
    head_parts: tuple[str, ...]
    leg_parts: tuple[str, ...]
    rest: Angles
    postures: Mapping[str, Angles]
    """Typical poses, as changes to `rest`. The first is standing."""
    feet: tuple[str, ...]
    """The joints that are usually level with each other."""
    usual_yaw: float
    """How far from frontal such a body is mostly drawn, either way."""
    lean: float
    """How far from upright it is mostly drawn."""
    builds: Mapping[str, Mapping[str, float]]
    """Typical shapes."""
    build_odds: Mapping[str, float]
    """How common each is, beside the commonest of its species."""
    shape_ranges: Mapping[str, tuple[float, float]]
    """Beyond these a body looks wrong once it stands, however well it fits its picture."""
    species: Mapping[str, str] = field(default_factory=dict)
    """For a build, its species. A body may lie anywhere between the builds of one."""
    carriages: Mapping[str, Angles] = field(default_factory=dict)
    """For a build, the angles that it has in place of `rest`."""
    variants: Mapping[str, Angles] = field(default_factory=dict)
    """Ways to carry some joints that any build may have instead of its own."""
    bust_ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Narrower `shape_ranges` for a picture without legs, where a chest fills the frame."""
    hidden_by_folding: tuple[str, ...] = ()
    """Shape parameters that stay within their build's in a folded body, whose limbs merge."""
    optional_parts: Mapping[str, float] = field(default_factory=dict)
    """Parts that a body has only if they take up this share of its picture."""
    stand_ins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a part, the others that may clothe or hide it."""
    shape_links: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For a shape parameter, how its expected value follows others."""
    elevations: tuple[float, float] = (-0.25, 0.4)
    """How far the camera may look down. From higher up, a squat figure passes for a tall one."""
    seen_from_above: Mapping[str, float] = field(default_factory=dict)
    """For a low posture, how much further down than usual the camera looks."""
    balance: Angles = field(default_factory=dict)
    """A sum of angles, by their weights, that stays small in a body that stands without falling."""
    round_head: bool = False
    """Whether the skull is the largest circle in the head's outline."""
