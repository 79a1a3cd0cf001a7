"""Paints a model's splats: from a picture in its UV layout, or one thrown on it from a side."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float, Int
from scipy.ndimage import map_coordinates

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.layout import piece_map, pieces
from inkwalk.rig.shell import Shell
from inkwalk.rig.triangles import barycentrics, held_inside, interpolate
from inkwalk.splats import Camera, Frame, Gaussians, render

RIGHT_AND_UP = {
    "front": ((1, 0, 0), (0, 1, 0)),
    "back": ((-1, 0, 0), (0, 1, 0)),
    "left": ((0, 0, 1), (0, 1, 0)),
    "right": ((0, 0, -1), (0, 1, 0)),
    "top": ((1, 0, 0), (0, 0, -1)),
    "bottom": ((1, 0, 0), (0, 0, 1)),
}
"""As `inkwalk render` names its views: the front is seen from +Z, and the right from +X."""

FOOTPRINT = 0.6
"""Of a splat's size. Drawing the splat blurs again, so its whole size would blur twice."""
TAPS = np.sqrt(7 / 3) * np.array(
    [(0, 0), *((np.cos(a), np.sin(a)) for a in np.arange(6) * np.pi / 3)]
)
"""Seven points with the spread of a unit Gaussian."""
LEAST_SPREAD = 0.1
"""In pixels. It keeps the footprint of a splat seen edge on from vanishing."""
FAR = 200.0
"""In picture widths: far enough for a camera to see without perspective."""
SIGHT_PIXELS = 512
RESAVING = 2
"""Levels by which a paint program may change a pixel that nobody touched."""
LEAST_KEPT = 0.1
"""An unrelated picture matches less of the texture than this."""
DECAL_DEPTH = 0.02
"""Of the model's size: how far a decal soaks in, as a surface is several splats deep."""


def paint_layout(shell: Shell, picture: Rgba) -> Shell:
    """Each splat takes the colour around its (u, v), within its own piece of the layout."""
    size = picture.shape[1], picture.shape[0]
    regions = piece_map(shell.proxy, size), pieces(shell.proxy)[shell.homes]
    axes = shell.splats.axes[:, :2] * np.reshape(size, (2, 1))
    return _lay(shell, _filter(picture, _uvs_at_home(shell) * size, axes, regions))


def paint_decal(
    shell: Shell, picture: Rgba, side: str, at: tuple[float, float], scale: float
) -> Shell:
    """At `scale` 1 the picture just fits the model as seen from that side. `at` is its middle,
    in shares of the model's width and height from the top left."""
    right, up = np.array(RIGHT_AND_UP[side])
    view = np.array([right, -up, np.cross(right, up)], np.float32)
    in_world, corners = shell.in_world(), shell.proxy.vertices @ view.T
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0).clip(1e-12)
    means, axes = (
        (in_world.means @ view.T - low) / extent.max(),
        view @ in_world.axes / extent.max(),
    )
    box, size = extent[:2] / extent.max(), np.array(picture.shape[1::-1])
    pixels_a_unit = (size / box).max() / scale
    pixels = (means[:, :2] - box * at) * pixels_a_unit + size / 2
    paint = _filter(picture, pixels, axes[:, :2] * pixels_a_unit)
    seen = _in_sight(Gaussians(means, axes, in_world.colours, in_world.opacities))
    return _lay(shell, paint * seen[:, None])


def draw_texture(shell: Shell, side: int) -> Rgba:
    """The splats' base colours in the UV layout, as seen from above the surface."""
    splats = shell.splats
    means = np.column_stack([_uvs_at_home(shell), splats.means[:, 2].clip(-1, 1)])
    flat = Gaussians(means, splats.axes, splats.colours, splats.opacities)
    texture = _from_above(flat, side)[0].rgba()
    texture[..., 3] = 255
    return np.asarray(texture * (piece_map(shell.proxy, (side, side)) > 0)[..., None])


def without_unchanged(shell: Shell, picture: Rgba) -> Rgba:
    """If the picture is `draw_texture`'s with paint on it, just the paint.

    The texture is a blurred copy of the splats, so painting it back would spoil them.
    """
    height, width = picture.shape[:2]
    if height != width:
        return picture
    texture = draw_texture(shell, width)
    same = cv2.absdiff(picture, texture)[..., :3].max(axis=2) <= RESAVING
    opaque = (texture[..., 3] > 0) & (picture[..., 3] == 255)
    if (same & opaque).sum() < LEAST_KEPT * np.count_nonzero(texture[..., 3]):
        return picture
    return np.dstack([picture[..., :3], picture[..., 3] * ~same])


def _uvs_at_home(shell: Shell) -> Float[Array, "splats 2"]:
    """Beyond its triangle, a splat's (u, v) may be in another piece of the layout."""
    proxy = shell.proxy
    shares = held_inside(barycentrics(proxy, shell.homes, shell.splats.means[:, :2]))
    return interpolate(proxy.uvs, proxy.faces[shell.homes], shares)


def _from_above(splats: Gaussians, side: int) -> tuple[Frame, Camera]:
    """The unit square, with y running down the picture and z towards the eye."""
    world_from_camera = np.eye(4)
    world_from_camera[:3, 3] = 0.5, -0.5, FAR
    camera = Camera((side, side), FAR * side, (side / 2, side / 2), world_from_camera)
    return render(splats.transformed(np.diag([1.0, -1, 1, 1])), camera), camera


def _in_sight(splats: Gaussians) -> Float[Array, " splats"]:
    """1 for a splat on the surface that shows from above, falling to 0 behind it."""
    frame, camera = _from_above(splats, SIGHT_PIXELS)
    pixels, depths = camera.project(splats.means * [1, -1, 1])
    # A splat shows if any part of it does, so the surface is taken at its deepest nearby.
    surface = cv2.dilate(np.where(frame.alpha > 0.5, frame.depth, 0), np.ones((3, 3)))
    at_splats = map_coordinates(surface, pixels.T[::-1] - 0.5, order=0)
    behind = np.where(at_splats > 0, depths - at_splats, 0)
    reach = DECAL_DEPTH + np.linalg.norm(splats.axes[:, 2], axis=1)
    return np.asarray((2 - behind / reach).clip(0, 1))


def _filter(
    picture: Rgba,
    centres: Float[Array, "splats 2"],
    axes: Float[Array, "splats 2 3"],
    regions: tuple[Int[Array, "height width"], Int[Array, " splats"]] | None = None,
) -> Float[Array, "splats 4"]:
    """The mean premultiplied colour under each splat, whose place and size are in pixels.

    With `regions`, a splat sees only the pixels that bear its own label.
    """
    cover = np.ones(picture.shape[:2], bool) if regions is None else regions[0] > 0
    alpha = picture[..., 3] * cover / np.float32(255)
    planes = [*(picture[..., k] * alpha / 255 for k in range(3)), alpha, cover.astype(np.float32)]
    # A Cholesky factor turns three axes into two with the same spread.
    axes = FOOTPRINT * axes.astype(np.float64)
    spreads = np.linalg.cholesky(axes @ axes.mT + np.eye(2) * LEAST_SPREAD**2)
    taps = centres[:, None] + TAPS @ spreads.mT
    weights = np.ones(taps.shape[:2], np.float32)
    if regions is not None:
        labels = map_coordinates(regions[0], taps.T[::-1] - 0.5, order=0, mode="nearest").T
        weights[:, 1:] = labels[:, 1:] == regions[1][:, None]
    # Each splat reads the halving of the picture whose pixels just fill the gaps between its taps.
    halvings = np.rint(np.log2(np.linalg.det(spreads)) / 2)
    halvings = halvings.clip(0, min(picture.shape[:2]).bit_length() - 1)
    sums = np.zeros((len(centres), 5))
    for halved in range(int(halvings.max()) + 1):
        some = np.flatnonzero(halvings == halved)
        height, width = planes[0].shape
        places = (taps[some] * np.divide((width, height), picture.shape[1::-1])).T[::-1] - 0.5
        for channel, plane in enumerate(planes):
            values = map_coordinates(plane, places, order=1, mode="grid-constant")
            sums[some, channel] = np.vecdot(values.T, weights[some])
        smaller = max(width // 2, 1), max(height // 2, 1)
        planes = [cv2.resize(plane, smaller, interpolation=cv2.INTER_AREA) for plane in planes]
    return np.asarray(sums[:, :4] / (len(TAPS) if regions is None else sums[:, 4:].clip(1e-9)))


def _lay(shell: Shell, paint: Float[Array, "splats 4"]) -> Shell:
    """Paint covers the shine beneath it as it does the colour."""
    splats, through = shell.splats, 1 - paint[:, 3:].clip(0, 1).astype(np.float32)
    colours = splats.colours * through + paint[:, :3]
    harmonics = splats.harmonics * through[..., None]
    return replace(shell, splats=replace(splats, colours=colours, harmonics=harmonics))
