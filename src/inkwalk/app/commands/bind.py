"""`inkwalk bind`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands.terminal import stderr


def register(app: typer.Typer) -> None:
    app.command()(bind)


def bind(
    splats: Annotated[Path, Argument(help="A splat file, any way up and of any size.")],
    rig: Annotated[Path, Argument(help="A skinned GLB or .gltf of the same figure.")],
    output: Annotated[Path, Option("-o", "--output", metavar="HERO.glb")],
    max_splats: Annotated[
        int | None, Option(help="Unless given, 50,000 or as many as fit in 5 MB.")
    ] = None,
    pin: Annotated[
        list[str] | None,
        Option(
            metavar="JOINT:X,Y,Z,R",
            help="Fix the splats within this ball, in the hero's metres, to one joint. Repeatable.",
        ),
    ] = None,
    accessories: Annotated[
        bool, Option(help="Find hats, glasses and bows, and pin them to the head or neck.")
    ] = True,
    axes: Annotated[
        str | None,
        Option(
            metavar="UP[,FRONT]",
            help="The splat file's axis that points up and the one that the figure faces, such"
            " as -y,z. Searched for unless given.",
        ),
    ] = None,
) -> None:
    """Align loose splats with a rig, and attach them: a hero."""
    with stderr.status("Binding; a first run also compiles"):
        bound = inkwalk.bind(
            splats,
            rig,
            output,
            max_splats=max_splats,
            pins=pin or (),
            find_accessories=accessories,
            axes=axes,
        )
    for note in bound.notes:
        stderr.print(note)
    if bound.floaters:
        stderr.print(f"Left out {bound.floaters:,} floating splats.")
    for found in bound.accessories:
        stderr.print(f"Pinned an accessory, within {found}")
    hero = bound.hero
    print(
        f"Made {output}: a {hero.body} of {len(hero.splats):,} splats,"
        f" {len(hero.skeleton.names)} joints and {len(hero.clips)} clips."
    )
