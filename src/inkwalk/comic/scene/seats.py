"""What the hero sits or stands on. Its sitter hides so much of it that nothing else finds it."""

import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.objects import SMALLEST
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import grow, shrink, union
from inkwalk.vision import sam
from inkwalk.vision.layout import stretch

HINT = 0.15  # The layout head takes slats and legs mostly for the ground behind them.
LEAST_PURITY = 0.2
LEAST_QUALITY = 0.6
LEGS = 0.1  # Thin feet reach this much lower than the head sees them.
WIDEST = 2.2  # In heights of the sitter.
FRAGMENT = 0.7  # A thing with this share in the seat's box is a piece of the seat.


def with_seat(cutouts: list[Cutout], sitter: Mask, survey: Survey) -> list[Cutout]:
    """The other `cutouts`, with one for the seat if a thing shows on both sides of `sitter`."""
    if not sitter.any() or any(c.kind == "thing" and _flanks(c.mask, sitter) for c in cutouts):
        return cutouts
    chance = stretch(survey.layout.chance_of("thing"), sitter.shape)
    taken = union([cutout.mask for cutout in cutouts], ~survey.free)
    area = _hinted(chance, sitter, taken)
    if not _flanks(area, sitter):
        return cutouts
    left, top, right, bottom = masks.corners_of(area)
    bottom = min(bottom + LEGS * (bottom - top), len(area))
    box = (left, top, right, bottom)
    if right - left > WIDEST * masks.box_of(sitter)[3]:
        return cutouts
    boxed = np.zeros_like(area)
    boxed[int(top) : int(bottom), int(left) : int(right)] = True
    is_piece = [c.kind == "thing" and masks.share_in(c.mask, boxed) > FRAGMENT for c in cutouts]
    surest = area & (chance >= np.quantile(chance[area], 0.7))
    prompts = [sam.Prompt(box), sam.Prompt(box, masks.inner_points(surest, 4))]
    seat = np.zeros_like(area)
    near = grow(area, 20)
    for logits, _ in sam.readings(survey.embedding, prompts, LEAST_QUALITY):
        part = (logits > 0) & ~taken & ~sitter
        if masks.share_in(part, near) > 0.85:
            seat |= part
    seat = shrink(grow(seat, 2), 2) & ~taken & ~sitter
    if seat.mean() < SMALLEST or chance[seat].mean() < LEAST_PURITY or not _flanks(seat, sitter):
        return cutouts
    pieces = [cutout.mask for cutout, piece in zip(cutouts, is_piece, strict=True) if piece]
    others = [cutout for cutout, piece in zip(cutouts, is_piece, strict=True) if not piece]
    return [*others, Cutout("thing", masks.without_specks(np.any([seat, *pieces], axis=0)))]


def _hinted(chance: Array, sitter: Mask, taken: Mask) -> Mask:
    """Possible things that touch the sitter below the shoulders, less other things' blur."""
    _, top, _, height = masks.box_of(sitter)
    possible = (chance > HINT) & ~grow(taken, 14) & ~sitter
    possible[: top + height // 5] = False
    pieces, _ = masks.label(grow(shrink(possible, 3), 3))
    touching = np.unique(pieces[grow(sitter, 8)])
    return np.isin(pieces, touching[touching > 0])


def _flanks(mask: Mask, sitter: Mask) -> bool:
    """Whether `mask` touches the sitter, and reaches past it to both left and right."""
    if not (mask & grow(sitter, 8)).any():
        return False
    (left, _, right, _), (start, _, end, _) = masks.corners_of(mask), masks.corners_of(sitter)
    return bool(left < start and right > end)
