"""A hero as its source picture shows it: in that pose, under that light, from that camera."""

import cv2
import numpy as np
from jaxtyping import Float
from PIL import Image
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import bones_at, posed_vertices, skin_hero
from inkwalk.rig.source import AS_DRAWN, Source
from inkwalk.rig.triangles import vertex_normals
from inkwalk.splats import Frame, Gaussians, render, unit

NEIGHBOURS = 4


def draw_source(hero: Hero, source: Source) -> Rgba:
    """At the size of the source picture, and transparent around the hero."""
    left, top, width, height = source.box_xywh
    picture = Image.new("RGBA", source.picture_size)
    picture.paste(Image.fromarray(draw_cutout(hero, source, (width, height))), (left, top))
    return np.array(picture)


def draw_cutout(hero: Hero, source: Source, size: tuple[int, int]) -> Rgba:
    """The part of the source picture that the cut-out covers, at any size."""
    frame = render(lit_splats(hero, source), source.drawing_camera)
    method = cv2.INTER_AREA if size[0] < frame.alpha.shape[1] else cv2.INTER_CUBIC
    colour, alpha = (
        cv2.resize(plane, size, interpolation=method) for plane in (frame.colour, frame.alpha)
    )
    return Frame(colour, alpha, alpha).rgba()


def lit_splats(hero: Hero, source: Source) -> Gaussians:
    splats = skin_hero(hero, bones_at(hero, AS_DRAWN, 0), source.camera.eye)
    gains = source.gains(splats.means, normals_as_drawn(hero, splats.means))
    return Gaussians(splats.means, splats.axes, splats.colours * gains, splats.opacities)


def normals_as_drawn(hero: Hero, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
    """Which way the mesh faces near these points of the drawn pose."""
    vertices = posed_vertices(hero, AS_DRAWN, 0)
    gaps, nearest = KDTree(vertices).query(points, NEIGHBOURS)
    normals = vertex_normals(vertices, hero.mesh.faces)[nearest]
    return unit((normals / (gaps[..., None] + 1e-6)).sum(axis=1))
