"""A glTF's JSON as pygltflib's classes.

The library's own reader looks up every class's type hints anew for each item, which takes seconds
over the thousands of accessors in a file of many clips.
"""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import pygltflib as gl


def parse_document(text: bytes) -> gl.GLTF2:
    try:
        return _reader(gl.GLTF2)(json.loads(text.rstrip(b"\0").decode("utf-8-sig", "replace")))
    except RecursionError as error:
        raise ValueError("its description is nested too deeply") from error


@cache
def _reader(hint: Any) -> Callable[[Any], Any]:
    """What turns parsed JSON into this type."""
    if get_origin(hint) is Union:
        return _reader(get_args(hint)[0])
    if get_origin(hint) is list:
        item = _reader(get_args(hint)[0])
        return lambda values: [item(value) for value in values]
    if hint is gl.Attributes:
        return lambda values: gl.Attributes(**values)
    if hint in (int, float, str):
        return hint  # type: ignore[no-any-return]
    if not (isinstance(hint, type) and is_dataclass(hint)):
        return lambda value: value
    fields = {name: _reader(field) for name, field in get_type_hints(hint).items()}
    return lambda values: hint(
        **{k: fields[k](v) for k, v in values.items() if k in fields and v is not None}
    )
