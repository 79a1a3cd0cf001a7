"""The commands that change a trained model."""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from inkwalk.app.commands.terminal import stderr
from inkwalk.errors import InkwalkError

ModelFile = Annotated[
    Path, Argument(metavar="MODEL", help="From `fit --binding shell`, or `animate`.")
]
Output = Annotated[Path, Option("-o", "--output", metavar="OUT.glb", help="The new model.")]


def register(app: typer.Typer) -> None:
    for command in (animate, paint, swap, unpack):
        app.command()(command)


def animate(
    source: Annotated[
        Path, Argument(metavar="MODEL", help="A hero, a rigged GLB, a model, or any splat file.")
    ],
    output: Output,
    mocap: Annotated[
        Path | None, Option(metavar="FILE", help="A BVH or GLB whose motion it is to perform.")
    ] = None,
    bones: Annotated[int | None, Option(help="Bones along the model; 5 unless given.")] = None,
    joints: Annotated[
        str | None, Option(metavar="'X,Y,Z X,Y,Z...'", help="The chain's points, root to tip.")
    ] = None,
    frequency: Annotated[str, Option(metavar="HZ,...", help="Cycles a second.")] = "0.5",
    phase: Annotated[
        str | None, Option(metavar="DEGREES,...", help="A travelling wave unless given.")
    ] = None,
    amplitude: Annotated[
        str | None, Option(metavar="DEGREES,...", help="The swing each way.")
    ] = None,
    axis: Annotated[
        str | None, Option(metavar="x|y|z,...", help="What a bone turns about; y is up.")
    ] = None,
    action: Annotated[str, Option(metavar="NAME", help="The clip's name.")] = "wiggle",
    axes: Annotated[str | None, Option(help="How a splat file is turned; see convert.")] = None,
) -> None:
    """Give a rigged figure actions, or put a chain of bones in a model and swing them.

    A hero or a rigged GLB keeps its clips and gains ours. The options after --mocap are for
    a chain. Frequency, phase, amplitude and axis each take one value, or one for each bone.
    """
    from inkwalk.pipeline.animate import animate
    from inkwalk.pipeline.figures import actions_of
    from inkwalk.rig.hero import Hero

    points = None if joints is None else _numbers("--joints", joints)
    with stderr.status("Rigging"):
        model = animate(
            source,
            output,
            mocap=mocap,
            bones=bones,
            joints=None if points is None else _in_threes(points),
            frequency=_numbers("--frequency", frequency),
            phase=None if phase is None else _numbers("--phase", phase),
            amplitude=None if amplitude is None else _numbers("--amplitude", amplitude),
            axis=None if axis is None else _words(axis),
            action=action,
            axes=axes,
        )
    if isinstance(model, Hero):
        print(f"Made {output}, with {len(model.clips)} actions: {', '.join(model.clips)}.")
        return
    print(f"Made {output}: {action} loops every {actions_of(model)[action]:.3g} s.")
    if model.rig:
        places = model.rig.skeleton.rest_positions
        print("Its bones start at", *(",".join(f"{x:.3g}" for x in place) for place in places))


def paint(
    source: ModelFile,
    picture: Annotated[Path, Argument(metavar="PICTURE", help="In the UV layout, or a decal.")],
    output: Output,
    side: Annotated[
        str | None, Option(help="Throw it on from the front, back, left, right, top or bottom.")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="X,Y", help="The decal's middle, 0 to 1 from the top left.")
    ] = None,
    scale: Annotated[float | None, Option(help="The decal's size; 1 just fits the model.")] = None,
) -> None:
    """Paint a picture onto a model."""
    from inkwalk.pipeline.paint import paint

    place = None if at is None else _numbers("--at", at)
    if place is not None and len(place) != 2:
        raise InkwalkError(f"--at takes X,Y from 0 to 1, such as 0.5,0.3, not {at!r}.")
    with stderr.status("Painting"):
        middle = None if place is None else (place[0], place[1])
        paint(source, picture, output, side=side, at=middle, scale=scale)
    print(f"Made {output}.")


def swap(
    source: ModelFile,
    mesh: Annotated[Path, Argument(metavar="MESH", help="An OBJ or GLB with the same UV layout.")],
    output: Output,
) -> None:
    """Move a model's splats onto another mesh."""
    from inkwalk.pipeline.swap import swap

    with stderr.status("Swapping"):
        swap(source, mesh, output)
    print(f"Made {output}.")


def unpack(
    source: ModelFile,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="Where the files go.")],
) -> None:
    """Write a model's texture, UV layout and proxy, to edit for paint and swap."""
    from inkwalk.pipeline.unpack import unpack

    with stderr.status("Unpacking"):
        paths = unpack(source, output)
    print(*paths, sep="\n")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]]+", text)


def _numbers(option: str, text: str) -> list[float]:
    try:
        return [float(word) for word in _words(text)]
    except ValueError:
        raise InkwalkError(f"{option} takes numbers with commas between, not {text!r}.") from None


def _in_threes(numbers: list[float]) -> list[list[float]]:
    if len(numbers) % 3:
        raise InkwalkError("--joints takes X,Y,Z for each joint, such as '0,0,0 0,1,0 0,2,0'.")
    return [numbers[start : start + 3] for start in range(0, len(numbers), 3)]
