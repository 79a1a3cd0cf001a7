"""The splats in training, with all that is remembered about each."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.splats import Gaussians

MOMENTS = 32


@dataclass(frozen=True)
class Cloud:
    """The arrays change in place at every step."""

    splats: Gaussians
    """In the binding's own space, with orthogonal axes."""
    homes: Int[Array, " splats"]
    """Each splat's triangle, where the binding has triangles."""
    moments: Float[Array, "splats 32"]
    """Adam's running means, then its running squares."""
    record: Float[Array, "splats 3"]
    """The summed pull and the showings since the last growth, and a pixel's latest size."""

    @classmethod
    def fresh(cls, splats: Gaussians, homes: Array | None = None) -> "Cloud":
        count = len(splats)
        homes = np.zeros(count, np.int32) if homes is None else homes.astype(np.int32)
        return cls(
            splats, homes, np.zeros((count, MOMENTS), np.float32), np.zeros((count, 3), np.float32)
        )

    def __len__(self) -> int:
        return len(self.splats)

    def taken(self, chosen: Int[Array, " some"]) -> "Cloud":
        rest = (values.take(chosen, axis=0) for values in (self.homes, self.moments, self.record))
        return Cloud(self.splats[chosen], *rest)
