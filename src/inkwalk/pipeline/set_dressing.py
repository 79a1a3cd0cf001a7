"""All the splats of one moment of an adventure."""

from dataclasses import dataclass

import numpy as np

from inkwalk.pipeline.opened import OpenBook
from inkwalk.schema import Mood, PropState, Stance, Vec3
from inkwalk.splats import Gaussians, concatenate, discs, world_from_stance
from inkwalk.splats.gaussians import even_directions
from inkwalk.story.actors import Actor, Pose
from inkwalk.story.beats import Beat
from inkwalk.story.stagecraft import bolt, burst, emitted, in_the_air, lit
from inkwalk.story.staging import Stage, Tableau

FILL_LIGHT = 0.35
"""Actors get this much of the daylight that a dark mood takes away, so that their faces read."""
BOLT_FLASH = 0.5
TOY_RADIUS = 0.035
SMALL_PROP = 0.7
"""Metres. A prop under this size is outlined like an actor; a door is part of the scenery."""


@dataclass(frozen=True)
class Dressed:
    scenery: list[Gaussians]
    actors: Gaussians
    air: list[Gaussians]
    """Rain, fire and the like, which take no ink line."""


class Dresser:
    def __init__(self, opened: OpenBook) -> None:
        self.opened, adventure = opened, opened.book.adventure
        extras = {
            cast.character: Actor(figure, cast.scale)
            for cast, figure in zip(adventure.extras, opened.extras, strict=True)
            if cast.character is not None
        }
        self.place = adventure.world.place
        hero = Actor(opened.hero, adventure.hero.scale)
        self.stage = Stage(self.place, opened.world, hero, extras)
        self._light: tuple[Mood, float] | None = None
        self._lit_world = opened.world

    def stage_for(self, beat: Beat) -> Stage:
        standing = [
            self._placed(state, state.position) for state in beat.state.props if state.position
        ]
        fires = [
            emitted(one, np.random.default_rng(0))
            for one in beat.mood.emitters
            if one.effect == "fire"
        ]
        return self.stage.with_props([*standing, *fires])

    def dress(self, beat: Beat, tableau: Tableau, with_hero: bool = True) -> Dressed:
        camera, shelters = tableau.camera, self.place.shelters
        poses = [*([tableau.hero] if with_hero else []), *tableau.extras.values()]
        figures = [pose.splats(camera.eye) for pose in poses]
        fittings = [self._shadow(pose) for pose in poses if pose.action != "as_drawn"]
        for state in beat.state.props:
            if prop := self._prop(state, tableau.hero):
                is_small = np.ptp(prop.means, axis=0).max() < SMALL_PROP
                (figures if is_small else fittings).append(prop)
        if beat.toy:
            figures.append(self._toy(beat.toy))
        air = in_the_air(beat.mood, shelters, camera, seconds=float(camera.eye[0]) % 1)
        if beat.flash >= BOLT_FLASH:
            air.append(bolt(camera))
        if beat.effect:
            air.append(burst(beat.effect, _source(beat, tableau.hero), tableau.hero.stance.yaw))
        if self._light != (light := (beat.mood, beat.flash)):
            self._light, self._lit_world = (
                light,
                lit(self.opened.world, beat.mood, shelters, beat.flash),
            )
        scenery = [
            self._lit_world,
            *(lit(one, beat.mood, shelters, beat.flash) for one in fittings),
        ]
        actors = lit(
            concatenate([self._lit_world[:0], *figures]),
            _with_fill(beat.mood),
            shelters,
            beat.flash / 3,
        )
        return Dressed(scenery, actors, [cloud for cloud in air if len(cloud)])

    def _prop(self, state: PropState, hero: Pose) -> Gaussians | None:
        """What the reader carries is out of the picture, with them."""
        if state.position:
            return self._placed(state, state.position)
        if state.carrier == "reader":
            return None
        prop = self.opened.props[state.prop]
        placing = world_from_stance(hero.stance)
        placing[:3, 3] = hero.grip - placing[:3, :3] @ prop.means.mean(axis=0)
        return prop.transformed(placing)

    def _placed(self, state: PropState, position: Vec3) -> Gaussians:
        placing = world_from_stance(Stance(position=position, yaw=state.yaw))
        return self.opened.props[state.prop].transformed(placing)

    def _shadow(self, pose: Pose) -> Gaussians:
        under = pose.body[:: max(1, len(pose.body) // 150)] * (1, 0, 1) + (0, 0.008, 0)
        ink = np.array(self.place.palette.ink) / 255
        # Small splats sort by depth among the paws, where large ones would lie over them.
        radius = 0.03 * max(pose.reach, 0.6)
        spread = np.random.default_rng(0).normal(size=(8, *under.shape)) * (
            3 * radius,
            0,
            3 * radius,
        )
        return discs((under + spread).reshape(-1, 3), np.array([0, 1.0, 0]), radius, ink, 0.03)

    def _toy(self, position: Vec3) -> Gaussians:
        normals = even_directions(300)
        middle = (position[0], max(position[1], TOY_RADIUS), position[2])
        colours = np.divide(self.place.palette.accent, 255) * (0.85 + 0.15 * normals[:, 1:2])
        return discs(middle + TOY_RADIUS * normals, normals, 0.2 * TOY_RADIUS, colours, 1.0)


def _source(beat: Beat, hero: Pose) -> Vec3:
    """Where an effect flies from."""
    x, y, z = (hero.head if beat.effect in ("hearts", "earth") else hero.body).mean(axis=0).tolist()
    if beat.effect in ("sparks", "leaves") and beat.spot:
        return beat.spot.position[0], 0.2, beat.spot.position[2]
    return x, 0.05 if beat.effect in ("earth", "dust") else y, z


def _with_fill(mood: Mood) -> Mood:
    lights = {
        name: tuple(one + FILL_LIGHT * max(0, 1 - one) for one in getattr(mood, name))
        for name in ("outside", "inside")
    }
    return mood.model_copy(update=lights)
