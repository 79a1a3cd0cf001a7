"""Makes what a hero on the shelf still lacks, and stores each step's result as it comes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from inkwalk.app.hero_edits import next_take
from inkwalk.app.hero_shelf import HeroShelf
from inkwalk.app.making import CancelledError
from inkwalk.pipeline.hero_steps import HeroSteps, NoFigureError, Sitting, joints_of
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema.studio import Cut, HeroProject, Quality


class HeroWork:
    """The work on one take. It stops as soon as it finds that the take has been changed."""

    def __init__(self, shelf: HeroShelf, hero_id: str, steps: HeroSteps) -> None:
        self._shelf, self._id, self._steps = shelf, hero_id, steps
        self._take = shelf.project(hero_id).take

    def finish(self, quality: Quality) -> None:
        for index, likeness in enumerate(self._take.pictures):
            if likeness.cut is None and likeness.problem is None:
                self._find(index)
        if (sitting := self._sitting()) is None:
            return
        if self._take.file is None:
            self._lift(sitting)
        if quality == "full" and self._take.quality != "full":
            self._refine(sitting)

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

    def _sitting(self) -> Sitting | None:
        from inkwalk.comic.cutout import Cutout

        first, body = self._take.pictures[0], self._take.body
        if first.cut is None or body is None:
            return None
        cuts = [likeness.cut for likeness in self._take.pictures if likeness.cut]
        cutouts = [Cutout(self._shelf.pixels(self._id, cut.file), cut.box) for cut in cuts]
        sitting = Sitting(cutouts, body, first.original_size, first.step, self._take.pins)
        return self._steps.complete(sitting)

    def _lift(self, sitting: Sitting) -> None:
        hero = self._steps.generate(sitting.cutouts[0].pixels, partial(self._own_hero, sitting))
        glb = encode_hero(hero)
        with self._storing() as project:
            project.take.file = self._shelf.write(self._id, "hero", ".glb", glb)

    def _own_hero(self, sitting: Sitting) -> Hero:
        fits = self._steps.fit(sitting.cutouts, sitting.body, sitting.pins)
        # A painted figure's joints would not lie over the picture that the page shows.
        if not self._steps.services.chosen("portrait"):
            with self._storing() as project:
                project.take.joints = joints_of(fits[0], sitting.cutouts[0])
        return self._steps.lift(fits, sitting.size, sitting.cutouts[0].box, sitting.step)

    def _refine(self, sitting: Sitting) -> None:
        quick = self._shelf.hero(self._id)
        reference = self._steps.reference(sitting.cutouts[0].pixels)
        # Training needs our own body, which a generator's hero does not have.
        hero, _ = self._steps.refine(quick if quick.source else self._own_hero(sitting), reference)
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
