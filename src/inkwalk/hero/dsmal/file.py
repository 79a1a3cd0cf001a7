"""Reads D-SMAL's pickle as data: nothing that the file names is imported or run."""

import codecs
import io
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.glb_parts import read_file
from inkwalk.rig.mesh_file import obj_meshes
from inkwalk.splats.accessors import DAMAGE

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
    try:
        stored = _DataOnly(io.BytesIO(read_file(path)), encoding="latin1").load()
        names = ("v_template", "f", "shapedirs", "J_regressor", "weights", "kintree_table")
        template, faces, shapes, regressor, weights, tree = (_array(stored[n]) for n in names)
        parents = np.r_[-1, tree[0, 1:].astype(int)]
        parts = template[:, OUR_AXES], faces.astype(int), shapes[:, OUR_AXES], regressor, weights
    except _ForbiddenError as error:
        raise InkwalkError(
            f"{path} asks to run {error}, which no D-SMAL model needs. Get the original file."
        ) from error
    except (*DAMAGE, pickle.UnpicklingError, EOFError) as error:
        raise InkwalkError(f"{path} is not a whole D-SMAL model. Choose its .pkl file.") from error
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
        and all(np.isfinite(each).all() for each in numbers)
        and set(faces.ravel()) == set(range(count))
        and len(model.parents) == JOINTS
        and all(0 <= parent <= joint for joint, parent in enumerate(model.parents[1:]))
    )


def _load_bite(path: Path, count: int) -> Float[Array, "vertices 3"]:
    try:
        meshes = obj_meshes(read_file(path))
    except DAMAGE as error:
        raise InkwalkError(f"{path} is not a whole OBJ file. Export it again.") from error
    if [len(mesh[0]) for mesh in meshes] != [count] or not np.isfinite(meshes[0][0]).all():
        raise InkwalkError(
            f"{path} does not have this model's {count} vertices. Choose the OBJ that BITE wrote."
        )
    return np.asarray(meshes[0][0])


class _ForbiddenError(Exception):
    pass


class _Inert:
    """Takes the place of a chumpy or SciPy object, and only holds its fields."""


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package in ("chumpy", "scipy"):
            return type(name, (_Inert,), {})
        harmless = {
            ("numpy", "ndarray"): np.ndarray,
            ("numpy", "dtype"): _number_type,
            ("numpy", "_reconstruct"): lambda *_: np.empty(0),
            ("numpy", "scalar"): lambda *_: None,
            ("numpy", "_frombuffer"): _from_buffer,
            ("_codecs", "encode"): lambda text, _: codecs.latin_1_encode(text)[0],
            **{(old, "set"): set for old in ("__builtin__", "builtins")},
            **{(old, "object"): object for old in ("__builtin__", "builtins")},
            **{(old, "_reconstructor"): _blank for old in ("copy_reg", "copyreg")},
        }
        if (package, name) not in harmless:
            raise _ForbiddenError(f"{module}.{name}")
        return harmless[package, name]


def _number_type(code: str, *_: object) -> np.dtype:
    if (dtype := np.dtype(code, copy=True)).hasobject:
        raise _ForbiddenError("an array of objects")
    return dtype


def _from_buffer(content: bytes, dtype: np.dtype, shape: Any, order: Any) -> Array:
    return np.frombuffer(content, dtype).reshape(shape, order=order)


def _blank(kind: type, *_: object) -> object:
    return object.__new__(kind)


def _array(stored: Any) -> Array:
    if not isinstance(stored, _Inert):
        return np.asarray(stored, float)
    fields = vars(stored)
    if "indptr" in fields:
        kind = sparse.csr_array if "csr" in type(stored).__name__ else sparse.csc_array
        parts = fields["data"], fields["indices"], fields["indptr"]
        matrix = kind(parts, shape=fields["_shape"])
        matrix.check_format()
        return np.asarray(matrix.toarray())
    if "idxs" in fields:  # A slice that chumpy has not taken yet.
        return np.asarray(_array(fields["a"]).ravel()[fields["idxs"]]).reshape(
            fields["preferred_shape"]
        )
    return _array(fields["x"])
