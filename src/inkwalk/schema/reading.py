"""What was found on a page. Everything is in the page's pixels."""

from typing import Literal

from inkwalk.schema.base import Box, Model, Point

Direction = Literal["ltr", "rtl"]
BodyKind = Literal["quadruped", "biped"]


class Panel(Model):
    box: Box
    polygon: list[Point]
    appeal: float = 0.0
    """How good a place it is to step into, from 0 to 1."""


class Balloon(Model):
    panel: int
    box: Box
    outline: list[Point]


class Appearance(Model):
    panel: int
    box: Box
    outline: list[Point]
    wholeness: float = 0.0
    """How much of the body shows, and how clearly, from 0 to 1."""


class Character(Model):
    body: BodyKind
    appearances: list[Appearance]


class PageReading(Model):
    size: tuple[int, int]
    """Width and height."""
    direction: Direction
    panels: list[Panel]
    """In reading order."""
    balloons: list[Balloon] = []
    characters: list[Character] = []
    hero: int | None = None
    """An index into `characters`."""


class Reading(Model):
    pages: list[PageReading]
