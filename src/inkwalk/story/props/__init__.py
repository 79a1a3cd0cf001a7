"""The stock props, as splats in a place's own colours."""

from dataclasses import replace

import numpy as np

from inkwalk.schema import Palette
from inkwalk.splats import Gaussians
from inkwalk.story.props import finds
from inkwalk.story.props.critters import CRITTERS
from inkwalk.story.props.fixtures import FIXTURES
from inkwalk.story.props.furnishings import FURNISHINGS
from inkwalk.story.props.gear import GEAR
from inkwalk.story.props.modelling import Paints

DRAWN = FURNISHINGS | GEAR | FIXTURES | CRITTERS
STOCK_PROPS = sorted([*finds.PROPS, *DRAWN])


def build_prop(model: str, palette: Palette, size: float = 1.0) -> Gaussians:
    """In metres, resting on y = 0."""
    paints = Paints(palette)
    if model in DRAWN:
        prop = DRAWN[model](np.random.default_rng(0))
        return resized(replace(prop, colours=paints.printed(255 * prop.colours)), size)
    return resized(finds.PROPS[model](paints), size)


def resized(prop: Gaussians, size: float) -> Gaussians:
    return prop.transformed(np.diag([size, size, size, 1.0]))
