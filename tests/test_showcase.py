"""Storm Night: the book that ships, and the code that makes it."""

import numpy as np
import pytest
from PIL import Image

import inkwalk
from inkwalk.book.store import is_as_written, load_book
from inkwalk.hero.lift import lift_hero
from inkwalk.pipeline.choices import best_view
from inkwalk.rig.clip import move_points
from inkwalk.rig.skinning import bones_at, move_splats
from inkwalk.showcase import shipped_books
from inkwalk.showcase.biscuit.dog import make_biscuit
from inkwalk.showcase.scenery import plan
from inkwalk.showcase.scenery.clearing import paint_clearing
from inkwalk.showcase.storm_night import FRAMES, STORY
from inkwalk.splats import Camera, load_splats, render
from inkwalk.story.stagecraft import sheltered

[FOLDER] = shipped_books()
LIVELY = ("walk", "run", "sit", "dig", "shake_off", "roll_over")


@pytest.fixture(scope="module")
def book():
    return load_book(FOLDER)


def finery_of(hero):
    """Which splats are lenses, petals and bow, told by colours that his fur lacks."""
    red, green, blue = hero.splats.colours.T
    painted = ~hero.outline_normals.any(axis=1)
    return {
        "glasses": painted & (blue - green > 0.15) & (red > green) & (blue < 0.65) & (blue > red),
        "flowers": painted & (red > 0.8) & (green > 0.55) & (blue < 0.4),
        "bow": painted & (blue - red > 0.4),
    }


def drift(hero, chosen, joint, action):
    """How far a typical one of some splats strays from where a joint alone would carry it."""
    bones = bones_at(hero, action, hero.clips[action].contact)
    carried = move_points(bones[hero.skeleton.names.index(joint)], hero.splats.means[chosen])
    return np.median(np.linalg.norm(move_splats(hero, bones)[0].means[chosen] - carried, axis=1))


def test_the_shipped_book_is_whole_small_and_made_from_todays_story(book):
    assert all(is_as_written(FOLDER, book, name) for name in book.files)
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) <= 10_000_000
    assert (FOLDER / book.adventure.story).read_bytes() == STORY.read_bytes()
    graph = book.adventure.graph
    assert list(graph.endings) == ["warm", "cold", "outside"]
    assert len(graph.page) == len(book.pages[0].reading.panels) >= 6


def test_the_story_stands_where_the_set_does(book):
    graph, place = book.adventure.graph, book.adventure.world.place
    [door] = graph.states[graph.start].barriers
    assert door.middle[::2] == pytest.approx(plan.CABIN.position[::2], abs=0.02)
    assert graph.spots["toadstools"].position[::2] == pytest.approx(plan.BURIED_KEY)
    spots = np.float32([graph.spots[name].position for name in ("hearth", "door", "toadstools")])
    assert sheltered(spots, place.shelters).tolist() == [1, 1, 0]


def test_the_shipped_world_is_closed_from_every_side(book):
    splats = load_splats(FOLDER / book.adventure.world.splats)
    for eye in ([0, 1.2, 0], [-7, 1.2, -3], [8, 1.2, -7], plan.to_world(plan.CABIN, (0, 1.2, -2))):
        for way in (*np.eye(3), *-np.eye(3)):
            frame = render(splats, Camera.looking_at(eye, eye + way, (128, 128), 90))
            assert (frame.alpha < 0.85).mean() < 0.002, (eye, way)


def test_the_shipped_world_looks_as_the_code_paints_it_though_thinned_and_rounded(book):
    whole, shipped = paint_clearing(), load_splats(FOLDER / book.adventure.world.splats)
    assert len(shipped) < 0.85 * len(whole)
    for eye in ((0, 1.2, -1), (7, 1.2, -2), (2.6, 1.2, -10.5)):
        camera = Camera.looking_at(eye, (4, 1.5, -12), (640, 400))
        before, after = (render(splats, camera).colour for splats in (whole, shipped))
        assert np.abs(after - before).mean() < 0.02


def test_biscuits_finery_is_pinned_through_every_action():
    biscuit = make_biscuit()
    for piece, chosen in finery_of(biscuit).items():
        assert chosen.sum() > 200, piece
        joint = "neck" if piece == "bow" else "head"
        assert max(drift(biscuit, chosen, joint, action) for action in biscuit.clips) < 0.001


def test_the_page_as_a_plain_image_gives_its_panels_and_biscuit_in_his_finery(book, tmp_path):
    page = Image.open(FOLDER / book.pages[0].file).convert("RGB")
    page.save(tmp_path / "upload.png", compress_level=1)
    [reading] = inkwalk.read(tmp_path / "upload.png").pages
    assert np.abs(np.subtract([panel.box for panel in reading.panels], FRAMES)).max() <= 6

    found, drawn = reading.characters[reading.hero], book.pages[0].reading.characters[0]
    assert found.body == "quadruped"
    assert len(found.appearances) >= 5
    for seen in found.appearances:
        x, y, width, height = drawn.appearances[seen.panel].box
        middle = np.add(seen.box[:2], np.divide(seen.box[2:], 2))
        assert x < middle[0] < x + width
        assert y < middle[1] < y + height

    view = best_view(np.array(page), reading, found, 0)
    lifted = lift_hero(view.cutout, view.body)
    finery, size = finery_of(lifted), np.ptp(lifted.mesh.vertices[:, 1])
    assert all(chosen.sum() > 100 for chosen in finery.values())
    heights = {piece: np.median(lifted.splats.means[chosen, 1]) for piece, chosen in finery.items()}
    assert heights["flowers"] > heights["glasses"] > heights["bow"]
    for action in LIVELY:
        assert drift(lifted, finery["glasses"], "head", action) < 0.02 * size
        assert drift(lifted, finery["flowers"], "head", action) < 0.03 * size
        # The bow is paint where his throat meets his chest, and slides when he curls up to roll.
        slide = 0.15 if action == "roll_over" else 0.05
        drifts = [drift(lifted, finery["bow"], joint, action) for joint in ("neck", "chest")]
        assert min(drifts) < slide * size
