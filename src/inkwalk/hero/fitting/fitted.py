"""A body laid over its picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgba
from inkwalk.hero.bodies.body import MIRROR_ANGLES, Body, Pose, Posed, Shape

FACE_HIDDEN = -0.5  # The cosine of a turn well past the profile.

Pins = Mapping[str, tuple[float, float]]
"""For a joint's name, the pixel of the cutout where it must lie."""


@dataclass(frozen=True)
class View:
    """An orthographic camera. In its space +X is right, +Y is up and +Z is towards the viewer."""

    camera_from_body: Float[Array, "3 3"]
    pixels_per_unit: float
    root_xy: Float[Array, "2"]
    """The pixel of the root joint."""

    def pixels(self, in_camera: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
        """Column, row, and nearness in pixels."""
        pixels: Array = in_camera * self.pixels_per_unit * [1, -1, 1] + [*self.root_xy, 0]
        return pixels


@dataclass(frozen=True)
class Fit:
    """Places are in the pixels of `cutout`."""

    body: Body
    cutout: Rgba
    shape: Shape
    pose: Pose
    posture: str
    view: View
    part_odds: Float[Array, "height width parts"]
    """For each pixel, in or out of the figure, the probability of each of `body.parts`."""
    landmarks: dict[str, Float[Array, "found 3"]]
    """For each landmark name, up to two sightings (x, y, confidence), the surer first."""
    seen: frozenset[str]
    """The parts that the picture shows. The others have the template's proportions."""
    head_circle: Float[Array, "3"]
    """The largest circle (x, y, radius) in the head."""
    build: str = ""
    """The template's typical shape that this one is nearest to, such as "cat"."""
    explained: float = 1.0
    """From 0 to 1, how well this kind of body accounts for the picture. Under a half, it is some
    other thing, such as a ball with legs."""
    pins: Pins = field(default_factory=dict)

    def has(self, part: str) -> bool:
        """False for an optional part, such as a skirt, that this body is without."""
        return part in self.seen or part not in self.body.template.optional_parts

    def posed(self, density: int = 1) -> Posed:
        """The body as drawn, in camera space."""
        return self.body.pose(self.shape, self.pose, self.view.camera_from_body, density)

    def joint_pixels(self) -> dict[str, tuple[float, float]]:
        pixels = self.view.pixels(self.posed().joint_positions).tolist()
        return {name: (x, y) for name, (x, y, _) in zip(self.body.joint_names, pixels, strict=True)}

    @property
    def species(self) -> str:
        """ "dog", "cat", "hoofed", "pig" or "heavy"; empty for a person."""
        return self.body.template.species.get(self.build, "")

    @property
    def from_behind(self) -> bool:
        """Whether the face is turned out of sight."""
        towards_viewer = self.posed().joint_rotations[self.body.joint_names.index("head"), 2, 2]
        return bool(towards_viewer < FACE_HIDDEN)

    @property
    def standing_pose(self) -> Pose:
        """The symmetric rest pose, with the character's own way of carrying ears, tail and neck."""
        body = self.body
        keeps = np.array([joint.keeps for joint in body.joints])
        hidden = ~np.isin(np.array(body.parts)[body.beads.parts], [*self.seen, "torso"])
        untold = (body.twins == np.arange(len(keeps))) & (
            np.isin(np.arange(len(keeps)), body.beads.joints[hidden])
            | (self.posture != body.posture_names[0])
        )
        drawn = (self.pose - body.posture(self.posture, self.build)) * keeps[:, None]
        change = np.where(untold[:, None], 0, drawn)
        change = (change + change[body.twins] * MIRROR_ANGLES) / 2
        # However the neck is carried, the eyes look ahead.
        change[body.joint_names.index("head")] -= change[body.joint_names.index("neck")]
        standing: Array = body.carriage(self.build) + change
        return standing
