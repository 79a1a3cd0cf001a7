"""From pictures of a character to its hero file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from inkwalk.comic.load import check_point, load_picture
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.hero.dsmal.file import Dsmal, load_dsmal
from inkwalk.pipeline.hero_steps import (
    HeroListener,
    HeroSteps,
    Preset,
    Sitting,
    check_picture_count,
)
from inkwalk.pipeline.outputs import check_replaceable
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import BodyKind, Point
from inkwalk.schema.studio import Quality
from inkwalk.services import LOCAL, Services
from inkwalk.services.catalogue import HERO_STEPS
from inkwalk.story.naming import checked_name

if TYPE_CHECKING:
    from inkwalk.hero.full import Scores

File = str | PathLike[str]


@dataclass(frozen=True)
class MadeHero:
    hero: Hero
    notes: list[str]
    """What its maker should be told, such as that the picture shows other figures too."""
    scores: "Scores | None"
    """Of a full hero."""


def make_hero(
    pictures: File | Sequence[File],
    output: File,
    *,
    at: Point | None = None,
    body: BodyKind | None = None,
    quality: Quality = "quick",
    name: str | None = None,
    reference: File | None = None,
    preset: Preset = "default",
    coat: bool = True,
    body_model: File | None = None,
    bite: File | None = None,
    services: Services = LOCAL,
    progress: HeroListener | None = None,
) -> MadeHero:
    """Writes a rigged, animated hero, made from one or more pictures of one character.

    `at` is a point on the figure in the first picture's upright pixels. The figure and its `body`
    are guessed unless given. `reference`, `preset` and `coat` steer the training of a full hero.
    `body_model` is a D-SMAL file to use in place of our own dog, and `bite` a fit of it by BITE.
    """
    files = [pictures] if isinstance(pictures, str | PathLike) else pictures
    paths, output, name = [Path(file) for file in files], Path(output), checked_name(name)
    reference = None if reference is None else Path(reference)
    check_picture_count(len(paths))
    _check_options(body, quality, preset, trains=bool(reference or preset != "default" or not coat))
    services.check(HERO_STEPS[quality])
    if reference and services.chosen("reference"):
        raise InkwalkError("A hero has one reference; leave out --reference or --use reference.")
    if quality == "quick" and services.chosen("rig") and (body or body_model):
        raise InkwalkError("AniGen chooses the body itself; leave out --body and --body-model.")
    _check_output(output, reference)
    dsmal = _licensed_model(body_model, bite, body)
    body = "quadruped" if dsmal else body
    first, *more = [load_picture(path) for path in paths]
    check_point(first.size, at, "picture")
    if reference:
        from inkwalk.hero.full.reference import load_reference

        load_reference(reference)  # A bad one is refused before the slow steps.

    steps = HeroSteps(progress, services)
    figures = [steps.find(first, at and (at[0] / first.step, at[1] / first.step), paths[0].name)]
    figures += [steps.find(one, None, path.name) for one, path in zip(more, paths[1:], strict=True)]
    found = [figure.cutout for figure in figures]
    sitting = steps.complete(Sitting(found, body or figures[0].body, first.size, first.step, {}))
    cutouts = sitting.cutouts

    def lift() -> Hero:
        fits = steps.fit(cutouts, sitting.body, sitting.pins)
        return steps.lift(fits, sitting.size, cutouts[0].box, sitting.step, dsmal)

    if quality == "full":
        taught_by = reference or steps.reference(cutouts[0].pixels)
        hero, scores = steps.refine(lift(), taught_by, preset, coat)
    else:
        hero, scores = steps.generate(cutouts[0].pixels, lift), None
    hero = replace(hero, name=name)
    check_replaceable(output)
    write_whole(output, encode_hero(hero))

    notes = [
        f"{path.name} shows several figures, and the most prominent was taken. Crop it for another."
        for path, figure in zip(paths[1:], figures[1:], strict=True)
        if figure.rivals
    ]
    if at is None and figures[0].rivals:
        notes.insert(0, _how_to_choose(paths[0].name, figures[0].rivals, first.step))
    return MadeHero(hero, notes, scores)


def _check_options(body: BodyKind | None, quality: Quality, preset: Preset, trains: bool) -> None:
    for given, kind in ((body or "biped", BodyKind), (quality, Quality), (preset, Preset)):
        if given not in get_args(kind):
            raise InkwalkError(f"{given!r} is unknown; choose {' or '.join(get_args(kind))}.")
    if trains and quality != "full":
        raise InkwalkError(
            "--reference, --preset and --no-coat are for a full hero; add --quality full."
        )


def _licensed_model(file: File | None, bite: File | None, body: BodyKind | None) -> Dsmal | None:
    if file is None:
        if bite is not None:
            raise InkwalkError("A BITE fit needs its model; add --body-model with D-SMAL's file.")
        return None
    if body == "biped":
        raise InkwalkError("D-SMAL has four legs; leave out --body or --body-model.")
    return load_dsmal(Path(file), None if bite is None else Path(bite))


def _check_output(output: Path, reference: Path | None) -> None:
    check_replaceable(output)
    if output.suffix.lower() != ".glb":
        raise InkwalkError(f"A hero is a GLB file; end the name {output.name} with .glb.")
    if reference and reference.resolve() == output.resolve():
        raise InkwalkError(f"{output} is the reference; choose another name for the hero.")


def _how_to_choose(picture: str, rivals: list[Point], step: int) -> str:
    options = " or ".join(f"--at {x * step:.0f},{y * step:.0f}" for x, y in rivals)
    return (
        f"{picture} shows several figures, and the most prominent was taken."
        f" For another, add {options}."
    )
