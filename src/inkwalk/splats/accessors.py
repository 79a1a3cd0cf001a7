"""Arrays into and out of a GLB's binary chunk."""

import struct
import warnings

import numpy as np
import pygltflib as gl
from numpy.typing import DTypeLike

from inkwalk.arrays import Array
from inkwalk.splats.stored import UnreadableError

DTYPES: dict[int, np.dtype] = {
    gl.BYTE: np.dtype("i1"),
    gl.UNSIGNED_BYTE: np.dtype("u1"),
    gl.SHORT: np.dtype("<i2"),
    gl.UNSIGNED_SHORT: np.dtype("<u2"),
    gl.UNSIGNED_INT: np.dtype("<u4"),
    gl.FLOAT: np.dtype("<f4"),
}
WIDTHS = {gl.SCALAR: 1, gl.VEC2: 2, gl.VEC3: 3, gl.VEC4: 4, gl.MAT4: 16}
ALIGNMENT = 4
"""glTF starts each buffer view, and each vertex within one, on a multiple of this."""
GLB_MAGIC = b"glTF"
PLAINLY = "export it as one GLB, without compression"

DAMAGE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    OSError,
    TypeError,
    ValueError,
    struct.error,
)
"""What following a wrong index, length or type through a GLB can raise."""


class Packer:
    """Appends arrays to a document. Each method returns the new item's index."""

    def __init__(self, document: gl.GLTF2) -> None:
        self.document = document
        self.blob = bytearray()

    def view(self, data: bytes, target: int | None = None, stride: int | None = None) -> int:
        self.document.bufferViews.append(
            gl.BufferView(
                buffer=0,
                byteOffset=len(self.blob),
                byteLength=len(data),
                byteStride=stride,
                target=target,
            )
        )
        self.blob += data + bytes(-len(data) % ALIGNMENT)
        return len(self.document.bufferViews) - 1

    def accessor(
        self,
        values: Array,
        dtype: DTypeLike = np.float32,
        target: int | None = None,
        *,
        bounds: bool = False,
    ) -> int:
        """Floats stored in an integer `dtype` are normalised."""
        normalised = values.dtype.kind == "f" and np.dtype(dtype).kind != "f"
        if normalised:
            limits = np.iinfo(np.dtype(dtype).name)
            values = np.rint(np.clip(values * limits.max, limits.min, limits.max))
        rows = values.reshape(len(values), -1).astype(dtype)
        spare = -rows[0].nbytes % ALIGNMENT // rows.itemsize if target == gl.ARRAY_BUFFER else 0
        padded = np.pad(rows, ((0, 0), (0, spare))) if spare else rows
        self.document.accessors.append(
            gl.Accessor(
                bufferView=self.view(padded.tobytes(), target, padded[0].nbytes if spare else None),
                componentType=next(code for code, known in DTYPES.items() if known == rows.dtype),
                normalized=normalised,
                count=len(rows),
                type=next(name for name, width in WIDTHS.items() if width == rows.shape[1]),
                min=rows.min(axis=0).tolist() if bounds else None,
                max=rows.max(axis=0).tolist() if bounds else None,
            )
        )
        return len(self.document.accessors) - 1

    def attribute(self, values: Array, dtype: DTypeLike = np.float32, bounds: bool = False) -> int:
        return self.accessor(values, dtype, gl.ARRAY_BUFFER, bounds=bounds)

    def finish(self) -> bytes:
        """The whole GLB."""
        self.document.buffers = [gl.Buffer(byteLength=len(self.blob))]
        self.document.set_binary_blob(bytes(self.blob))
        return b"".join(self.document.save_to_bytes())


def open_glb(content: bytes) -> gl.GLTF2:
    """Raises one of `DAMAGE` for what is not a whole GLB."""
    magic, version, length = struct.unpack_from("<4sII", content)
    if magic != GLB_MAGIC or version != 2:
        raise UnreadableError("it is not binary glTF 2")
    if length > len(content):
        raise UnreadableError(f"it is cut short, at {len(content):,} of {length:,} bytes")
    # The library warns of chunks that it does not know, which glTF tells readers to skip.
    with warnings.catch_warnings(action="ignore"):
        return gl.GLTF2.load_from_bytes(content)


def read_view(document: gl.GLTF2, index: int) -> memoryview:
    view = document.bufferViews[index]
    if view.buffer != 0 or document.buffers[0].uri is not None:
        raise UnreadableError("its data is packed or lies in another file", PLAINLY)
    data = memoryview(document.binary_blob())[view.byteOffset : view.byteOffset + view.byteLength]
    if len(data) != view.byteLength:
        raise UnreadableError("a buffer view runs past the end of the file")
    return data


def read_accessor(document: gl.GLTF2, index: int) -> Array:
    """One row for each element, all finite. Normalised integers come back as floats."""
    rows = read_rows(document, index).copy()
    if not np.isfinite(rows).all():
        raise UnreadableError("an accessor holds a number that is not finite")
    return rows


def read_rows(document: gl.GLTF2, index: int) -> Array:
    """As `read_accessor`, but unchecked, and read-only where that saves a copy."""
    accessor = document.accessors[index]
    if accessor.sparse is not None or accessor.bufferView is None:
        raise UnreadableError("its data is sparse, or compressed in an unknown way", PLAINLY)
    dtype, width = DTYPES[accessor.componentType], WIDTHS[accessor.type]
    stride = document.bufferViews[accessor.bufferView].byteStride or width * dtype.itemsize
    data = read_view(document, accessor.bufferView)
    if accessor.byteOffset + (accessor.count - 1) * stride + width * dtype.itemsize > len(data):
        raise UnreadableError(f"it claims {accessor.count:,} points, more than it holds")
    rows: Array = np.ndarray(
        (accessor.count, width), dtype, data, accessor.byteOffset, (stride, dtype.itemsize)
    )
    if accessor.normalized:
        rows = np.maximum(rows / np.iinfo(dtype).max, -1).astype(np.float32)
    return rows


def attribute_indices(primitive: gl.Primitive) -> dict[str, int]:
    return {name: index for name, index in vars(primitive.attributes).items() if index is not None}


def read_attributes(document: gl.GLTF2, primitive: gl.Primitive) -> dict[str, Array]:
    """Every attribute of a primitive by name, all of one length."""
    attributes = {
        name: read_accessor(document, index) for name, index in attribute_indices(primitive).items()
    }
    if len({len(values) for values in attributes.values()}) != 1:
        raise UnreadableError("attributes differ in length")
    return attributes
