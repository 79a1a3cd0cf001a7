"""A figure in a still picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import bones_at, pose_hero, posed_vertices
from inkwalk.schema import Stance
from inkwalk.splats import Gaussians, world_from_stance

Points = Float[Array, "points 3"]
MOST_POINTS = 400


class Actor:
    def __init__(self, hero: Hero, scale: float) -> None:
        self.hero, self.scale = hero, scale
        self.height = float(hero.mesh.vertices[:, 1].max()) * scale
        self._every = max(1, len(hero.mesh.vertices) // MOST_POINTS)
        skin = hero.mesh.skin
        strongest = np.take_along_axis(skin.joints, skin.weights.argmax(axis=1)[:, None], axis=1)
        self._on_head = strongest[:, 0] == hero.skeleton.names.index("head")

    def act(self, action: str, seconds: float | None = None) -> "Pose":
        """At the origin. A guest of another build may lack the action, and then just stands."""
        action = action if action in self.hero.clips else "idle"
        seconds = self.hero.clips[action].contact if seconds is None else seconds
        body = posed_vertices(self.hero, action, seconds)
        head = body[self._on_head] if self._on_head.any() else body
        head = head[:: max(1, 4 * len(head) // MOST_POINTS)]
        return Pose(self, action, seconds, body[:: self._every], head, Stance(position=(0, 0, 0)))


@dataclass(frozen=True)
class Pose:
    actor: Actor
    action: str
    seconds: float
    own_body: Points
    own_head: Points
    stance: Stance

    def at(self, stance: Stance) -> "Pose":
        return Pose(self.actor, self.action, self.seconds, self.own_body, self.own_head, stance)

    @cached_property
    def body(self) -> Points:
        return self._placed(self.own_body)

    @cached_property
    def head(self) -> Points:
        return self._placed(self.own_head)

    @property
    def reach(self) -> float:
        """How far it sticks out in front."""
        return float(self.own_body[:, 2].max()) * self.actor.scale

    @property
    def span(self) -> float:
        """How far it sticks out in any direction along the ground."""
        return float(np.abs(self.own_body[:, ::2]).max()) * self.actor.scale

    @property
    def grip(self) -> Vector:
        """Where it holds a thing."""
        hero = self.actor.hero
        grip = next((clip.grip for clip in hero.clips.values() if clip.grip), None)
        if grip is None:
            return np.asarray(self.head.mean(axis=0))
        bone = bones_at(hero, self.action, self.seconds)[hero.skeleton.names.index(grip.joint)]
        return np.asarray(self._placed(move_points(bone, np.array([grip.position])))[0])

    def splats(self, eye: Vector) -> Gaussians:
        placing = world_from_stance(self.stance, self.actor.scale)
        return pose_hero(self.actor.hero, self.action, self.seconds, placing, eye)

    def _placed(self, points: Points) -> Points:
        return move_points(world_from_stance(self.stance, self.actor.scale)[:3], points)
