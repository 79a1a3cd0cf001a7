"""Arrays into and out of a GLB's binary chunk."""

import numpy as np
import pygltflib as gl
from numpy.typing import DTypeLike

from inkwalk.arrays import Array
from inkwalk.splats.gltf_json import encode_document
from inkwalk.splats.unreadable import UnreadableError, check_sound, is_plausible

DTYPES: dict[int, np.dtype] = {
    gl.BYTE: np.dtype("i1"),
    gl.UNSIGNED_BYTE: np.dtype("u1"),
    gl.SHORT: np.dtype("<i2"),
    gl.UNSIGNED_SHORT: np.dtype("<u2"),
    gl.UNSIGNED_INT: np.dtype("<u4"),
    gl.FLOAT: np.dtype("<f4"),
}
WIDTHS = {gl.SCALAR: 1, gl.VEC2: 2, gl.VEC3: 3, gl.VEC4: 4, gl.MAT4: 16}
STANDARD_WIDTHS = {
    "POSITION": [3], "NORMAL": [3], "TEXCOORD": [2], "COLOR": [3, 4], "JOINTS": [4], "WEIGHTS": [4],
}  # fmt: skip
ROW_BYTES = 16
"""Of an attribute, once it is read."""
ALIGNMENT = 4
"""glTF starts each buffer view, and each vertex within one, on a multiple of this."""
PLAINLY = "export it as one GLB, without compression"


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
        self.blob += data
        self.blob += bytes(-len(data) % ALIGNMENT)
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
        rows = values.reshape(len(values), -1).astype(dtype, copy=False)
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
        return encode_document(self.document, self.blob)


def read_view(document: gl.GLTF2, index: int) -> memoryview:
    view = document.bufferViews[index]
    if view.buffer != 0 or document.buffers[0].uri is not None:
        raise UnreadableError("its data is packed or lies in another file", PLAINLY)
    data = memoryview(document.binary_blob())[view.byteOffset : view.byteOffset + view.byteLength]
    if len(data) != view.byteLength:
        raise UnreadableError("a buffer view runs past the end of the file")
    return data


def read_accessor(document: gl.GLTF2, index: int) -> Array:
    """One row for each element, all sound. Normalised integers come back as floats."""
    rows = read_rows(document, index).copy()
    check_sound(rows)
    return rows


def read_rows(document: gl.GLTF2, index: int) -> Array:
    """As `read_accessor`, but unchecked, and read-only where that saves a copy."""
    accessor = document.accessors[index]
    dtype, shape = DTYPES[accessor.componentType], (accessor.count, WIDTHS[accessor.type])
    if accessor.bufferView is not None:
        rows = _strided(document, accessor, dtype, shape)
    elif not is_plausible(shape[0] * shape[1] * dtype.itemsize, len(document.binary_blob())):
        raise UnreadableError(f"it claims {accessor.count:,} points, more than it holds")
    elif accessor.sparse is None and document.extensionsRequired:
        raise UnreadableError("its data is compressed in an unknown way", PLAINLY)
    else:
        rows = np.zeros(shape, dtype)
    if (sparse := accessor.sparse) is not None:
        index_type = DTYPES[sparse.indices.componentType]
        changed = _strided(document, sparse.indices, index_type, (sparse.count, 1))[:, 0]
        rows = rows.copy()
        rows[changed] = _strided(document, sparse.values, dtype, (sparse.count, shape[1]))
    if accessor.normalized:
        rows = np.maximum(rows / np.iinfo(dtype).max, -1).astype(np.float32)
    return rows


def _strided(
    document: gl.GLTF2, place: gl.Accessor, dtype: np.dtype, shape: tuple[int, int]
) -> Array:
    count, width = shape
    stride = document.bufferViews[place.bufferView].byteStride or width * dtype.itemsize
    data = read_view(document, place.bufferView)
    end = place.byteOffset + (count - 1) * stride + width * dtype.itemsize
    if min(stride, count) < 0 or end > len(data):
        raise UnreadableError(f"it claims {count:,} points, more than it holds")
    return np.ndarray(shape, dtype, data, place.byteOffset, (stride, dtype.itemsize))


def attribute_indices(primitive: gl.Primitive) -> dict[str, int]:
    return {name: index for name, index in vars(primitive.attributes).items() if index is not None}


def read_attributes(document: gl.GLTF2, primitive: gl.Primitive) -> dict[str, Array]:
    """Every attribute of a primitive by name, all of one length."""
    indices = attribute_indices(primitive)
    # Any number of attributes may share one accessor.
    rows = sum(document.accessors[index].count for index in indices.values())
    if not is_plausible(ROW_BYTES * rows, len(document.binary_blob())):
        raise UnreadableError("its attributes claim more than it holds")
    attributes = {name: read_accessor(document, index) for name, index in indices.items()}
    if len({len(values) for values in attributes.values()}) != 1:
        raise UnreadableError("attributes differ in length")
    for name, values in attributes.items():
        if values.shape[1] not in STANDARD_WIDTHS.get(name.partition("_")[0], WIDTHS.values()):
            raise UnreadableError(f"its attribute {name} has the wrong type")
    return attributes
