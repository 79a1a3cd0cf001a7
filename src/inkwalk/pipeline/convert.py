"""Between splat formats, and from a hero or a model to plain splats."""

import math
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.outputs import check_replaceable
from inkwalk.splats.files import (
    Capture,
    InvalidSplatsError,
    check_format,
    load_capture,
    losses_in,
    save_capture,
)
from inkwalk.splats.gltf_json import description_of, own_extras

MOST_FRAMES = 10_000
"""As many as four digits can number."""


@dataclass(frozen=True)
class Converted:
    paths: list[Path]
    notes: list[str]
    """What was left out on the way, a sentence each."""


def convert(
    source: str | PathLike[str],
    target: str | PathLike[str],
    *,
    axes: str | None = None,
    action: str | None = None,
    at: float | None = None,
    fps: float | None = None,
    drop_invalid: bool = False,
) -> Converted:
    """Writes the splats of any splat file, hero or model in the format that `target` ends in.

    `action` poses them: `at` a time in seconds, or as numbered files at `fps`. A target that ends
    in .obj gets a model's proxy. Only files that Inkwalk made are replaced.
    """
    source, target = Path(source), Path(target)
    _check_timing(action, at, fps)
    if target.suffix.lower() == ".obj":
        return _convert_proxy(source, target, axes, action)
    if fps is None:
        _check_target(source, target)
    check_format(target)
    if action is not None or own_extras(description_of(source)):
        return _convert_poses(source, target, axes, action, at, fps)

    notes = []
    try:
        capture = load_capture(source, axes)
    except InvalidSplatsError as error:
        if not drop_invalid:
            raise
        capture = error.rest
        notes.append(f"Left out {error.count:,} splats with NaN or infinite numbers.")
    save_capture(capture, target)
    return Converted([target], notes + losses_in(capture, target))


def _convert_poses(
    source: Path,
    target: Path,
    axes: str | None,
    action: str | None,
    at: float | None,
    fps: float | None,
) -> Converted:
    # Rigs need Numba and SciPy, which take longer to import than most files do to convert.
    from inkwalk.pipeline.figures import actions_of, open_figure, posed

    figure = open_figure(source, axes)
    world_from_source = getattr(figure, "world_from_source", None)
    first = Capture(posed(figure, action, at or 0.0), world_from_source)
    notes = losses_in(first, target)
    if action is None or fps is None:
        save_capture(first, target)
        return Converted([target], notes)

    *paths, beyond = _numbered(target, _frame_count(actions_of(figure)[action], fps) + 1)
    for path in paths:
        _check_target(source, path)
    for index, path in enumerate(paths):
        save_capture(Capture(posed(figure, action, index / fps), world_from_source), path)
    if beyond.exists():
        notes.append(f"{beyond} and the files after it are not part of this sequence.")
    return Converted(paths, notes)


def _check_timing(action: str | None, at: float | None, fps: float | None) -> None:
    if action is None and (at is not None or fps is not None):
        raise InkwalkError("--at and --fps time an action; name one with --action.")
    if action is not None and (at is None) == (fps is None):
        raise InkwalkError("--action needs either --at SECONDS for one pose, or --fps N for all.")
    if at is not None and not 0 <= at < math.inf:
        raise InkwalkError(f"--at takes seconds from the start of the action, not {at:g}.")
    if fps is not None and not 0 < fps < math.inf:
        raise InkwalkError(f"--fps takes frames a second, such as 30, not {fps:g}.")


def _check_target(source: Path, target: Path) -> None:
    check_replaceable(target)
    if target.exists() and source.exists() and target.samefile(source):
        raise InkwalkError(f"{target} exists already, and is the source; choose another name.")


def _convert_proxy(source: Path, target: Path, axes: str | None, action: str | None) -> Converted:
    from inkwalk.pipeline.figures import open_figure
    from inkwalk.rig.mesh_file import encode_obj
    from inkwalk.rig.model import Model

    if action is not None:
        raise InkwalkError("The proxy is written at rest; leave out --action.")
    # It is made to be edited, so even our own may hold somebody's work by now.
    if target.exists():
        raise InkwalkError(f"{target} exists already; remove it, or choose another name.")
    model = open_figure(source, axes)
    if not isinstance(model, Model):
        raise InkwalkError(
            f"{source} has no proxy to write as OBJ; `inkwalk fit --binding shell` makes a model."
        )
    write_whole(target, encode_obj(model.shell.proxy))
    return Converted([target], [])


def _frame_count(seconds: float, fps: float) -> int:
    """The end itself is left out, as a loop repeats its start there."""
    frames = seconds * fps
    if frames > MOST_FRAMES:
        raise InkwalkError(f"That would write {frames:,.0f} files; choose a lower --fps.")
    return max(1, math.ceil(round(frames, 3)))


def _numbered(target: Path, count: int) -> list[Path]:
    return [target.with_stem(f"{target.stem}_{index:04d}") for index in range(count)]
