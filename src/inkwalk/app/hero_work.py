"""Makes what a hero on the shelf still lacks, and stores each step's result as it comes."""

from collections.abc import Iterator
from contextlib import contextmanager

from inkwalk.app.hero_edits import next_take
from inkwalk.app.hero_shelf import HeroShelf
from inkwalk.app.making import CancelledError
from inkwalk.pipeline.hero_steps import HeroListener, HeroSteps, NoFigureError, joints_of
from inkwalk.rig.gltf import encode_hero
from inkwalk.schema.studio import Cut, HeroProject, Quality


class HeroWork:
    """The work on one take. It stops as soon as it finds that the take has been changed."""

    def __init__(self, shelf: HeroShelf, hero_id: str, listener: HeroListener) -> None:
        self._shelf, self._id, self._steps = shelf, hero_id, HeroSteps(listener)
        self._take = shelf.project(hero_id).take

    def finish(self, quality: Quality) -> None:
        for index, likeness in enumerate(self._take.pictures):
            if likeness.cut is None and likeness.problem is None:
                self._find(index)
        if self._take.file is None:
            self._lift()
        if self._take.file is not None and quality == "full" and self._take.quality != "full":
            self._refine()

    def _find(self, index: int) -> None:
        likeness = self._take.pictures[index]
        picture = self._shelf.picture(self._id, likeness)
        try:
            figure = self._steps.find(picture, likeness.at, "this picture")
        except NoFigureError as error:
            with self._storing() as project:
                project.take.pictures[index].problem = str(error)
            return
        with self._storing() as project:
            file = self._shelf.write_png(self._id, "cutout", figure.cutout.pixels)
            found = project.take.pictures[index]
            found.cut, found.rivals = Cut(file=file, box=figure.cutout.box), figure.rivals
            project.take.body = project.take.body or figure.body

    def _lift(self) -> None:
        from inkwalk.comic.cutout import Cutout

        first, body = self._take.pictures[0], self._take.body
        if first.cut is None or body is None:
            return
        cuts = [likeness.cut for likeness in self._take.pictures if likeness.cut]
        cutouts = [Cutout(self._shelf.pixels(self._id, cut.file), cut.box) for cut in cuts]
        fits = self._steps.fit(cutouts, body, self._take.pins)
        with self._storing() as project:
            project.take.joints = joints_of(fits[0], cutouts[0])
        glb = encode_hero(self._steps.lift(fits, first.original_size, first.cut.box, first.step))
        with self._storing() as project:
            project.take.file = self._shelf.write(self._id, "hero", ".glb", glb)

    def _refine(self) -> None:
        hero, _ = self._steps.refine(self._shelf.hero(self._id))
        glb = encode_hero(hero)
        with self._storing() as project:
            take = next_take(project)
            take.joints, take.quality = self._take.joints, "full"
            take.file = self._shelf.write(self._id, "hero", ".glb", glb)

    @contextmanager
    def _storing(self) -> Iterator[HeroProject]:
        with self._shelf.changing(self._id) as project:
            if project.take != self._take:
                raise CancelledError
            yield project
            self._take = project.take
