"""The `transforms.json` of NeRF's synthetic scenes, instant-ngp and nerfstudio."""

import json
import math
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, ValidationError

from inkwalk.errors import InkwalkError
from inkwalk.fit import colmap
from inkwalk.fit.finder import Finder, require_files
from inkwalk.fit.lens import MAX_SIDE, Lens
from inkwalk.fit.pictures import read_header
from inkwalk.fit.survey import NO_POINTS, Points, Shot, Survey, among, rigid_pose, without
from inkwalk.splats import ply_elements
from inkwalk.splats.unreadable import reading

MAIN_FILES = ("transforms_train.json", "transforms.json")
HELD_OUT_NAME = re.compile(r"(^|[_.-])(test|val)\.json$", re.IGNORECASE)
LENS_MODELS = {name for name in colmap.PARAMETERS if name != "THIN_PRISM_FISHEYE"}

Matrix = Annotated[list[tuple[float, float, float, float]], Field(min_length=3, max_length=4)]
Side = Annotated[FiniteFloat, Field(gt=0, le=MAX_SIDE)]
Angle = Annotated[float, Field(gt=0, lt=math.pi)]


class _Intrinsics(BaseModel):
    """A frame's own values take the place of the file's."""

    w: Side | None = None
    h: Side | None = None
    fl_x: float | None = None
    fl_y: float | None = None
    camera_angle_x: Angle | None = None
    camera_angle_y: Angle | None = None
    cx: float | None = None
    cy: float | None = None
    camera_model: Annotated[str, AfterValidator(str.upper)] | None = None
    is_fisheye: bool | None = None
    k1: float | None = None
    k2: float | None = None
    k3: float | None = None
    k4: float | None = None
    p1: float | None = None
    p2: float | None = None
    distortion_params: tuple[float, float, float, float, float, float] | None = None

    def stated(self) -> dict[str, Any]:
        return self.model_dump(include=set(_Intrinsics.model_fields), exclude_none=True)


class _Frame(_Intrinsics):
    file_path: str = Field(min_length=1)
    transform_matrix: Matrix
    mask_path: str | None = None


class _Transforms(_Intrinsics):
    frames: list[_Frame]
    train_filenames: list[str] | None = None
    val_filenames: list[str] | None = None
    test_filenames: list[str] | None = None
    ply_file_path: str | None = None
    applied_transform: Matrix | None = None


def find_file(folder: Path) -> Path | None:
    return next(filter(None, map(Finder(folder).file, MAIN_FILES)), None)


def read_shots(path: Path) -> list[Shot]:
    """Every frame of this one file."""
    return _shots(_parse(path), path, Finder(path.parent))


def read_survey(path: Path) -> Survey:
    """With the test frames that the file lists, or that a file beside it does."""
    if HELD_OUT_NAME.search(path.name):
        raise InkwalkError(
            f"{path.name} holds test frames, which are never trained on. "
            "Name its folder, or the file of training frames."
        )
    finder, transforms = Finder(path.parent), _parse(path)
    shots = _shots(transforms, path, finder)

    def listed(names: list[str] | None) -> list[Shot]:
        return among(shots, [finder.picture(name) for name in names or []])

    def beside(split: str) -> Path | None:
        stem = re.sub(r"(^|[_.-])train$", "", path.stem, flags=re.IGNORECASE)
        names = (f"{stem}_{split}.json", f"transforms_{split}.json", f"{split}.json")
        return next(filter(None, map(finder.file, names if not stem else names[:2])), None)

    test_file, val_file = beside("test"), beside("val")
    test = listed(transforms.test_filenames) + (read_shots(test_file) if test_file else [])
    val = listed(transforms.val_filenames)
    test = test or val + (read_shots(val_file) if val_file else [])
    if transforms.train_filenames is not None:
        train = listed(transforms.train_filenames)
    else:
        train = without(shots, [shot.picture for shot in val])
    test = list({shot.picture.resolve(): shot for shot in test}.values())
    train = without(train, [shot.picture for shot in test])
    return Survey(train, test, _points(transforms, path, finder), claims_z_up=True)


def _parse(path: Path) -> _Transforms:
    try:
        return _Transforms.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        problem = "should be an object" if first["type"] == "model_type" else first["msg"].lower()
        raise InkwalkError(
            f"{path} is not a valid camera file ({where}: {problem}). Correct or export it again."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InkwalkError(
            f"{path} is truncated or is not JSON ({error}). Correct or export it again."
        ) from error


def _shots(transforms: _Transforms, path: Path, finder: Finder) -> list[Shot]:
    frames, shared = transforms.frames, transforms.stated()
    owners = [f"{frame.file_path} in {path.name}" for frame in frames]
    poses = [
        rigid_pose(np.array(frame.transform_matrix), owner)
        for frame, owner in zip(frames, owners, strict=True)
    ]
    pictures = [finder.picture(frame.file_path) for frame in frames]
    stated = [_Intrinsics(**shared | frame.stated()) for frame in frames]
    sizes = _sizes(stated, pictures, path)
    return [
        Shot(picture, _lens(own, size, owner), pose, finder.picture(mask) if mask else None)
        for picture, own, size, owner, pose, mask in zip(
            pictures, stated, sizes, owners, poses, [f.mask_path for f in frames], strict=True
        )
    ]


def _sizes(stated: list[_Intrinsics], pictures: list[Path], path: Path) -> list[tuple[int, int]]:
    """Where the file gives none, a camera has the size of most of the pictures that it took."""
    unsized = [i for i, own in enumerate(stated) if not (own.w and own.h)]
    require_files(
        [pictures[i] for i in unsized], f"Restore them, or take their frames out of {path.name}"
    )
    found: dict[str, Counter[tuple[int, int]]] = {}
    for i in unsized:
        found.setdefault(repr(stated[i]), Counter())[read_header(pictures[i]).size] += 1
    return [
        (round(own.w), round(own.h)) if own.w and own.h else found[repr(own)].most_common(1)[0][0]
        for own in stated
    ]


def _lens(own: _Intrinsics, size: tuple[int, int], owner: str) -> Lens:
    model = own.camera_model or "OPENCV"
    if model not in LENS_MODELS:
        raise InkwalkError(
            f"The camera model {model} of {owner} is not supported. "
            "Export perspective or fisheye pictures."
        )
    focals = [
        side / 2 / math.tan(angle / 2) if focal is None and angle else focal
        for focal, angle, side in (
            (own.fl_x, own.camera_angle_x, size[0]),
            (own.fl_y, own.camera_angle_y, size[1]),
        )
    ]
    known = [focal for focal in focals if focal is not None]
    if not known:
        raise InkwalkError(f"{owner} has no focal length. Add fl_x or camera_angle_x.")
    terms = own.distortion_params or (own.k1, own.k2, own.k3, own.k4, own.p1, own.p2)
    *radial, p1, p2 = (term or 0.0 for term in terms)
    lens = Lens(
        size,
        (known[0], known[-1]),
        (size[0] / 2 if own.cx is None else own.cx, size[1] / 2 if own.cy is None else own.cy),
        tuple(radial),
        (p1, p2),
        fisheye="FISHEYE" in model or bool(own.is_fisheye),
    )
    lens.check(owner)
    return lens


def _points(transforms: _Transforms, path: Path, finder: Finder) -> Points:
    """The PLY is already in the cameras' frame; `applied_transform` takes COLMAP's points there."""
    if transforms.ply_file_path:
        cloud = finder.file(transforms.ply_file_path)
        if not cloud:
            raise InkwalkError(
                f"{transforms.ply_file_path} is missing. "
                f"Restore it, or take ply_file_path out of {path.name}."
            )
        return _read_cloud(cloud)
    if transforms.applied_transform and (model := colmap.find_model(path.parent)):
        applied, points = np.array(transforms.applied_transform), colmap.read_points(model)
        return Points(points.positions @ applied[:3, :3].T + applied[:3, 3], points.colours)
    return NO_POINTS


def _read_cloud(path: Path) -> Points:
    with reading(path, "is truncated, or is not a PLY of points. Export it again."):
        content = path.read_bytes()
        header = ply_elements.read_header(content)
        points = ply_elements.read_tables(content, header, ["vertex"])["vertex"]
        positions = np.column_stack([points[axis] for axis in "xyz"]).astype(np.float64)
        if "red" not in (points.dtype.names or ()):
            return Points(positions, np.full(positions.shape, 0.5))
        colours = np.column_stack([points[name] for name in ("red", "green", "blue")])
        return Points(positions, colours / (255 if colours.dtype.kind in "iu" else 1))
