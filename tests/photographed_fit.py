"""A shaded picture of a dog in known colours, with its exact fit."""

import cv2
import numpy as np

from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.bodies.kinematics import rotation_matrices
from inkwalk.hero.fitting.fitted import Fit, View
from inkwalk.hero.surfaces.surface import body_surface, bones_between

TAN, CREAM, BLACK = np.array([[0.72, 0.45, 0.22], [0.92, 0.88, 0.8], [0.06, 0.05, 0.05]])
BLUE, PINK, GRASS = np.array([[0.15, 0.3, 0.8], [0.85, 0.35, 0.5], [0.1, 0.7, 0.1]])
SIZE, PIXELS_PER_UNIT = 440, 170


def photographed_fit(yaw, build="dog", light=(0, 0, 0), spot=0, collar=False, panting=False):
    """Tan above and cream below. `spot` is the side, 1 or -1, with a black patch on the ribs."""
    body = body_model("quadruped")
    shape, pose = body.shape(**body.template.builds[build]), body.carriage(build)
    built = body.pose(shape, pose, density=4)
    surface = body_surface(body, built, 14_000)
    points, normals = surface.fine_points, surface.fine_normals
    joints = dict(zip(body.joint_names, built.joint_positions, strict=True))
    parts = surface.topology.refine(np.column_stack([surface.share(p) for p in body.parts]))
    on_trunk = parts.argmax(axis=1) == body.parts.index("torso")

    pale = (points[:, 1] < joints["left_elbow"][1]) | (on_trunk & (normals[:, 2] > 0.6))
    colours = np.where(pale[:, None], CREAM, TAN)
    ribs = np.linalg.norm((points - joints["spine_2"])[:, 1:], axis=1) < 0.11
    colours[ribs & (points[:, 0] * spot > 0)] = BLACK
    if collar:
        along = joints["head"] - joints["neck"]
        offsets = (points - joints["neck_2"]) @ along / np.linalg.norm(along)
        colours[(np.abs(offsets + 0.02) < 0.02) & on_trunk] = BLUE

    root = np.array([SIZE / 2 - 35 * np.sin(yaw), 0.5 * SIZE])
    view = View(rotation_matrices(np.array([0, yaw, 0])), PIXELS_PER_UNIT, root)
    posed = body.pose(shape, pose, view.camera_from_body)
    seen = surface.moved(bones_between(built, posed))
    colours *= (0.9 + seen.fine_normals @ np.add(light, [0, 0.1, 0.05]))[:, None]
    x, y, nearness = view.pixels(seen.fine_points).T
    order = np.argsort(nearness)
    order = order[seen.fine_normals[order, 2] > -0.2]
    picture, odds = np.tile(GRASS, (SIZE, SIZE, 1)), np.zeros((SIZE, SIZE, len(body.parts)), "f4")
    pixels = np.rint(y[order]).astype(int), np.rint(x[order]).astype(int)
    picture[pixels], odds[pixels] = colours[order], parts[order]
    mask = cv2.medianBlur((odds.sum(axis=2) > 0.5).view(np.uint8), 3)
    picture = cv2.medianBlur((picture.clip(0, 1) * 255).astype(np.uint8), 3)

    landmarks = {}
    for name, radius in (("eye", 3), ("nose", 5), ("chin", 0)):
        marks = view.pixels(posed.landmarks[[mark.name == name for mark in body.landmarks]])
        marks = marks[np.argsort(-marks[:, 2])][: 1 if abs(yaw) > 1 else 2, :2]
        # A real sighting is a little off.
        landmarks[name] = np.column_stack([marks + np.array([2, -1]), np.full(len(marks), 0.8)])
        for centre in np.rint(marks).astype(int).tolist() if radius else []:
            cv2.circle(picture, centre, radius, (255 * BLACK).tolist(), -1)
    if panting:
        top = np.rint(landmarks["nose"][0, :2] + [-2, 22]).astype(int).tolist()
        cv2.ellipse(picture, top, (6, 12), 0, 0, 360, (255 * PINK).tolist(), -1)
    grain = np.random.default_rng(0).normal(0, 5, (SIZE, SIZE, 1))
    picture = (picture + grain).clip(0, 255).astype(np.uint8)
    skull = np.append(view.pixels(posed.centres[body.skull])[:2], 0.13 * PIXELS_PER_UNIT)
    # A mask that is a pixel too wide lets the grass in.
    cutout = np.dstack([picture, 255 * cv2.dilate(mask, np.ones((3, 3)))])
    parts_seen = frozenset(body.parts)
    return Fit(body, cutout, shape, pose, "stand", view, odds, landmarks, parts_seen, skull, build)
