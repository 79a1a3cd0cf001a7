"""COLMAP's sparse models, binary and text."""

import os
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.fit.finder import REDUCTIONS, Finder
from inkwalk.fit.lens import Lens
from inkwalk.fit.survey import NO_POINTS, Points, Shot, Survey, among, rigid_pose, without
from inkwalk.splats.rotations import axes_from

MODEL_FOLDERS = ("sparse/0", "sparse", "colmap/sparse/0", "colmap/sparse", ".")
TEST_LISTS = ("test.txt", "test_list.txt")

# By id. `k` is radial, `d` divides it, `p` is tangential and `s` is the thin prism.
CAMERA_MODELS = {
    0: ("SIMPLE_PINHOLE", "f cx cy"),
    1: ("PINHOLE", "fx fy cx cy"),
    2: ("SIMPLE_RADIAL", "f cx cy k1"),
    3: ("RADIAL", "f cx cy k1 k2"),
    4: ("OPENCV", "fx fy cx cy k1 k2 p1 p2"),
    5: ("OPENCV_FISHEYE", "fx fy cx cy k1 k2 k3 k4"),
    6: ("FULL_OPENCV", "fx fy cx cy k1 k2 p1 p2 k3 d1 d2 d3"),
    8: ("SIMPLE_RADIAL_FISHEYE", "f cx cy k1"),
    9: ("RADIAL_FISHEYE", "f cx cy k1 k2"),
    10: ("THIN_PRISM_FISHEYE", "fx fy cx cy k1 k2 p1 p2 k3 k4 s1 s2"),
}
PARAMETERS = {name: parameters.split() for name, parameters in CAMERA_MODELS.values()}

CAMERA, IMAGE, POINT = struct.Struct("<IiQQ"), struct.Struct("<I7dI"), struct.Struct("<Q3d3BdQ")
COUNT = struct.Struct("<Q")
KEYPOINT_BYTES, TRACK_BYTES = 24, 8


class _Image(NamedTuple):
    name: str
    camera: int
    quat_wxyz_and_shift: tuple[float, ...]


def find_model(folder: Path) -> Path | None:
    models = (Finder(folder).file(name) for name in MODEL_FOLDERS)
    return next((model for model in models if model and _part(model, "cameras")), None)


def read_shots(folder: Path, model: Path) -> list[Shot]:
    """In the order of their names."""
    lenses = dict(_read(model, "cameras", _binary_camera, CAMERA, _text_camera))
    images = sorted(_read(model, "images", _binary_image, IMAGE, _text_image))
    finder = Finder(_scene_folder(folder, model))
    shots = []
    for name, camera, pose in images:
        if camera not in lenses:
            raise InkwalkError(
                f"{name} uses camera {camera}, which {model} lacks. Export the model again."
            )
        lenses[camera].check(name)
        quat = np.array([pose[:4]])
        with np.errstate(all="ignore"):
            # A quaternion of zeros must come out singular, not as no rotation.
            rotation = axes_from(np.full((1, 3), float(quat.any())), quat)[0].T
            matrix = np.column_stack([rotation * [1, -1, -1], -rotation @ pose[4:]])
        shots.append(
            Shot(finder.picture(f"images/{name}"), lenses[camera], rigid_pose(matrix, name))
        )
    return shots


def read_points(model: Path) -> Points:
    if not _part(model, "points3D"):
        return NO_POINTS
    table = np.array(_read(model, "points3D", _binary_point, POINT, _text_point)).reshape(-1, 6)
    return Points(table[:, :3], table[:, 3:] / 255)


def read_survey(folder: Path, model: Path) -> Survey:
    shots = read_shots(folder, model)
    finder = Finder(_scene_folder(folder, model))
    lists = [place / name for place in (model, finder.root) for name in TEST_LISTS]
    names = [line.strip() for path in lists if path.is_file() for line in _text(path)]
    held_out = [finder.picture(f"images/{name}") for name in names if name]
    train, test = without(shots, held_out), among(shots, held_out)
    return Survey(train, test, read_points(model), claims_z_up=False)


def _scene_folder(folder: Path, model: Path) -> Path:
    """The user may have named the model's own folder, up to three below the pictures' parent."""
    for place in (folder, *model.resolve().parents[:3]):
        found = (Finder(place).file(f"images{end}") for end in ("", *REDUCTIONS))
        if any(found):
            return place
    return folder


def _part(model: Path, name: str) -> Path | None:
    finder = Finder(model)
    return finder.file(f"{name}.bin") or finder.file(f"{name}.txt")


def _read(
    model: Path,
    name: str,
    from_binary: Callable[[BinaryIO], Any],
    head: struct.Struct,
    from_text: Callable[[str, Iterator[str]], Any],
) -> list[Any]:
    path = _part(model, name)
    if not path:
        raise InkwalkError(f"{model} has no {name}.bin or {name}.txt. Export the model again.")
    try:
        if path.suffix.lower() == ".bin":
            return _binary_records(path, from_binary, head.size)
        return _text_records(path, from_text)
    except (struct.error, ValueError) as error:
        raise InkwalkError(f"{path} is truncated or damaged. Export the model again.") from error


def _binary_records(path: Path, read: Callable[[BinaryIO], Any], least_bytes: int) -> list[Any]:
    size = path.stat().st_size
    with path.open("rb") as file:
        (count,) = _unpack(file, COUNT)
        if count * least_bytes > size:
            raise _overclaim(path, count)
        records = [read(file) for _ in range(count)]
        if file.tell() > size:
            raise ValueError("the last record is cut short")
    return records


def _text_records(path: Path, read: Callable[[str, Iterator[str]], Any]) -> list[Any]:
    records, claimed = [], 0
    lines = (line.strip() for line in _text(path))
    for line in lines:
        if count := re.match(r"# Number of \w+: (\d+)", line):
            claimed = int(count[1])
        elif line and not line.startswith("#"):
            try:
                records.append(read(line, lines))
            except ValueError as error:
                raise InkwalkError(
                    f"{path} is truncated or damaged, at the line {line[:60]!r}. "
                    "Correct it, or export the model again."
                ) from error
    if claimed > len(records):
        raise _overclaim(path, claimed)
    return records


def _text(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        yield from file


def _overclaim(path: Path, count: int) -> InkwalkError:
    return InkwalkError(
        f"{path} claims {count:,} entries but holds fewer: it is truncated, or its count is "
        "wrong. Export the model again."
    )


def _unpack(file: BinaryIO, layout: struct.Struct) -> tuple[Any, ...]:
    return layout.unpack(file.read(layout.size))


def _skip(file: BinaryIO, count: int, each: int) -> None:
    if count >= 2**32:  # COLMAP numbers keypoints and images in 32 bits.
        raise ValueError("an impossible count")
    file.seek(count * each, os.SEEK_CUR)


def _binary_camera(file: BinaryIO) -> tuple[int, Lens]:
    number, model_id, width, height = _unpack(file, CAMERA)
    model = CAMERA_MODELS.get(model_id, (f"number {model_id}",))[0]
    values = _unpack(file, struct.Struct(f"<{len(_parameters(model))}d"))
    return number, _lens(model, (width, height), values)


def _text_camera(line: str, _: Iterator[str]) -> tuple[int, Lens]:
    number, model, width, height, *values = line.split()
    return int(number), _lens(model.upper(), (int(width), int(height)), tuple(map(float, values)))


def _parameters(model: str) -> list[str]:
    if model not in PARAMETERS:
        raise InkwalkError(
            f"COLMAP's camera model {model} is not supported. Run colmap image_undistorter first."
        )
    return PARAMETERS[model]


def _lens(model: str, size: tuple[int, int], values: tuple[float, ...]) -> Lens:
    named = dict(zip(_parameters(model), values, strict=True))

    def terms(letter: str) -> tuple[float, ...]:
        return tuple(value for name, value in named.items() if name.startswith(letter))

    def pair(letter: str) -> tuple[float, float]:
        found = terms(letter) or (0.0,)
        return found[0], found[-1]

    return Lens(
        size, pair("f"), pair("c"), terms("k"), pair("p"), terms("d"), pair("s"), "FISHEYE" in model
    )


def _binary_image(file: BinaryIO) -> _Image:
    _, *pose, camera = _unpack(file, IMAGE)
    name = bytearray()
    while (letter := file.read(1)) not in (b"\0", b""):
        name += letter
    _skip(file, _unpack(file, COUNT)[0], KEYPOINT_BYTES)
    return _Image(os.fsdecode(bytes(name)), camera, tuple(pose))


def _text_image(line: str, following: Iterator[str]) -> _Image:
    _, *pose, camera, name = line.split(maxsplit=9)
    if len(pose) != 7 or len(next(following, "").split()) % 3:
        raise ValueError("an image takes a line for its pose and one of keypoint triples")
    return _Image(name, int(camera), tuple(map(float, pose)))


def _binary_point(file: BinaryIO) -> tuple[float, ...]:
    record = _unpack(file, POINT)
    _skip(file, record[-1], TRACK_BYTES)
    return record[1:7]


def _text_point(line: str, _: Iterator[str]) -> tuple[float, ...]:
    x, y, z, red, green, blue = map(float, line.split(maxsplit=7)[1:7])
    return x, y, z, red, green, blue
