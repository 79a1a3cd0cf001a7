"""Labelled pictures laid out in rows, to judge by eye."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from inkwalk.arrays import Rgb
from inkwalk.ink.lettering import HAND, font

WIDTH = 1920
GAP = 8
LABEL_HEIGHT = 22
BACKGROUND, LABEL = (28, 26, 30), (240, 234, 220)

Views = Sequence[tuple[str, Rgb]]


def contact_sheet(groups: Sequence[tuple[Views, int]]) -> Rgb:
    """Each group of views, at about its given height, starts a new row."""
    placed, y = [], GAP
    for views, height in groups:
        x = GAP
        for label, view in views:
            picture = ImageOps.contain(
                Image.fromarray(view), (WIDTH - 2 * GAP, height), Image.Resampling.LANCZOS
            )
            if x + picture.width > WIDTH:
                x, y = GAP, y + LABEL_HEIGHT + height + GAP
            placed.append((label, picture, x, y))
            x += picture.width + GAP
        y += LABEL_HEIGHT + height + GAP
    sheet = Image.new("RGB", (WIDTH, y), BACKGROUND)
    for label, picture, x, y in placed:
        ImageDraw.Draw(sheet).text((x, y), label, LABEL, font(HAND, 17))
        sheet.paste(picture, (x, y + LABEL_HEIGHT))
    return np.array(sheet)
