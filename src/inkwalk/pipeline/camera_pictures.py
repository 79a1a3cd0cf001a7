"""Splats as the cameras of a data set see them."""

from collections import deque
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.fit.load import load_cameras
from inkwalk.pipeline.contact_sheet import Views
from inkwalk.pipeline.figure_views import BACKDROP, PER_ROW
from inkwalk.pipeline.framing import draw_each
from inkwalk.pipeline.pictures import save_png
from inkwalk.splats import Camera, Frame, Gaussians
from inkwalk.splats.axes import HALF_TURN_ABOUT_X
from inkwalk.splats.stored import MOST_THREADS, thread_pool

MOST_PIXELS = 50_000_000
"""In one frame, which takes about 50 bytes a pixel to draw and save."""


def cameras_by_file(
    source: Path, world_from_source: Float[Array, "3 3"] | None, folder: Path
) -> dict[Path, Camera]:
    """Each frame's picture file in `folder`, and its camera in upright space."""
    turn = np.eye(4)
    turn[:3, :3] = HALF_TURN_ABOUT_X if world_from_source is None else world_from_source
    named = load_cameras(source)
    taken = {name.casefold() for name, _ in named}
    cameras = {}
    for name, camera in named:
        width, height = camera.size
        if width * height > MOST_PIXELS:
            raise InkwalkError(
                f"Frame {name} of {source} is {width} x {height} pixels, too many to draw;"
                f" keep it under {MOST_PIXELS // 10**6} megapixels."
            )
        # The contact sheet keeps its name.
        if name.casefold() == "sheet":
            while name.casefold() in taken:
                name += "_frame"
        upright = replace(camera, world_from_camera=turn @ camera.world_from_camera)
        cameras[folder / f"{name}.png"] = upright
    return cameras


def save_camera_pictures(splats: Gaussians, cameras: dict[Path, Camera]) -> Views:
    """Writes each with straight alpha, and returns a few for the contact sheet."""

    def save(frame: Frame, path: Path) -> None:
        save_png(frame.rgba(), path)

    shown = np.linspace(0, len(cameras) - 1, PER_ROW).round()
    views = []
    saving: deque[Future[None]] = deque()
    with thread_pool() as pool:
        frames = draw_each(splats, list(cameras.values()))
        for index, (path, frame) in enumerate(zip(cameras, frames, strict=True)):
            saving.append(pool.submit(save, frame, path))
            if index in shown:
                views.append((path.stem, frame.over(BACKDROP)))
            # Drawing may outrun saving, and frames are large.
            if len(saving) > MOST_THREADS:
                saving.popleft().result()
        for last in saving:
            last.result()
    return views
