"""Depth maps as people have them: grey or false-colour pictures, and NumPy arrays."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.ink.rasters import Plane, resize
from inkwalk.schema import Box
from inkwalk.splats.unreadable import DAMAGE, LARGEST
from inkwalk.world.survey.measured import rank_correlation

FORMATS = ("PNG", "TIFF", "PPM", "JPEG", "WEBP", "AVIF", "BMP", "GIF", "JPEG2000")
"""PPM takes in PFM. Left to choose, Pillow would hand PostScript to another program."""
MOST_PIXELS = 80_000_000
LONGEST_SIDE = 4000
"""A larger map is thinned out as it is read."""
SAME_SHAPE = 0.06
"""Two pictures' proportions may differ by this much."""
GREY = 6
"""Levels between channels, or from a colour scale, that compression accounts for."""
COLOUR_SCALES = (
    cv2.COLORMAP_INFERNO, cv2.COLORMAP_MAGMA, cv2.COLORMAP_PLASMA, cv2.COLORMAP_VIRIDIS,
    cv2.COLORMAP_TURBO, cv2.COLORMAP_JET,
)  # fmt: skip


def read_depth(path: Path) -> Plane:
    """In the file's own units, known by its content. Missing values take their neighbours'."""
    try:
        with path.open("rb") as file:
            is_array = file.read(6) == b"\x93NUMPY"
        values = np.load(path, mmap_mode="r").squeeze() if is_array else _picture(path)
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged or of another kind"
        raise InkwalkError(
            f"Cannot read the depth map {path}: {cause}. Give a PNG, TIFF, PFM or NPY file."
        ) from error
    is_colour = values.ndim == 3 and values.shape[2] in (3, 4)
    if (values.ndim != 2 and not is_colour) or not values.size or values.dtype.kind not in "fiu":
        raise InkwalkError(f"{path} is no depth map: give one number for each pixel.")
    step = -(-max(values.shape) // LONGEST_SIDE)
    with np.errstate(all="ignore"):
        values = np.array(values[::step, ::step], np.float32)
        # Renderers mark the sky with the largest number that there is, as often as with infinity.
        values = np.where(np.abs(values) > LARGEST, np.copysign(np.inf, values), values)
        depth = _from_colours(values[..., :3], path) if is_colour else values
    known = np.isfinite(depth)
    if not known.any() or np.ptp(depth[known]) == 0:
        raise InkwalkError(f"The depth map {path} is the same everywhere; export it again.")
    if np.isnan(depth).any():
        depth = depth[
            tuple(ndimage.distance_transform_edt(np.isnan(depth), return_indices=True)[1])
        ]
    return np.asarray(depth.clip(depth[known].min(), depth[known].max()))


def of_panel(depth: Plane, page_size: tuple[int, int], box: Box, nearness: Plane) -> Plane:
    """The panel's part, where the map may be of the whole page. `nearness` settles a tie."""
    left, top, width, height = box
    across, down = np.divide(depth.shape[::-1], page_size)
    part = depth[
        int(top * down) : int(np.ceil((top + height) * down)),
        int(left * across) : int(np.ceil((left + width) * across)),
    ]
    fitting = [
        candidate
        for candidate, (wide, tall) in ((depth, (width, height)), (part, page_size))
        if abs(np.log(depth.shape[1] / depth.shape[0] * tall / wide)) < SAME_SHAPE
    ]
    if not fitting:
        raise InkwalkError(
            f"The depth map is {depth.shape[1]} by {depth.shape[0]}, which is the shape of neither "
            f"the panel ({width} by {height}) nor its page ({page_size[0]} by {page_size[1]}). "
            "Make it from one of those, or choose its panel with --panel."
        )

    def agreement(candidate: Plane) -> float:
        return abs(rank_correlation(resize(candidate, (32, 32)), resize(nearness, (32, 32))))

    return max(fitting, key=agreement)


def _picture(path: Path) -> Array:
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
        if image.width * image.height > MOST_PIXELS:
            raise InkwalkError(f"{path} has over {MOST_PIXELS:,} pixels; give a smaller depth map.")
        upright = ImageOps.exif_transpose(image)
        return np.asarray(upright if upright.mode[0] in "IF" else upright.convert("RGB"))


def _from_colours(colours: Array, path: Path) -> Plane:
    if not np.ptp(colours, axis=2).mean() > GREY:
        return np.asarray(colours.mean(axis=2))
    levels, some = (
        np.arange(256, dtype=np.uint8),
        colours.reshape(-1, 3)[:: colours.size // 6000 + 1],
    )
    scales = [
        KDTree(cv2.applyColorMap(levels, scale).reshape(-1, 3)[:, ::-1]) for scale in COLOUR_SCALES
    ]
    misses = [scale.query(np.nan_to_num(some))[0].mean() for scale in scales]
    if min(misses) > GREY:
        raise InkwalkError(f"{path} is in colours that are no known scale; give a grey depth map.")
    return np.asarray(scales[np.argmin(misses)].query(np.nan_to_num(colours))[1], np.float32)
