"""A figure alone on a plain ground: a drawing on paper, or a render."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.ink.rasters import blur, connected_to, grow, strongest
from inkwalk.vision import sam

RIM = 0.04  # Of the picture's shorter side. The ground is learnt there.
LEAST_PLAIN_RIM = 0.7  # A tight crop's figure takes some of the rim.
GRAIN = 7  # Levels by which plain ground strays from its smooth shading.
MARK = (8, 22)  # Levels from a flat ground, and a grainy one, at which a pixel is something else.
STROKE, FAINT_STROKE = 30, 12  # Levels darker than both its sides. Faint ones must join a sure one.
WIDEST_STROKE = 17  # Pixels.
PEN_GAPS = (2, 4, 8, 14)  # Half widths of the gaps that a hurried outline leaves.
ROOMY = 2  # A pocket this much wider than its gap is inside the outline, not a notch in it.
FLOOR = 0.08  # Of a figure's height: how uneven its feet may be.
LARGEST_STRIDE = 0.25  # Of a figure's area. A larger pocket over the floor is its body.
BLEED = 1  # Pixels round a stroke that are still tinted by it.
SMALLEST = 0.01  # Of the picture.
LEAST_INKED = 0.7  # Of a drawn figure's edge.
NEAR = 5  # Pixels.
LEAST_FOLLOWED = 0.8  # Of the edge of a mask of SAM's, that must run along the marks.
LEAST_COVERED = 0.6  # Of the marks. The rest may be a shadow.


@dataclass(frozen=True)
class Sketch:
    """Masks have the picture's size."""

    figures: list[Mask]
    """Each group of marks and all that it encloses, the largest first."""
    marks: Mask
    strokes: Mask

    def is_inked(self, figure: Mask) -> bool:
        return masks.share_in(_edge(figure), grow(self.strokes, BLEED + 2)) > LEAST_INKED


def read_sketch(image: Rgb) -> Sketch | None:
    """None unless the ground is plain, and what is on it is not a framed picture."""
    smooth = blur(image, 0.8)
    ground, grain = _ground(smooth)
    if grain > GRAIN:
        return None
    strokes = pen_strokes(image)
    marks = strokes | (strongest(smooth - ground) > np.interp(grain, (0, GRAIN / 3), MARK))
    figures = masks.pieces_of(_enclosed(marks), SMALLEST)
    return Sketch(figures, marks, strokes) if figures and not masks.is_frame(figures[0]) else None


def trace_inked(image: Rgb, marks: Mask) -> Mask:
    """Whatever the pen closes off. SAM is no help: it takes the whole sheet, or the lines alone."""
    lines = pen_strokes(image) & grow(marks, NEAR)
    return masks.without_specks(_enclosed(grow(lines | marks, BLEED)))


def trace_solid(embedding: sam.Embedding, rough: Mask) -> Mask:
    """SAM tells the figure from its shadow, and finds what of it has the ground's colour."""
    box = masks.corners_of(grow(rough, 2))
    prompts = [sam.Prompt(box), sam.Prompt(box, masks.inner_points(rough, 4))]
    readings = [masks.without_specks(one > 0) for one, _ in sam.readings(embedding, prompts)]
    near = grow(rough, NEAR)
    believed = [
        mask
        for mask in readings
        if masks.share_in(_edge(mask), near) > LEAST_FOLLOWED
        and masks.share_in(rough, mask) > LEAST_COVERED
    ]
    best = max(believed, key=lambda mask: masks.overlap(mask, rough), default=rough)
    return masks.without_pinholes(best)


def _edge(mask: Mask) -> Mask:
    return np.asarray(mask & (masks.depth(mask) < 2))


def _ground(image: Array) -> tuple[Array, float]:
    """Its colour at every pixel, lit unevenly as under a lamp, and how far it strays from that."""
    height, width = image.shape[:2]
    y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    terms = np.dstack([np.ones_like(x), x, y, x * y, x * x, y * y])
    depth = round(RIM * min(height, width)) + 1
    rim = np.ones((height, width), bool)
    rim[depth:-depth, depth:-depth] = False
    colours, known = image[rim], terms[rim]
    misses = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
    for _ in range(4):
        kept = misses <= max(np.quantile(misses, LEAST_PLAIN_RIM), GRAIN)
        shading = np.linalg.lstsq(known[kept], colours[kept])[0]
        misses = np.abs(colours - known @ shading).max(axis=1)
    return (terms @ shading).astype(np.float32), float(np.quantile(misses, LEAST_PLAIN_RIM))


def pen_strokes(image: Rgb) -> Mask:
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (WIDEST_STROKE,) * 2)
    darker = strongest(cv2.morphologyEx(blur(image, 0.8), cv2.MORPH_BLACKHAT, nib))
    # A bold line's blurred edge is as dark as a faint line, and would fatten it.
    crest = darker > cv2.dilate(darker, np.ones((5, 5), np.uint8)) / 3
    return connected_to((darker > FAINT_STROKE) & crest, darker > STROKE)


def _enclosed(marks: Mask) -> Mask:
    """The marks and what they close off, across gaps too, but not the paper between two feet."""
    pad = max(PEN_GAPS) + 2
    figure = masks.filled(np.pad(marks, pad))
    _, top, _, height = masks.box_of(figure)
    floor = np.zeros_like(figure)
    floor[top + round((1 - FLOOR) * height)] = True
    strides = masks.filled(figure | floor) & ~figure
    for gap in PEN_GAPS:
        thick = grow(figure, gap)
        for core in masks.pieces_of(masks.filled(thick) & ~thick, 0):
            pocket = grow(core, gap + 1) & ~figure
            is_stride = masks.share_in(core, strides) > 0.5
            if masks.depth(core).max() + gap > ROOMY * gap and not (
                is_stride and pocket.sum() < LARGEST_STRIDE * figure.sum()
            ):
                figure = masks.filled(figure | pocket)
    return figure[pad:-pad, pad:-pad]
