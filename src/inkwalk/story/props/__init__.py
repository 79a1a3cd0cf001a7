"""The stock props, as splats in a place's own colours."""

import numpy as np

from inkwalk.schema import Palette
from inkwalk.splats import Gaussians
from inkwalk.story.furnishings import FURNISHINGS
from inkwalk.story.props import finds
from inkwalk.story.props.modelling import Paints

STOCK_PROPS = [*finds.PROPS, *FURNISHINGS]


def build_prop(model: str, palette: Palette, size: float = 1.0) -> Gaussians:
    """In metres, resting on y = 0."""
    paints = Paints(palette)
    if model in FURNISHINGS:
        return resized(FURNISHINGS[model](paints.printed), size)
    return resized(finds.PROPS[model](paints), size)


def resized(prop: Gaussians, size: float) -> Gaussians:
    return prop.transformed(np.diag([size, size, size, 1.0]))
