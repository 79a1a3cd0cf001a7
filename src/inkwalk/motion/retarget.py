"""Gives a hero a captured motion: scaled to its legs, with its feet pinned where they land."""

from dataclasses import replace
from pathlib import Path as File

import numpy as np
from jaxtyping import Bool
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.motion.anatomy import Anatomy, Limb
from inkwalk.motion.baking import bake, pace
from inkwalk.motion.capture import Capture
from inkwalk.motion.contacts import Feet
from inkwalk.motion.feet import spans
from inkwalk.motion.loops import find_loop
from inkwalk.motion.notation import Action, Recorded, ease
from inkwalk.motion.transcribe import Tracks, transcribe
from inkwalk.motion.turns import LEVEL, Y, about, length, rotate, yaw_of
from inkwalk.rig.clip import Clip
from inkwalk.rig.hero import Hero

TRAVELS = 0.3
"""In leg lengths. A motion that ends nearer than this to where it began stays on the spot."""
GOES_SOMEWHERE = 2.0
"""In leg lengths. A take that travels this far is turned to do so along Z."""
CROUCH = 0.12
"""In leg lengths: how far the body may sink for a long stride. Longer ones are shortened."""
SHORTEST_STRIDE = 0.6
"""Of the captured one."""
CLEAR = 0.03
"""In leg lengths: the least height at which a foot moves, so that it never drags."""
PEELING = 0.05
"""In seconds: how long a foot takes to get that high."""
HANGING = 0.1
"""In leg lengths: the height at which a paw hangs as the captured one does, and is not flat."""

KINDS = {"quadruped": "a four-legged animal", "biped": "a person"}


def retarget(captures: dict[str, Capture], hero: Hero, source: File) -> dict[str, Clip]:
    """A clip for each capture, and `NAME_loop` for a take in which a cycle repeats."""
    kind = next(iter(captures.values())).anatomy.body
    if kind != hero.body:
        raise InkwalkError(
            f"{source} is the motion of {KINDS[kind]}, and the model is {KINDS[hero.body]}."
            " Choose a capture of the same kind."
        )
    anatomy, clips = Anatomy(hero.skeleton, hero.body, hero.mesh), {}
    for name, capture in captures.items():
        clips[name] = bake(_action(capture, anatomy), anatomy)
        if not capture.loop and f"{name}_loop" not in captures and (cycle := find_loop(capture)):
            looped = replace(capture, bones=capture.bones[cycle], loop=True)
            clips[f"{name}_loop"] = bake(_action(looped, anatomy), anatomy)
    return clips


def _action(capture: Capture, anatomy: Anatomy) -> Action:
    source, frames = capture.anatomy, len(capture.bones)
    tracks, heading = transcribe(capture), capture.heading
    centre = (capture.centre - capture.centre[0]) / source.leg_length
    # Each foot from its resting place beneath the body, in leg lengths.
    middle = np.mean(list(source.girdles.values()), axis=0) * LEVEL
    feet = rotate(about(Y, -heading)[:, None], capture.feet - capture.centre[:, None]) + middle
    feet = (feet - [leg.home for leg in source.legs]) / source.leg_length

    shortened = _reachable(capture, feet, tracks)
    centre, feet = shortened * centre, feet * (Y + shortened * LEVEL)

    travel = centre[-1] * (length(centre[-1]) > TRAVELS)
    ahead = float(heading.mean() if capture.loop else heading[0])
    onward = float(np.cos(yaw_of(travel) - ahead))
    if length(travel) > (0 if capture.loop else GOES_SOMEWHERE) and abs(onward) > 0.5:
        ahead += float(np.arctan(np.tan(yaw_of(travel) - ahead)))
    centre, heading = rotate(about(Y, -ahead), centre), heading - ahead
    stride = float(centre[-1, 2] * travel.any())
    contacts = capture.contacts
    if capture.loop:
        tracks = {name: _closed(track) for name, track in tracks.items()}
        centre, heading, feet = _closed(centre), _closed(heading), _closed(feet)
        centre -= centre.mean(axis=0)

    tracks |= {"body.x": centre[:, 0], "body.z": centre[:, 2], "body.yaw": np.degrees(heading)}
    for index, leg in enumerate(anatomy.legs):
        home = leg.home / anatomy.leg_length
        place = centre + rotate(about(Y, heading), home + feet[:, index])
        path = np.column_stack([place - home, heading])
        down = contacts[:, index] & (tracks[f"{leg.part}.free"] == 0)
        if capture.loop:
            path = _pinned_in_a_loop(path, down, capture.fps, stride)
        else:
            path = _pinned(path, down, capture.fps)
        tracks |= _foot(leg, tracks, path)
    liveliest = int(np.square(feet - feet[0]).sum(axis=(1, 2)).argmax())
    return Action(
        seconds=(frames - 1) / capture.fps / pace(anatomy),
        layers=[Recorded(tracks, stride * capture.loop)],
        contact=liveliest / (frames - 1),
        loop=capture.loop,
        travels=bool(stride) and not capture.loop,
    )


def _reachable(capture: Capture, feet: Feet, tracks: Tracks) -> float:
    """The share of the captured strides that legs as straight as a hero's can make."""
    rises = np.column_stack([tracks[f"{leg.girdle}.rise"] for leg in capture.anatomy.legs])
    allowed = np.sqrt(1 - (np.clip(1 + rises, CROUCH, 1) - CROUCH) ** 2)
    shares = (allowed / np.maximum(length(feet * LEVEL), 1e-6))[capture.contacts]
    return float(np.clip(np.quantile(np.append(shares, 1), 0.03), SHORTEST_STRIDE, 1))


def _closed(values: Array) -> Array:
    """The gap between the ends, spread over the whole cycle."""
    closed: Array = values - np.multiply.outer(
        np.linspace(0, 1, len(values)), values[-1] - values[0]
    )
    return closed


def _pinned(path: Array, down: Bool[Array, " frames"], fps: float) -> Array:
    """A foot's offset and heading, still in each contact. The swings between take up the change."""
    frames, held = np.arange(len(path)), path.copy()
    if not down.any():
        return np.asarray(np.maximum(path, [-np.inf, CLEAR, -np.inf, -np.inf]))
    for first, last in spans(down):
        held[first : last + 1] = path[first : last + 1].mean(axis=0)
    held[down, 1] = 0
    pinned = path + np.column_stack(
        [np.interp(frames, frames[down], c) for c in (held - path)[down].T]
    )
    # A foot lifts before it sets off, and stops before it lands.
    apart, (nearest,) = ndimage.distance_transform_edt(~down, return_indices=True)
    peeled = apart / max(PEELING * fps, 1.0)
    stepped: Array = held[nearest] + ease(peeled)[:, None] * (pinned - held[nearest])
    stepped[:, 1] = np.maximum(pinned[:, 1], CLEAR * np.minimum(peeled, 1)) * ~down
    return stepped


def _pinned_in_a_loop(
    path: Array, down: Bool[Array, " frames"], fps: float, stride: float
) -> Array:
    """As the middle one of three cycles over the ground, so that a contact may span the seam."""
    steps = len(path) - 1
    frames = np.arange(3 * steps + 1)
    travel = np.outer(frames / steps * stride, [0, 0, 1, 0])
    pinned: Array = _pinned(path[frames % steps] + travel, down[frames % steps], fps) - travel
    return pinned[steps : 2 * steps + 1]


def _foot(leg: Limb, tracks: Tracks, path: Array) -> Tracks:
    x, y, z, heading = path.T
    verbs = {"x": leg.outward * x, "y": y, "z": z, "yaw": np.degrees(heading)}
    if len(leg.joints) == 4:
        verbs["pitch"] = tracks[f"{leg.part}.pitch"] * ease(y / HANGING)
    return {f"{leg.part}.{verb}": track for verb, track in verbs.items()}
