"""An inked drawing of a body in known colours, with its exact fit."""

import cv2
import numpy as np

from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.bodies.kinematics import rotation_matrices
from inkwalk.hero.fitting.fitted import Fit, View

SIZE = 400
INK = (20, 16, 16)
BACKGROUND = (0, 255, 0)
SKIN, HAIR, SHIRT, TROUSERS = (245, 200, 165), (120, 60, 20), (200, 40, 40), (40, 70, 170)
COAT, PATCH = (235, 215, 170), (170, 70, 30)
COLOURS = {
    "biped": {"face": SKIN, "hand": SKIN, "torso": SHIRT, "arm": SHIRT, "leg": TROUSERS},
    "quadruped": {"ear": PATCH},
}


def drawn_fit(kind, yaw):
    body = body_model(kind)
    shape, pose = body.shape(head=0.35), body.posture("stand")
    root = (200.0, 215.0) if kind == "biped" else (200 - 45 * np.sin(yaw), 185.0)
    view = View(
        rotation_matrices(np.array([0, yaw, 0])), 205 if kind == "biped" else 150, np.array(root)
    )
    posed = body.pose(shape, pose, view.camera_from_body, density=4)
    labels = np.full((SIZE, SIZE), -1)
    rows, columns = np.indices(labels.shape)
    centres = view.pixels(posed.centres)
    for bead in np.argsort(centres[:, 2]):
        if body.parts[posed.beads.parts[bead]] != "skirt":
            axes = (posed.rotations[bead] * posed.radii[bead])[:2] * view.pixels_per_unit
            (a, b), (_, c) = np.linalg.inv(axes @ axes.T)
            x, y = columns - centres[bead, 0], centres[bead, 1] - rows
            labels[a * x * x + 2 * b * x * y + c * y * y < 1] = posed.beads.parts[bead]
    palette = [COLOURS[kind].get(part, COAT) for part in body.parts]
    picture = np.array([*palette, BACKGROUND], np.uint8)[labels]

    skull = np.flatnonzero(posed.beads.chains == [c.name for c in body.chains].index("skull"))[0]
    circle = np.append(centres[skull, :2], posed.radii[skull].min() * view.pixels_per_unit)
    if kind == "biped":
        hair = (labels == body.parts.index("face")) & (rows < circle[1] - 0.45 * circle[2])
        labels[hair], picture[hair] = body.parts.index("hair"), HAIR
    else:
        picture[np.hypot(columns - 200, rows - 188) < 16] = PATCH

    landmarks = {}
    for name in ("eye", "nose"):
        marks = view.pixels(posed.landmarks[[mark.name == name for mark in body.landmarks]])
        marks = marks[np.argsort(-marks[:, 2])][: 1 if abs(yaw) > 1 else 2]
        landmarks[name] = np.column_stack([marks[:, :2], np.full(len(marks), 0.8)])
    for x, y, _ in landmarks["eye"]:
        cv2.circle(picture, (round(x), round(y)), 3, INK, -1)
    inside = (labels >= 0).astype(np.uint8)
    picture[inside > cv2.erode(inside, np.ones((5, 5)))] = INK
    odds = np.eye(len(body.parts) + 1, dtype=np.float32)[labels][..., :-1]
    seen = frozenset(body.parts[label] for label in np.unique(labels[labels >= 0]))
    cutout = np.dstack([picture, 255 * inside])
    return Fit(body, cutout, shape, pose, "stand", view, odds, landmarks, seen, circle)
