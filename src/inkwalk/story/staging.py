"""Places the actors and the camera for a beat."""

import math
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.schema import Box, Framing, Place, Stance, Vec3
from inkwalk.splats import Camera, Gaussians, concatenate
from inkwalk.story.actors import Actor, Points, Pose
from inkwalk.story.beats import Beat
from inkwalk.story.footing import Footing, apart
from inkwalk.story.lenses import FOCAL_PER_DIAGONAL, LENSES, fitted, holding, in_front
from inkwalk.story.sightlines import Sightlines
from inkwalk.story.stagecraft import sheltered

BEARINGS = np.radians([-135, -90, -60, -36, -24, -12, 0, 12, 24, 36, 60, 90, 135, 180])
"""Of the camera, from the artist's view. The nearer to it, the more of their own lines show."""
VARIED_BEARINGS = (12, -12, 24, 0, -24, 36, -12)
"""In degrees, for successive shots, so that no two neighbours look alike."""
CRANE = math.radians(14)
"""How far the camera may rise to see over what is in the way."""
CHEAT = math.radians(38)
"""Actors turn this far towards the audience, so that their faces show."""
TALLEST_SUBJECT = 2.2
"""Of a tree or a house, only the foot is framed."""
BYSTANDER = 2.2
"""An extra, or the toy, within so many metres of the hero is kept in the picture."""
SAME_HEIGHT = 0.25
AROUND = np.array([[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0]])


@dataclass(frozen=True)
class Tableau:
    camera: Camera
    hero: Pose
    extras: dict[int, Pose]


class Stage:
    def __init__(
        self, place: Place, world: Gaussians, hero: Actor, extras: dict[int, Actor]
    ) -> None:
        self.place, self.hero, self.extras = place, hero, extras
        self.footing, self.sightlines = Footing.of(place.walk_map), Sightlines(world)
        self.props: list[Gaussians] = []
        self.prop_lines: Sightlines | None = None

    def with_props(self, props: list[Gaussians]) -> "Stage":
        """The stage at one moment: a tent or a fire hides the hero as a tree does."""
        stage = copy(self)
        stage.props, stage.prop_lines = props, Sightlines(concatenate(props)) if props else None
        return stage

    def as_cast(self, beat: Beat, camera: Camera, stance: Stance) -> Tableau:
        """With everyone where the beat has them."""
        extras = {
            character: self.extras[character].act(mark.action).at(mark.stance)
            for character, mark in beat.marks.items()
        }
        return Tableau(camera, self.hero.act(beat.action, beat.seconds).at(stance), extras)

    def shoot(self, beat: Beat, size: tuple[int, int], clear: Box, number: int) -> Tableau:
        """Frames the beat inside `clear`, the part of the picture that lettering leaves free."""
        if beat.framing:
            return self._as_framed(beat, beat.framing, size)
        cast = self.as_cast(beat, Camera.of_panel(self.place.camera), Stance(position=beat.hero_at))
        focus, _ = self._focus(beat, cast)
        x, _, z = focus or beat.hero_at
        front = math.atan2(-x, max(-z, 2.0))
        wanted = front + math.radians(VARIED_BEARINGS[number % len(VARIED_BEARINGS)])
        best, least = cast, math.inf
        for bearing in sorted(front + BEARINGS, key=lambda one: abs(one - wanted)):
            if (turned := 0.7 * abs(bearing - wanted)) >= least:
                break
            for blocking in self._blockings(beat, cast, bearing, clear[2] / clear[3]):
                cost = turned + self._awkwardness(beat, blocking, bearing)
                subjects = self._subjects(beat, blocking)
                for raised in (0, CRANE):
                    angles = (bearing, math.radians(LENSES[beat.size].pitch_degrees) + raised)
                    camera, crowding = self._camera(beat, subjects, angles, size, clear)
                    tableau = replace(blocking, camera=camera)
                    total = cost + 2 * raised + 2 * crowding + 5 * self._hidden(beat, tableau)
                    best, least = (tableau, total) if total < least else (best, least)
        return best

    def _as_framed(self, beat: Beat, framing: Framing, size: tuple[int, int]) -> Tableau:
        """An author's camera, which gives way as far as it must for another hero's face."""
        camera = Camera.looking_at(framing.eye, framing.target, size)
        focal = min(size) * math.dist(framing.eye, framing.target) / framing.width
        camera = replace(camera, focal=focal)
        x, _, z = np.subtract(framing.eye, framing.target)
        stance = beat.stance or Stance(
            position=self.footing.nearest(framing.target, 0.3), yaw=math.atan2(x, z) + CHEAT
        )
        tableau = self.as_cast(beat, camera, stance)
        pixels, depths = camera.project(tableau.hero.body)
        shown = (depths > 0.1) & ((pixels > 0) & (pixels < size)).all(axis=1)
        if not shown.any() and apart(stance.position, framing.target) > framing.width:
            return tableau
        return replace(tableau, camera=holding(camera, tableau.hero.head))

    def _focus(self, beat: Beat, cast: Tableau) -> tuple[Vec3 | None, Pose | None]:
        """Where the beat's spot now is, and the extra that it moves with."""
        if beat.spot is None:
            return None, None
        partner = None if beat.spot.character is None else cast.extras.get(beat.spot.character)
        return partner.stance.position if partner else beat.spot.position, partner

    def _blockings(self, beat: Beat, cast: Tableau, bearing: float, aspect: float) -> list[Tableau]:
        """The hero on either side of the beat's spot; with no spot, just where it was."""
        right = np.array([math.cos(bearing), 0, -math.sin(bearing)])
        nearer = np.array([math.sin(bearing), 0, math.cos(bearing)])
        focus, partner = self._focus(beat, cast)
        if beat.stance or focus is None or beat.spot is None:
            side = np.subtract(beat.heading, beat.hero_at) @ right if beat.heading else -bearing
            turn = 0.45 if beat.size == "close" else math.pi / 2 - CHEAT
            position = self.footing.nearest(beat.hero_at, min(cast.hero.reach + 0.1, 0.6))
            stance = Stance(position=position, yaw=bearing + math.copysign(turn, side))
            return [self._with_followers(beat, cast, beat.stance or stance, bearing)]
        radius = max(partner.reach, 0.25) if partner else self._radius_at(focus)
        gap = radius + max(cast.hero.reach, 0.3) + 0.15
        # A tall panel stacks its subjects in depth, with the smaller one in front.
        cheat = CHEAT if aspect > 0.8 else 1.0
        behind = math.sin(cheat) * (1 if beat.spot.height < 0.8 * self.hero.height else -0.4)
        behind *= 0.4 if partner else 1
        blockings = []
        for side in (-1, 1):
            offset = side * math.cos(cheat) * right - behind * nearer
            position = self._footed(focus + gap * offset / np.linalg.norm(offset))
            stance = Stance(position=position, yaw=bearing - side * (math.pi / 2 - cheat))
            blocking = self._with_followers(beat, cast, stance, bearing)
            if partner and beat.spot.character is not None:
                # It faces the hero, or runs from it, and the audience sees its face either way.
                facing = -side if partner.action == "run" else side
                turned = Stance(position=focus, yaw=bearing + facing * (math.pi / 2 - CHEAT))
                blocking.extras[beat.spot.character] = partner.at(turned)
            blockings.append(blocking)
        return blockings

    def _with_followers(self, beat: Beat, cast: Tableau, stance: Stance, bearing: float) -> Tableau:
        """Whoever follows the hero, or stands where it now does, is put just behind it."""
        extras, place = dict(cast.extras), np.array(stance.position)
        side = -math.copysign(1, math.sin(stance.yaw - bearing))
        way = np.array([math.cos(bearing), 0, -math.sin(bearing)]) * side
        way -= 0.4 * np.array([math.sin(bearing), 0, math.cos(bearing)])
        for character, mark in beat.marks.items():
            room = cast.hero.span + extras[character].span
            if mark.follows or apart(mark.stance.position, stance.position) < 0.7 * room:
                place = place + way * (0.8 * room + 0.15)
                beside = Stance(position=self._footed(place), yaw=stance.yaw)
                extras[character] = extras[character].at(beside)
        return Tableau(cast.camera, cast.hero.at(stance), extras)

    def _footed(self, point: Vector) -> Vec3:
        wanted = (float(point[0]), 0.0, float(point[2]))
        free = self.footing.nearest(wanted, 0)
        return wanted if apart(free, wanted) < 0.3 else free

    def _awkwardness(self, beat: Beat, blocking: Tableau, bearing: float) -> float:
        """Moving the hero far, through a wall or into someone, or showing its back."""
        hero = blocking.hero.stance
        before, now = sheltered(np.array([beat.hero_at, hero.position]), self.place.shelters)
        others = (extra.stance.position for extra in blocking.extras.values())
        crowded = sum(max(0, blocking.hero.span - apart(hero.position, at)) for at in others)
        for prop in self.props:
            gaps = np.linalg.norm(prop.means[::16, None] - blocking.hero.body[::20], axis=2)
            crowded += float((gaps.min(axis=0) < 0.08).mean())
        moved = min(apart(hero.position, beat.hero_at), 3)
        back = max(0, 0.3 - math.cos(hero.yaw - bearing))
        return float(0.2 * moved + 3 * abs(before - now) + 5 * crowded + 3 * back)

    def _hidden(self, beat: Beat, tableau: Tableau) -> float:
        eye, hero, (_, partner) = tableau.camera.eye, tableau.hero, self._focus(beat, tableau)
        seen = [hero.head, hero.body, *([partner.head] if partner else [])]
        by_extras = sum(in_front(one.body, hero.head, eye) for one in tableau.extras.values())
        lines = [self.sightlines, *filter(None, [self.prop_lines])]
        return sum(one.hidden_share(part, eye) for one in lines for part in seen) / 2 + by_extras

    def _camera(
        self,
        beat: Beat,
        subjects: Points,
        angles: tuple[float, float],
        size: tuple[int, int],
        clear: Box,
    ) -> tuple[Camera, float]:
        """The view from a bearing and pitch, and how much of its ideal distance is blocked."""
        (bearing, pitch), fill = angles, LENSES[beat.size].fill
        back = np.array([math.sin(bearing), math.tan(pitch), math.cos(bearing)]) * math.cos(pitch)
        target = (subjects.min(axis=0) + subjects.max(axis=0)) / 2
        radius = float(np.linalg.norm(subjects - target, axis=1).max())

        def from_distance(distance: float) -> Camera:
            camera = Camera.looking_at(target + distance * back, target, size)
            return fitted(camera, subjects, clear, fill)

        far = 100 * radius
        natural = far * FOCAL_PER_DIAGONAL * math.hypot(*size) / from_distance(far).focal
        ideal = max(natural, 2.5 * radius)
        distance = self.sightlines.clear_distance(target, back, radius, ideal)
        return from_distance(max(distance, 2.2 * radius)), 1 - distance / ideal

    def _radius_at(self, position: Vec3) -> float:
        radii = (t.radius for t in self.place.things if apart(t.position, position) < 0.05)
        spans = (np.hypot(*(prop.means - position)[:, ::2].T) for prop in self.props)
        there = (float(np.quantile(span, 0.9)) for span in spans if span.min() < 0.2)
        return max([*radii, *there], default=0.1)

    def _subjects(self, beat: Beat, blocking: Tableau) -> Points:
        hero, (focus, partner) = blocking.hero, self._focus(beat, blocking)
        if beat.size == "close":
            bust = [hero.head, hero.head - (0, 0.6 * np.ptp(hero.head[:, 1]), 0)]
            if partner is None:
                return np.vstack(bust)
            # One who is much shorter would be cut off at the neck, so both are shown whole.
            if abs(partner.actor.height / hero.actor.height - 1) < SAME_HEIGHT:
                return np.vstack([*bust, partner.head])
        at = hero.stance.position
        groups = [
            hero.body,
            *(
                one.body
                for one in blocking.extras.values()
                if apart(one.stance.position, at) < BYSTANDER
            ),
        ]
        if beat.toy and apart(beat.toy, at) < BYSTANDER:
            groups.append(beat.toy + 0.1 * AROUND)
        if partner:
            groups.append(partner.body)
        elif focus and beat.spot:
            radius, height = (
                min(self._radius_at(focus), 1.0),
                min(beat.spot.height, TALLEST_SUBJECT),
            )
            # Of something wide, the side that is nearest the hero will do.
            gap = max(apart(focus, at), 1e-6)
            middle = at + np.subtract(focus, at) * (1 - (self._radius_at(focus) - radius) / gap)
            groups.append(middle + AROUND * (radius, height, radius))
            lying = (prop.position for prop in beat.state.props if prop.position)
            groups += [one + 0.2 * AROUND for one in lying if apart(one, focus) < 1]
        return np.vstack(groups)
