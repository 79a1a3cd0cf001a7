"""How actions are written: poses of named controls, and layers that move them over time.

A control is `part.verb`, such as `head.yaw`; docs/architecture.md lists them. Time runs from 0 to 1
over the action. All the layers of an action add up.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.schema import Posture

Pose = Mapping[str, float]
"""Values for some controls. The others are zero."""

Track = Float[Array, " frames"]

REST: Pose = {}

FADE = 0.12
"""The share of an action over which a wave swells or dies: about one of its cycles."""


def ease(share: Track) -> Track:
    """From 0 to 1, with no speed or acceleration at either end."""
    t = np.clip(share, 0, 1)
    eased: Track = t**3 * (t * (6 * t - 15) + 10)
    return eased


class Layer(Protocol):
    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        """Poses, and how much of each there is at each time."""


@dataclass(frozen=True)
class Hold:
    pose: Pose

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        return [(self.pose, np.ones_like(time))]


@dataclass(frozen=True)
class Keys:
    """Eases from pose to pose, and holds the first and the last."""

    poses: Mapping[float, Pose]

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        arrivals = [ease((time - start) / (end - start)) for start, end in pairwise(self.poses)]
        weights = -np.diff([np.ones_like(time), *arrivals, np.zeros_like(time)], axis=0)
        return list(zip(self.poses.values(), weights, strict=True))


@dataclass(frozen=True)
class Glide:
    """Goes to a pose at a steady rate, as a body in the air or on a circle does, and stays."""

    pose: Pose
    start: float
    end: float
    ramp: float
    """The share of that time spent gathering speed, and again losing it."""

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        shares = np.linspace(0, 1, 201)
        speeds = ease(shares / self.ramp) * ease((1 - shares) / self.ramp)
        gone = np.cumsum(speeds) / speeds.sum()
        return [(self.pose, np.interp(time, self.start + shares * (self.end - self.start), gone))]


@dataclass(frozen=True)
class Wave:
    """Swings between a pose and its opposite."""

    pose: Pose
    cycles: float = 1
    peak: float = 0.0
    """A time at which the pose is reached."""
    during: tuple[float, float] | None = None

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        weight = np.cos(2 * np.pi * self.cycles * (time - self.peak))
        if self.during:
            start, end = self.during
            weight *= ease((time - start) / FADE) * ease((end - time) / FADE)
        return [(self.pose, weight)]


@dataclass(frozen=True)
class Flight:
    """A parabola up to a pose, with the crouch that launches it and the give that stops it."""

    top: Pose
    take_off: float
    landing: float
    give: float
    """How long the crouch lasts, and the recovery. Longer is deeper."""

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        duration = self.landing - self.take_off
        flown = (time - self.take_off) / duration
        grounded = np.clip(np.maximum(self.take_off - time, time - self.landing) / self.give, 0, 1)
        # The dip leaves and joins the parabola at the parabola's own speed.
        dip = 4 * self.give / duration * grounded * (1 - grounded) ** 3
        return [(self.top, np.maximum(4 * flown * (1 - flown), 0) - dip)]


@dataclass(frozen=True)
class Step:
    """Lifts one foot, and puts it down changed by `by`."""

    foot: str
    start: float
    end: float
    by: Pose
    """Verbs of that foot."""
    lifted: Pose

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        share = (time - self.start) / (self.end - self.start)
        return [
            (of(self.foot, self.by), ease(share)),
            (of(self.foot, self.lifted), _arch(share)),
        ]


@dataclass(frozen=True)
class Footfalls:
    """The steps of one pair of feet in a gait. A planted foot keeps its place on the ground."""

    landings: Mapping[str, float]
    """When each foot comes down."""
    stride: float
    duty: float
    """The share of the cycle for which a foot is down."""
    lift: float
    through: Mapping[float, Pose]
    """Verbs of a foot through its own cycle, from landing at 0 to landing at 1."""
    turn: float = 0.0
    """Degrees to the left in one cycle."""

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        weighted: list[tuple[Pose, Track]] = []
        travel = {"z": self.stride, "around": self.turn}
        for foot, landing in self.landings.items():
            cycle = (time - landing) % 1
            swing = (cycle - self.duty) / (1 - self.duty)
            weighted += [
                (of(foot, travel), self.duty / 2 - cycle + _swung(swing)),
                (of(foot, {"y": self.lift}), _arch(swing)),
                *((of(foot, p), w) for p, w in Keys(self.through).weighted_poses(cycle)),
            ]
        return weighted


@dataclass(frozen=True)
class Within:
    """Plays other layers between two times: backwards, if `start` is the later."""

    start: float
    end: float
    layers: Sequence[Layer]

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        own = np.clip((time - self.start) / (self.end - self.start), 0, 1)
        return [each for layer in self.layers for each in layer.weighted_poses(own)]


@dataclass(frozen=True)
class Recorded:
    """Controls given frame by frame, as a capture gives them."""

    tracks: Mapping[str, Track]
    stride: float = 0.0
    turn: float = 0.0

    def weighted_poses(self, time: Track) -> Sequence[tuple[Pose, Track]]:
        return [
            ({control: 1.0}, np.interp(time, np.linspace(0, 1, len(track)), track))
            for control, track in self.tracks.items()
        ]


@dataclass(frozen=True)
class Action:
    seconds: float
    """For a body of the usual size. Smaller ones are quicker."""
    layers: Sequence[Layer]
    contact: float = 0.0
    """The time that best shows the action, and at which it takes effect."""
    loop: bool = False
    starts: Posture = "stand"
    ends: Posture = "stand"
    travels: bool = False
    """Whether it is played once and leaves the figure further on."""
    grips: bool = False
    """Whether a toy is held in it."""

    @property
    def gait(self) -> Footfalls | Recorded | None:
        """The layer that says how far a loop travels and turns."""
        return next((each for each in self.layers if isinstance(each, Footfalls | Recorded)), None)


def held(pose: Pose, start: float, arrived: float, leaving: float, end: float) -> Keys:
    """Eases into a pose, stays, and eases out."""
    return Keys({start: REST, arrived: pose, leaving: pose, end: REST})


def paces(foot: str, start: float, end: float, count: int, lifted: Pose) -> list[Step]:
    """Even steps, each up for a little less than half its time, to alternate with another foot."""
    each = (end - start) / count
    starts = start + each * np.arange(count)
    return [Step(foot, at, at + 0.48 * each, REST, lifted) for at in starts.tolist()]


def change(start: Pose, end: Pose) -> Pose:
    """What must be added to one pose to make another."""
    return {name: end.get(name, 0) - start.get(name, 0) for name in {**start, **end}}


def in_turn(pair: str, verbs: Pose) -> Pose:
    """The left of a pair does this and the right does the opposite."""
    opposite = {verb: -value for verb, value in verbs.items()}
    return {**of(f"left_{pair}", verbs), **of(f"right_{pair}", opposite)}


def of(part: str, verbs: Pose) -> Pose:
    return {f"{part}.{verb}": value for verb, value in verbs.items()}


def _swung(share: Track) -> Track:
    """Sets off sooner than `ease`, with which a foot would linger where it stood."""
    t = np.clip(share, 0, 1)
    swung: Track = t * t * (3 - 2 * t)
    return swung


def _arch(share: Track) -> Track:
    """Rises sooner than a foot sets off and falls later than it stops, so that it never scuffs."""
    t = np.clip(share, 0, 1)
    arch: Track = (4 * t * (1 - t)) ** 1.5
    return arch
