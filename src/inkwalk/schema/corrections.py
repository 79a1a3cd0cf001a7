"""What a reader can put right in a page's reading. Everything is in the page's pixels."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from inkwalk.schema.base import Box, Model, Point
from inkwalk.schema.reading import Direction, Hints

MAX_CORNERS = 1000


class ReshapePanel(Model):
    kind: Literal["reshape"] = "reshape"
    panel: NonNegativeInt
    polygon: Annotated[list[Point], Field(min_length=3, max_length=MAX_CORNERS)]


class SplitPanel(Model):
    kind: Literal["split"] = "split"
    line: tuple[Point, Point]
    """It cuts right across the panel that most of it lies in."""


class MergePanels(Model):
    kind: Literal["merge"] = "merge"
    panels: tuple[NonNegativeInt, NonNegativeInt]


class AddPanel(Model):
    kind: Literal["add"] = "add"
    box: Box


class RemovePanel(Model):
    kind: Literal["remove"] = "remove"
    panel: NonNegativeInt


class MovePanel(Model):
    kind: Literal["move"] = "move"
    panel: NonNegativeInt
    to: NonNegativeInt
    """Its new place in the reading order."""


class SetDirection(Model):
    kind: Literal["direction"] = "direction"
    direction: Direction
    by_columns: bool = False


class SetHints(Model):
    kind: Literal["hints"] = "hints"
    panel: NonNegativeInt
    hints: Hints


class ClickFigure(Model):
    kind: Literal["figure_in", "figure_out"]
    at: Point


Correction = (
    ReshapePanel
    | SplitPanel
    | MergePanels
    | AddPanel
    | RemovePanel
    | MovePanel
    | SetDirection
    | SetHints
    | ClickFigure
)
