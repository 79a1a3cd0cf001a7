"""Places the hero and the camera for a beat."""

import math
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Vector
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import posed_vertices
from inkwalk.schema import Box, Place, Stance, Thing, Vec3
from inkwalk.splats import Camera, world_from_stance
from inkwalk.story.beats import Beat, Framing
from inkwalk.story.footing import Footing, apart


@dataclass(frozen=True)
class Lens:
    fill: float
    """How much of the frame the subjects take."""
    pitch_degrees: float


LENSES: dict[Framing, Lens] = {
    "wide": Lens(0.72, 9),
    "medium": Lens(0.92, 10),
    "low": Lens(0.78, 4),
    "face": Lens(0.8, 5),
    "detail": Lens(0.9, 16),
}
FOCAL_PER_DIAGONAL = 0.85
BEARINGS = np.radians(np.arange(-36, 37, 12))
"""Of the camera, either side of the artist's view: things look as drawn only from the front."""
VARIED_BEARINGS = (12, -12, 24, 0, -24, 36, -12)
"""In degrees, for successive shots, so that no two neighbours look alike."""
CRANE = math.radians(14)
"""How far the camera may rise to see over what is in the way."""
CHEAT = math.radians(38)
"""Actors turn this far towards the audience, so that their faces show."""
SIGHT_STEP = 0.2
TALLEST_SUBJECT = 2.2
"""Of a tree or a house, only the foot is framed."""


@dataclass(frozen=True)
class Shot:
    camera: Camera
    hero: Stance
    seconds: float
    """How far into the beat's action the hero is."""
    hero_points: Float[Array, "points 3"]
    head: Float[Array, "some 3"]


class Stage:
    def __init__(self, place: Place, hero: Hero, scale: float) -> None:
        self.place, self.hero, self.scale = place, hero, scale
        self.footing = Footing.of(place.walk_map)
        skin = hero.mesh.skin
        strongest = np.take_along_axis(skin.joints, skin.weights.argmax(axis=1)[:, None], axis=1)
        self.on_head = strongest[:, 0] == hero.skeleton.names.index("head")
        self.height = float(hero.mesh.vertices[:, 1].max()) * scale
        self.reach = float(hero.mesh.vertices[:, 2].max()) * scale

    def shoot(self, beat: Beat, size: tuple[int, int], clear: Box, number: int) -> Shot:
        """Frames the beat inside `clear`, the part of the picture that lettering leaves free."""
        seconds = self.hero.clips[beat.action].contact
        body = posed_vertices(self.hero, beat.action, seconds)
        reach = float(body[:, 2].max()) * self.scale
        wanted = math.radians(VARIED_BEARINGS[number % len(VARIED_BEARINGS)])
        lens, options = LENSES[beat.framing], []
        aspect = clear[2] / clear[3]
        x, _, z = beat.spot.position if beat.spot else beat.hero_at
        front = math.atan2(-x, max(-z, 2.0))
        blockings = [
            (b, s) for b in front + BEARINGS for s in self._stances(beat, b, reach, aspect)
        ]
        for bearing, stance in blockings:
            points = move_points(world_from_stance(stance, self.scale)[:3], body)
            subjects = self._subjects(beat, points)
            cost = abs(bearing - front - wanted) + 0.3 * apart(stance.position, beat.hero_at)
            for raised in (0, CRANE):
                pitch = math.radians(lens.pitch_degrees) + raised
                camera, crowding = self._camera(beat, subjects, (bearing, pitch), size, clear)
                shot = Shot(camera, stance, seconds, points, points[self.on_head])
                hidden = self._hidden_share(points, camera.eye)
                options.append((cost + 2 * raised + 2 * crowding + 5 * hidden, shot))
        return min(options, key=lambda option: option[0])[1]

    def _camera(
        self,
        beat: Beat,
        subjects: Float[Array, "points 3"],
        angles: tuple[float, float],
        size: tuple[int, int],
        clear: Box,
    ) -> tuple[Camera, float]:
        """The view from a bearing and pitch, and how much of its ideal distance is blocked."""
        (bearing, pitch), fill = angles, LENSES[beat.framing].fill
        back = np.array([math.sin(bearing), math.tan(pitch), math.cos(bearing)]) * math.cos(pitch)
        target = (subjects.min(axis=0) + subjects.max(axis=0)) / 2
        radius = float(np.linalg.norm(subjects - target, axis=1).max())

        def from_distance(distance: float) -> Camera:
            return _fit(
                Camera.looking_at(target + distance * back, target, size), subjects, clear, fill
            )

        far = 100 * radius
        ideal = max(
            far * FOCAL_PER_DIAGONAL * math.hypot(*size) / from_distance(far).focal, 2.5 * radius
        )
        distance = self._clear_distance(target, back, ideal, beat)
        return from_distance(max(distance, 2.2 * radius)), 1 - distance / ideal

    def _stances(self, beat: Beat, bearing: float, reach: float, aspect: float) -> list[Stance]:
        """Either side of the beat's spot; with no spot, just where the hero was."""
        right = np.array([math.cos(bearing), 0, -math.sin(bearing)])
        if beat.spot is None:
            side = np.subtract(beat.heading, beat.hero_at) @ right if beat.heading else -bearing
            turn = 0.45 if beat.framing == "face" else math.pi / 2 - CHEAT
            position = self.footing.nearest(beat.hero_at, min(reach + 0.1, 0.6))
            return [Stance(position=position, yaw=bearing + math.copysign(turn, side))]
        gap = self._radius_at(beat.spot.position) + max(reach, 0.3) + 0.1
        # A tall panel stacks its subjects in depth, with the smaller one in front.
        cheat = CHEAT if aspect > 0.8 else 1.0
        behind = math.sin(cheat) * (1 if beat.spot.height < 0.8 * self.height else -0.4)
        towards_camera = np.array([math.sin(bearing), 0, math.cos(bearing)])
        stances = []
        for side in (-1, 1):
            offset = side * math.cos(cheat) * right - behind * towards_camera
            x, _, z = beat.spot.position + gap * offset
            free = self.footing.nearest((x, 0, z), 0)
            position = (x, 0.0, z) if apart(free, (x, 0, z)) < 0.3 else free
            stances.append(Stance(position=position, yaw=bearing - side * (math.pi / 2 - cheat)))
        return stances

    def _radius_at(self, position: Vec3) -> float:
        return max(
            (t.radius for t in self.place.things if apart(t.position, position) < 0.05), default=0.1
        )

    def _subjects(
        self, beat: Beat, hero_points: Float[Array, "points 3"]
    ) -> Float[Array, "some 3"]:
        if beat.framing == "face":
            head = hero_points[self.on_head]
            return np.vstack([head, head - (0, 0.6 * np.ptp(head[:, 1]), 0)])
        groups = [hero_points[::8]]
        posts = [(prop.position, 0.15, 0.3) for prop in beat.state.props if prop.position]
        if beat.spot:
            posts.append(
                (
                    beat.spot.position,
                    min(self._radius_at(beat.spot.position), 1.0),
                    min(beat.spot.height, TALLEST_SUBJECT),
                )
            )
            around = np.array([[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0]])
            groups += [
                at + around * (radius, height, radius)
                for at, radius, height in posts
                if apart(at, beat.spot.position) < beat.spot.reach
            ]
        return np.vstack(groups)

    def _clear_distance(self, target: Vector, back: Vector, ideal: float, beat: Beat) -> float:
        """How far the camera can back away before a wall or a thing comes between."""
        distances = np.arange(SIGHT_STEP, ideal, SIGHT_STEP)
        path = target + distances[:, None] * back
        spot = beat.spot
        others = [
            t for t in self.place.things if not spot or apart(t.position, spot.position) > 0.05
        ]
        blocked = (self.footing.beyond(path[:, ::2]) > 1.2) | _inside(path, others)
        return float(distances[blocked][0]) if blocked.any() else ideal

    def _hidden_share(self, points: Float[Array, "points 3"], eye: Vector) -> float:
        sample = points[:: len(points) // 24]
        sight_lines = np.linspace(sample, np.broadcast_to(eye, sample.shape), 24)
        return float(_inside(sight_lines, self.place.things).any(axis=0).mean())


def _inside(points: Float[Array, "*batch 3"], things: list[Thing]) -> Bool[Array, "*batch"]:
    inside = np.zeros(points.shape[:-1], bool)
    for thing in things:
        near = np.linalg.norm((points - thing.position)[..., ::2], axis=-1) < thing.radius
        inside |= near & (points[..., 1] < thing.height)
    return inside


def _fit(camera: Camera, subjects: Float[Array, "points 3"], clear: Box, fill: float) -> Camera:
    """Zooms and shifts until the subjects fill that share of `clear`, centred in it."""
    pixels = camera.project(subjects)[0]
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    zoom = fill * float((clear[2:] / (high - low)).min())
    x, y = np.add(clear[:2], np.divide(clear[2:], 2)) - zoom * ((low + high) / 2 - camera.principal)
    return replace(camera, focal=camera.focal * zoom, principal=(x, y))
