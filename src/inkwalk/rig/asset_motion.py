"""A glTF's animations, as the place of every node in evenly spaced frames."""

import math
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pygltflib as gl
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.splats import unit
from inkwalk.splats.accessors import read_accessor
from inkwalk.splats.nodes import composed, parent_from_node, placing
from inkwalk.splats.unreadable import UnreadableError

LEAST_FPS, MOST_FPS = 23.9, 60.1
"""Between these, frames fall on the file's own keys."""
LONGEST_CLIP = 600.0
PATHS = ("translation", "rotation", "scale")


@dataclass(frozen=True)
class Track:
    times: Float[Array, " keys"]
    values: Float[Array, "rows width"]
    """A cubic spline has three rows for each key: slope in, value, slope out."""
    interpolation: str

    def at(self, seconds: Float[Array, " frames"]) -> Float[Array, "frames width"]:
        keys = self.values.reshape(len(self.times), -1, self.values.shape[1])
        # A frame that falls on a key must not miss it by rounding.
        before = (np.searchsorted(self.times, seconds + 1e-5, "right") - 1).clip(0)
        after = np.minimum(before + 1, len(keys) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        t = ((seconds - self.times[before])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
        start, end = keys[before, keys.shape[1] // 2], keys[after, keys.shape[1] // 2]
        if self.interpolation == gl.ANIM_STEP:
            return np.asarray(start)
        if self.interpolation == gl.ANIM_CUBICSPLINE:
            slopes = span * t * (1 - t) * ((1 - t) * keys[before, 2] - t * keys[after, 0])
            return np.asarray(start + t * t * (3 - 2 * t) * (end - start) + slopes)
        if start.shape[1] == 3:
            return np.asarray(start + t * (end - start))
        start, end = unit(start), unit(end)
        cos = np.vecdot(start, end)[:, None]
        angle = np.arccos(np.abs(cos).clip(0, 1 - 1e-12))
        return unit(np.sin((1 - t) * angle) * start + np.copysign(np.sin(t * angle), cos) * end)


@dataclass(frozen=True)
class Animation:
    tracks: dict[int, dict[str, Track]]
    """By node, then by path."""
    seconds: Float[Array, " frames"]

    @property
    def fps(self) -> float:
        return 1 / float(self.seconds[1])

    def parent_from_node(self, index: int, node: gl.Node) -> Float[Array, "*frames 4 4"]:
        if index not in self.tracks:
            return parent_from_node(node)
        moved = {path: track.at(self.seconds) for path, track in self.tracks[index].items()}
        return composed(**placing(node) | moved)


def read_animations(document: gl.GLTF2) -> dict[str, Animation]:
    """Those that move a node, under distinct snake_case names."""
    read = cache(lambda index: read_accessor(document, index).astype(np.float64))
    names, animations = [], []
    for entry in document.animations:
        tracks: dict[int, dict[str, Track]] = {}
        for channel in entry.channels:
            if channel.target.node is not None and channel.target.path in PATHS:
                sampler = entry.samplers[channel.sampler]
                track = Track(
                    read(sampler.input)[:, 0], read(sampler.output), sampler.interpolation
                )
                tracks.setdefault(channel.target.node, {})[channel.target.path] = track
        if tracks:
            names.append(snake_case(entry.name or "") or "clip")
            keys = [track.times for paths in tracks.values() for track in paths.values()]
            animations.append(Animation(tracks, _frame_times(keys)))
    return dict(zip(distinct(names), animations, strict=True))


def snake_case(name: str) -> str:
    """Of what follows the armature's name, which exporters put before a bar."""
    name = next(
        (p for p in reversed(name.split("|")) if not re.search(r"(?i)layer ?\d*$", p)), name
    )
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)
    return re.sub(r"[\W_]+", "_", words).strip("_").lower()


def distinct(names: list[str]) -> list[str]:
    """The names in order, with a number after each repeat."""
    given, taken = set(names), dict[str, None]()
    for name in names:
        free, number = name, 1
        while free in taken or (number > 1 and free in given):
            free = f"{name}_{(number := number + 1)}"
        taken[free] = None
    return list(taken)


def _frame_times(keys: list[Array]) -> Float[Array, " frames"]:
    length = max(times[-1] for times in keys)
    if length > LONGEST_CLIP:
        raise UnreadableError(f"a clip lasts {length:,.0f} seconds", "export shorter ones")
    gaps = np.diff(max(keys, key=len))
    usual = np.quantile(gaps, 0.25, method="lower") if len(gaps) else 0
    rate = 1 / usual if usual > 1 / MOST_FPS else MOST_FPS if len(gaps) else LEAST_FPS
    rate *= math.ceil(LEAST_FPS / rate)
    return np.linspace(0, max(length, 1 / rate), max(round(length * rate), 1) + 1)
