"""`inkwalk publish` and `inkwalk export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands.terminal import stderr

if TYPE_CHECKING:
    from inkwalk.schema.site import ListedPage

SharedBook = Annotated[
    str, Argument(metavar="BOOK", help='A book, or the title of one on the shelf: "Storm Night".')
]
Title = Annotated[
    str | None, Option(metavar="TEXT", help="In place of the comic's name. The book keeps it.")
]
Credits = Annotated[
    str | None, Option(metavar="TEXT", help="Who made it, and on what terms. The book keeps them.")
]


def register(app: typer.Typer) -> None:
    app.command()(publish)
    app.command()(export)


def publish(
    book: SharedBook,
    output: Annotated[
        Path, Option("-o", "--output", metavar="SITE", help="A new folder, or an earlier site.")
    ],
    title: Title = None,
    credits: Credits = None,
    address: Annotated[
        str, Option(metavar="URL", help="Where it will be, so that links to it show a picture.")
    ] = "",
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only list the original pages that it would include.")
    ] = False,
) -> None:
    """Write a book as a website that any plain web host can serve."""

    def list_pages(pages: "list[ListedPage]") -> None:
        print("The site includes this original art. Share it only if you have the right to:")
        for page in pages:
            role = "" if page.is_played else ", where a story ends"
            print(f"  page {page.number + 1} ({page.file}){role}", flush=True)
        if dry_run:
            raise typer.Exit

    title, credits = (None, None) if dry_run else (title, credits)
    index = inkwalk.publish(
        book,
        output,
        title=title,
        credits=credits,
        address=address,
        on_pages=list_pages,
        progress=stderr.print,
    )
    print(index)
    stderr.print(f"Copy all of {output} to a web host. Its page gives the code to embed it.")


def export(
    book: SharedBook,
    output: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            metavar="OUT",
            help=".png for the new page; .pdf or .cbz for the comic with it in place;"
            " .inkwalk for the whole book.",
        ),
    ],
    ending: Annotated[
        str | None,
        Option(
            metavar="NAME|N",
            help="One of the story's, or the Nth played. Usually the last played, or the best.",
        ),
    ] = None,
    comic: Annotated[
        Path | None, Option(metavar="FILE", help="The comic, for the pages that the book lacks.")
    ] = None,
    title: Title = None,
    credits: Credits = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace OUT if it exists.")] = False,
) -> None:
    """Save a book as one file, or its new pages as PNG, PDF or CBZ."""
    with stderr.status("Exporting"):
        paths = inkwalk.export(
            book,
            output,
            ending=ending,
            comic=comic,
            title=title,
            credits=credits,
            overwrite=overwrite,
        )
    print(*paths, sep="\n")
