"""Loading what a make needs before it is asked for, on any thread. Nothing is downloaded."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from inkwalk.vision import ocr
from inkwalk.vision.models import is_cached


def _load(module: str) -> None:
    model = import_module(f"inkwalk.vision.{module}")
    if is_cached(model.MODEL):
        model.network()


def warm_story() -> None:
    """The sentence model, and what it makes of the plots' examples."""
    from inkwalk.story.meanings import likeness
    from inkwalk.vision.sentences import MODEL, TOKENIZER

    if is_cached(MODEL, TOKENIZER):
        likeness(["Hello."], "signs")


WARMING_STEPS: tuple[Callable[[], object], ...] = (
    ocr.load,
    partial(import_module, "inkwalk.comic.characters"),
    *(partial(_load, module) for module in ("dino", "sam", "siglip", "detr")),
    partial(import_module, "inkwalk.comic.scene"),
    warm_story,
)
"""In the order of need. Each takes about a second at most, and nothing the second time."""


def warm() -> None:
    for step in WARMING_STEPS:
        step()
