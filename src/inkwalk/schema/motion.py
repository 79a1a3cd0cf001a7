"""What a hero's file says about each clip, beyond its channels."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat

from inkwalk.schema.base import Model, Vec3

Posture = Literal["stand", "sit", "lie", "kneel", "back"]


class Grip(Model):
    """Where the middle of a held toy is."""

    joint: str
    position: Vec3
    """In the figure's space at rest. The joint's bone carries it."""


class ClipExtras(Model):
    loop: bool
    """The last frame repeats the first, but for travel and turn. Other clips hold their last."""
    speed: float
    """Root motion along +Z, in metres a second."""
    contact: NonNegativeFloat
    """The second that best shows the action, and at which it takes effect."""
    turn: float = 0.0
    """Root motion about +Y through the figure's origin, in radians a second."""
    starts: Posture = "stand"
    ends: Posture = "stand"
    planted: dict[str, list[tuple[float, float]]] = {}
    """For each foot joint, the spans of seconds in which it keeps its place on the ground."""
    grip: Grip | None = None
    fps: PositiveFloat | None = None
    """Every key lies on a frame of this rate. Without it, the keys are the frames."""
