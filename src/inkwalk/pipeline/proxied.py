"""Makes a model of a plain capture: a proxy from its own depth, and its splats bound to that."""

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.framing import bulk_of
from inkwalk.rig.attach import attach
from inkwalk.rig.model import Model
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.files import Capture
from inkwalk.splats.gaussians import even_directions
from inkwalk.splats.stage import Stage

FACES = 6000
CAMERAS = 48
PIXELS = 256
DISTANCE = 3.0
"""In radii, from which the field of view just holds the capture."""
FIELD_OF_VIEW = 44.0
FEWEST_SPLATS = 100


def as_model(figure: Model | Capture) -> Model:
    """At rest, the model looks exactly as the capture does."""
    if isinstance(figure, Model):
        return figure
    # Imported here, so that a model that has a proxy does not wait for the mesh tools.
    from inkwalk.fit.proxy import make_proxy
    from inkwalk.fit.stage import staged_proxy

    splats = figure.splats
    if len(splats) < FEWEST_SPLATS:
        raise InkwalkError("These splats are too few to show a surface. Choose a fuller capture.")
    outline = bulk_of(splats)
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    radius = float(np.linalg.norm(outline - middle, axis=1).max().clip(1e-12))
    stage = Stage(middle, 1 / radius)
    plain = stage.splats(Gaussians(splats.means, splats.axes, splats.colours, splats.opacities))
    proxy = staged_proxy(stage.undone, make_proxy(plain, _cameras_around(), FACES))
    return Model(attach(splats, proxy), None, figure.world_from_source)


def _cameras_around() -> list[Camera]:
    eyes = DISTANCE * even_directions(CAMERAS)
    return [Camera.looking_at(eye, (0, 0, 0), (PIXELS, PIXELS), FIELD_OF_VIEW) for eye in eyes]
