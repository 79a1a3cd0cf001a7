"""`inkwalk fit`, with its progress bar."""

import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from inkwalk.app.commands.terminal import stderr
from inkwalk.options import FIT_SECONDS, Binding

LOG_SECONDS = 10
"""How often a line is printed where there is no terminal to draw the bar in."""


def register(app: typer.Typer) -> None:
    app.command()(fit)


def fit(
    views: Annotated[Path, Argument(help="A NeRF, nerfstudio or COLMAP folder, or its JSON file.")],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="A .ply, .spz, .splat or .glb file.")
    ],
    seconds: Annotated[
        float | None, Option(help=f"Training time: {FIT_SECONDS:.0f} unless --steps is given.")
    ] = None,
    steps: Annotated[int | None, Option(help="Stop after this many steps.")] = None,
    max_splats: Annotated[int | None, Option(help="Chosen from the time unless given.")] = None,
    binding: Annotated[
        Binding, Option(help="shell and faces bind splats to a proxy, which a .glb keeps.")
    ] = "free",
) -> None:
    """Train splats on posed pictures. After Ctrl-C, the same command goes on from there."""
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    from inkwalk.fit.settings import FitProgress
    from inkwalk.pipeline import fit as fitting

    checkpoint = fitting.checkpoint_of(output)
    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}"),
    )
    logged_at = None
    with Progress(
        *columns,
        console=stderr,
        transient=True,
        refresh_per_second=4,
        disable=not stderr.is_terminal,
    ) as bar:
        task = bar.add_task("Starting; a first run also compiles", total=1)

        def show(now: FitProgress) -> None:
            nonlocal logged_at
            line = f"{now.psnr:.1f} dB PSNR, {now.splats:,} splats, step {now.steps:,}"
            bar.update(task, completed=now.share, description=line)
            if logged_at is None and now.steps > 1:
                stderr.print(f"Going on from {checkpoint}.")
            if logged_at is None or time.monotonic() - logged_at > LOG_SECONDS:
                logged_at = time.monotonic()
                if not stderr.is_terminal:
                    stderr.print(f"{now.share:4.0%} {line}")

        try:
            fitted = fitting.fit_splats(
                views,
                output,
                seconds=seconds,
                steps=steps,
                max_splats=max_splats,
                binding=binding,
                progress=show,
            )
        except KeyboardInterrupt:
            if logged_at is not None:
                stderr.print(
                    f"Stopped. {output} holds the best so far;"
                    f" the same command goes on from {checkpoint}."
                )
            raise
    for note in fitted.notes:
        stderr.print(note)
    scores = f"{fitted.train_psnr:.2f} dB on training views"
    if fitted.test_psnr is not None:
        scores += f", {fitted.test_psnr:.2f} dB on test views"
    print(
        f"Made {output}: {fitted.splats:,} splats,"
        f" {fitted.steps:,} steps in {fitted.seconds:.1f} s; PSNR {scores}."
    )
