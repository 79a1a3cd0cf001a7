"""Inkwalk: step into a comic page and change its ending."""

from importlib import import_module
from typing import TYPE_CHECKING

from inkwalk.errors import InkwalkError

if TYPE_CHECKING:
    from inkwalk.app.server import play
    from inkwalk.book.store import load_book
    from inkwalk.pipeline.convert import convert
    from inkwalk.pipeline.make import make
    from inkwalk.pipeline.read import read
    from inkwalk.pipeline.redraw import redraw
    from inkwalk.pipeline.render import render

__all__ = ["InkwalkError", "convert", "load_book", "make", "play", "read", "redraw", "render"]

_HOMES = {"play": "app.server", "load_book": "book.store"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that no command pays for the imports of the others.
    if name not in __all__:
        raise AttributeError(f"module 'inkwalk' has no attribute {name!r}")
    return getattr(import_module(f"inkwalk.{_HOMES.get(name, f'pipeline.{name}')}"), name)
