"""One way into a book, cut down to what playing it needs, with its endings drawn in advance."""

import gzip
from functools import cache
from pathlib import Path

from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.site_folder import SiteDraft
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.orders import phrase_table
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.pipeline.sharing import slimming
from inkwalk.pipeline.sharing.contents import pages_of, reachable_endings
from inkwalk.schema import Adventure, Book, CastHero, Ending, Page, Premise, World
from inkwalk.schema.site import SiteWay, WayFile
from inkwalk.story.playthrough import best_playthrough


def draw_best(opened: OpenBook, name: str | None) -> tuple[list[Rgb], Ending]:
    """An ending as a perfect playthrough earns it. The book is not changed."""
    return draw_ending(opened, best_playthrough(opened.book.adventure.graph, name))


class Ways:
    """Writes ways in to a site. `pages` are the site's, in order, by their indexes in the book."""

    def __init__(self, folder: Path, book: Book, pages: dict[int, Page], site: SiteDraft) -> None:
        self._folder, self._book, self._pages, self._site = folder, book, pages, site
        self._places = {index: place for place, index in enumerate(pages)}
        self._slimmed = cache(self._slim)  # Ways in often share their hero.

    def write(self, way: Adventure) -> SiteWay:
        opened = OpenBook(self._folder, self._book.model_copy(update={"adventure": way}))
        names: list[str | None] = [*reachable_endings(way)]
        endings = [self._ending(opened, name) for name in names or [None]]
        played = self._played(way)
        first = [
            played.world.lighter or played.world.splats,
            played.world.collider,
            *(figure.file for figure in (played.hero, *played.extras)),
            *(prop.file for prop in played.graph.props.values()),
            *played.between,
        ]
        contents = WayFile(
            adventure=played,
            pages={self._places[i]: self._pages[i] for i in (way.page, *way.ending_pages)},
            endings=endings,
            phrases=self._gzipped("phrases", ".json", phrase_table(self._folder, way)),
            first=[self._site.download(name) for name in dict.fromkeys(first)],
        )
        file = self._gzipped("way", ".json", contents.model_dump_json().encode())
        graph = way.graph
        return SiteWay(
            panel=way.panel,
            title=graph.title,
            opening=graph.opening,
            goal=graph.states[graph.start].goal,
            file=file,
        )

    def _played(self, way: Adventure) -> Adventure:
        """Built up from nothing, so that a field that books gain later is not given away."""
        world, graph = way.world, way.graph.model_copy(deep=True)
        for prop in graph.props.values():
            prop.file = self._copy("prop", prop.file)
        coarse = world.lighter and slimming.slim_coarse_world(self._folder / world.lighter)
        return Adventure(
            page=self._places[way.page],
            panel=way.panel,
            hero=self._figure(way.hero),
            extras=[self._figure(extra) for extra in way.extras],
            world=World(
                splats=self._copy("world", world.splats),
                lighter=self._site.add("coarse", ".spz", coarse) if coarse else None,
                collider=self._copy("collider", world.collider),
                place=world.place,
            ),
            story="",
            graph=graph,
            premise=Premise(names=way.premise.names),
            ending_pages=[self._places[index] for index in way.ending_pages],
            between=[self._copy("between", name) for name in way.between],
        )

    def _figure(self, cast: CastHero) -> CastHero:
        # A drawn figure's cut-out is from the page. A guest's may be someone's photograph.
        file = self._slimmed(cast.file, keep_source=not cast.guest)
        return cast.model_copy(update={"file": file, "made_from": ""})

    def _slim(self, name: str, keep_source: bool) -> str:
        glb = slimming.slim_figure(self._folder / name, keep_source)
        return self._gzipped("figure", ".glb", glb)

    def _ending(self, opened: OpenBook, name: str | None) -> Ending:
        pictures, ending = draw_best(opened, name)
        for record, pixels in zip(pages_of(ending), pictures, strict=True):
            record.file = self._site.add("ending", *slimming.web_picture(Image.fromarray(pixels)))
            record.page = self._places[record.page]
        if ending.played_page is not None:
            ending.played_page = self._places[ending.played_page]
        return ending

    def _copy(self, kind: str, name: str) -> str:
        return self._site.add(kind, Path(name).suffix, (self._folder / name).read_bytes())

    def _gzipped(self, kind: str, suffix: str, content: bytes) -> str:
        return self._site.add(kind, f"{suffix}.gz", gzip.compress(content, 6, mtime=0))
