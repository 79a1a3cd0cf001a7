"""Tracing one known figure closely."""

import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.ink.rasters import connected_to, grow, shrink
from inkwalk.schema import Point
from inkwalk.vision import sam

LEAST_OVERLAP = 0.6  # Below this SAM has traced something else, and the rough mask stands.
QUALITY_WEIGHT = 0.15
BENEFIT_OF_DOUBT = 2  # Logits added deep inside the rough mask, where SAM was sure before.
SPILL_WEIGHT = 0.5  # A closer look often adds a tail or a hand; losing one is worse.
NEAR_ROUGH = 5  # Pixels by which the rough outline may be out.
SURE_LOGIT = 0.6  # A piece further out, such as a bag or a patch of wall, needs this to join.
PAPER_RIM = 4  # Pixels of paper that a mask may hold outside the figure's ink.
# Shares of a blank cell's edge along which no line closes it off.
AJAR, OPEN = 0.04, 0.1
LARGEST_SCRAP = 0.12  # Of the mask. A larger open cell is a white coat, loosely drawn.
WIDEST_STICK = 24  # Pixels.
LEAST_STICKS = 0.4  # Share of a stick figure's height at which it is nothing but strokes.
IN_ONE_PIECE = 0.97  # The broken lines round a white coat fall apart without their paper.
PANEL_FULLNESS = 0.88  # No figure fills so much of its own box.
HEAD_SHARE = 0.25  # Of a figure's height.
TIE = 0.06  # Readings whose merit is this near the best one's are as good.
FUR_LOGIT = -0.5  # SAM doubts wisps, and draws its line a little inside a coat.
LEAST_OWN_SHARE = 0.3  # Of a crowd's mask. Less is only the head.


def retrace(image: Rgb, embedding: sam.Embedding, rough: Mask, others: Mask) -> Mask:
    """A solid mask of all of the figure that `rough` covers, leaving out `others`."""
    return _traced(image, embedding, rough, others)[0] if rough.any() else rough


def retrace_tightly(image: Rgb, embedding: sam.Embedding, rough: Mask, others: Mask) -> Mask:
    """Like `retrace`, but whatever is in doubt is left out, as it would become a limb."""
    if not rough.any():
        return rough
    mask, logits = _traced(image, embedding, rough, others)
    mask = masks.with_loose_ink(_without_doubtful_additions(mask, rough, logits), image)
    trimmed = _without_halo(_without_open_paper(mask, image), image)
    return np.asarray(trimmed | (_face_paper(trimmed, image) & (mask | rough)))


def trace_photo(embedding: sam.Embedding, box: masks.Corners, rough: Mask, others: Mask) -> Mask:
    """The figure that fills the box. The best readings vote, as each drops some paw or ear."""
    inside = masks.inner_points(rough, 3)
    prompts = [sam.Prompt(box), sam.Prompt(box, inside), sam.Prompt(None, inside)]
    readings = sam.readings(embedding, prompts)

    def merit(mask: Mask, quality: float) -> float:
        fills = masks.box_overlap(masks.corners_of(masks.without_specks(mask)), box)
        return float(quality + fills + masks.share_in(rough, mask) - masks.share_in(mask, others))

    merits = np.array([merit(logits > 0, quality) for logits, quality in readings])
    best = np.flatnonzero(merits > merits.max() - TIE)
    logits = np.mean([readings[index][0] for index in best], axis=0)
    mask = masks.without_specks((logits > FUR_LOGIT) & ~shrink(others, NEAR_ROUGH))
    return masks.without_pinholes(mask) if mask.any() else rough


def _traced(image: Rgb, embedding: sam.Embedding, rough: Mask, others: Mask) -> tuple[Mask, Array]:
    box = masks.corners_of(grow(rough, 3))
    inside = masks.inner_points(rough, 3)
    outside: list[Point] = masks.inner_points(others & grow(rough, 40), 2)
    prompts = [sam.Prompt(box), sam.Prompt(box, inside, outside)]
    readings = sam.readings(embedding, prompts)
    logits, _ = max(
        readings, key=lambda one: _fit(one[0] > 0, rough, others) + QUALITY_WEIGHT * one[1]
    )
    logits = logits + BENEFIT_OF_DOUBT * shrink(rough, 4)
    mask = masks.with_loose_ink(masks.solid(logits, image), image)
    mask = masks.without_specks(mask & ~(others & ~rough))
    return mask if masks.overlap(mask, rough) > LEAST_OVERLAP else rough, logits


def _without_doubtful_additions(mask: Mask, rough: Mask, logits: Array) -> Mask:
    added = mask & ~rough
    pieces, areas = masks.label(mask & ~grow(rough, NEAR_ROUGH))
    doubtful = (masks.mean_by_piece(logits, pieces, areas) < SURE_LOGIT) & (areas > 0)
    return np.asarray(mask & ~(added & grow(doubtful[pieces], NEAR_ROUGH + 1)))


def _without_open_paper(mask: Mask, image: Rgb) -> Mask:
    """Less the paper that no line closes off: scraps of it, or all of it round a stick figure."""
    paper = _is_paper(image)
    cells, areas = masks.label(paper & shrink(mask, PAPER_RIM))
    edges = (cells > 0) & ~shrink(cells > 0, 1)
    open_edges = edges & shrink(paper, PAPER_RIM)
    opening, length = (np.bincount(cells[e], minlength=len(areas)) for e in (open_edges, edges))
    closed = (opening <= AJAR * length) & (areas > WIDEST_STICK**2)
    strokes = mask & (~paper | closed[cells])
    if _is_stick_figure(strokes):
        return np.asarray(strokes)
    scraps = (opening > OPEN * length) & (areas < LARGEST_SCRAP * mask.sum())
    return np.asarray(mask & ~(paper & grow(scraps[cells], PAPER_RIM + 1)))


def _face_paper(mask: Mask, image: Rgb) -> Mask:
    """What the top of the figure all but surrounds. A face is drawn with the fewest lines."""
    _, top, _, height = masks.box_of(mask)
    within = shrink(masks.filled(grow(mask, NEAR_ROUGH)), NEAR_ROUGH) & ~mask
    pieces, areas = masks.label(within)
    high = np.indices(mask.shape)[0] < top + HEAD_SHARE * height
    is_face = masks.mean_by_piece(high & _is_paper(image), pieces, areas) > 0.3
    return np.asarray((is_face & (areas > NEAR_ROUGH**2))[pieces])


def _without_halo(mask: Mask, image: Rgb) -> Mask:
    """Less the strip of bare paper outside the figure's ink."""
    paper = _is_paper(image)
    strip = paper & ~shrink(mask, PAPER_RIM) & grow(mask & ~paper, PAPER_RIM)
    return np.asarray(mask & ~connected_to(strip, strip & ~mask))


def _is_paper(image: Rgb) -> Mask:
    return np.asarray(image.min(axis=2) > masks.BLANK_GREY)


def _is_stick_figure(mask: Mask) -> bool:
    _, pieces = masks.label(mask)
    thick = grow(shrink(mask, WIDEST_STICK // 2), WIDEST_STICK // 2)
    rows = mask.any(axis=1)
    thin_rows = np.count_nonzero(rows & ~thick.any(axis=1))
    return bool(
        pieces.max() > IN_ONE_PIECE * pieces.sum() and thin_rows > LEAST_STICKS * rows.sum()
    )


def single_out(embedding: sam.Embedding, crowd: Mask, faces: list[Point]) -> Mask:
    """The part of `crowd` that goes with the first of its faces rather than with another."""
    claims = [
        _claim(embedding, crowd, face, faces[:index] + faces[index + 1 :])
        for index, face in enumerate(faces)
    ]
    own = crowd & (claims[0] >= np.max(claims[1:], axis=0))
    own = masks.without_specks(grow(shrink(own, NEAR_ROUGH), NEAR_ROUGH), share=1)
    return masks.filled(own) if masks.share_in(crowd, own) > LEAST_OWN_SHARE else crowd


def foremost(embedding: sam.Embedding, rough: Mask, is_animal: bool) -> Mask:
    """`rough`, or what stands in front if it is a herd or has taken in its whole panel."""
    is_panel = rough.sum() > PANEL_FULLNESS * np.prod(masks.box_of(rough)[2:])
    if not (is_animal or is_panel):
        return rough
    points = [sam.Prompt(inside=[point]) for point in masks.inner_points(rough, 2)]
    readings = [
        (masks.without_specks(logits > 0), quality)
        for logits, quality in sam.readings(
            embedding, [*points, sam.Prompt(masks.corners_of(rough))]
        )
    ]
    _, whole_quality = max(readings, key=lambda one: masks.overlap(one[0], rough))
    fronts = [
        (mask, quality)
        for mask, quality in readings
        if masks.stands_before(mask, rough) and (is_panel or quality > whole_quality)
    ]
    return masks.filled(max(fronts, key=lambda one: one[1])[0]) if fronts else rough


def _claim(embedding: sam.Embedding, crowd: Mask, face: Point, rivals: list[Point]) -> Array:
    """SAM's logits for the face and whatever of the crowd stands under it."""
    x, y = face
    under = np.flatnonzero(crowd[int(y) :, int(x)]) + y
    inside = [face, *((x, float(row)) for row in under[:: len(under) // 3 + 1][1:])]
    return sam.segment(embedding, [sam.Prompt(None, inside, rivals)])[0].logits()


def _fit(mask: Mask, rough: Mask, others: Mask) -> float:
    # An outline has no holes, so the mask is not blamed for its own.
    errors = (
        (rough & ~masks.filled(mask)).sum()
        + SPILL_WEIGHT * (mask & ~rough).sum()
        + (mask & others).sum()
    )
    return float(1 - errors / np.count_nonzero(rough))
