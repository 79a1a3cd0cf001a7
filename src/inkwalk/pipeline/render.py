"""Pictures of a book, a hero, a model or splats, drawn without a browser."""

import re
from os import PathLike
from pathlib import Path

from inkwalk.book.zipped import is_packed
from inkwalk.errors import InkwalkError
from inkwalk.hero.sheet import hero_inspection
from inkwalk.pipeline.camera_pictures import cameras_by_file, save_camera_pictures
from inkwalk.pipeline.contact_sheet import contact_sheet, in_rows
from inkwalk.pipeline.figure_views import PER_ROW, action_views, film, orbit_views
from inkwalk.pipeline.figures import Figure, open_figure, posed
from inkwalk.pipeline.outputs import check_writable
from inkwalk.pipeline.pictures import check_our_picture, save_gif, save_png
from inkwalk.rig.hero import Hero
from inkwalk.rig.source_picture import draw_source
from inkwalk.splats import sog


def render(
    thing: str | PathLike[str],
    folder: str | PathLike[str],
    *,
    cameras: str | PathLike[str] | None = None,
    action: str | None = None,
    axes: str | None = None,
) -> list[Path]:
    """Draws a book, a hero, a model or any splat file into `folder`; returns the files.

    There is always `sheet.png`. A book also gives `panel.png`, `around.png` and `ending.png`.
    A hero made from a picture gives `source.png`, which lies exactly over that picture.
    `cameras`, such as a transforms.json, adds an RGBA picture for each frame, and `action` a GIF.
    """
    thing, folder = Path(thing), Path(folder)
    if not thing.exists():
        raise InkwalkError(f"There is nothing at {thing}; name a book, a model or a splat file.")
    check_writable(folder)
    if _is_book(thing):
        if cameras is not None or axes is not None:
            raise InkwalkError(
                f"--cameras and --axes are for splat files; {thing} is a folder or a book."
            )
        return _render_book(thing, folder, action)

    figure = open_figure(thing, axes)
    sheet = folder / "sheet.png"
    check_our_picture(sheet)
    laid_over = folder / "source.png"
    if isinstance(figure, Hero) and figure.source:
        check_our_picture(laid_over)
    source = None if isinstance(figure, Hero) else figure.world_from_source
    by_file = {} if cameras is None else cameras_by_file(Path(cameras), source, folder)
    for path in by_file:
        check_our_picture(path)
    extras = [] if action is None else [_save_film(figure, action, folder)]

    at_rest = posed(figure, None, 0)
    rows = [save_camera_pictures(at_rest, by_file)] if by_file else []
    if isinstance(figure, Hero):
        rows += in_rows(hero_inspection(figure), PER_ROW)
        if figure.source:
            save_png(draw_source(figure, figure.source), laid_over)
            extras.append(laid_over)
    elif by_file:
        rows += orbit_views(at_rest, count=PER_ROW)
    else:
        rows += orbit_views(at_rest) + action_views(figure)
    save_png(contact_sheet(rows), sheet)
    return [*by_file, *extras, sheet]


def _is_book(thing: Path) -> bool:
    return not (thing / sog.INDEX).is_file() if thing.is_dir() else is_packed(thing)


def _render_book(book: Path, folder: Path, action: str | None) -> list[Path]:
    # Stories and worlds are slow to import, and splat files need neither.
    from inkwalk.book.packed import book_folder
    from inkwalk.pipeline.book_pictures import BOOK_PICTURES, book_pictures
    from inkwalk.pipeline.opened import OpenBook

    paths = {name: folder / f"{name}.png" for name in BOOK_PICTURES}
    with book_folder(book) as unpacked:
        opened = OpenBook(unpacked)
        for path in paths.values():
            check_our_picture(path)
        extras = [] if action is None else [_save_film(opened.hero, action, folder)]
        for name, picture in book_pictures(opened).items():
            save_png(picture, paths[name])
    return [*extras, *paths.values()]


def _save_film(figure: Figure, action: str, folder: Path) -> Path:
    posed(figure, action, 0)  # Raises, with the choices, if there is no such action.
    path = folder / (re.sub(r"[^\w-]", "_", action) + ".gif")
    check_our_picture(path)
    save_gif(*film(figure, action), path)
    return path
