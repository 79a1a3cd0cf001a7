"""Inkwalk: step into a comic page and change its ending."""

from importlib import import_module
from typing import TYPE_CHECKING

from inkwalk.errors import InkwalkError

if TYPE_CHECKING:
    from inkwalk.app.embed import embed
    from inkwalk.app.publish_api import export, publish
    from inkwalk.app.server import play
    from inkwalk.book.store import load_book
    from inkwalk.pipeline.animate import animate
    from inkwalk.pipeline.bind import bind
    from inkwalk.pipeline.catalogue import Outcome, make_all
    from inkwalk.pipeline.convert import convert
    from inkwalk.pipeline.fit import fit_splats
    from inkwalk.pipeline.hero import make_hero
    from inkwalk.pipeline.make import make
    from inkwalk.pipeline.orders import order
    from inkwalk.pipeline.paint import paint
    from inkwalk.pipeline.read import read
    from inkwalk.pipeline.redraw import redraw
    from inkwalk.pipeline.render import render
    from inkwalk.pipeline.swap import swap
    from inkwalk.pipeline.unpack import unpack
    from inkwalk.services import ServiceError, Services
    from inkwalk.splats.differentiable import rasterise
    from inkwalk.story.playthrough import best_playthrough

__all__ = [
    "InkwalkError",
    "Outcome",
    "ServiceError",
    "Services",
    "animate",
    "best_playthrough",
    "bind",
    "convert",
    "embed",
    "export",
    "fit_splats",
    "load_book",
    "make",
    "make_all",
    "make_hero",
    "order",
    "paint",
    "play",
    "publish",
    "rasterise",
    "read",
    "redraw",
    "render",
    "swap",
    "unpack",
]

_HOMES = {
    "Outcome": "pipeline.catalogue",
    "ServiceError": "services",
    "Services": "services",
    "best_playthrough": "story.playthrough",
    "embed": "app.embed",
    "play": "app.server",
    "export": "app.publish_api",
    "publish": "app.publish_api",
    "load_book": "book.store",
    "fit_splats": "pipeline.fit",
    "make_all": "pipeline.catalogue",
    "make_hero": "pipeline.hero",
    "order": "pipeline.orders",
    "rasterise": "splats.differentiable",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that no command pays for the imports of the others.
    if name not in __all__:
        raise AttributeError(f"module 'inkwalk' has no attribute {name!r}")
    return getattr(import_module(f"inkwalk.{_HOMES.get(name, f'pipeline.{name}')}"), name)
