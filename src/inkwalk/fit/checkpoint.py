"""A fit in the middle, and the file that lets it go on."""

import zlib
from dataclasses import dataclass, fields
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_STORED, ZipFile

import numpy as np

from inkwalk.arrays import Array
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.views import View
from inkwalk.rig.model_file import checked_shell
from inkwalk.rig.shell import Proxy
from inkwalk.splats import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE
from inkwalk.splats.unreadable import reading

VERSION = 1


@dataclass
class State:
    cloud: Cloud
    proxy: Proxy | None = None
    share: float = 0.0
    """Of the whole allowance."""
    steps: int = 0
    bound_at: float = 0.0
    """The share at which the proxy was ready."""


def fingerprint(views: list[View], binding: str) -> int:
    """Tells a checkpoint of this job from one of another."""
    value = zlib.crc32(f"{VERSION} {binding}".encode())
    for view in views:
        value = zlib.crc32(
            view.picture.data, zlib.crc32(view.camera.world_from_camera.tobytes(), value)
        )
    return value


def save_checkpoint(state: State, job: int, path: Path) -> None:
    arrays: dict[str, Any] = {"job": job, "counts": [state.share, state.steps, state.bound_at]}
    for part in (state.cloud, state.cloud.splats, state.proxy):
        arrays |= {} if part is None else {f.name: getattr(part, f.name) for f in fields(part)}
    del arrays["splats"]
    content = BytesIO()
    np.savez(content, **arrays)
    write_whole(path, content.getvalue())


def load_checkpoint(job: int, path: Path) -> State:
    with reading(path, "is not a whole checkpoint; delete it to start again."):
        saved = _arrays(path)
        if saved["job"] != job:
            raise InkwalkError(
                f"{path} is from other views or another binding;"
                " delete it, or choose another output."
            )
        splats = Gaussians(*(saved[part.name] for part in fields(Gaussians)))
        cloud, proxy = Cloud.fresh(splats, saved["homes"].reshape(len(splats))), None
        cloud.moments[:], cloud.record[:] = saved["moments"], saved["record"]
        if any(part.name in saved for part in fields(Proxy)):
            mesh: list[Any] = [saved[part.name][()] for part in fields(Proxy)]
            proxy = Proxy(*mesh)
            checked_shell(proxy, cloud.homes, splats)
        share, steps, bound_at = saved["counts"].tolist()
        is_staged = 0 <= bound_at <= share <= 1 and bound_at < 1 and steps >= 0
        if not (is_staged and len(splats) and splats.harmonics.shape[1] in COEFFICIENTS_BY_DEGREE):
            raise ValueError("no fit is ever in this state")
        return State(cloud, proxy, share, int(steps), bound_at)


def _arrays(path: Path) -> dict[str, Array]:
    """As `np.load`, which would allocate whatever size a header claims."""
    arrays = {}
    with ZipFile(path) as archive:
        for member in archive.infolist():
            if member.compress_type != ZIP_STORED:
                raise ValueError("checkpoints are never compressed")
            with archive.open(member) as file:
                np.lib.format.read_magic(file)
                shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
                values = np.frombuffer(bytearray(file.read(path.stat().st_size)), dtype)
            if not np.isfinite(values).all():
                raise ValueError("a number is not finite")
            arrays[Path(member.filename).stem] = values.reshape(
                shape, order="F" if by_column else "C"
            )
    return arrays
