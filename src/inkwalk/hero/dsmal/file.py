"""Reads D-SMAL's pickle as data: nothing that the file names is imported or run."""

import io
import math
import pickle
import pickletools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.mesh_file import obj_meshes
from inkwalk.splats.unreadable import UnreadableError, is_plausible, is_sound, reading

JOINTS = 35
OUR_AXES = [1, 2, 0]
"""D-SMAL has x ahead, y to the left and z up."""


@dataclass(frozen=True)
class Dsmal:
    """In our axes. Its pose correctives are all zero, and are not read."""

    template: Float[Array, "vertices 3"]
    faces: Int[Array, "faces 3"]
    shapes: Float[Array, "vertices 3 shapes"]
    regressor: Float[Array, "35 vertices"]
    weights: Float[Array, "vertices 35"]
    parents: Int[Array, " 35"]
    bite: Float[Array, "vertices 3"] | None = None
    """A fit by BITE: these vertices in a dog's shape, in any pose and axes."""


def load_dsmal(path: Path, bite: Path | None = None) -> Dsmal:
    with reading(path, "is not a whole D-SMAL model. Choose its .pkl file."):
        stored = _unpickled(path.read_bytes())
        names = ("v_template", "f", "shapedirs", "J_regressor", "weights", "kintree_table")
        template, faces, shapes, regressor, weights, tree = (_array(stored[n]) for n in names)
        parents = np.r_[-1, tree[0, 1:].astype(int)]
        parts = template[:, OUR_AXES], faces.astype(int), shapes[:, OUR_AXES], regressor, weights
    model = Dsmal(*parts, parents, None if bite is None else _load_bite(bite, len(template)))
    if not _is_sound(model):
        raise InkwalkError(f"{path} is not a dog model of {JOINTS} joints. Choose D-SMAL's file.")
    return model


def _is_sound(model: Dsmal) -> bool:
    count, faces = len(model.template), model.faces
    numbers = model.template, model.shapes, model.regressor, model.weights
    return (
        (model.regressor.shape, model.weights.shape) == ((JOINTS, count), (count, JOINTS))
        and (model.shapes.ndim, len(model.shapes), faces.shape[1:]) == (3, count, (3,))
        and (model.template.ndim, model.parents.ndim) == (2, 1)
        and all(map(is_sound, numbers))
        and set(faces.ravel()) == set(range(count))
        and len(model.parents) == JOINTS
        and all(0 <= parent <= joint for joint, parent in enumerate(model.parents[1:]))
    )


def _load_bite(path: Path, count: int) -> Float[Array, "vertices 3"]:
    with reading(path, "is not a whole OBJ file. Export it again."):
        meshes = obj_meshes(path.read_bytes())
    if [len(mesh[0]) for mesh in meshes] != [count] or not np.isfinite(meshes[0][0]).all():
        raise InkwalkError(
            f"{path} does not have this model's {count} vertices. Choose the OBJ that BITE wrote."
        )
    return np.asarray(meshes[0][0])


def _unpickled(content: bytes) -> Any:
    # The unpickler allocates whatever a length or a place in its memo claims.
    for operation, argument, _ in pickletools.genops(content):
        if operation.name.endswith(("PUT", "FRAME")) and int(argument or 0) > len(content):
            raise ValueError("it claims more than it holds")
    try:
        return _DataOnly(io.BytesIO(content), encoding="latin1").load()
    except pickle.UnpicklingError as error:
        raise ValueError("it is no pickle") from error


class _Inert:
    """Takes the place of a NumPy, SciPy or chumpy object, and only holds what it is given."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package in ("chumpy", "numpy", "scipy") or name in ("set", "object"):
            return type(name, (_Inert,), {})
        if (package, name) == ("_codecs", "encode"):
            return lambda text, _: text
        if package in ("copy_reg", "copyreg") and name == "_reconstructor":
            return lambda kind, *_: object.__new__(kind)
        raise UnreadableError(
            f"it asks to run {module}.{name}, which no D-SMAL model needs", "get the original file"
        )


def _array(stored: _Inert) -> Array:
    kind = type(stored).__name__
    if kind == "_frombuffer":
        return _numbers(*stored.arguments)
    if kind == "_reconstruct":
        _, shape, dtype, by_column, content = stored.state
        return _numbers(content, dtype, shape, "F" if by_column else "C")
    fields = stored.state
    if "indptr" in fields:
        if not is_plausible(8 * math.prod(map(int, fields["_shape"])), 0):
            raise ValueError("its regressor is far too large")
        places = (_array(fields[name]).astype(int) for name in ("indices", "indptr"))
        layout = sparse.csr_array if "csr" in kind else sparse.csc_array
        matrix = layout((_array(fields["data"]), *places), shape=fields["_shape"])
        matrix.check_format()
        return np.asarray(matrix.toarray())
    if "idxs" in fields:  # A slice that chumpy has not taken yet.
        chosen = _array(fields["a"]).ravel()[_array(fields["idxs"]).astype(int)]
        return np.asarray(chosen.reshape(fields["preferred_shape"]))
    return _array(fields["x"])


def _numbers(content: str | bytes, dtype: _Inert, shape: Any, order: Any) -> Array:
    """Python 2 kept bytes as text."""
    raw = content.encode("latin-1") if isinstance(content, str) else content
    code = f"{dtype.state[1]}{dtype.arguments[0]}"
    return np.frombuffer(raw, code).reshape(shape, order=order).astype(float, casting="same_kind")
