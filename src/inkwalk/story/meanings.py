"""How well each plot serves a wish, a trouble, or the words on a page."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.schema import PlotOffer
from inkwalk.story.roles import impersonal

PLOT_FOLDER = Path(__file__).parent / "plots"
CATALOGUE: dict[str, Any] = tomllib.loads((PLOT_FOLDER / "catalogue.toml").read_text("utf-8"))
"""By theme. A plot is a theme, and may have more: a rescue can be a healing."""
VECTORS = PLOT_FOLDER / "examples.npz"
"""What the model makes of the examples. `python -m inkwalk.story.meanings` writes it again."""
PLOTS = {
    name: PlotOffer(plot=name, title=theme["title"], summary=theme["summary"])
    for name, theme in CATALOGUE.items()
    if "title" in theme
}
NONE = "none"
NEAREST = 2
"""A theme is scored by so many of its examples, so that one stray likeness does not decide."""
ALIKE = 0.3
"""Under this, sentences have no more in common than any two do."""

Scores = dict[str, float]


def plot_of(theme: str) -> str:
    return str(CATALOGUE[theme].get("plot", theme))


def likeness(sentences: Sequence[str], to: Literal["asks", "signs"]) -> list[Scores]:
    """For each sentence, a score for each theme. That of `NONE` is the one to beat."""
    if not sentences:
        return []
    from inkwalk.vision.sentences import embed

    vectors, nearest = embed(sentences), 1
    if to == "asks":
        # To the model a sentence is mostly about its animals, and a plot is about what they do.
        vectors, nearest = vectors + embed([impersonal(one) for one in sentences]), NEAREST
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    columns = [np.sort(vectors @ one.T)[:, -nearest:].mean(axis=1) for one in _examples(to)]
    scores = [dict(zip(CATALOGUE, row.tolist(), strict=True)) for row in np.transpose(columns)]
    return [one | {NONE: max(one[NONE], ALIKE)} for one in scores]


@cache
def _examples(kind: str) -> list[Float[Array, "examples 384"]]:
    groups = [theme[kind] for theme in CATALOGUE.values()]
    with np.load(VECTORS) as stored:
        known = dict(zip(stored["sentences"].tolist(), stored["vectors"], strict=True))
    if new := [example for group in groups for example in group if example not in known]:
        from inkwalk.vision.sentences import embed

        known |= zip(new, embed(new), strict=True)
    return [np.array([known[example] for example in group], np.float32) for group in groups]


def all_examples() -> list[str]:
    return [one for theme in CATALOGUE.values() for one in (*theme["asks"], *theme["signs"])]


if __name__ == "__main__":
    from inkwalk.vision.sentences import embed

    np.savez_compressed(
        VECTORS, sentences=all_examples(), vectors=np.float16(embed(all_examples()))
    )
