"""Swaps a model's proxy for another mesh."""

from os import PathLike
from pathlib import Path

from inkwalk.pipeline.figures import model_output
from inkwalk.rig.mesh_file import load_mesh
from inkwalk.rig.model import Model
from inkwalk.rig.model_file import load_model, save_model
from inkwalk.rig.swap import swap_proxy


def swap(
    source: str | PathLike[str], mesh: str | PathLike[str], output: str | PathLike[str]
) -> Model:
    """Writes the model with its splats and rig on `mesh`, an OBJ or GLB with its UV layout."""
    path = model_output(output)
    model = swap_proxy(load_model(Path(source)), *load_mesh(Path(mesh)))
    save_model(model, path)
    return model
