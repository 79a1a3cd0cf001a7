"""A story as an author writes it, in TOML."""

import tomllib
from pathlib import Path
from typing import Literal

import tomli_w
from pydantic import ValidationError

from inkwalk.errors import InkwalkError
from inkwalk.schema import Model, Spot

HANDS = "hands"
GONE = "gone"

PropModel = Literal["apple", "ball", "bell", "key", "note", "heap", "scatter", "mound", "hole"]


class StoryProp(Model):
    name: str
    model: PropModel
    starts: str = GONE
    """A spot, "hands" or "gone"."""


class StoryStep(Model):
    needs: list[str] = []
    """The steps that must be done first."""
    actor: Literal["reader", "hero"]
    action: str
    spot: str
    goal: str
    prompt: str
    says: str = ""
    speaker: str | None = None
    """The spot that speaks; the narrator if none."""
    moves: dict[str, str] = {}
    """Where props go: to a spot, to "hands" or "gone"."""
    caption: str


class Story(Model):
    title: str
    opening: str
    finished_goal: str
    finished: str
    """The last caption once every step is done."""
    unfinished: str
    spots: dict[str, Spot]
    props: dict[str, StoryProp]
    steps: dict[str, StoryStep]


def story_to_toml(story: Story) -> bytes:
    return tomli_w.dumps(story.model_dump(exclude_defaults=True)).encode()


def load_story(path: Path) -> Story:
    try:
        return Story.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(key) for key in first["loc"])
        raise InkwalkError(f"Correct {where} in {path}: {first['msg']}.") from error
    except ValueError as error:
        raise InkwalkError(f"Correct {path}, which must be TOML in UTF-8: {error}.") from error
