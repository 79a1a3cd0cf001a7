"""Times the rasteriser at growing sizes, beside the NumPy reference that it is tested against.

python -m benchmarks.rasteriser
"""

import timeit
from functools import partial

import numpy as np

from inkwalk.splats import Camera, Gaussians, discs, render
from tests.reference_rasteriser import reference_render


def wall(count: int) -> Gaussians:
    """A rough, closed surface that fills the view."""
    rng = np.random.default_rng(0)
    means = rng.uniform(-1, 1, (count, 3)) * (4, 2.7, 0.2)
    return discs(means, np.array([0, 0, 1.0]), 4.5 / count**0.5, rng.random((count, 3)))


def main() -> None:
    print("| splats | picture | drawn by | ms |\n|---|---|---|---|")
    for draw, count, size in [
        (reference_render, 2_000, (240, 160)),
        (render, 2_000, (240, 160)),
        (render, 60_000, (480, 320)),
        (render, 600_000, (1440, 960)),
        (render, 6_000_000, (1440, 960)),
    ]:
        camera = Camera.looking_at((0, 0, 5), (0, 0, 0), size)
        seconds = min(timeit.repeat(partial(draw, wall(count), camera), number=1, repeat=3))
        print(f"| {count:,} | {size[0]}x{size[1]} | {draw.__name__} | {seconds * 1000:.1f} |")


if __name__ == "__main__":
    main()
