"""The first splats: on the given points, on the visual hull, or where neighbouring views agree."""

import numpy as np
from numba import njit, prange
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array
from inkwalk.fit.backdrop import Backdrop, keyed_out
from inkwalk.fit.views import View
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.triples import Triple, column_at, combine, mix, plus, times, triple_at

FIRST_OPACITY = 0.3
MOST_PROBED = 40_000
"""Beyond this, growth adds splats more cheaply than searching does."""
PROBE_PIXELS = 200 * 200
"""Pictures are searched at about this size."""
HULL_STEPS, STEREO_STEPS = 256, 96
NEIGHBOURS, BASELINE = 6, 0.25
"""The baseline is a share of the viewing distance."""
SURPLUS, CROWD, DOUBTED = 3, 8, 0.2
BACKDROP, BACKDROP_CHANCE = 5.0, 0.03
"""A few rays with no clear depth end this many viewing distances away, for skies to grow from."""
PATCH = ((0.0, 0.0), (-2.0, -1.0), (1.0, -2.0), (2.0, 1.0), (-1.0, 2.0))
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
    backdrop: Backdrop | None = None,
) -> Gaussians:
    """Up to `count` round splats, each as wide as the gaps between them."""
    # Points from structure from motion miss whatever is plain, so rays add the rest.
    chosen = random.permutation(len(points))[: count * 3 // 4]
    rays = min(count - len(chosen), MOST_PROBED)
    found, found_colours = _probe(views, backdrop, rays, distance, random)
    means, colours = np.vstack([points[chosen], found]), np.vstack([colours[chosen], found_colours])
    gaps = KDTree(means).query(means, [2, 3, 4], workers=-1)[0].mean(axis=1)
    ranges = KDTree([view.camera.eye for view in views]).query(means)[0]
    widths = (0.5 * gaps).clip(1e-4 * distance, 1e-4 * distance + 0.03 * ranges)
    return Gaussians(
        means, widths[:, None, None] * np.eye(3), colours, np.full(len(means), FIRST_OPACITY)
    )


def _probe(
    views: list[View],
    backdrop: Backdrop | None,
    count: int,
    distance: float,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """Points along the rays of random opaque pixels, and the pixels' colours."""
    width, height = views[0].camera.size
    shrink = min(1.0, (PROBE_PIXELS / (width * height)) ** 0.5)
    size = max(3, round(width * shrink)), max(3, round(height * shrink))
    pictures = np.array(
        [Image.fromarray(v.picture).resize(size, Image.Resampling.BOX) for v in views]
    )
    if backdrop is not None:
        pictures = np.array([keyed_out(picture, backdrop) for picture in pictures])
    projections = np.array([_projection(view, size) for view in views])
    tried = SURPLUS * count
    solid = np.flatnonzero(pictures[..., 3] >= pictures[..., 3].max() / 2)
    picks = np.sort(random.choice(solid, tried))
    owners, rows, columns = np.unravel_index(picks, pictures.shape[:3])
    pixels = np.column_stack([columns, rows, np.ones(tried)])
    pixels[:, :2] += random.random((tried, 2))
    from_pixels = np.linalg.inv(projections[:, :, :3])
    eyes = np.array([view.camera.eye for view in views])
    rays = np.einsum("rij,rj->ri", from_pixels[owners], pixels)
    near, far = np.full(tried, distance / 3), np.full(tried, distance * 20)
    cut_out = (pictures[..., 3] < 128).mean() > CUT_OUT
    if cut_out:
        depths = np.linspace(0.2, 2, HULL_STEPS) * distance
        _enter_hull(eyes[owners], rays, depths, projections, pictures, near)
        _enter_hull(eyes[owners], rays, depths[::-1].copy(), projections, pictures, far)
    others = _neighbours(eyes / distance, unit(projections[:, 2, :3]))
    found = _agree(eyes, rays, from_pixels, owners, others, near, far, projections, pictures)
    points = eyes[owners] + rays * found[:, None]
    # True depths crowd onto surfaces, and false ones scatter.
    loneliness = KDTree(points).query(points, [CROWD], workers=-1)[0][:, 0] / found
    doubted = loneliness > np.quantile(loneliness, 1 - DOUBTED)
    # Favouring the lonelier of the rest evens out what many views see and what few do.
    chances = (loneliness + 1e-9) * np.where(doubted, 1e-6 if cut_out else BACKDROP_CHANCE, 1)
    if cut_out:
        chances[far > 2 * distance] *= 1e-6
    else:
        points[doubted] = (eyes[owners] + rays * BACKDROP * distance)[doubted]
    kept = random.choice(tried, count, replace=False, p=chances / chances.sum())
    return points[kept], pictures[owners, rows, columns, :3][kept] / 255


def _neighbours(eyes: Array, headings: Array) -> Array:
    """For each view, others that are far enough aside to tell depth and still look alike."""
    apart = cdist(eyes, eyes) + cdist(headings, headings) / 2
    return np.argsort(np.abs(np.log((apart + 1e-9) / BASELINE)), axis=1)[:, :NEIGHBOURS]


def _projection(view: View, size: tuple[int, int]) -> Array:
    """From the world to depth times (x, y, 1), in the picture resized to `size`."""
    resizing = np.diag([*np.divide(size, view.camera.size), 1])
    return np.asarray(resizing @ view.camera.pixels_from_world)


@njit(cache=True, forceinline=True)
def _projected(projections: Array, view: int, place: Triple, is_point: float) -> Triple:
    linear = (
        column_at(projections, view, 0),
        column_at(projections, view, 1),
        column_at(projections, view, 2),
    )
    return plus(combine(linear, place), column_at(projections, view, 3), is_point)


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _pixel(pictures: Array, projected: Triple) -> tuple[int, int]:
    """The row and column that show a projected point, or -1."""
    x, y, _ = times(projected, 1 / max(projected[2], 1e-12))
    if projected[2] > 0 and 0 <= x < pictures.shape[2] and 0 <= y < pictures.shape[1]:
        return int(y), int(x)
    return -1, -1


@parallel_kernel()
def _enter_hull(
    eyes: Array, rays: Array, depths: Array, projections: Array, pictures: Array, found: Array
) -> None:
    """The first depth, if any, that no view shows to be empty and that most views have in sight."""
    for ray in prange(len(rays)):
        witness = 0
        for depth in depths:
            point, sightings = plus(triple_at(eyes, ray, 0), triple_at(rays, ray, 0), depth), 0
            for turn in range(len(pictures)):
                # The view that ruled out the last depth is the likeliest to rule out this one.
                view = (witness + turn) % len(pictures)
                row, column = _pixel(pictures, _projected(projections, view, point, 1.0))
                if row >= 0 and pictures[view, row, column, 3] == 0:
                    witness, sightings = view, 0
                    break
                sightings += row >= 0
            if 2 * sightings > len(pictures):
                found[ray] = depth
                break


@njit(cache=True, fastmath=True, error_model="numpy")
def _add_mismatches(
    pictures: Array, view: int, colour: Array, start: Triple, step: Triple, costs: Array
) -> None:
    """How unlike `colour` a view is, along a line in it."""
    for k in range(len(costs)):
        row, column = _pixel(pictures, plus(start, step, k))
        cost = np.int32(0)
        for channel in range(4):
            cost += abs(np.int32(colour[channel]) - np.int32(pictures[view, row, column, channel]))
        costs[k] += min(cost, MISMATCH) if row >= 0 else MISMATCH * 2 // 3


@parallel_kernel()
def _agree(
    eyes: Array,
    rays: Array,
    from_pixels: Array,
    owners: Array,
    others: Array,
    near: Array,
    far: Array,
    projections: Array,
    pictures: Array,
) -> Array:
    """The depth at which a small patch looks most alike in the neighbouring views."""
    found = np.empty(len(rays))
    for ray in prange(len(rays)):
        own, costs = owners[ray], np.zeros(STEREO_STEPS, np.int32)
        # Even steps of nearness are even steps along a straight line in every other view.
        first, step = 1 / near[ray], (1 / far[ray] - 1 / near[ray]) / STEREO_STEPS
        for across, down in PATCH:
            aside = mix(
                column_at(from_pixels, own, 0), across, column_at(from_pixels, own, 1), down
            )
            through = plus(triple_at(rays, ray, 0), aside, 1.0)
            y, x = _pixel(pictures, _projected(projections, own, through, 0.0))
            for view in others[own][: NEIGHBOURS if y >= 0 else 0]:
                eye = _projected(projections, view, triple_at(eyes, own, 0), 1.0)
                start = plus(_projected(projections, view, through, 0.0), eye, first)
                _add_mismatches(pictures, view, pictures[own, y, x], start, times(eye, step), costs)
        found[ray] = 1 / (first + step * costs.argmin())
    return found
