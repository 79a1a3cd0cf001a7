"""Labelled pictures laid out in rows, to judge by eye."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.ink.typesetting import Block, write

WIDTH = 1920
TALLEST_ROW = 720
GAP = 8
LABEL_HEIGHT = 22
BACKGROUND, LABEL = (28, 26, 30), (240, 234, 220)

Views = Sequence[tuple[str, Rgb]]


def contact_sheet(rows: Sequence[Views]) -> Rgb:
    """Each row is scaled to fill the sheet's width."""
    strips = []
    for views in rows:
        aspects = [view.shape[1] / view.shape[0] for _, view in views]
        height = min(TALLEST_ROW, int((WIDTH - GAP * (len(views) + 1)) / sum(aspects)))
        strip, x = Image.new("RGB", (WIDTH, LABEL_HEIGHT + height + GAP), BACKGROUND), GAP
        for (label, view), aspect in zip(views, aspects, strict=True):
            width = max(1, int(height * aspect))
            strip.paste(
                Image.fromarray(view).resize((width, height), Image.Resampling.LANCZOS),
                (x, LABEL_HEIGHT),
            )
            words = Block([label], "hand", 17)
            write(strip, words, (x + words.width / 2, LABEL_HEIGHT / 2), LABEL)
            x += width + GAP
        strips.append(np.array(strip))
    return np.vstack(strips)


def in_rows(views: Views, length: int) -> list[Views]:
    return [views[start : start + length] for start in range(0, len(views), length)]
