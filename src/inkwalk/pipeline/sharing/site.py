"""A book as static files that any web host can serve."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from inkwalk.book.site_folder import SiteDraft, drafting_site
from inkwalk.pipeline.opened import read_picture
from inkwalk.pipeline.sharing import slimming
from inkwalk.pipeline.sharing.contents import page_indexes
from inkwalk.pipeline.sharing.ways import Ways
from inkwalk.schema import Book, Page, PageReading, Panel
from inkwalk.schema.site import Site, SitePage

TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
)


def write_site(
    folder: Path, book: Book, site: Path, player: Path, address: str, tell: Callable[[str], None]
) -> None:
    """`player` is the folder of the files that every site has. `tell` hears what is being done."""
    with drafting_site(site) as draft:
        draft.copy_tree(player)
        pages = {index: _page(folder, book.pages[index], draft) for index in page_indexes(book)}
        shown = {index: _shown(page) for index, page in pages.items()}
        ways = Ways(folder, book, pages, draft)
        for count, way in enumerate(book.adventures, 1):
            where = f"page {book.pages[way.page].number + 1}, panel {way.panel + 1}"
            tell(f"Drawing the endings of {where} ({count} of {len(book.adventures)})")
            shown[way.page].ways.append(ways.write(way))

        opening = min(book.adventures, key=lambda way: book.pages[way.page].number)
        printed = book.pages[opening.page]
        preview = slimming.preview(
            _picture(folder, printed), printed.reading.panels[opening.panel].box
        )
        first = next(iter(pages))
        picture = pages[first].file
        if draft.download(picture).size > slimming.GLIMPSE_BYTES:
            picture = draft.add("glimpse", *slimming.glimpse(_picture(folder, book.pages[first])))
        manifest = Site(
            title=book.title,
            direction=printed.reading.direction,
            pages=list(shown.values()),
            engine=draft.download(*draft.matching("player/engine-*.js.gz")),
            engine_style=draft.matching("player/engine-*.css")[0],
            engine_parts=[draft.download(name) for name in draft.matching("player/*.wasm.gz")],
        )
        index = TEMPLATES.get_template("index.html.jinja").render(
            site=manifest.model_dump(),
            credits=book.credits,
            description=opening.graph.opening,
            address=address,
            picture=picture,
            preview=urljoin(address, draft.add("preview", ".jpg", preview)),
            script=draft.matching("player/reader-*.js")[0],
            style=draft.matching("player/reader-*.css")[0],
        )
        draft.commit(index)


def _picture(folder: Path, page: Page) -> Image.Image:
    return Image.fromarray(read_picture(folder, page.file))


def _page(folder: Path, page: Page, draft: SiteDraft) -> Page:
    """With no more of its reading than the frames."""
    if page.file.endswith(".webp"):
        file = draft.add("page", ".webp", (folder / page.file).read_bytes())
    else:
        file = draft.add("page", *slimming.web_picture(_picture(folder, page)))
    read = page.reading
    reading = PageReading(
        size=read.size,
        direction=read.direction,
        panels=[Panel(box=panel.box, polygon=panel.polygon) for panel in read.panels],
        alt_text=read.alt_text,
        number=page.number,
    )
    return Page(file=file, reading=reading, number=page.number)


def _shown(page: Page) -> SitePage:
    reading = page.reading
    return SitePage(
        number=page.number,
        file=page.file,
        size=reading.size,
        alt_text=f"The page as it was drawn. {reading.alt_text}".strip(),
        panels=[panel.box for panel in reading.panels],
        ways=[],
    )
