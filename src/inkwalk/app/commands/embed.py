"""`inkwalk embed`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands.terminal import stderr


def register(app: typer.Typer) -> None:
    app.command()(embed)


def embed(
    hero: Annotated[Path, Argument(help="A hero's GLB, or a book.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="Where the files go.")],
) -> None:
    """Write a hero, a module that shows it in any Three.js scene, and an example page."""
    print(inkwalk.embed(hero, output))
    serve = f"python -m http.server -b 127.0.0.1 -d {shlex.quote(str(output))}"
    stderr.print(f"A browser loads modules only from a server. To see it, run: {serve}")
