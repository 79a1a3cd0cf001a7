"""The first splats: on the given points, on the visual hull, or where neighbouring views agree."""

import numpy as np
from numba import njit, prange
from PIL import Image
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.fit.views import View
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.triples import Triple, column_at, combine, mix, plus, triple_at

FIRST_OPACITY = 0.3
PROBE_PIXELS = 200 * 200
"""Pictures are searched at about this size."""
HULL_STEPS, STEREO_STEPS = 384, 96
NEIGHBOURS = 4
MISMATCH = 90
"""Summed over the channels. Any greater difference says only that the point is hidden."""
CUT_OUT = 0.02
"""Pictures with more than this share of clear pixels show an object without its surroundings."""


def viewing_distance(views: list[View]) -> float:
    """How far the cameras are from what they look at, or a guess if they all look one way."""
    eyes = np.array([view.camera.eye for view in views])
    rays = np.array([-view.camera.world_from_camera[:3, 2] for view in views])
    across = np.eye(3) - rays[:, :, None] * rays[:, None, :]
    # Under about six degrees of convergence, the meeting point is mostly noise.
    if np.linalg.eigvalsh(across.mean(axis=0))[0] > 0.01:
        meeting = np.linalg.solve(across.sum(axis=0), np.einsum("vij,vj->i", across, eyes))
        if (distance := np.median(((meeting - eyes) * rays).sum(axis=1))) > 0:
            return float(distance)
    return 4 * float(np.linalg.norm(eyes.std(axis=0))) or 1.0


def seed_splats(
    views: list[View],
    points: Array,
    colours: Array,
    count: int,
    distance: float,
    random: np.random.Generator,
) -> Gaussians:
    """Up to `count` round splats, each as wide as the gaps between them."""
    # Points from structure from motion miss whatever is plain, so rays add the rest.
    chosen = random.permutation(len(points))[: count * 3 // 4]
    found, found_colours = _probe(views, count - len(chosen), distance, random)
    means, colours = np.vstack([points[chosen], found]), np.vstack([colours[chosen], found_colours])
    gaps = KDTree(means).query(means, [2, 3, 4], workers=-1)[0].mean(axis=1)
    widths = (0.7 * gaps).clip(
        1e-4 * distance, min(4 * np.median(gaps), 0.05 * distance) + 1e-4 * distance
    )
    return Gaussians(
        means, widths[:, None, None] * np.eye(3), colours, np.full(len(means), FIRST_OPACITY)
    )


def _probe(
    views: list[View], count: int, distance: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """Points along the rays of random opaque pixels, and the pixels' colours."""
    width, height = views[0].camera.size
    shrink = min(1.0, (PROBE_PIXELS / (width * height)) ** 0.5)
    size = max(3, round(width * shrink)), max(3, round(height * shrink))
    pictures = np.array(
        [Image.fromarray(v.picture).resize(size, Image.Resampling.BOX) for v in views]
    )
    projections = np.array([_projection(view, size) for view in views])
    solid = np.flatnonzero(pictures[..., 3] >= pictures[..., 3].max() / 2)
    owners, rows, columns = np.unravel_index(
        np.sort(random.choice(solid, count)), pictures.shape[:3]
    )
    pixels = np.column_stack(
        [columns + random.random(count), rows + random.random(count), np.ones(count)]
    )
    from_pixels = np.linalg.inv(projections[:, :, :3])
    eyes = np.array([view.camera.eye for view in views])
    rays = np.einsum("rij,rj->ri", from_pixels[owners], pixels)
    if (pictures[..., 3] < 128).mean() > CUT_OUT:
        depths = np.linspace(0.2, 2, HULL_STEPS) * distance
        found = _enter_hull(eyes[owners], rays, depths, projections, pictures)
    else:
        depths = distance / np.linspace(4, 0.05, STEREO_STEPS)
        poses = np.hstack([eyes / distance, unit(projections[:, 2, :3])])
        others = KDTree(poses).query(poses, range(2, 2 + max(1, min(NEIGHBOURS, len(views) - 1))))[
            1
        ] % len(views)
        found = _agree(eyes, rays, from_pixels, owners, others, depths, projections, pictures)
    found[np.isnan(found)] = distance
    return eyes[owners] + rays * found[:, None], pictures[owners, rows, columns, :3] / 255


def _projection(view: View, size: tuple[int, int]) -> Array:
    """From the world to depth times (x, y, 1), in the picture resized to `size`."""
    camera = view.camera
    (x, y), focal = camera.principal, camera.focal
    lens = np.array([[focal, 0, -x], [0, -focal, -y], [0, 0, -1]])
    resizing = np.diag([*np.divide(size, camera.size), 1])
    return np.asarray(resizing @ lens @ np.linalg.inv(camera.world_from_camera)[:3])


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _pixel(projections: Array, pictures: Array, view: int, point: Triple) -> tuple[int, int]:
    """The row and column that show a point, or -1."""
    x, y, depth = plus(
        combine(
            (
                column_at(projections, view, 0),
                column_at(projections, view, 1),
                column_at(projections, view, 2),
            ),
            point,
        ),
        column_at(projections, view, 3),
        1.0,
    )
    if depth <= 0 or not (
        0 <= x < pictures.shape[2] * depth and 0 <= y < pictures.shape[1] * depth
    ):
        return -1, -1
    return min(int(y / depth), pictures.shape[1] - 1), min(int(x / depth), pictures.shape[2] - 1)


@njit(cache=True, parallel=True)
def _enter_hull(
    eyes: Array, rays: Array, depths: Array, projections: Array, pictures: Array
) -> Array:
    """The first depth that no view shows to be empty, and that most views have in sight."""
    found = np.full(len(rays), np.nan)
    for ray in prange(len(rays)):
        witness = 0
        for depth in depths:
            point, sightings = plus(triple_at(eyes, ray, 0), triple_at(rays, ray, 0), depth), 0
            for turn in range(len(pictures)):
                # The view that ruled out the last depth is the likeliest to rule out this one.
                view = (witness + turn) % len(pictures)
                row, column = _pixel(projections, pictures, view, point)
                if row >= 0 and pictures[view, row, column, 3] == 0:
                    witness, sightings = view, 0
                    break
                sightings += row >= 0
            if 2 * sightings > len(pictures):
                found[ray] = depth
                break
    return found


@njit(cache=True, parallel=True)
def _agree(
    eyes: Array,
    rays: Array,
    from_pixels: Array,
    owners: Array,
    others: Array,
    depths: Array,
    projections: Array,
    pictures: Array,
) -> Array:
    """The depth at which a small patch looks most alike in the neighbouring views."""
    found = np.full(len(rays), np.nan)
    for ray in prange(len(rays)):
        own, costs = owners[ray], np.zeros(len(depths))
        for down in range(-2, 3, 2):
            for across in range(-2, 3, 2):
                aside = mix(
                    column_at(from_pixels, own, 0), across, column_at(from_pixels, own, 1), down
                )
                through = plus(triple_at(rays, ray, 0), aside, 1.0)
                y, x = _pixel(
                    projections, pictures, own, plus(triple_at(eyes, own, 0), through, 1.0)
                )
                for step in range(len(depths) if y >= 0 else 0):
                    point = plus(triple_at(eyes, own, 0), through, depths[step])
                    for view in others[own]:
                        row, column = _pixel(projections, pictures, view, point)
                        cost = MISMATCH if row < 0 else 0
                        for channel in range(3 if row >= 0 else 0):
                            cost += abs(
                                int(pictures[own, y, x, channel])
                                - int(pictures[view, row, column, channel])
                            )
                        costs[step] += min(cost, MISMATCH)
        found[ray] = depths[costs.argmin()]
    return found
