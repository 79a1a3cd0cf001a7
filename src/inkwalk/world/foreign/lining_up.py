"""Standing a world that was made elsewhere on the ground, facing the way that the panel does."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform
from inkwalk.errors import InkwalkError
from inkwalk.ink.rasters import Positions, as_picture, blur, resize
from inkwalk.splats import Gaussians, render_around, unit
from inkwalk.splats.axes import world_from_axes
from inkwalk.world.survey.drawing import Drawing
from inkwalk.world.survey.perspective import Perspective

UPS = ("y", "-y", "z")
"""As loaded; as generators give it, in a camera's axes; and as modelling programs do."""
SAMPLES = 20_000
TRIALS = 600
MOST_TILT = np.radians(30)
THICKNESS = 0.012
"""Of the world's size: splats this near a plane lie on it."""
LEAST_GROUND = 0.04
MOST_BELOW = 0.25
"""With more of the world than this under it, a plane is a ceiling or a table, not the ground."""
STANDS_BY_ITSELF = 0.03
"""An origin this near the ground, in the world's sizes, is a place to stand, and not a camera."""
LIKELY_SIZES = (1.5, 40.0)
USUAL_SIZE = 7.0
"""Metres from the middle to a typical splat, for a world whose units cannot be metres."""
PANORAMA = 384
GRID = 28
SURE = 0.5
"""The correlation from which the world is taken to show the panel."""
FAVOUR = 0.04
"""For the file's own way up and way ahead."""


@dataclass(frozen=True)
class Lineup:
    world_from_file: Transform
    """For an eye at the height that the panel's own perspective has."""
    score: float
    focal: float
    horizon: float


def line_up(splats: Gaussians, drawing: Drawing, view: Perspective) -> Lineup:
    """Where nothing in the world looks like the panel, it keeps its heading and `view`'s lens."""
    rng = np.random.default_rng(0)
    weights = splats.opacities.astype(float) + 1e-6
    points = splats.means[rng.choice(len(splats), SAMPLES, p=weights / weights.sum())].astype(float)
    grounded, matches = [], []
    for up in UPS:
        if (found := _on_ground(points, world_from_axes(up), view.eye_height, rng)) is None:
            continue
        placing, support = found
        favour = 2.0 if up == UPS[0] else 1.0
        grounded.append((favour * support, Lineup(placing, 0, view.focal, view.horizon)))
        around = render_around(splats.transformed(placing), (0, view.eye_height, 0), PANORAMA)
        score, (yaw, focal, horizon) = _best_view(around.over((255,) * 3), drawing, view)
        turn = np.eye(4)
        turn[:3, :3] = Rotation.from_euler("y", yaw).as_matrix()
        matches.append(Lineup(turn @ placing, score + FAVOUR * (up == UPS[0]), focal, horizon))
    if not grounded:
        raise InkwalkError("That world has no level ground to walk on; give one that is a place.")
    best = max(matches, key=lambda match: match.score)
    return best if best.score > SURE else max(grounded, key=lambda pair: pair[0])[1]


def _on_ground(
    points: Positions, upright: Array, eye_height: float, rng: np.random.Generator
) -> tuple[Transform, float] | None:
    """What puts the best level plane at y = 0, and the share of splats on that plane."""
    points = points @ upright.T
    middle = np.median(points, axis=0)
    size = float(np.median(np.linalg.norm(points - middle, axis=1))) + 1e-9
    lower = points[points[:, 1] <= middle[1] + THICKNESS * size]
    first, second, third = lower[rng.integers(len(lower), size=(3, TRIALS))]
    normals = unit(np.cross(second - first, third - first))
    normals *= np.sign(normals[:, 1:2])
    heights = (points[::4] @ normals.T - (first * normals).sum(axis=1)) / (THICKNESS * size)
    support = (np.abs(heights) < 1).mean(axis=0) * (normals[:, 1] > np.cos(MOST_TILT))
    support *= (heights < -6).mean(axis=0) < MOST_BELOW
    best = int(support.argmax())
    if support[best] < LEAST_GROUND:
        return None
    ground = points[::4][np.abs(heights[:, best]) < 1]
    centre = np.median(ground, axis=0)
    normal = np.linalg.svd(ground - ground.mean(axis=0), full_matrices=False)[2][2]
    level = Rotation.align_vectors([0, 1, 0], normal * np.sign(normal[1]))[0].as_matrix()
    floor = float(np.median(ground @ level[1]))
    start = np.array([0, floor, 0])
    is_within = np.linalg.norm((level @ centre)[::2]) < 3 * size
    if is_within and -floor > STANDS_BY_ITSELF * size:
        scale = eye_height / -floor
    else:
        scale = 1.0 if LIKELY_SIZES[0] < size < LIKELY_SIZES[1] else USUAL_SIZE / size
        start[::2] = 0 if is_within else (level @ centre)[::2]
    placing = np.eye(4)
    placing[:3] = scale * np.column_stack([level @ upright, -start])
    return placing, float(support[best])


def _best_view(around: Array, drawing: Drawing, view: Perspective) -> tuple[float, Array]:
    """The correlation with the panel, and the yaw, focal length and horizon that give it."""
    width, height = drawing.size
    panorama = blur(as_picture(around), 0.8)
    weights = resize(drawing.shown, (GRID, GRID))[..., None] + 1e-3
    xs, ys = (np.indices((GRID, GRID))[::-1] + 0.5) / GRID * np.reshape(drawing.size, (2, 1, 1))

    def pattern(pictures: Array) -> Array:
        """Sky above and ground below would match in any direction, so rows count for less."""
        pictures = pictures - (pictures * weights).sum((-3, -2), keepdims=True) / weights.sum()
        by_row = (pictures * weights).sum(-2, keepdims=True) / weights.sum(-2, keepdims=True)
        flat = ((pictures - 0.7 * by_row) * weights).reshape(-1, 3 * GRID**2)
        return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-3))

    wanted = pattern(resize(drawing.picture, (GRID, GRID)))[0]

    def scores(yaws: Array, zoom: float, rise: float) -> Array:
        focal, horizon = view.focal * np.exp(zoom), view.horizon + rise * height
        longitude = np.arctan2(xs - width / 2, focal) + yaws[:, None, None]
        latitude = np.arctan2(horizon - ys, np.hypot(xs - width / 2, focal)) + 0 * longitude
        lookup = np.stack([longitude + np.pi, np.pi / 2 - latitude]) / (2 * np.pi) * PANORAMA - 0.5
        x, y = lookup.reshape(2, -1, GRID).astype(np.float32)
        seen = cv2.remap(panorama, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        penalty = FAVOUR * ((1 - np.cos(yaws)) / 2 + zoom**2 + rise**2)
        return np.asarray(pattern(seen.reshape(-1, GRID, GRID, 3)) @ wanted - penalty)

    yaws = np.radians(np.arange(-180, 180, 3))
    trials = []
    for zoom in np.linspace(-0.9, 0.45, 10):
        for rise in np.linspace(-0.42, 0.42, 13):
            found = scores(yaws, zoom, rise)
            trials.append((found.max(), yaws[found.argmax()], zoom, rise))
    start = np.array(max(trials)[1:])
    fit = minimize(
        lambda guess: -scores(guess[:1], *guess[1:])[0],
        start,
        method="Nelder-Mead",
        options={"initial_simplex": start + 0.04 * np.eye(4, 3), "xatol": 1e-3},
    )
    yaw, zoom, rise = fit.x
    return float(-fit.fun), np.array([yaw, view.focal * np.exp(zoom), view.horizon + rise * height])
