"""The lines that an artist would draw on any person: collar, cuffs, waist, hem, folds and soles."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.coat import OTHER_COLOUR, Coat
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.regions import REGIONS, WAIST_HEIGHT
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp

SEAM_WIDTH = 0.0028
"""Half its width, in the template's units."""
SEAM_INK, SEAM_SHADOW = 0.85, 0.15
"""How strong a seam is in a drawing, and in a photograph."""
BLACK_CLOTH = 0.14
"""On anything darker, lines are drawn light."""
CUFF, SOLE = 0.028, 0.016
FOLDS = 9
BUTTON_PITCH = 0.11


def with_seams(
    colours: Float[Array, "fine 3"],
    surface: BodySurface,
    built: Posed,
    shares: Float[Array, "fine regions"],
    coats: list[Coat],
    drawing: Drawing,
) -> Float[Array, "fine 3"]:
    """`shares` and `coats` go by region."""
    share = {region.name: shares[:, i] for i, region in enumerate(REGIONS["biped"])}
    cloth = {region.name: coats[i].palette[0] for i, region in enumerate(REGIONS["biped"])}
    x, y, z = surface.fine_points.T
    lines = [
        ramp(np.abs(share["neck"] + share["foot"] - 0.5), 0.11, 0.05),
        _line(y - y.min() - SOLE) * share["foot"],
        _cuffs(surface, built) * share["arm"],
    ]
    skirted = share["skirt"].any()
    one_piece = skirted and colour_gap(cloth["torso"], cloth["skirt"]) < OTHER_COLOUR / 2
    if not one_piece:
        lines.append(_line(y - WAIST_HEIGHT) * (share["arm"] < 0.5))
    if skirted:
        lines.append(_hem_and_folds(surface, share["skirt"]))
    if drawing.fit.from_behind:
        fastened = (share["torso"] + one_piece * share["skirt"] > 0.5) & (z > 0)
        collar = built.joint_positions[surface.body.joint_names.index("neck"), 1]
        lines.append(_fastening(x, collar - y) * fastened)
    ink = np.where((colours @ LUMA < BLACK_CLOTH)[:, None], colours + 0.25, drawing.ink)
    return mix(colours, ink, np.max(lines, axis=0) * (SEAM_SHADOW if drawing.photo else SEAM_INK))


def _cuffs(surface: BodySurface, built: Posed) -> Float[Array, " fine"]:
    wrist = surface.body.joint_names.index("leftHand")
    folded = np.column_stack([np.abs(surface.fine_points[:, 0]), surface.fine_points[:, 1:]])
    return _line(
        (folded - built.joint_positions[wrist]) @ built.joint_rotations[wrist, :, 1] - CUFF
    )


def _hem_and_folds(surface: BodySurface, skirt: Array) -> Float[Array, " fine"]:
    x, y, z = surface.fine_points.T
    hem = np.percentile(y[skirt > 0.5 * skirt.max()], 2)
    turns = np.arctan2(x, z) / (2 * np.pi) * FOLDS + 0.5
    number = np.rint(turns)
    aside = (turns - number - 0.2 * np.sin(2.4 * number)) * 2 * np.pi / FOLDS * np.hypot(x, z)
    taper = ramp((y - hem) / (WAIST_HEIGHT - hem), 0.35 + 0.35 * (0.618 * number % 1), 0.1)
    folds = (
        _line(aside / (taper + 0.01)) * ramp(taper, 0, 0.5) * (surface.fine_normals[:, 1] > -0.3)
    )
    underside = ramp(surface.fine_normals[:, 1], -0.65, -0.8) * (y < hem + 0.04)
    return np.asarray(np.maximum(0.7 * folds, 0.6 * underside) * (skirt > 0.5))


def _fastening(across: Array, down: Array) -> Float[Array, " fine"]:
    """Lapels, an edge and buttons, for a front that no picture shows."""
    opening = np.interp(down, (0, 0.15), (0.055, 0))
    lapel = np.interp(down, (0, 0.055, 0.06, 0.19), (0.075, 0.1, 0.085, 0))
    lines = np.maximum(_line(np.abs(across) - opening), _line(np.abs(across) - lapel))
    button = np.hypot(across - 0.02, (down % BUTTON_PITCH) - BUTTON_PITCH / 2)
    buttons = ramp(button, 0.009, 0.006) * (np.abs(down - 0.38) < 0.17)
    return np.asarray(np.maximum(lines, buttons))


def _line(offsets: Array) -> Array:
    return ramp(np.abs(offsets), 1.5 * SEAM_WIDTH, 0.5 * SEAM_WIDTH)
