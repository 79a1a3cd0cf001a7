"""The command line."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands import bind, books, doctor, embed, fit, hero, models, order, publish
from inkwalk.app.commands.terminal import stderr
from inkwalk.errors import InkwalkError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Port = Annotated[int | None, Option(min=0, max=65535, help="8765, or any free port, unless given.")]
NoOpen = Annotated[bool, Option("--no-open", help="Print the address; do not open a browser.")]
Axes = Annotated[
    str | None,
    Option(
        metavar="UP[,FRONT]",
        help="For a splat file that comes out tilted or upside down: its axis that points up and,"
        " if you like, the one that the subject faces. Such as z, -y or y,-z.",
    ),
]


@app.callback(invoke_without_command=True)
def shelf(context: typer.Context, port: Port = None, no_open: NoOpen = False) -> None:
    """Step into a comic page and change its ending. With no command, opens the shelf."""
    if context.invoked_subcommand in (None, "play", "make"):
        # A book's steps run side by side, so a pool that spins while idle takes another's core.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if context.invoked_subcommand is None:
        play(None, port, no_open)


@app.command()
def play(
    thing: Annotated[Path | None, Argument(metavar="[THING]")] = None,
    port: Port = None,
    no_open: NoOpen = False,
    axes: Axes = None,
) -> None:
    """Open the shelf, or a comic, book, model or splat file, in the browser."""
    inkwalk.play(thing, port=port, open_browser=not no_open, axes=axes)


books.register(app)


@app.command()
def render(
    thing: Annotated[Path, Argument(help="A book, a hero, a model or a splat file.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="Where the pictures go.")],
    cameras: Annotated[
        Path | None, Option(metavar="FILE", help="A transforms.json: also draw each of its frames.")
    ] = None,
    action: Annotated[
        str | None, Option(metavar="NAME", help="Also draw this action, as a GIF.")
    ] = None,
    axes: Axes = None,
) -> None:
    """Draw pictures without a browser."""
    with stderr.status("Drawing"):
        paths = inkwalk.render(thing, output, cameras=cameras, action=action, axes=axes)
    print(*paths, sep="\n")


@app.command()
def convert(
    source: Annotated[
        Path, Argument(metavar="IN", help="PLY, .splat, SPZ, SOG or GLB; a hero or a model.")
    ],
    target: Annotated[
        Path, Argument(metavar="OUT", help=".ply, .splat, .spz or .glb; .obj for a model's proxy.")
    ],
    axes: Axes = None,
    action: Annotated[str | None, Option(metavar="NAME", help="The action to pose it in.")] = None,
    at: Annotated[float | None, Option(metavar="SECONDS", help="The moment of the pose.")] = None,
    fps: Annotated[
        float | None, Option(metavar="N", help="Write the whole action as numbered files.")
    ] = None,
    drop_invalid: Annotated[
        bool, Option("--drop-invalid", help="Leave out splats with NaN or infinite numbers.")
    ] = False,
) -> None:
    """Convert splats to another format, or export a pose as plain splats."""
    with stderr.status("Converting"):
        converted = inkwalk.convert(
            source, target, axes=axes, action=action, at=at, fps=fps, drop_invalid=drop_invalid
        )
    for note in converted.notes:
        stderr.print(note)
    print(*converted.paths, sep="\n")


publish.register(app)
hero.register(app)
embed.register(app)
fit.register(app)
bind.register(app)
models.register(app)
order.register(app)
doctor.register(app)


def main() -> None:
    # Imports make a million objects that last. Walking them again and again, and freeing them
    # at the end, would take a sixth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        sys.exit(app(standalone_mode=False))
    except InkwalkError as error:
        _fail(str(error), 1)
    except OSError as error:
        from inkwalk.disk import NO_ROOM, explained

        if error.filename is None and error.errno not in NO_ROOM:
            raise
        _fail(explained(error), 1)
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See `inkwalk --help`.", 2)


def _fail(message: str, status: int) -> None:
    stderr.print(f"inkwalk: {message}")
    sys.exit(status)
