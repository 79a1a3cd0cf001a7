import numpy as np
import pytest
from scipy.spatial import cKDTree

from inkwalk.errors import InkwalkError
from inkwalk.fit.proxy import make_proxy
from inkwalk.fit.proxy.charts import MAX_STRETCH
from inkwalk.fit.proxy.mesh import Mesh
from inkwalk.fit.proxy.unwrap import unwrap
from inkwalk.rig.triangles import area_vectors, spread_points, uv_areas, world_areas
from inkwalk.splats import Camera, concatenate, discs, unit

FACES = 3000
GREY = np.full(3, 0.5)
ROD = np.linspace((0, 0.5, 0), (0, 1.1, 0), 100)


def directions(count):
    turns, heights = np.arange(count) * 2.39996, np.linspace(-1, 1, count + 2)[1:-1]
    across = np.sqrt(1 - heights**2)
    return np.column_stack([across * np.cos(turns), heights, across * np.sin(turns)])


def ball(radius, count=6000):
    return discs(radius * directions(count), directions(count), 2.8 * radius / count**0.5, GREY)


def distances(proxy, points):
    return cKDTree(spread_points(proxy, 200_000)[0]).query(points)[0]


def welded(proxy):
    vertices, places = np.unique(proxy.vertices, axis=0, return_inverse=True)
    return Mesh(vertices.astype(np.float64), places[proxy.faces])


@pytest.fixture(scope="module")
def lollipop():
    """A ball with another hidden in it, and a rod thinner than a voxel."""
    rod = [discs(ROD, normal, 0.006, GREY) for normal in np.eye(3)]
    cameras = [Camera.looking_at(3 * eye, (0, 0.2, 0), (200, 200), 45) for eye in directions(24)]
    return make_proxy(concatenate([ball(0.5), ball(0.25, 500), *rod]), cameras, FACES)


@pytest.fixture(scope="module")
def landscape():
    """A ball on a wide floor, under a far sky."""
    radii, turns = np.meshgrid(np.geomspace(0.2, 60, 120), np.arange(120) * np.pi / 60)
    spots = np.dstack([radii * np.cos(turns), 0 * radii - 0.5, radii * np.sin(turns)])
    floor = discs(spots.reshape(-1, 3), np.eye(3)[1], 0.04 * radii.ravel(), GREY)
    eyes = [(2 * np.cos(a), 0.4 + 0.3 * np.sin(3 * a), 2 * np.sin(a)) for a in np.arange(24) / 3.82]
    cameras = [Camera.looking_at(eye, (0, 0, 0), (240, 160)) for eye in eyes]
    return make_proxy(concatenate([ball(0.5), floor, ball(60)]), cameras, FACES)


@pytest.fixture(params=["lollipop", "landscape"])
def proxy(request):
    return request.getfixturevalue(request.param)


def most_layers(corners, samples=20_000):
    """How many triangles cover the most covered of some points within them."""
    rng = np.random.default_rng(0)
    homes = corners[rng.integers(len(corners), size=samples)]
    points = np.einsum("pk,pkc->pc", rng.dirichlet([2, 2, 2], samples), homes)
    centres = corners.mean(axis=1)
    reach = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    layers = np.zeros(samples, int)
    for triangle, near in zip(
        corners, cKDTree(points).query_ball_point(centres, reach), strict=True
    ):
        shares = (points[near] - triangle[0]) @ np.linalg.inv(triangle[1:] - triangle[0])
        layers[near] += (shares > 0).all(axis=1) & (shares.sum(axis=1) < 1)
    return layers.max()


def test_an_object_is_closed_and_keeps_its_thin_part(lollipop):
    mesh = welded(lollipop)
    assert not mesh.on_rim.any()
    assert len(set(mesh.pieces())) == 1
    assert distances(lollipop, 0.5 * directions(500)).max() < 0.05
    assert distances(lollipop, ROD).max() < 0.05
    on_ball = lollipop.vertices[:, 1] < 0.4
    assert (lollipop.normals * unit(lollipop.vertices)).sum(axis=1)[on_ball].min() > 0.9


def test_a_scene_reaches_the_sky_with_larger_triangles(landscape):
    floor = directions(200) * [1, 0, 1]
    assert np.median(distances(landscape, 1.2 * unit(floor) - [0, 0.5, 0])) < 0.2
    far = np.linalg.norm(landscape.vertices[landscape.faces].mean(axis=1), axis=1)
    areas = world_areas(landscape)
    assert np.median(areas[far > 20]) > 20 * np.median(areas[far < 2])
    assert (far < 0.6).sum() > 30


def test_triangles_are_round_and_have_a_shell(proxy):
    assert 0.95 * FACES < len(proxy.faces) <= FACES + 1
    roundness = welded(proxy).roundness()
    assert roundness.min() > 0.09
    assert np.median(roundness) > 0.8
    facing = unit(area_vectors(proxy.vertices[proxy.faces]))
    assert np.einsum("fkc,fc->fk", proxy.normals[proxy.faces], facing).min() > 0.09
    assert np.allclose(np.linalg.norm(proxy.normals, axis=1), 1, atol=1e-5)
    shared = np.unique(np.hstack([proxy.vertices, proxy.normals]), axis=0)
    assert len(shared) == len(welded(proxy).vertices)


def test_every_triangle_is_laid_out_near_its_true_shape(proxy):
    assert 0 < proxy.uvs.min() < proxy.uvs.max() < 1
    corners = proxy.uvs[proxy.faces].astype(np.float64)
    assert (uv_areas(corners) < 0).all()  # Anticlockwise, as v runs down.
    slopes = np.linalg.solve(np.diff(corners, axis=1), np.diff(proxy.vertices[proxy.faces], axis=1))
    stretch = np.linalg.svd(slopes, compute_uv=False) / proxy.height
    assert np.abs(np.log(stretch)).max() < np.log(1.01 * MAX_STRETCH)
    assert most_layers(corners) == 1
    assert -uv_areas(corners).sum() > 0.25


def test_a_spiral_ramp_is_cut_where_it_would_cover_itself():
    turns, radii = np.meshgrid(np.linspace(0, 6 * np.pi, 120), [1, 1.2, 1.4], indexing="ij")
    vertices = np.dstack([radii * np.cos(turns), 0.02 * turns, radii * np.sin(turns)])
    first = (3 * np.arange(119)[:, None] + [0, 1]).reshape(-1, 1)
    faces = (first + np.array([0, 3, 1, 1, 3, 4])).reshape(-1, 3)
    assert most_layers(unwrap(Mesh(vertices.reshape(-1, 3), faces))[0]) == 1


def test_nothing_in_sight_is_explained():
    camera = Camera.looking_at((0, 0, 3), (0, 0, 9), (64, 64))
    with pytest.raises(InkwalkError, match="no surface"):
        make_proxy(ball(0.5, 100), [camera], FACES)
