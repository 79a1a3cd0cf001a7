"""Reads a story's TOML, and says on which line a mistake is."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from inkwalk.errors import InkwalkError
from inkwalk.schema.source import Key, Story

LARGEST_STORY = 200_000
"""Bytes. A story of a dozen steps and three endings takes a twentieth of this."""
LARGEST_NUMBER = 1_000_000
"""Of metres, degrees or seconds. Far larger ones overflow when they are drawn."""

_QUOTED = r'"(?:[^"\\\n]|\\.)*+"' + r"|'[^'\n]*+'"
_LONG_QUOTED = r'"{3}(?:[^\\]|\\[\s\S])*?"{3,5}' + r"|'{3}[\s\S]*?'{3,5}"
_TOKEN = re.compile(rf"{_LONG_QUOTED}|{_QUOTED}|#.*|[][{{}}\n]")
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{_QUOTED})[ \t]*+){{40}}")
"""tomllib's time and memory grow with the square of a key's parts."""


class StoryError(InkwalkError):
    """A mistake at one place in a story."""

    def __init__(self, key: Key, cause: str, line: int | None = None, file: str = "") -> None:
        where = f"{file or 'The story'}, line {line}" if line else file or "The story"
        super().__init__(f"{where}: {cause}")
        self.key, self.cause, self.line = key, cause, line


def read_script(path: Path) -> str:
    if not path.is_file():
        raise InkwalkError(f"There is no story file at {path}; check the name.")
    if path.stat().st_size > LARGEST_STORY:
        raise InkwalkError(f"{path} is over {LARGEST_STORY // 1000} kB; is it the story's file?")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise StoryError((), "this is not UTF-8; save it as UTF-8.", line, path.name) from error


def parse_story(text: str) -> Story:
    if len(text) > LARGEST_STORY:
        raise StoryError((), f"it is over {LARGEST_STORY // 1000} kB; shorten it.")
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise StoryError((), "this key has too many dots; shorten it.", line)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", where)) else text.count("\n") + 1
        cure = 'Put words in straight "quotes", and close every bracket.'
        if "\xa0" in (typed := text.split("\n")[line - 1]):
            cure = "Type an ordinary space in place of the no-break one."
        elif typed.startswith("```"):
            cure = "Remove the lines of ``` that were pasted with it."
        raise StoryError((), f"this is not TOML ({cause}). {cure}", line) from error
    except (RecursionError, ValueError) as error:
        cause = "it has brackets within brackets, or a number, far beyond any story's; remove them."
        raise StoryError((), cause) from error
    return story_of(data)


def story_of(data: object) -> Story:
    try:
        story = Story.model_validate(data)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the spelling is the cause.
        first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
        raise StoryError(first["loc"], _explained(first)) from error
    _check_numbers(data, ())
    return story


def _check_numbers(data: object, key: Key) -> None:
    if isinstance(data, int | float) and abs(data) > LARGEST_NUMBER:
        raise StoryError(key, f"{dotted(key)} is too large; keep it under {LARGEST_NUMBER:,}.")
    if isinstance(data, dict | list):
        for part, value in data.items() if isinstance(data, dict) else enumerate(data):
            _check_numbers(value, (*key, part))


@contextmanager
def located(text: str, file: str = "") -> Iterator[None]:
    """Gives any mistake that is found meanwhile its line in `text`."""
    try:
        yield
    except StoryError as error:
        line = error.line or line_of(text, error.key)
        raise StoryError(error.key, error.cause, line, file) from error


def line_of(text: str, key: Key) -> int | None:
    """The line that brings `key` into being, or as much of it as the text has."""
    ends = _statement_ends(text)

    def depth_within(end: int) -> int:
        with suppress(ValueError, RecursionError):
            return _depth(tomllib.loads(text[:end]), key)
        return 0

    if not (whole := depth_within(len(text)) if key else 0):
        return None
    return text.count("\n", 0, ends[bisect_left(ends, whole, key=depth_within) - 1]) + 1


def _statement_ends(text: str) -> list[int]:
    """Where the text may be cut: a value may run over several lines."""
    ends, depth = [0], 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and depth == 0:
            ends.append(token.end())
    return ends


def did_you_mean(name: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := get_close_matches(name, known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"use one of {', '.join(known)}." if known else "add one, or remove this."


def dotted(key: Key) -> str:
    return ".".join(str(part + 1 if isinstance(part, int) else part) for part in key)


def _depth(data: Any, key: Key) -> int:
    for depth, part in enumerate(key):
        inside = range(len(data)) if isinstance(data, list) else data
        if not isinstance(data, dict | list) or part not in inside:
            return depth
        data = data[int(part)] if isinstance(data, list) else data[part]
    return len(key)


def _explained(error: ErrorDetails) -> str:
    *parent, last = error["loc"] or ("it",)
    table = f"[{dotted(tuple(parent))}]" if parent else "the top of the file"
    if error["type"] == "extra_forbidden":
        return f"{table} has no field {last!r}; {did_you_mean(str(last), _fields(parent))}"
    if error["type"] == "missing" and isinstance(last, str):
        return f"{table} needs its `{last}`; add it."
    # Pydantic names the branches of a union too, which mean nothing to an author.
    key = tuple(part for part in error["loc"] if part != "str" and "[" not in str(part))
    if error["type"] == "missing":
        return f"{dotted(key[:-1])} has too few numbers; add one."
    if last == "str" and isinstance(error["input"], list):
        return f"{dotted(key)} should be a name, [x, z] or [x, y, z]."
    return f"{dotted(key)}: {error['msg'].replace('Input', 'it', 1)}."


def _fields(key: list[str | int]) -> list[str]:
    model: type[BaseModel] = Story
    keyed = False
    for part in key:
        if keyed or isinstance(part, int):
            keyed = False
            continue
        annotation = model.model_fields[part].annotation
        keyed = get_args(annotation)[:1] == (str,)
        model = next(_models_in(annotation), model)
    return list(model.model_fields)


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
