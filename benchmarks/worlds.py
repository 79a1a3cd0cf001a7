"""Scores the worlds of the books that `benchmarks/make.py` left in OUT.

    python benchmarks/worlds.py OUT

SSIM compares the panel with `panel.png` outside the boxes of balloons and characters; "shifted" is
the bare world's, from a camera moved half a pixel sideways, and "both ways" half a pixel down too.
A pixel is uncovered if it is under 98% opaque; their share is taken over the six faces of a cube at
each of 20 seeded walkable spots.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.metrics import structural_similarity

from inkwalk.arrays import Mask, Rgb
from inkwalk.ink.frame import measure_frame, rule_frame
from inkwalk.pipeline.opened import OpenBook
from inkwalk.schema import Place
from inkwalk.splats import Camera, Gaussians, load_splats, render
from inkwalk.world.walking import free_spots

SPOTS = 20
FACE = (256, 256)
OPAQUE = 250 / 255
COLUMNS = (
    "page",
    "kind",
    "SSIM",
    "shifted",
    "both ways",
    "uncovered %",
    "lighter %",
    "m²",
    "splats",
    "MB",
)


def uncovered(splats: Gaussians, place: Place) -> float:
    spots = np.random.default_rng(0).choice(free_spots(place.walk_map), SPOTS)
    eyes = np.insert(spots, 1, place.camera.eye_height, axis=1)
    faces = np.concatenate([np.eye(3), -np.eye(3)])
    cameras = [Camera.looking_at(eye, eye + face, FACE, 90) for eye in eyes for face in faces]
    return float(np.mean([(render(splats, camera).alpha < OPAQUE).mean() for camera in cameras]))


def scenery_of(opened: OpenBook) -> Mask:
    scenery = np.ones(opened.page.shape[:2], bool)
    appearances = [a for character in opened.reading.characters for a in character.appearances]
    for x, y, width, height in (found.box for found in [*appearances, *opened.reading.balloons]):
        scenery[y : y + height, x : x + width] = False
    return scenery


def shifted_view(opened: OpenBook, down: float) -> Rgb:
    adventure = opened.book.adventure
    place = adventure.world.place
    camera = Camera.of_panel(place.camera)
    camera = replace(camera, principal=(camera.principal[0] + 0.5, camera.principal[1] + down))
    frame = measure_frame(opened.page, opened.reading.panels[adventure.panel])
    return rule_frame(render(opened.world, camera).over(place.palette.paper), frame)


def similarities(opened: OpenBook, panel: Path) -> list[float]:
    x, y, width, height = opened.reading.panels[opened.book.adventure.panel].box
    window = np.s_[y : y + height, x : x + width]
    judged, printed = scenery_of(opened)[window], opened.page[window]
    return [
        structural_similarity(printed, view, channel_axis=2, full=True)[1][judged].mean()
        for view in (
            np.array(Image.open(panel)),
            shifted_view(opened, 0),
            shifted_view(opened, 0.5),
        )
    ]


def score(folder: Path) -> list[str]:
    opened = OpenBook(folder / "book")
    world = opened.book.adventure.world
    lighter = load_splats(opened.folder / world.lighter) if world.lighter else opened.world
    return [
        folder.name,
        world.place.kind,
        *(f"{one:.3f}" for one in similarities(opened, folder / "panel.png")),
        *(f"{100 * uncovered(level, world.place):.3f}" for level in (opened.world, lighter)),
        f"{len(free_spots(world.place.walk_map)) * world.place.walk_map.cell**2:.0f}",
        f"{len(opened.world):,}",
        f"{(opened.folder / world.splats).stat().st_size / 1e6:.1f}",
    ]


def main(out: Path) -> None:
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    for book in sorted(out.glob("*/book")):
        print("| " + " | ".join(score(book.parent)) + " |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
