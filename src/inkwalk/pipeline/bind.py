"""Splats and a rig, from their files to a hero's."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.accessories import Pin
from inkwalk.hero.bind.heroes import LEAST_SPLATS, Bound, bind_splats
from inkwalk.hero.bind.placing import MismatchError
from inkwalk.hero.bind.standing import stand_up
from inkwalk.pipeline.figures import open_figure, posed
from inkwalk.pipeline.outputs import check_replaceable
from inkwalk.rig.gltf import encode_hero


def bind(
    splats: str | PathLike[str],
    rig: str | PathLike[str],
    output: str | PathLike[str],
    *,
    max_splats: int | None = None,
    pins: Sequence[Pin | str] = (),
    find_accessories: bool = True,
    axes: str | None = None,
) -> Bound:
    """Aligns a splat file with a skinned glTF, and writes the two as one hero."""
    splats, rig, output = Path(splats), Path(rig), Path(output)
    if output.suffix.lower() != ".glb":
        raise InkwalkError(f"A hero is a GLB; end {output} in .glb.")
    if max_splats is not None and max_splats < LEAST_SPLATS:
        raise InkwalkError(f"--max-splats must be at least {LEAST_SPLATS}, not {max_splats}.")
    if output.resolve() in (splats.resolve(), rig.resolve()):
        raise InkwalkError(f"{output} is one of the files to bind; choose another name.")
    marked = [Pin.parse(pin) if isinstance(pin, str) else pin for pin in pins]
    check_replaceable(output)
    standing = stand_up(rig)
    cloud = posed(open_figure(splats, axes), None, 0)
    try:
        bound = bind_splats(
            cloud,
            standing,
            max_splats,
            marked,
            find_accessories=find_accessories,
            upright=axes is not None,
        )
    except MismatchError as error:
        turned = "however they are turned" if axes is None else f"with --axes {axes}"
        raise InkwalkError(
            f"The splats in {splats} do not have the shape of {rig}, {turned}."
            " Choose a rig of the same figure in the same pose, and crop away any scenery."
        ) from error
    write_whole(output, encode_hero(bound.hero))
    return bound
