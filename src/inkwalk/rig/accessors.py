"""Arrays into and out of a GLB's binary chunk."""

import numpy as np
import pygltflib as gl
from numpy.typing import DTypeLike

from inkwalk.arrays import Array

DTYPES: dict[int, np.dtype] = {
    gl.BYTE: np.dtype("i1"),
    gl.UNSIGNED_BYTE: np.dtype("u1"),
    gl.SHORT: np.dtype("<i2"),
    gl.UNSIGNED_SHORT: np.dtype("<u2"),
    gl.UNSIGNED_INT: np.dtype("<u4"),
    gl.FLOAT: np.dtype("<f4"),
}
WIDTHS = {gl.SCALAR: 1, gl.VEC3: 3, gl.VEC4: 4, gl.MAT4: 16}
ALIGNMENT = 4
"""glTF starts each buffer view, and each vertex within one, on a multiple of this."""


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


def read_view(document: gl.GLTF2, index: int) -> bytes:
    view = document.bufferViews[index]
    data: bytes = document.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]
    if len(data) != view.byteLength:
        raise ValueError("a buffer view runs past the end of the file")
    return data


def read_accessor(document: gl.GLTF2, index: int) -> Array:
    """One row for each element. Normalised integers come back as floats."""
    accessor = document.accessors[index]
    dtype, width = DTYPES[accessor.componentType], WIDTHS[accessor.type]
    stride = document.bufferViews[accessor.bufferView].byteStride or width * dtype.itemsize
    rows: Array = np.ndarray(
        (accessor.count, width),
        dtype,
        read_view(document, accessor.bufferView),
        accessor.byteOffset,
        (stride, dtype.itemsize),
    ).copy()
    if not np.isfinite(rows).all():
        raise ValueError("an accessor holds a number that is not finite")
    if accessor.normalized:
        rows = np.maximum(rows / np.iinfo(dtype).max, -1).astype(np.float32)
    return rows
