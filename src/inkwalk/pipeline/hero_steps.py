"""The steps from pictures to a hero, which the command and the web page share.

Each imports what it needs as it runs: the models take seconds to import.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from inkwalk.arrays import Rgba
from inkwalk.comic.load import Picture
from inkwalk.errors import InkwalkError
from inkwalk.rig.hero import Hero
from inkwalk.schema import BodyKind, Box, Point
from inkwalk.schema.progress import HeroProgress, HeroStep
from inkwalk.schema.studio import PlacedJoint
from inkwalk.services import LOCAL, Services
from inkwalk.services.received import read_received

if TYPE_CHECKING:
    from inkwalk.comic.cutout import Cutout
    from inkwalk.hero.dsmal.file import Dsmal
    from inkwalk.hero.fitting.fitted import Fit
    from inkwalk.hero.full import Scores
    from inkwalk.hero.full.editors import Editor
    from inkwalk.pipeline.hero_figure import Figure
    from inkwalk.services.gradio_3d import Generated

HeroListener = Callable[[HeroProgress], None]
"""Raising from a listener stops the work, and leaves nothing behind."""
Preset = Literal["default", "paper"]

MOST_PICTURES = 6
LABELS: dict[HeroStep, str] = {
    "figure": "Cutting out the figure",
    "complete": "Painting the figure whole",
    "fit": "Finding its bones",
    "lift": "Standing it up",
    "generate": "Waiting for the 3D generator",
    "refine": "Refining it from every side",
}


class NoFigureError(InkwalkError):
    """The picture shows nobody, or nobody where it was pointed at."""


@dataclass(frozen=True)
class Sitting:
    """What a hero is made from. The first picture, of `size`, was reduced `step` times."""

    cutouts: Sequence["Cutout"]
    body: BodyKind
    size: tuple[int, int]
    step: int
    pins: Mapping[str, Point]


@dataclass(frozen=True)
class HeroSteps:
    """Points are in the pixels of `Picture.pixels`."""

    listener: HeroListener | None = None
    services: Services = LOCAL

    def find(self, picture: Picture, at: Point | None, name: str) -> "Figure":
        with self._step("figure"):
            from inkwalk.pipeline.hero_figure import find_figure

            figure = find_figure(picture, at)
            if figure is None:
                raise _no_figure(name, at, picture.step)
            return figure

    def complete(self, sitting: Sitting) -> Sitting:
        """With the first figure painted whole and standing, if a service is chosen for that."""
        if (link := self.services.chosen("portrait")) is None:
            return sitting
        from inkwalk.pipeline.hero_figure import Figure
        from inkwalk.pipeline.retouched_hero import completed

        with self._step("complete"):
            first, *more = sitting.cutouts
            picture, whole = completed(link, Figure(first, sitting.body, []), sitting.body)
            return Sitting([whole.cutout, *more], sitting.body, picture.size, picture.step, {})

    def fit(
        self, cutouts: Sequence["Cutout"], body: BodyKind, pins: Mapping[str, Point]
    ) -> list["Fit"]:
        """One body, laid over each cut-out. `pins` hold joints to points of the first picture."""
        with self._step("fit"):
            from inkwalk.hero.fit import fit_together

            inside = {joint: cutouts[0].from_page(at) for joint, at in pins.items()}
            return fit_together([cutout.pixels for cutout in cutouts], body, inside)

    def lift(
        self,
        fits: Sequence["Fit"],
        size: tuple[int, int],
        box: Box,
        step: int,
        dsmal: "Dsmal | None" = None,
    ) -> Hero:
        """`box` is the first cut-out's, in its picture of `size` reduced `step` times."""
        with self._step("lift"):
            from inkwalk.hero.lift import lift_fits

            x, y, width, height = (step * length for length in box)
            return placed(lift_fits(fits, dsmal), size, (x, y, width, height))

    def generate(self, cutout: Rgba, lift: Callable[[], Hero]) -> Hero:
        """A quick hero with the chosen generators' rig and looks. `lift` makes our own."""
        rigger, dresser = self.services.chosen("rig"), self.services.chosen("appearance")
        if not (rigger or dresser):
            return lift()
        from inkwalk.pipeline.hosted_hero import dressed, generated_from, on_generated_rig

        with self._step("generate"):
            looks = (dresser, generated_from(dresser, cutout)) if dresser else None
            if rigger:
                return on_generated_rig(rigger, looks, cutout)
        hero = lift()
        return dressed(hero, *looks, cutout) if looks else hero

    def reference(self, cutout: Rgba) -> "Generated | None":
        """For a full hero, from the chosen generator."""
        if (link := self.services.chosen("reference")) is None:
            return None
        from inkwalk.pipeline.hosted_hero import generated_from

        with self._step("generate"):
            return generated_from(link, cutout)

    def refine(
        self,
        hero: Hero,
        reference: "Path | Generated | None" = None,
        preset: Preset = "default",
        coat: bool = True,
    ) -> tuple[Hero, "Scores"]:
        if not isinstance(reference, Path | None):
            content, name = reference.content, reference.name
            return read_received(content, name, lambda path: self.refine(hero, path, preset, coat))
        with self._step("refine"):
            from inkwalk.hero.full import refine

            editor: bool | Editor = coat
            if coat and (link := self.services.chosen("coat")):
                from inkwalk.pipeline.retouched_hero import hosted_editor

                editor = hosted_editor(link, hero)
            return refine(
                hero, reference, preset, editor, lambda share: self._send("refine", False, share)
            )

    @contextmanager
    def _step(self, step: HeroStep) -> Iterator[None]:
        self._send(step, done=False)
        yield
        self._send(step, done=True)

    def _send(self, step: HeroStep, done: bool, share: float | None = None) -> None:
        if self.listener:
            self.listener(HeroProgress(step=step, done=done, label=LABELS[step], share=share))


def _no_figure(name: str, at: Point | None, step: int) -> NoFigureError:
    if at is None:
        return NoFigureError(
            f"No animal, person or character was found in {name}."
            " Choose a picture that shows one clearly, or point at it."
        )
    x, y = (round(value * step) for value in at)
    return NoFigureError(f"No figure is at {x},{y} in {name}. Choose a point on its body.")


def placed(hero: Hero, picture_size: tuple[int, int], box: Box) -> Hero:
    """The hero, knowing where in its picture its cut-out lay."""
    return replace(hero, source=hero.source and hero.source.placed(picture_size, box))


def joints_of(fit: "Fit", cutout: "Cutout") -> list[PlacedJoint]:
    """The fitted skeleton, over the picture that the cut-out is from."""
    from inkwalk.hero.lift import sculpted_joints

    return [
        PlacedJoint(name=name, parent=parent, at=cutout.to_page(pixel))
        for name, (parent, pixel) in sculpted_joints(fit).items()
    ]


def check_picture_count(count: int) -> None:
    if not 1 <= count <= MOST_PICTURES:
        raise InkwalkError(f"A hero is made of 1 to {MOST_PICTURES} pictures; keep the best ones.")
