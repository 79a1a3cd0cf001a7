"""Balloons, captions and bare lettering. The layout head says where; the ink gives the edge."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.ink.rasters import grow, shrink, strongest
from inkwalk.vision import sam
from inkwalk.vision.layout import Layout, stretch

LIKELY = 0.5
SMALLEST = 0.002  # Share of the panel.
PAPER_TOLERANCE = 42  # Levels by which a balloon's fill may differ from its median colour.
INK_CONTRAST = 55  # Levels by which letters are darker than the fill.
CELL_CHANCE = 0.55  # A cell that leaks into the picture has a mean chance below this.
OUTLINE_PIXELS = 4
LETTER_PIXELS = (4, 60)  # Least and most for a letter's shorter and longer side.
FEWEST_LETTERS = 3
SAM_AGREEMENT = 0.7


def find_balloons(image: Rgb, layout: Layout, embedding: sam.Embedding) -> list[Mask]:
    """Masks that do not overlap, each with its tail and outline."""
    chance = stretch(layout.chance_of("balloon"), image.shape)
    smooth = cv2.GaussianBlur(image, (0, 0), 0.7)
    taken = np.zeros(chance.shape, bool)
    balloons = []
    for seed in _pieces(chance > LIKELY):
        fill = _fill_colour(smooth[seed])
        letters = _letters(smooth, fill)
        found = [
            cell for cell in _closed_cells(smooth, fill, seed, chance) if _count(letters, cell) > 0
        ]
        found = [grow(cell, OUTLINE_PIXELS) for cell in found]
        rest = seed & ~np.any([taken, *found], axis=0)
        for piece in _pieces(grow(shrink(rest, 6), 6)):
            if _count(letters, piece) >= FEWEST_LETTERS:
                found.append(_open_balloon(piece, letters, chance, embedding))
        for balloon in found:
            if masks.share_in(balloon, taken) < 0.8:
                tailed = balloon | grow(masks.with_loose_ink(balloon, image) & ~balloon, 2)
                balloons.append(masks.without_specks(tailed & ~taken))
                taken |= tailed
    return balloons


def _pieces(mask: Mask) -> list[Mask]:
    pieces, areas = masks.label(mask)
    return [pieces == index for index in np.flatnonzero(areas > SMALLEST * mask.size)]


def _fill_colour(pixels: Array) -> Array:
    brightness = pixels.sum(axis=1)
    return np.asarray(np.median(pixels[brightness >= np.median(brightness)], axis=0))


def _letters(image: Rgb, fill: Array) -> Array:
    """Small dark marks, numbered from 1. Run-together words count as one."""
    dark = np.sum(cv2.split(image), axis=0, dtype=np.int16) / 3 < fill.mean() - INK_CONTRAST
    _, marks, stats, _ = cv2.connectedComponentsWithStats(dark.astype(np.uint8))
    sides = stats[:, 2:4]
    is_letter = (sides.max(axis=1) >= LETTER_PIXELS[0]) & (sides.min(axis=1) <= LETTER_PIXELS[1])
    is_letter &= sides.max(axis=1) <= 3 * LETTER_PIXELS[1]
    return np.asarray(marks * is_letter.take(marks))


def _count(letters: Array, region: Mask) -> int:
    return int(np.count_nonzero(np.unique(letters[region])))


def _closed_cells(image: Rgb, fill: Array, seed: Mask, chance: Array) -> list[Mask]:
    """Areas of the fill colour, fenced by ink, that the head mostly calls balloon."""
    blank = strongest(image - fill.astype(np.float32)) < PAPER_TOLERANCE
    cells, areas = masks.label(blank)
    likely = (masks.mean_by_piece(chance, cells, areas) > CELL_CHANCE) & (
        areas > SMALLEST * seed.size / 2
    )
    touching = np.bincount(cells[seed], minlength=len(areas)) > areas / 4
    # Closing takes in the letters that touch the outline.
    return [
        masks.filled(shrink(grow(cells == index, 9), 9))
        for index in np.flatnonzero(likely & touching)
    ]


def _open_balloon(seed: Mask, letters: Array, chance: Array, embedding: sam.Embedding) -> Mask:
    """A balloon with a broken outline, or none: its lettering, and SAM's mask where that agrees."""
    inside = (
        np.bincount(letters[seed], minlength=letters.max() + 1) > np.bincount(letters.ravel()) / 3
    )
    inside[0] = False
    written = seed | grow(inside[letters], 2)
    answers = sam.readings(embedding, [sam.Prompt(masks.corners_of(grow(seed, 4)))])
    readings = [masks.filled(masks.without_specks(logits > 0, 0.3)) for logits, _ in answers]
    best = max(readings, key=lambda mask: masks.overlap(mask, seed))
    if masks.overlap(best, seed) > SAM_AGREEMENT:
        written = best | grow(inside[letters] & (chance > 0.8), 2)
    return masks.filled(grow(written, OUTLINE_PIXELS))
