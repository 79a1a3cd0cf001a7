"""Pictures of the rigs in the shared data, as a camera would take them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from inkwalk.hero.full.reference import MeshReference, load_reference
from inkwalk.splats import Camera

QUARTER_TURNS = {"CesiumMan": -1}
"""About +Y, for the files that do not face +Z."""
YAW = {"quadruped": 60, "biped": 25}
"""Degrees from the front. With the pitch, the three-quarter view that people photograph."""
PITCH, SIDE, DISTANCE, FOV_DEGREES = 12, 640, 3.5, 20


def load_rig(path: Path) -> MeshReference:
    """One unit long, about the origin, upright and facing +Z."""
    turn = np.linalg.matrix_power(
        [[0, 0, 1], [0, 1, 0], [-1, 0, 0]], QUARTER_TURNS.get(path.stem, 0)
    )
    asset = load_reference(path).asset
    return MeshReference(replace(asset, vertices=asset.vertices @ turn.T))


def camera_at(yaw_degrees: float, pitch_degrees: float, side: int = SIDE) -> Camera:
    yaw, pitch = np.radians([yaw_degrees, pitch_degrees])
    back = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    return Camera.looking_at(DISTANCE * back, (0, 0, 0), (side, side), FOV_DEGREES)


def photograph(rig: MeshReference, body: str, path: Path) -> Path:
    """With a transparent background, so that the figures do not depend on the cut-out."""
    Image.fromarray(rig.picture(camera_at(YAW[body], PITCH))).save(path)
    return path
