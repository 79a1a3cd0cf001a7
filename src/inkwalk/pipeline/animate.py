"""Gives a rigged figure actions, and a model or any splats a chain of bones and a loop."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.motion.waves import Waves, bake_waves
from inkwalk.pipeline.figures import model_output, open_figure
from inkwalk.pipeline.framing import bulk_of
from inkwalk.pipeline.proxied import as_model
from inkwalk.rig.chain import Chain, centre_chain, is_upright, weigh_chain
from inkwalk.rig.glb_parts import MOST_JOINTS, read_file
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero
from inkwalk.rig.model import Model, Rig
from inkwalk.rig.model_file import save_model
from inkwalk.splats.gltf_json import description_of, own_extras

ACTION = "wiggle"
BONES = 5
FREQUENCY = 0.5
TOTAL_SWING = 70.0
"""Degrees, shared between the bones, so that more of them bend a model more smoothly, not more."""
WIDEST_SWING = 20.0
TOTAL_LAG = 300.0
"""Degrees of phase from root to tip: most of one wave travels along the model."""
FASTEST = 30.0
"""Cycles a second. A screen shows nothing faster."""
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}

Numbers = float | Sequence[float]


def animate(
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    mocap: str | PathLike[str] | None = None,
    bones: int | None = None,
    joints: ArrayLike | None = None,
    frequency: Numbers = FREQUENCY,
    phase: Numbers | None = None,
    amplitude: Numbers | None = None,
    axis: str | Sequence[str] | None = None,
    action: str = ACTION,
    axes: str | None = None,
) -> Hero | Model:
    """Writes `source` with more motion.

    A hero, or any rigged glTF, is written as a hero with its own clips, our actions, and the
    motion in `mocap`: a BVH file, or another glTF.

    A model or a splat file is written as a model with the looping `action`.
    The chain has `bones` bones along the model, or runs through `joints`, from root to tip. With
    neither, a rigged model keeps its bones and its other actions. `frequency` (cycles a second),
    `phase`, `amplitude` (degrees) and `axis` ("x", "y" or "z") each take one value, or one for
    each bone. `axes` says how a splat file is turned, as for `convert`.
    """
    path = model_output(output)
    chained = any(option is not None for option in (bones, joints, phase, amplitude, axis, axes))
    chained |= action != ACTION or np.ravel(frequency).tolist() != [FREQUENCY]
    if not chained and (hero := _acting(Path(source), None if mocap is None else Path(mocap))):
        write_whole(path, encode_hero(hero))
        return hero
    if mocap is not None:
        read_file(Path(source))
        raise InkwalkError(
            "A captured motion takes no other option. Leave them out."
            if chained
            else f"{source} has no skin and skeleton for a captured motion. Choose a rigged GLB."
        )
    if not action.strip():
        raise InkwalkError("The action needs a name, such as wiggle.")
    chain = None if joints is None else _given_chain(joints, bones)
    if bones is not None and not 1 <= bones <= MOST_JOINTS:
        raise InkwalkError(f"A chain has from 1 to {MOST_JOINTS} bones, not {bones}.")
    figure = open_figure(Path(source), axes)
    if isinstance(figure, Hero):
        raise InkwalkError(f"{source} is a hero, with its own bones. Leave out a chain's options.")
    rig = figure.rig if isinstance(figure, Model) and chain is None and bones is None else None
    count = len(rig.skeleton.names) if rig else len(chain.points) - 1 if chain else bones or BONES
    # Checked before a proxy is made, which is the slow part.
    waves = _waves(count, frequency, phase, amplitude, axis or "y")

    model = as_model(figure)
    if rig is None:
        chain = chain or centre_chain(model.shell.proxy, bulk_of(model.shell.in_world()), count)
        rig = Rig(chain.skeleton, weigh_chain(chain, model.shell.proxy.vertices), {})
    points = chain.points if chain else rig.skeleton.rest_positions
    if not axis and is_upright(points[-1] - points[0]):
        # What lies down snakes along the ground; what stands sways from side to side.
        waves = _waves(count, frequency, phase, amplitude, "z")
    clips = {**rig.clips, action: bake_waves(rig.skeleton, waves)}
    model = replace(model, rig=replace(rig, clips=clips))
    save_model(model, path)
    return model


def _acting(source: Path, mocap: Path | None) -> Hero | None:
    """The source with our actions, if it is a hero or has a rig that another program made."""
    description = description_of(source)
    if "kind" in own_extras(description) or not (description or source.suffix.lower() == ".gltf"):
        return None
    # Models and splat files do not wait for the actions and the mesh tools to be imported.
    from inkwalk.pipeline.acting import can_act, give_actions

    return give_actions(source, mocap) if can_act(source) else None


def _given_chain(joints: ArrayLike, bones: int | None) -> Chain:
    points = np.asarray(joints, np.float64)
    if points.shape[1:] != (3,) or not 2 <= len(points) <= MOST_JOINTS + 1:
        raise InkwalkError(f"Give from 2 to {MOST_JOINTS + 1} joints as X,Y,Z, from root to tip.")
    if not np.isfinite(points).all() or not np.diff(points, axis=0).any(axis=1).all():
        raise InkwalkError("Each joint must be a finite point, apart from the one before it.")
    if bones not in (None, len(points) - 1):
        raise InkwalkError(
            f"{len(points)} joints make {len(points) - 1} bones, not {bones}. Leave out --bones."
        )
    return Chain(points)


def _waves(
    count: int,
    frequency: Numbers,
    phase: Numbers | None,
    amplitude: Numbers | None,
    axis: str | Sequence[str],
) -> Waves:
    frequencies = _for_each_bone("frequency", frequency, count)
    if frequencies.min() < 0 or frequencies.max() > FASTEST:
        raise InkwalkError(f"A frequency is from 0 to {FASTEST:g} cycles a second.")
    phases = -TOTAL_LAG / max(count, BONES) * np.arange(count)
    amplitudes = np.full(count, min(TOTAL_SWING / count, WIDEST_SWING))
    # The root carries the whole model, and at full swing would throw it about.
    amplitudes[0] /= 2
    names = [name.strip().lower() for name in ([axis] if isinstance(axis, str) else axis)]
    if unknown := [name for name in names if name not in AXES]:
        raise InkwalkError(f"A bone bends about x, y or z, not {unknown[0]!r}.")
    return Waves(
        frequencies,
        phases if phase is None else _for_each_bone("phase", phase, count),
        amplitudes if amplitude is None else _for_each_bone("amplitude", amplitude, count),
        _for_each_bone("axis", [AXES[name] for name in names], count),
    )


def _for_each_bone(name: str, given: ArrayLike, count: int) -> Float[Array, "bones ..."]:
    values = np.atleast_1d(np.asarray(given, np.float64))
    if len(values) not in (1, count):
        raise InkwalkError(
            f"Give one {name} for all the bones or one for each of the {count}, not {len(values)}."
        )
    if not np.isfinite(values).all():
        raise InkwalkError(f"Each {name} must be a finite number.")
    return np.repeat(values, count // len(values), axis=0)
