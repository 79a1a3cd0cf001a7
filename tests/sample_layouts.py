"""Pages with known panels in many styles, filled with whatever pictures are given."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps
from sample_page import PANEL_BOXES, draw_sample_page


@dataclass(frozen=True)
class Style:
    size: tuple[int, int] = (1000, 1400)
    rows: int = 3
    most_columns: int = 3
    paper: str = "white"
    margin: int = 50
    gutter: int = 18
    frame: int = 3
    slant: int = 0
    balloons: int = 0
    grain: float = 0.0
    skew_degrees: float = 0.0


STYLES = {
    "white gutters": Style(),
    "black gutters": Style(paper="black", frame=0),
    "coloured gutters": Style(paper="#35507a"),
    "yellowed scan": Style(paper="#e3cf9c", grain=5, skew_degrees=0.8),
    "thin gutters": Style(gutter=5, frame=2),
    "shared borders": Style(gutter=0, frame=2),
    "no frames": Style(frame=0),
    "slanted": Style(slant=45),
    "full bleed": Style(margin=0, frame=0),
    "balloons over borders": Style(balloons=3),
    "tall strip": Style(size=(700, 7000), rows=9, most_columns=1, gutter=160, margin=30),
}


def sample_pictures():
    page = draw_sample_page()
    return [page.crop((x + 4, y + 4, x + w - 4, y + h - 4)) for x, y, w, h in PANEL_BOXES]


def draw_layout(style, pictures, seed):
    """The page, and its panels' boxes from left to right and top to bottom."""
    rng = np.random.default_rng(seed)
    page = Image.new("RGB", style.size, style.paper)
    draw = ImageDraw.Draw(page)
    boxes = []
    for corners in _cells(style, rng):
        x, y, w, h = cv2.boundingRect(corners)
        outline = [tuple(corner) for corner in corners.tolist()]
        mask = Image.new("1", style.size)
        ImageDraw.Draw(mask).polygon(outline, 1)
        picture = ImageOps.fit(pictures[rng.integers(len(pictures))], (w, h))
        page.paste(picture, (x, y), mask.crop((x, y, x + w, y + h)))
        if style.frame:
            draw.polygon(outline, outline="black", width=style.frame)
        boxes.append((x, y, w, h))
    for index in rng.permutation(len(boxes))[: style.balloons]:
        x, y, w, h = boxes[index]
        x, y = (x + w - 30, y + h / 3) if index % 2 else (x + w / 2, y + 15)
        draw.ellipse((x - 70, y - 45, x + 70, y + 45), "white", "black", 2)
        draw.text((x, y), "OVER HERE,\nPIP!", "black", anchor="mm", font_size=18)
    page = page.rotate(style.skew_degrees, Image.Resampling.BICUBIC, fillcolor=style.paper)
    grain = rng.normal(0, style.grain, (page.height, page.width, 1))
    return (np.asarray(page) + grain).clip(0, 255).astype(np.uint8), boxes


def _dividers(length, count, style, rng):
    """Where each dividing line starts and ends, the outermost included."""
    edge = style.margin - style.gutter / 2
    shares = np.r_[0, np.cumsum(rng.uniform(1, 1.5, count))]
    places = edge + shares / shares[-1] * (length - 1 - 2 * edge)
    leans = np.r_[0, rng.uniform(-style.slant, style.slant, count - 1), 0]
    return np.c_[places - leans, places + leans]


def _cells(style, rng):
    width, height = style.size
    half = style.gutter / 2
    for top, bottom in pairwise(_dividers(height, style.rows, style, rng)):
        columns = rng.integers(1, style.most_columns + 1)
        for left, right in pairwise(_dividers(width, columns, style, rng)):
            xs = [left[0] + half, right[0] - half, right[1] - half, left[1] + half]
            ys = np.r_[
                np.interp(xs[:2], (0, width), top) + half,
                np.interp(xs[2:], (0, width), bottom) - half,
            ]
            yield np.c_[xs, ys].round().astype(np.int32)
