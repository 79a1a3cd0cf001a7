"""The body model: a template, a shape and a pose give joints, ellipsoids and landmarks.

Shapes and poses may carry leading batch axes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Protocol, Self, TypeVar

import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.bodies.biped import BIPED
from inkwalk.hero.bodies.kinematics import carried, chained, rotation_matrices
from inkwalk.hero.bodies.quadruped import QUADRUPED
from inkwalk.hero.bodies.template import Angles, Sized, Template, twin_name
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind

Shape = Float[Array, "*batch shape"]
Pose = Float[Array, "*batch joints 3"]
"""Each joint's pitch, yaw and roll."""

MIRROR_ANGLES = np.array([1.0, -1.0, -1.0])


class _Sided(Protocol):
    def mirrored(self) -> Self: ...


_Item = TypeVar("_Item", bound=_Sided)


@dataclass(frozen=True)
class Vectors:
    """Vectors that grow with the shape."""

    base: Float[Array, "vectors 3"]
    growth: Float[Array, "vectors 3 shape"]

    def at(self, shape: Shape) -> Float[Array, "*batch vectors 3"]:
        logs = shape @ self.growth.reshape(-1, shape.shape[-1]).T
        return np.asarray(self.base * np.exp(logs).reshape(*shape.shape[:-1], -1, 3))


@dataclass(frozen=True)
class Beads:
    """The chains as single ellipsoids, each in its joint's frame."""

    chains: Int[Array, " beads"]
    joints: Int[Array, " beads"]
    parts: Int[Array, " beads"]
    centres: Vectors
    radii: Vectors


@dataclass(frozen=True)
class Posed:
    """A body in a shape and a pose. Its root joint is at the origin."""

    beads: Beads
    joint_rotations: Float[Array, "*batch joints 3 3"]
    joint_positions: Float[Array, "*batch joints 3"]
    centres: Float[Array, "*batch beads 3"]
    rotations: Float[Array, "*batch beads 3 3"]
    """The columns are the ellipsoid's axes."""
    radii: Float[Array, "*batch beads 3"]
    landmarks: Float[Array, "*batch landmarks 3"]

    @property
    def floor(self) -> float:
        """The height of the lowest point."""
        reach = np.linalg.norm(self.rotations[..., 1, :] * self.radii, axis=-1)
        return float((self.centres[..., 1] - reach).min())


class Body:
    """A template with both its sides, as arrays."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.kind = template.kind
        self.parts = template.parts
        self.joints = _both_sides(template.joints)
        self.chains = _both_sides(template.chains)
        self.landmarks = _both_sides(template.landmarks)
        self.joint_names = tuple(joint.name for joint in self.joints)
        self.shape_names = tuple(template.shape_spread)
        self.posture_names, self.build_names = tuple(template.postures), tuple(template.builds)
        self.build_shapes = np.array([self.shape(**build) for build in template.builds.values()])
        self.shape_spread = np.array(list(template.shape_spread.values()))
        self.freedom = np.array([joint.freedom for joint in self.joints])
        self.parents = np.array(
            [self.joint_names.index(j.parent) if j.parent else -1 for j in self.joints]
        )
        self.offsets = self._vectors(joint.offset for joint in self.joints)
        self.landmark_joints = np.array(
            [self.joint_names.index(mark.joint) for mark in self.landmarks]
        )
        self.landmark_offsets = self._vectors(mark.offset for mark in self.landmarks)
        self.rest_pose = self.angles(template.rest)
        self._carriages = {
            build: self.angles({**template.rest, **own})
            for build, own in template.carriages.items()
        }
        self._postures = {name: self.angles(own) for name, own in template.postures.items()}
        self.beads = self.string_beads(1)
        self.skull = [self.chains[chain].name for chain in self.beads.chains].index("skull")

    def __reduce__(self) -> tuple[object, tuple[BodyKind]]:
        return body_model, (self.kind,)

    def shape(self, **log_scales: float) -> Shape:
        """The average shape, but for the named parameters."""
        shape = np.zeros(len(self.shape_names))
        shape[[self.shape_names.index(name) for name in log_scales]] = list(log_scales.values())
        return shape

    def angles(self, by_joint: Angles) -> Pose:
        """A pose that is zero but for the named joints. The right side mirrors the left."""
        pose = np.zeros((len(self.joints), 3))
        for name, angles in by_joint.items():
            pose[self.joint_names.index(twin_name(name))] = MIRROR_ANGLES * angles
            pose[self.joint_names.index(name)] = angles
        return pose

    def carriage(self, build: str) -> Pose:
        """The rest pose of a build. For any other name, the template's."""
        return self._carriages.get(build, self.rest_pose).copy()

    def posture(self, name: str, build: str = "") -> Pose:
        pose: Pose = self.carriage(build) + self._postures[name]
        return pose

    @cached_property
    def lineage(self) -> Bool[Array, "joints joints"]:
        """True where the column is the row's joint or one above it."""
        lineage = np.eye(len(self.joints), dtype=bool)
        for joint, parent in enumerate(self.parents[1:], start=1):
            lineage[joint] |= lineage[parent]
        return lineage

    @cached_property
    def twins(self) -> Int[Array, " joints"]:
        """Each joint's mirror image, which on the midline is itself."""
        return np.array([self.joint_names.index(twin_name(name)) for name in self.joint_names])

    def string_beads(self, density: int) -> Beads:
        """The chains with `density` times as many ellipsoids as fitting needs."""
        steps = [np.linspace(0, 1, (chain.count - 1) * density + 1) for chain in self.chains]
        chains = np.repeat(np.arange(len(steps)), [len(step) for step in steps])
        along = np.concatenate(steps)[:, None]

        def taper(starts: Iterable[Sized], ends: Iterable[Sized]) -> Vectors:
            start, end = self._vectors(starts), self._vectors(ends)
            return Vectors(
                start.base[chains] + along * (end.base - start.base)[chains],
                start.growth[chains] + along[..., None] * (end.growth - start.growth)[chains],
            )

        return Beads(
            chains=chains,
            joints=np.array([self.joint_names.index(chain.joint) for chain in self.chains])[chains],
            parts=np.array([self.parts.index(chain.part) for chain in self.chains])[chains],
            centres=taper((c.start for c in self.chains), (c.end for c in self.chains)),
            radii=taper((c.start_radii for c in self.chains), (c.end_radii for c in self.chains)),
        )

    def pose(
        self,
        shape: Shape,
        pose: Pose,
        turn: Float[Array, "*batch 3 3"] | None = None,
        density: int = 1,
    ) -> Posed:
        """The body in `pose`, turned as a whole by `turn`."""
        beads = self.beads if density == 1 else self.string_beads(density)
        local = rotation_matrices(pose)
        if turn is not None:
            local[..., 0, :, :] = turn @ local[..., 0, :, :]
        rotations, positions = chained(local, self.offsets.at(shape), self.parents)

        def carry(joints: Array, offsets: Vectors) -> Array:
            return carried(rotations, positions, joints, offsets.at(shape))

        return Posed(
            beads=beads,
            joint_rotations=rotations,
            joint_positions=positions,
            centres=carry(beads.joints, beads.centres),
            rotations=rotations.take(beads.joints, axis=-3),
            radii=beads.radii.at(shape),
            landmarks=carry(self.landmark_joints, self.landmark_offsets),
        )

    def skeleton(self, shape: Shape, pose: Pose | None = None) -> Skeleton:
        """The skeleton that rests in `pose` (by default the template's rest), standing on y = 0."""
        posed = self.pose(shape, self.rest_pose if pose is None else pose)
        centre = posed.joint_positions[
            [self.joint_names.index(foot) for foot in self.template.feet]
        ].mean(0)
        return Skeleton(
            self.joint_names, self.parents, posed.joint_positions - [0.0, posed.floor, centre[2]]
        )

    def _vectors(self, sized: Iterable[Sized]) -> Vectors:
        items = list(sized)
        growth = np.zeros((len(items), 3, len(self.shape_names)))
        for row, item in zip(growth, items, strict=True):
            for axis, terms in enumerate((item.by,) * 3 if isinstance(item.by, str) else item.by):
                for term in terms.split():
                    name, _, power = term.partition("*")
                    row[axis, self.shape_names.index(name)] += float(power or 1)
        return Vectors(np.array([item.value for item in items], dtype=float), growth)


@cache
def body_model(kind: BodyKind) -> Body:
    return Body({template.kind: template for template in (QUADRUPED, BIPED)}[kind])


def _both_sides(items: Sequence[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys([*items, *(item.mirrored() for item in items)]))
