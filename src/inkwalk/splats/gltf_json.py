"""A GLB's chunks, and a glTF's JSON as pygltflib's classes.

The library's own reader looks up every class's type hints anew for each item, and its writer makes
deep copies, which takes seconds over the thousands of accessors in a file of many clips.
"""

import json
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Union, get_args, get_origin, get_type_hints

import pygltflib as gl

from inkwalk.errors import NewerFormatError
from inkwalk.splats.unreadable import DAMAGE, LARGEST, UnreadableError

GLB_MAGIC = b"glTF"
HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
TEXT, BINARY = b"JSON", b"BIN\0"
OWN_VERSION = 1
"""Of hero and model files."""


def open_glb(content: bytes, *, sealed: bool = False) -> gl.GLTF2:
    """Raises one of `DAMAGE` for what is not a whole GLB.

    A `sealed` file is one that the player may be given. It must name no other file or address,
    which a browser would fetch, and have no further chunk that another reader might prefer.
    """
    magic, version, length = HEADER.unpack_from(content)
    if magic != GLB_MAGIC or version != 2:
        raise UnreadableError("it is not binary glTF 2")
    if length > len(content):
        raise UnreadableError(
            f"it is cut short or damaged, at {len(content):,} of {length:,} bytes"
        )
    chunks: dict[bytes, memoryview] = {}
    start = HEADER.size
    for _ in (TEXT, BINARY):
        if start + CHUNK.size <= length:
            size, kind = CHUNK.unpack_from(content, start)
            start += CHUNK.size + size
            chunks[kind] = memoryview(content)[start - size : start]
    if sealed and (start < length or list(chunks) != [TEXT, BINARY]):
        raise UnreadableError("it is damaged, or has chunks that Inkwalk does not write")
    document = parse_document(bytes(chunks[TEXT]), _sealed if sealed else None)
    document.set_binary_blob(chunks.get(BINARY, b""))
    return document


def encode_document(document: gl.GLTF2, binary: bytes | bytearray) -> bytes:
    """A whole GLB. `binary` must be whole words long."""
    text = json.dumps(_plain(document), allow_nan=False, separators=(",", ":"))
    text += " " * (-len(text) % 4)
    header = HEADER.pack(GLB_MAGIC, 2, HEADER.size + 2 * CHUNK.size + len(text) + len(binary))
    heads = CHUNK.pack(len(text), TEXT), CHUNK.pack(len(binary), BINARY)
    return b"".join([header, heads[0], text.encode(), heads[1], binary])


def description_of(path: Path) -> dict[str, Any]:
    """A GLB's plain JSON, without reading the rest. Empty for any other file, or a damaged one."""
    with suppress(*DAMAGE), path.open("rb") as file:
        magic, _, _ = HEADER.unpack(file.read(HEADER.size))
        size, _ = CHUNK.unpack(file.read(CHUNK.size))
        if magic == GLB_MAGIC and size < path.stat().st_size:
            return dict(_parsed(file.read(size)))
    return {}


def own_extras(description: dict[str, Any]) -> dict[str, Any]:
    """What Inkwalk noted in a hero or a model. Empty for any other file."""
    with suppress(*DAMAGE):
        return dict(description["extras"]["inkwalk"])
    return {}


def check_not_newer(description: dict[str, Any], path: Path) -> None:
    version = own_extras(description).get("version")
    if isinstance(version, int) and version > OWN_VERSION:
        raise NewerFormatError.of(path)


def parse_document(text: bytes, check: Callable[[dict[str, Any]], Any] | None = None) -> gl.GLTF2:
    return _reader(gl.GLTF2)(_parsed(text, check))


def _plain(value: Any) -> Any:
    """As JSON holds it, without what is unset or empty. An extension may be empty."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if not (items := value if isinstance(value, dict) else getattr(value, "__dict__", None)):
        return value
    return {
        name: item if name == "extensions" or type(item) is int else _plain(item)
        for name, item in items.items()
        if item or isinstance(item, int | float)
    }


def _parsed(text: bytes, check: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    return json.loads(text.rstrip(b"\0").decode("utf-8-sig", "replace"), object_hook=check)


def _sealed(item: dict[str, Any]) -> dict[str, Any]:
    if item.get("uri") is not None:
        raise UnreadableError("it refers to another file or address", "ask for a whole copy")
    if any(type(value) is float and not abs(value) < LARGEST for value in item.values()):
        raise UnreadableError("it holds a number that is not finite, or is far too large")
    return item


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
