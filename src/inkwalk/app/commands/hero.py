"""`inkwalk hero`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands import hosted
from inkwalk.app.commands.terminal import parse_point, showing_steps, stderr
from inkwalk.options import USUAL_CAP, BodyKind, Quality

FULL = "With --quality full"
DSMAL = "If you hold the D-SMAL model"


def register(app: typer.Typer) -> None:
    app.command()(hero)


def hero(
    pictures: Annotated[
        list[Path],
        Argument(
            metavar="PICTURE...",
            help="Photos, drawings or comic pages of one character. The first gives its pose.",
        ),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="HERO.glb", help="The file to write.")
    ],
    at: Annotated[
        str | None, Option(metavar="X,Y", help="A pixel on the figure, in the first picture.")
    ] = None,
    body: Annotated[BodyKind | None, Option(help="Guessed unless given.")] = None,
    quality: Annotated[Quality, Option(help="A full hero trains for some minutes.")] = "quick",
    name: Annotated[str | None, Option(metavar="TEXT", help="What books call it.")] = None,
    reference: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Splats or a textured mesh to learn from.", rich_help_panel=FULL
        ),
    ] = None,
    preset: Annotated[
        Literal["default", "paper"],
        Option(help="paper takes the published 40,000 steps.", rich_help_panel=FULL),
    ] = "default",
    no_coat: Annotated[
        bool, Option("--no-coat", help="Leave out the coat pass.", rich_help_panel=FULL)
    ] = False,
    body_model: Annotated[
        Path | None,
        Option(metavar="FILE.pkl", help="Use it in place of our own dog.", rich_help_panel=DSMAL),
    ] = None,
    bite: Annotated[
        Path | None,
        Option(metavar="FIT.obj", help="Take the shape from a BITE fit.", rich_help_panel=DSMAL),
    ] = None,
    use: hosted.Use = None,
    address: hosted.Address = None,
    model: hosted.ModelName = None,
    cap: hosted.Cap = USUAL_CAP,
    yes: hosted.Yes = False,
    pay_again: hosted.PayAgain = False,
) -> None:
    """Make a rigged, animated character from a picture."""
    from inkwalk.services.catalogue import HERO_STEPS

    point = parse_point(at, "--at")
    services = hosted.chosen_services(HERO_STEPS[quality], use, address, model, cap, yes, pay_again)
    with showing_steps("Opening the picture") as progress:
        made = inkwalk.make_hero(
            pictures,
            output,
            at=point,
            body=body,
            quality=quality,
            name=name,
            reference=reference,
            preset=preset,
            coat=not no_coat,
            body_model=body_model,
            bite=bite,
            services=services,
            progress=progress,
        )
    for note in made.notes:
        stderr.print(note)
    facts = f"a {made.hero.body} of {len(made.hero.splats):,} splats, {len(made.hero.clips)} clips"
    if made.scores:
        facts += f"; PSNR {made.scores.validation_psnr:.2f} dB on validation views"
    print(f"Made {output}: {facts}.")
