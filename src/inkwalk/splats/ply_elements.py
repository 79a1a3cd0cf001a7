"""The PLY container: a header, then tables of numbers in binary or as text."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from inkwalk.arrays import Array
from inkwalk.splats.stored import STORED_COEFFICIENTS, overclaimed
from inkwalk.splats.unreadable import UnreadableError

START = re.compile(rb"(\xef\xbb\xbf)?ply[ \t]*\r?\n")
END_OF_HEADER = re.compile(rb"\nend_header[ \t]*\r?\n")
LONGEST_HEADER = 2**20
BYTE_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">", "ascii": "="}
TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "int8": "i1", "uint8": "u1", "int16": "i2", "uint16": "u2", "int32": "i4", "uint32": "u4",
    "half": "f2", "float": "f4", "double": "f8", "float16": "f2", "float32": "f4", "float64": "f8",
    "int64": "i8", "uint64": "u8",
}  # fmt: skip


@dataclass
class Element:
    count: int
    types: dict[str, np.dtype] = field(default_factory=dict)
    length_types: dict[str, np.dtype] = field(default_factory=dict)
    """For each property that is a list, the type of its length."""

    @property
    def layout(self) -> np.dtype:
        return np.dtype(list(self.types.items()))


@dataclass
class Header:
    size: int
    is_text: bool = False
    comments: list[str] = field(default_factory=list)
    elements: dict[str, Element] = field(default_factory=dict)


def read_header(content: bytes) -> Header:
    end = END_OF_HEADER.search(content, 0, LONGEST_HEADER)
    if end is None:
        raise UnreadableError("it is cut short within its header")
    header, order, element = Header(end.end()), None, Element(0)
    for line in content[: end.start()].split(b"\n")[1:]:
        match [word.decode("latin-1") for word in line.split()]:
            case ["format", encoding, _] if encoding in BYTE_ORDERS:
                order, header.is_text = BYTE_ORDERS[encoding], encoding == "ascii"
            case ["element", name, count] if count.isdecimal():
                element = header.elements[name] = Element(int(count))
            case ["property", kind, name] if order and kind in TYPES and name not in element.types:
                element.types[name] = np.dtype(order + TYPES[kind])
            case ["property", "list", length, kind, name] if order:
                element.types[name] = np.dtype(order + TYPES[kind])
                element.length_types[name] = np.dtype(order + TYPES[length])
            case ["comment" | "obj_info", *words]:
                header.comments.append(" ".join(words))
            case []:
                pass
            case words:
                raise UnreadableError(f"its header has the strange line {' '.join(words)[:60]!r}")
    return header


def read_tables(content: bytes, header: Header, wanted: Collection[str]) -> dict[str, Array]:
    """Those of the wanted elements that the file has, as structured arrays."""
    missing = {name for name in wanted if name in header.elements}
    tables, start = {}, header.size
    for name, element in header.elements.items():
        if not missing:
            break
        end = _end_of(element, content, start, header.is_text)
        if end > len(content):
            raise overclaimed(header.elements.get("vertex", element).count, len(content))
        if name in missing:
            missing.remove(name)
            if element.length_types:
                raise UnreadableError(f"its {name} element holds lists, which splats do not")
            tables[name] = (
                _parse_text(element, content[start:end])
                if header.is_text
                else np.frombuffer(content, element.layout, element.count, start)
            )
        start = end
    return tables


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{index}" for index in range(count)]


def count_coefficients(properties: Collection[str]) -> int:
    """How many harmonics above degree 0 each colour channel has."""
    total = sum(name.startswith("f_rest_") for name in properties)
    if total not in [3 * count for count in STORED_COEFFICIENTS]:
        raise UnreadableError(f"its {total} f_rest properties are not whole degrees of harmonics")
    return total // 3


def _end_of(element: Element, content: bytes, start: int, is_text: bool) -> int:
    """Where an element's rows end; past the content if they are not all there."""
    if not is_text and not element.length_types:
        return start + element.count * element.layout.itemsize
    for _ in range(element.count):
        if start >= len(content):
            return len(content) + 1
        if is_text:
            start = content.find(b"\n", start) + 1 or len(content)
            continue
        for name, kind in element.types.items():
            length = 1
            if (length_type := element.length_types.get(name)) is not None:
                length = abs(int(np.frombuffer(content, length_type, 1, start)[0]))
                start += length_type.itemsize
            start += length * kind.itemsize
    return start


def _parse_text(element: Element, text: bytes) -> Array:
    try:
        table = np.loadtxt(io.BytesIO(text), element.layout, ndmin=1, encoding="latin-1")
    except ValueError as error:
        raise UnreadableError("it is cut short, or a row does not match its header") from error
    if len(table) != element.count:
        raise UnreadableError("it has blank lines among its rows", "remove them")
    return table
