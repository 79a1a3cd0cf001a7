"""Lays a hero whose body has changed over its source picture again."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from trimesh.registration import procrustes

from inkwalk.arrays import Array
from inkwalk.hero.full.form import Form, Stance, Standing
from inkwalk.hero.full.reshape import drawn_in, is_outline, reshaped
from inkwalk.hero.full.settle import Pulls, pulled_to, settled, spreads
from inkwalk.hero.full.targets import bare, source_psnr
from inkwalk.hero.likeness.goal import goal_of
from inkwalk.hero.likeness.light import fit_light, fit_shade
from inkwalk.hero.likeness.register import measure, pixels_per_metre
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import bones_at, posed_vertices
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.source_picture import lit_splats, normals_as_drawn

SIDE = 320
REACHES = (0.08, 0.06, 0.05, 0.04, 0.03, 0.03)
"""Each round's, as a share of the picture: how far off an edge or a marking is looked for."""
NOISE = 6e-4
"""In spans."""
DEPTH_WEIGHT = 1e-4
"""Of a place in the picture. A picture says little about depth."""
HELD_TURNS = 0.1
"""How much less freely joints turn, when the reference may be posed just as the picture is."""


def seated(hero: Hero, quick: Hero, as_reference: Stance) -> Hero:
    """`hero` is `quick` with the reference's body and colours. It gets a pose and a light."""
    form, before = Form.of(hero.skeleton, hero.mesh), posed_vertices(quick, AS_DRAWN, 0)
    placing = procrustes(Standing(form, as_reference).vertices, before, reflection=False)[0]
    alike = Standing(form, as_reference.placed(placing, hero.skeleton.rest_positions[0]))
    own = Standing(form, Stance.of(quick.skeleton, quick.clips[AS_DRAWN]).jointed())
    own = in_place(hero, own, before, spreads(form), steps=3)

    def finished(standing: Standing, turns: float) -> Hero:
        standing = on_picture(hero, standing, spreads(form, turns=turns), REACHES)
        loose = spreads(form, turns=turns, loose=True)
        return _lit(drawn_in(hero, on_picture(hero, standing, loose, REACHES[-3:]).stance))

    return max(finished(own, 1), finished(alike, HELD_TURNS), key=lambda h: source_psnr(h) or 0)


def in_place(
    hero: Hero,
    standing: Standing,
    places: Array,
    spread: Array,
    steps: int,
    home: Stance | None = None,
) -> Standing:
    """With each vertex where the source's camera sees its place."""
    source, _ = hero.picture
    home, ways = home or standing.stance, source.camera.world_from_camera[:3, :3].T
    for _ in range(steps):
        pulls = pulled_to(standing, places, ways, np.array([1, 1, DEPTH_WEIGHT]))
        standing = settled(standing, pulls, home, spread, NOISE)
    return standing


def on_picture(hero: Hero, standing: Standing, spread: Array, reaches: Iterable[float]) -> Standing:
    """With its rim on the picture's outline, and its markings on the picture's."""
    home = standing.stance
    for reach in reaches:
        if len((pulls := picture_pulls(hero, standing, reach)).vertices):
            standing = settled(standing, pulls, home, spread, NOISE)
    return standing


def picture_pulls(hero: Hero, standing: Standing, reach: float) -> Pulls:
    source, cutout = hero.picture
    camera = source.camera.scaled(SIDE / max(source.camera.size))
    camera = replace(camera, size=(max(camera.size[0], 1), max(camera.size[1], 1)))
    goal = goal_of(cutout, camera.size, inked=False)
    figure = reshaped(hero, standing.form)
    misses, vertices = measure(figure, standing.bones, camera, goal, reach * SIDE)
    directions = (misses.directions * [1, -1]) @ camera.world_from_camera[:3, :2].T
    return Pulls(vertices, directions, misses.lengths / pixels_per_metre(camera), misses.weights)


def _lit(hero: Hero) -> Hero:
    source, cutout = hero.picture
    splats, camera = bare(hero, bones_at(hero, AS_DRAWN, 0)), source.drawing_camera
    goal = goal_of(cutout, camera.size, bool(is_outline(hero).any()))
    light = fit_light(splats, normals_as_drawn(hero, splats.means), camera, goal)
    source = replace(source.unlit(), light=light)
    if not is_outline(hero).any():
        source = replace(source, shade=fit_shade(lit_splats(hero, source), camera, goal))
    return replace(hero, source=source)
