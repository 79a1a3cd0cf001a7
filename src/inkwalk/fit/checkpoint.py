"""A fit in the middle, and the file that lets it go on."""

import zlib
from dataclasses import dataclass, fields
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.views import View
from inkwalk.rig.shell import Proxy
from inkwalk.splats import Gaussians
from inkwalk.splats.files import write_whole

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
    try:
        with np.load(path) as saved:
            if saved["job"] != job:
                raise InkwalkError(
                    f"{path} is from other views or another binding;"
                    " delete it, or choose another output."
                )
            splats = Gaussians(*(saved[part.name] for part in fields(Gaussians)))
            cloud = Cloud(splats, saved["homes"], saved["moments"], saved["record"])
            mesh = [saved[part.name][()] for part in fields(Proxy) if part.name in saved]
            share, steps, bound_at = saved["counts"].tolist()
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise InkwalkError(
            f"{path} is not a whole checkpoint; delete it to start again."
        ) from error
    return State(cloud, Proxy(*mesh) if mesh else None, share, int(steps), bound_at)
