"""The shadow that the artist drew on the ground under a figure."""

import cv2
import numpy as np

from inkwalk.arrays import Mask
from inkwalk.comic import masks
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import blur, connected_to, grow, shrink
from inkwalk.vision.layout import stretch

FEET = 0.2  # Of a figure's height, from the bottom. A far paw stands that much higher.
REACH = 1.0  # Sideways, in the figure's longer sides.
FALL = 0.45  # Towards the viewer, in its heights.
DARKER = 0.8  # Than the ground round about.
HATCHING = 2.5  # Pixels over which strokes merge into a tone.
THINNEST = 2
RUNS_ON = 0.08  # With this share of its edge at the end of its reach, it is a kerb or a dark lawn.
LARGEST = 0.8  # Of the figure's area.


def find_shadow(figure: Mask, survey: Survey, covered: Mask) -> Mask | None:
    """Dark ground that touches the feet and ends nearby. `covered` holds all the cutouts."""
    left, top, width, height = masks.box_of(figure)
    knees, reach = round(top + (1 - FEET) * height), round(REACH * max(width, height))
    near = np.zeros_like(figure)
    rows = slice(max(0, round(knees - FEET * height / 2)), round(top + (1 + FALL) * height))
    near[rows, max(0, left - reach) : left + width + reach] = True
    is_ground = stretch(survey.layout.chance_of("ground"), figure.shape) > 0.5
    bare = near & ~grow(covered, 1)
    if masks.share_in(bare, is_ground) < 0.25:
        return None
    grey = cv2.cvtColor(survey.window.image, cv2.COLOR_RGB2GRAY)
    tone = blur(grey * bare, HATCHING) / np.maximum(blur(bare, HATCHING), 1e-3)
    dark = bare & (tone < DARKER * np.median(tone[bare & is_ground]))
    feet = grow(figure, 4 + THINNEST)
    feet[:knees] = False
    dark = connected_to(grow(shrink(dark, THINNEST), THINNEST), feet)
    pieces = [
        piece
        for piece in masks.pieces_of(dark, 0)
        if masks.share_in(piece & ~shrink(piece, 1), ~shrink(near, 3)) < RUNS_ON
        and piece.sum() < LARGEST * figure.sum()
        and masks.share_in(piece, grow(is_ground, 10)) > 0.5
    ]
    return np.asarray(grow(np.any(pieces, axis=0), 3) & ~covered) if pieces else None
