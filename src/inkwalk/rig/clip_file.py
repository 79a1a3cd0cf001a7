"""Clips as glTF animations: only what moves, with few keys, and rotations as shorts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pygltflib as gl
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.rig.clip import Clip
from inkwalk.rig.keyframes import choose_keys
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import ClipExtras
from inkwalk.splats import unit
from inkwalk.splats.accessors import Packer, read_accessor
from inkwalk.splats.unreadable import UnreadableError, is_plausible

SLACK = 0.002
"""Of the skeleton's size: how far the keys left out of one channel may move anything."""
OFF_THE_GROUND = 3.0
"""So much more slack for joints that carry no planted foot, such as the neck and the tail."""
SHORTEST_LEVER = 0.1
"""Of the skeleton's size. The last joint of a chain still carries flesh."""
WIDEST = np.radians(2)
"""The most by which any joint may be off."""
MOST_FRAMES = 200_000
"""Nearly two hours. A file that claims more is damaged."""
LEAST_FPS = 1e-3
MOST_GROWTH = 1e6
"""Of a joint, with all that carry it. Even a change of unit is less."""
POSE_BYTES = 40
"""One joint in one frame."""

UNTURNED = np.array([0.0, 0.0, 0.0, 1.0])
SHORT = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Channel:
    joint: int
    path: str
    values: Float[Array, "frames width"]
    tolerance: float


class _Shelf:
    """Gives equal arrays one accessor, and all of them one buffer view."""

    def __init__(self, packer: Packer) -> None:
        self.packer, self.data = packer, bytearray()
        self.known: dict[tuple[str, bytes], int] = {}

    def accessor(self, rows: Array) -> int:
        kind = {1: gl.SCALAR, 3: gl.VEC3, 4: gl.VEC4}[rows[0].size]
        turns, times = kind == gl.VEC4, kind == gl.SCALAR
        stored = np.rint(rows * SHORT).astype("<i2") if turns else rows.astype("<f4")
        if (key := (kind, stored.tobytes())) not in self.known:
            document = self.packer.document
            self.known[key] = len(document.accessors)
            document.accessors.append(
                gl.Accessor(
                    bufferView=len(document.bufferViews),
                    byteOffset=len(self.data),
                    componentType=gl.SHORT if turns else gl.FLOAT,
                    normalized=turns or None,
                    count=len(rows),
                    type=kind,
                    min=[0] if times else None,
                    max=[float(stored[-1])] if times else None,
                )
            )
            self.data += key[1]
        return self.known[key]


def pack_clips(
    packer: Packer, skeleton: Skeleton, clips: Mapping[str, Clip], exact: bool = False
) -> list[gl.Animation]:
    """`exact` keeps every frame of what moves."""
    shelf = _Shelf(packer)
    animations = [
        # A still pose has no keys to save, and may have to match a picture.
        _pack_clip(
            shelf, skeleton, name, clip, SLACK * (not exact and len(clip.root_positions) > 2)
        )
        for name, clip in clips.items()
    ]
    if shelf.data:
        packer.view(bytes(shelf.data))
    return animations


def unpack_clips(document: gl.GLTF2, skeleton: Skeleton) -> dict[str, Clip]:
    read = cache(partial(read_accessor, document))
    clips, poses = {}, 0
    for animation in document.animations:
        extras = ClipExtras.model_validate(animation.extras)
        times = (read(sampler.input)[:, 0] for sampler in animation.samplers)
        longest = max(times, key=lambda keys: keys[-1])
        seconds = float(longest[-1])
        steps = round(seconds * extras.fps) if extras.fps else len(longest) - 1
        # A still pose is the same at any rate.
        fps = extras.fps or (steps / seconds if steps else 1.0)
        # Two keys can stand for any number of frames, so the total is checked as it grows.
        poses += (steps + 1) * max(len(skeleton.names), len(animation.channels) // 3)
        fits = is_plausible(POSE_BYTES * poses, len(document.binary_blob()))
        if not (fits and steps <= MOST_FRAMES and fps >= LEAST_FPS and animation.name):
            raise UnreadableError("a clip is damaged or far too long")
        clips[animation.name] = _unpack_clip(read, animation, skeleton, extras, fps, steps)
    return clips


def _unpack_clip(
    read: Callable[[int], Array],
    animation: gl.Animation,
    skeleton: Skeleton,
    extras: ClipExtras,
    fps: float,
    steps: int,
) -> Clip:
    offsets = skeleton.offsets
    rests = {"rotation": UNTURNED, "translation": offsets, "scale": np.ones(3)}
    tracks = {
        path: np.broadcast_to(rest, (steps + 1, len(offsets), rest.shape[-1])).astype(np.float32)
        for path, rest in rests.items()
    }
    for channel in animation.channels:
        sampler, path = animation.samplers[channel.sampler], channel.target.path
        keys = np.rint(read(sampler.input)[:, 0] * fps)
        values = _between(read(sampler.output), keys, steps)
        tracks[path][:, channel.target.node] = unit(values) if path == "rotation" else values
    _check_motion(skeleton, tracks["rotation"], tracks["scale"][..., 0])
    shifts = (tracks["translation"] - offsets.astype(np.float32)) * (skeleton.parents >= 0)[:, None]
    return Clip(
        fps,
        tracks["rotation"],
        tracks["translation"][:, 0],
        shifts=shifts if shifts.any() else None,
        scales=tracks["scale"][..., 0] if (tracks["scale"] != 1).any() else None,
        **{name: value for name, value in extras if name != "fps"},
    )


def _check_motion(skeleton: Skeleton, rotations: Array, scales: Array) -> None:
    growths = np.abs(scales).max(axis=0)
    for joint in range(1, len(growths)):
        growths[joint] *= growths[skeleton.parents[joint]]
    if not (growths.max() < MOST_GROWTH and np.vecdot(rotations, rotations).min() > 0.5):
        raise UnreadableError("a clip has a damaged rotation or scale")


def _between(values: Array, keys: Array, steps: int) -> Array:
    """Keys are close enough that straight lines serve for rotations too."""
    frames = np.arange(steps + 1)
    return np.column_stack([np.interp(frames, keys, column) for column in values.T])


def _pack_clip(
    shelf: _Shelf, skeleton: Skeleton, name: str, clip: Clip, slack: float
) -> gl.Animation:
    root, *others = _channels(skeleton, clip, slack)
    moving, held = [root], list[Channel]()
    for each in others:
        (moving if _strays(each.values, each.values[0], each.tolerance) else held).append(each)
    chosen = choose_keys([c.values for c in moving], [c.tolerance for c in moving])
    frames = [np.flatnonzero(keys) for keys in chosen] + [np.zeros(1, np.intp)] * len(held)
    samplers: dict[tuple[int, int], int] = {}
    channels = []
    for each, keys in zip(moving + held, frames, strict=True):
        pair = shelf.accessor(keys / clip.fps), shelf.accessor(each.values[keys])
        target = gl.AnimationChannelTarget(node=each.joint, path=each.path)
        sampler = samplers.setdefault(pair, len(samplers))
        channels.append(gl.AnimationChannel(sampler=sampler, target=target))
    return gl.Animation(
        name=name,
        # Linear is what glTF assumes.
        samplers=[gl.AnimationSampler(input=i, output=o, interpolation=None) for i, o in samplers],
        channels=channels,
        extras=_extras(clip).model_dump(mode="json", exclude_defaults=True),
    )


def _extras(clip: Clip) -> ClipExtras:
    given = {name: getattr(clip, name) for name in ClipExtras.model_fields}
    given["planted"] = {
        foot: np.round(spans, 3).tolist() for foot, spans in clip.planted.items() if len(spans)
    }
    return ClipExtras.model_validate(given)


def _channels(skeleton: Skeleton, clip: Clip, slack: float) -> Iterator[Channel]:
    """The root's place, which gives the clip its length, and whatever else leaves rest."""
    rest, offsets = skeleton.rest_positions, skeleton.offsets
    size = float(np.ptp(rest, axis=0).max())
    yield Channel(0, "translation", clip.root_positions, slack * size)
    reaches = np.zeros(len(rest))
    stood_on = np.array([name in clip.planted or not clip.planted for name in skeleton.names])
    for joint in range(len(rest) - 1, 0, -1):
        parent = skeleton.parents[joint]
        stood_on[parent] |= stood_on[joint]
        reaches[parent] = max(reaches[parent], reaches[joint] + np.linalg.norm(offsets[joint]))
    # Flesh reaches beyond the last joint, and a bent chain is shorter than its links.
    angles = slack / np.clip(0.7 * reaches / max(size, 1e-9) + SHORTEST_LEVER, 0, 0.7)
    angles = np.minimum(angles * np.where(stood_on, 1, OFF_THE_GROUND), WIDEST * slack / SLACK)
    for joint, angle in enumerate(angles.tolist()):
        # A quaternion changes by half the angle.
        if _strays(clip.rotations_xyzw[:, joint], UNTURNED, angle / 2):
            yield Channel(joint, "rotation", clip.rotations_xyzw[:, joint], angle / 2)
        if joint and clip.shifts is not None and _strays(clip.shifts[:, joint], 0, slack * size):
            places = offsets[joint] + clip.shifts[:, joint]
            yield Channel(joint, "translation", places, slack * size)
        if clip.scales is not None and _strays(clip.scales[:, joint, None], 1, angle):
            yield Channel(joint, "scale", clip.scales[:, [joint] * 3], angle)


def _strays(values: Array, centre: Array | float, tolerance: float) -> bool:
    return bool(np.square(values - centre).sum(axis=1).max() > tolerance**2)
