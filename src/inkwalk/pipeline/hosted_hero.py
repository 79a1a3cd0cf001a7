"""A hero's rig, looks or reference from a 3D generator."""

from dataclasses import replace

import numpy as np

from inkwalk.arrays import Rgba
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.heroes import bind_splats, import_hero
from inkwalk.hero.bind.placing import MismatchError
from inkwalk.hero.bind.standing import Standing, stand_up
from inkwalk.pipeline.opened import encode_png
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero
from inkwalk.services import Link
from inkwalk.services.gradio_3d import Generated, generate
from inkwalk.services.received import read_received
from inkwalk.splats import load_splats

MARGIN = 0.08
"""Of the figure's size. A generator takes a picture with no clear pixel to have a background."""


def generated_from(link: Link, cutout: Rgba) -> Generated:
    """Only the figure is sent: what its picture showed under the clear pixels is wiped."""
    margin = round(MARGIN * max(cutout.shape[:2]))
    figure = np.pad(cutout * (cutout[..., 3:] > 0), [(margin, margin)] * 2 + [(0, 0)])
    return generate(link, encode_png(figure))


def on_generated_rig(rigger: Link, looks: tuple[Link, Generated] | None, cutout: Rgba) -> Hero:
    rig = generated_from(rigger, cutout)
    try:
        standing = read_received(rig.content, rig.name, stand_up)
        if standing.unmapped:
            raise InkwalkError("its skeleton is not that of two or four legs")
    except InkwalkError as error:
        raise rigger.error("invalid", str(error), "Choose another picture") from None
    if looks is None:
        return replace(read_received(rig.content, rig.name, import_hero), cutout=cutout)
    return _bound(standing, *looks, cutout)


def dressed(hero: Hero, dresser: Link, looks: Generated, cutout: Rgba) -> Hero:
    return _bound(read_received(encode_hero(hero), "rig.glb", stand_up), dresser, looks, cutout)


def _bound(standing: Standing, dresser: Link, looks: Generated, cutout: Rgba) -> Hero:
    splats = read_received(looks.content, looks.name, load_splats)
    try:
        bound = bind_splats(splats, standing)
    except (MismatchError, InkwalkError):
        cure = "Choose a picture of it standing"
        raise dresser.error("invalid", "its splats lack the rig's shape", cure) from None
    return replace(bound.hero, cutout=cutout)
