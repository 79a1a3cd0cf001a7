"""A story as a language model may write it: the part of an author's format that names no file."""

import re
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json

from inkwalk.schema import Place
from inkwalk.schema.source import Key, Story
from inkwalk.story.footing import Footing
from inkwalk.story.naming import CONTROL, LONGEST_NAME
from inkwalk.story.props import STOCK_PROPS
from inkwalk.story.script import StoryError, dotted, story_of

ALLOWED = {
    "Story": "title hero opening mood finished_goal spots props moods steps obstacles endings",
    "StorySpot": "name thing position action",
    "StoryProp": "name model starts",
    "StoryMood": "like emitters",
    "StoryEmitter": "effect at",
    "StoryStep": "needs unless actor action spot optional goal prompt hints says speaker caption"
    " cue moves goes flees follows acts mood",
    "Cue": "effect sound",
    "StoryObstacle": "needs unless action spot prompt says cue",
    "StoryEnding": "needs unless early best title goal shots",
    "StoryShot": "after size action spot caption says speaker sound mood effect",
}
"""By model, its fields, in the order in which they are best written."""
KEY = re.compile(r"[a-z][a-z0-9_-]{0,31}")
MOST_PARTS = 16
"""Of any one list or table, such as the steps."""
LONGEST_WORDS = 160
FARTHEST_SPOT = 10.0
"""Metres from where one can walk."""


def manuscript_schema() -> dict[str, Any]:
    schema = Story.model_json_schema()
    parts = {name: part for name, part in schema["$defs"].items() if name in ALLOWED}
    for name, part in (parts | {"Story": schema}).items():
        part["properties"] = {field: part["properties"][field] for field in ALLOWED[name].split()}
        part.pop("description", None)
    word, pair = {"type": "string"}, {"type": "array", "minItems": 2, "maxItems": 2}
    parts["StorySpot"]["properties"]["position"] = pair | {"items": {"type": "number"}}
    parts["StoryProp"]["properties"] |= {"model": word | {"enum": STOCK_PROPS}, "starts": word}
    parts["StoryProp"]["required"] = ["model"]
    parts["StoryEmitter"]["properties"]["at"] = word
    parts["StoryStep"]["properties"]["moves"] = {"type": "object", "additionalProperties": word}
    return schema | {"$defs": parts, "required": [*schema["required"], "opening", "endings"]}


def read_manuscript(text: str, place: Place) -> Story:
    """Raises `StoryError`, in words that its writer can act on. It has yet to be compiled."""
    try:
        # A server that ignores the schema may put a fence or a greeting round it.
        data = from_json(text[max(text.find("{"), 0) : text.rfind("}") + 1])
    except ValueError as error:
        raise StoryError((), f"this is not JSON ({error}).") from error
    story = story_of(_without_blanks(data))
    _check(story, ())
    if not story.endings:
        raise StoryError(("endings",), "there are no endings; add them.")
    footing = Footing.of(place.walk_map)
    for name, spot in story.spots.items():
        if spot.position and not footing.distances(spot.position).min() < FARTHEST_SPOT:
            raise StoryError(("spots", name), f"spots.{name} is far from any open ground.")
        if spot.position and spot.position[1]:
            raise StoryError(("spots", name), f"spots.{name}.position should be [x, z].")
    return story


def _without_blanks(data: object) -> object:
    """Models write null or "" for a field that they mean to leave out."""
    if isinstance(data, dict):
        return {key: _without_blanks(one) for key, one in data.items() if one not in (None, "")}
    return list(map(_without_blanks, data)) if isinstance(data, list) else data


def _check(value: object, key: Key) -> None:
    inner: dict[Any, object] = {}
    if isinstance(value, BaseModel):
        allowed = ALLOWED[type(value).__name__].split()
        if others := value.model_dump(exclude_defaults=True).keys() - allowed:
            raise StoryError(key, f"{dotted((*key, min(others)))} is not allowed; leave it out.")
        inner = {field: getattr(value, field) for field in allowed}
    elif isinstance(value, dict | list):
        if len(value) > MOST_PARTS:
            raise StoryError(key, f"{dotted(key)} has over {MOST_PARTS} parts; use fewer.")
        if isinstance(value, dict) and not all(map(KEY.fullmatch, value)):
            raise StoryError(key, f"the keys of {dotted(key)} should be short lower-case words.")
        inner = value if isinstance(value, dict) else dict(enumerate(value))
    elif isinstance(value, str):
        longest = LONGEST_NAME if key[-1] in ("hero", "name") else LONGEST_WORDS
        if len(value) > longest or CONTROL.search(value):
            raise StoryError(key, f"{dotted(key)} should be one line of up to {longest} letters.")
    elif isinstance(value, tuple) and (key[0], key[-1]) != ("spots", "position"):
        raise StoryError(key, f"{dotted(key)} should be a spot's key, not a position.")
    for part, one in inner.items():
        _check(one, (*key, part))
