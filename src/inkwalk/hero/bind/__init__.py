"""A rig and an appearance that were made apart, joined into a hero."""

from inkwalk.hero.bind.heroes import import_hero

__all__ = ["import_hero"]
