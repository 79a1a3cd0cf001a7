"""Paints a model's splats: from a picture in its UV layout, or one thrown on it from a side."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float
from scipy.ndimage import map_coordinates

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.attach import attach, rehome_strays
from inkwalk.rig.colours import face_on_colours
from inkwalk.rig.footprints import Footprints, Paint
from inkwalk.rig.layout import piece_map, pieces
from inkwalk.rig.mince import WORTH_CUTTING, mince
from inkwalk.rig.shell import Shell
from inkwalk.rig.triangles import barycentrics, held_inside, interpolate
from inkwalk.splats import Camera, Frame, Gaussians, concatenate, render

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
REACH = 1.3
"""Of a splat's size: an edge in the picture within this would be smeared."""
SMEARED = 0.12
"""A splat is cut up if the paint under it varies by more than this."""
FINEST = 1 / 450
"""Of the model's size. Smaller pieces would swell to a pixel on most screens."""
MOST_PIECES = 150_000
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
    proxy, size = shell.proxy, (picture.shape[1], picture.shape[0])
    labels = pieces(proxy)

    def place(some: Shell) -> Footprints:
        axes = some.splats.axes[:, :2] * np.reshape(size, (2, 1))
        return Footprints(_uvs_at_home(some) * size, axes, labels=labels[some.homes])

    span = np.ptp(proxy.vertices, axis=0).max() / proxy.height * max(size)
    return _paint(rehome_strays(shell), Paint(picture, piece_map(proxy, size)), place, span)


def paint_decal(
    shell: Shell, picture: Rgba, side: str, at: tuple[float, float], scale: float
) -> Shell:
    """At `scale` 1 the picture just fits the model as seen from that side. `at` is its middle,
    in shares of the model's width and height from the top left."""
    right, up = np.array(RIGHT_AND_UP[side])
    view = np.array([right, -up, np.cross(right, up)], np.float32)
    corners = shell.proxy.vertices @ view.T
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    box, size = (extent[:2] / extent.max()).clip(FINEST), np.array(picture.shape[1::-1])
    span = (size / box).max() / scale

    def in_view(some: Shell) -> Gaussians:
        splats = some.in_world()
        means, axes = (splats.means @ view.T - low), view @ splats.axes
        return Gaussians(
            means / extent.max(), axes / extent.max(), splats.colours, splats.opacities
        )

    frame, camera = _from_above(in_view(shell), SIGHT_PIXELS)
    # A splat shows if any part of it does, so the surface is taken at its deepest nearby.
    surface = cv2.dilate(np.where(frame.alpha > 0.5, frame.depth, 0), np.ones((3, 3)))

    def place(some: Shell) -> Footprints:
        splats = in_view(some)
        pixels, depths = camera.project(splats.means * [1, -1, 1])
        fronts = map_coordinates(surface, pixels.T[::-1] - 0.5, order=0)
        behind = np.where(fronts > 0, depths - fronts, 0)
        exposures = 2 - behind / (DECAL_DEPTH + np.linalg.norm(splats.axes[:, 2], axis=1))
        centres = (splats.means[:, :2] - box * at) * span + size / 2
        return Footprints(centres, splats.axes[:, :2] * span, exposures.clip(0, 1))

    return _paint(shell, Paint(picture), place, span)


def draw_texture(shell: Shell, side: int) -> Rgba:
    """The splats' colours in the UV layout, as seen from above the surface."""
    shell = rehome_strays(shell)
    splats = shell.splats
    means = np.column_stack([_uvs_at_home(shell), splats.means[:, 2].clip(-1, 1)])
    flat = Gaussians(means, splats.axes, face_on_colours(shell), splats.opacities)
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


def _paint(shell: Shell, paint: Paint, place: Callable[[Shell], Footprints], span: float) -> Shell:
    """`span` is the model's size in the picture's pixels."""
    prints, finest = place(shell), max(FINEST * span, 0.5)
    wide = np.linalg.norm(prints.axes, 2, axis=(1, 2)) > WORTH_CUTTING * finest
    cut = wide & (paint.under(prints, REACH)[1] > SMEARED)
    if cut.any():
        # Pieces of a wide splat may lie far from its home, so each finds its own.
        minced = mince(shell.in_world()[cut], prints.axes[cut], finest, MOST_PIECES)
        bits = attach(minced, shell.proxy)
        homes = np.concatenate([shell.homes[~cut], bits.homes])
        shell = Shell(shell.proxy, homes, concatenate([shell.splats[~cut], bits.splats]))
        prints = place(shell)
    coat = paint.under(prints, FOOTPRINT)[0].astype(np.float32)
    # Paint covers the shine beneath it as it does the colour.
    splats, through = shell.splats, 1 - coat[:, 3:].clip(0, 1)
    colours = splats.colours * through + coat[:, :3]
    harmonics = splats.harmonics * through[..., None]
    return replace(shell, splats=replace(splats, colours=colours, harmonics=harmonics))
