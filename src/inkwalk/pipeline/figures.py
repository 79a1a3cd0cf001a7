"""Heroes, models and plain captures behind one interface."""

from os import PathLike
from pathlib import Path

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.outputs import check_replaceable
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.rig.model import Model, pose_model
from inkwalk.rig.model_file import load_model
from inkwalk.rig.skinning import pose_body
from inkwalk.splats import Gaussians
from inkwalk.splats.files import Capture, load_capture
from inkwalk.splats.gltf_json import description_of, own_extras

Figure = Hero | Model | Capture


def open_figure(path: Path, axes: str | None = None) -> Figure:
    """Whatever the file holds, by its content. `axes` is for plain splat files."""
    extras = own_extras(description_of(path))
    if "kind" not in extras and "body" not in extras:
        return load_capture(path, axes)
    if axes is not None:
        raise InkwalkError(f"{path} is upright already, as Inkwalk made it. Leave out --axes.")
    return load_hero(path) if "body" in extras else load_model(path)


def actions_of(figure: Figure) -> dict[str, float]:
    """The length of each action in seconds."""
    rig = figure.rig if isinstance(figure, Model) else figure if isinstance(figure, Hero) else None
    clips = rig.clips if rig else {}
    return {name: (len(clip.root_positions) - 1) / clip.fps for name, clip in clips.items()}


def posed(figure: Figure, action: str | None, seconds: float) -> Gaussians:
    """At rest without an action. A hero has no ink outline here, as that depends on the eye."""
    if not np.isfinite(seconds):
        raise InkwalkError(f"There is no pose at {seconds} seconds. Give a number.")
    if isinstance(figure, Model):
        return pose_model(figure, action, seconds)
    if isinstance(figure, Hero):
        return pose_body(figure, action, seconds)
    if action is not None:
        raise InkwalkError("Plain splats have no actions. Give them one with `inkwalk animate`.")
    return figure.splats


def model_output(output: str | PathLike[str]) -> Path:
    """Where a model may be written. Call it before the work, so that none is wasted."""
    path = Path(output)
    if path.suffix.lower() != ".glb":
        raise InkwalkError(f"A model is a GLB file, so {path} must end in .glb.")
    check_replaceable(path)
    return path
