"""Cuts splats into grids of small ones that together look the same, so that paint can be sharp."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.splats import Gaussians

SPACING = 1.7
"""In the pieces' standard deviations: as far apart as they close without a ripple."""
WORTH_CUTTING = 1.5
"""Times the size of a piece. A narrower splat stays whole that way."""
MOST_CUTS = 4
"""No piece is more than this many times narrower than a round splat that it is cut from."""
FAINT = 0.02
"""A splat's rim is dropped where it is less opaque than this."""
MOST_OPAQUE = 0.99


def mince(
    splats: Gaussians, seen_axes: Float[Array, "splats 2 3"], finest: float, most: int
) -> Gaussians:
    """`seen_axes` are the splats' axes in a picture, where each piece will measure `finest`,
    or as much more as keeps their number within about `most`."""
    # The same splats, with two axes square to each other in the picture and one along the sight.
    _, sizes, turns = np.linalg.svd(seen_axes.astype(np.float64))
    axes = splats.axes @ turns.mT
    opacities = splats.opacities.clip(FAINT, 1)
    reaches = np.sqrt(2 * np.log(opacities / FAINT))[:, None]
    # A few huge splats, mostly hidden ones, would otherwise use up all the pieces.
    coarseness = (np.sqrt(sizes.prod(axis=1, keepdims=True)) / (MOST_CUTS * finest)).clip(1)
    while True:
        piece = finest * coarseness
        shares = np.where(sizes > WORTH_CUTTING * piece, piece / sizes.clip(piece), 1)
        # The grid is narrower than the splat by the width that each piece adds back.
        spreads = np.sqrt(1 - shares**2)
        rings = np.ceil(reaches * spreads / (SPACING * shares) - 0.5).astype(np.intp)
        counts = (2 * rings + 1).prod(axis=1)
        if counts.sum() * np.pi / 4 <= max(most, len(splats)):
            break
        finest *= 1.1

    parents = np.repeat(np.arange(len(splats)), counts)
    numbers = np.arange(len(parents)) - (np.cumsum(counts) - counts)[parents]
    cells = np.column_stack(np.divmod(numbers, 2 * rings[parents, 1] + 1)) - rings[parents]
    offsets = cells * SPACING * shares[parents]
    spreads, cut = np.where(shares < 1, spreads, 1)[parents], (shares < 1)[parents]
    wanted = opacities[parents] * np.exp(-np.square(offsets / spreads).sum(axis=1) / 2)
    kept = np.flatnonzero((wanted >= FAINT) | ~cells.any(axis=1))
    # Overlapping pieces let through the product of what each does.
    overlaps = np.where(cut, np.sqrt(2 * np.pi) / SPACING * spreads, 1).prod(axis=1)
    density = -np.log1p(-wanted.clip(max=MOST_OPAQUE)) / overlaps
    parents, offsets = parents[kept], offsets[kept]
    return replace(
        splats[parents],
        means=splats.means[parents] + np.einsum("sik,sk->si", axes[parents, :, :2], offsets),
        axes=(axes * np.column_stack([shares, np.ones(len(shares))])[:, None])[parents],
        opacities=-np.expm1(-density[kept]),
    )
