"""What is drawn at each spot of a panel, as chances of the project's nouns."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy import special

from inkwalk.arrays import Array
from inkwalk.comic.survey import Survey
from inkwalk.vision import nouns
from inkwalk.vision.layout import stretch
from inkwalk.vision.siglip import gist_of

LIKENESS = 0.07  # The fall in DINOv2's cosine over which a patch's say drops by a factor of e.
ALIKE = 0.85  # The cosine from which another patch has as much say as the patch itself.
SHARPENING = 1.3  # Pooling flattens the scores.
REACH = 0.25  # The same for distance, as a share of the panel.


@dataclass(frozen=True)
class NounMap:
    chances: Float[Array, "rows columns entries"]
    shape: tuple[int, ...]

    def peak_of(self, names: Collection[str]) -> float:
        return float(self._coarse(names).max())

    def _coarse(self, names: Collection[str]) -> Array:
        return np.asarray(self.chances[..., np.isin(nouns.NOUNS, list(names))].sum(2))

    def chance_of(self, names: Collection[str]) -> Float[Array, "height width"]:
        return stretch(self._coarse(names), self.shape)


def map_nouns(survey: Survey) -> NounMap:
    """SigLIP's patches are large and noisy, so those that look alike to DINOv2 pool their say."""
    looks = survey.layout.looks
    coarse = np.array_split(gist_of(survey.window.image).of_patches(), 4, axis=2)
    scores = np.dstack([stretch(part, looks.shape) for part in coarse])  # OpenCV limits channels.
    flat = looks.reshape(-1, looks.shape[2])
    flat = flat / np.linalg.norm(flat, axis=1, keepdims=True)
    places = np.indices(looks.shape[:2], np.float32).reshape(2, -1).T / np.sqrt(len(flat))
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    say = special.softmax((flat @ flat.T).clip(max=ALIKE) / LIKENESS - apart / REACH, axis=1)
    pooled = (say @ scores.reshape(len(flat), -1)).reshape(scores.shape)
    return NounMap(nouns.chances(SHARPENING * pooled, *nouns.OBJECTS), survey.free.shape)
