"""All that a story can ask of the player, in the yard with a shed and two extras."""

import math
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from browser.alone import serving, step_in_again, step_in_alone
from browser.driver import ground_distance
from browser.yard import companion, make_yard, yard_place, yard_splats
from playwright.sync_api import expect

from inkwalk.schema import Block, Emitter, Mood, Thing, Weather
from inkwalk.schema.stagecraft import Sound
from inkwalk.splats.spz import encode_spz
from inkwalk.story.stagecraft import lit, sheltered

SHED = Block(middle=(-2.5, 1.2, -3.5), size=(3, 2.4, 2), yaw=0.5)
BUSH = Thing(kind="plant", position=(1, 0, -5), radius=0.4, height=2)
WOLF, LAMB, WOODS = (0, 0, -2.5), (-3, 0, 0), (-8, 0, -8)
FENCE_Z = 3
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def fable(tmp_path_factory):
    folder, place = tmp_path_factory.mktemp("fable") / "book", yard_place()
    place.shelters = [SHED]
    place.things = [BUSH] + [
        Thing(kind="animal", position=at, radius=0.4, height=0.6, character=index, lifted=True)
        for index, at in enumerate([WOLF, LAMB])
    ]
    script = Path(__file__).with_name("fable.toml")
    return folder, make_yard(folder, companion(), script=script, place=place)


@pytest.fixture
def driver(page, fable):
    page.set_viewport_size({"width": 360, "height": 240})
    with serving(fable[0]) as url:
        yield step_in_alone(page, url)


def where(state, character):
    return state["extras"][str(character)]["position"]


def test_a_story_is_played_through_with_a_choice_extras_and_a_barrier(page, driver):
    driver.enter()
    page.keyboard.press("h")
    expect(page.get_by_text(f"Ask {MARKUP}.")).to_be_visible()
    expect(page.get_by_text("<b>Fable</b>")).to_be_visible()
    assert page.locator(".iw-game img, .iw-game b").count() == 0
    driver.advance(26)
    expect(page.get_by_text("Wave your arms.")).to_be_visible()

    # The wolf is straight ahead, and cannot be walked through.
    page.keyboard.down("w")
    for _ in range(8):
        state = driver.state
        assert ground_distance(state["reader"]["position"], where(state, 0)) > 0.38
        driver.advance(0.2)
    page.keyboard.up("w")

    # Nothing passes the fence while it stands.
    driver.walk_to((0, 0, 2))
    driver.look(yaw=0, pitch=0)
    driver.hold("w", 1.5)
    page.keyboard.press("q")
    driver.advance(4)
    driver.press("Try the gate")
    driver.advance(2)
    expect(page.get_by_text("Not without the lamb.")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("It rattles")
    state = driver.state
    assert state["state"] == "start"
    for position in (state["reader"]["position"], state["hero"]["position"], state["toy"]):
        assert position[2] < FENCE_Z

    driver.approach("pelt")
    assert driver.offer("pelt")["key"] != driver.offer("shoo")["key"]
    assert driver.scene["grip"] == "cup"
    driver.take_step("pelt")
    driver.wait_until(lambda state: ground_distance(where(state, 0), WOODS) < 0.5)
    assert driver.scene["grip"] is None

    driver.take_step("fetch")
    driver.advance(1)
    driver.draw()
    grip = page.evaluate("inkwalk.hero().grip")
    assert driver.scene["props"]["bell"]["centre"] == pytest.approx(grip, abs=0.01)
    expect(page.get_by_text(f"Got it, says {MARKUP}.")).to_be_visible()

    driver.take_step("calm")
    assert driver.scene["flying"] == ["hearts"]
    driver.finish_quest()
    driver.advance(6)
    state = driver.leave()
    assert where(state, 1)[2] > FENCE_Z - 0.5
    assert ground_distance(where(state, 1), state["reader"]["position"]) < 3
    expect(page.get_by_role("status")).to_have_text("Safe")


def test_progress_is_resumed_until_it_is_given_up_or_the_story_changes(page, driver, fable):
    driver.enter(mouse=False)
    driver.take_step("shoo")
    driver.advance(8)
    left = driver.leave()
    expect(page.get_by_role("status")).to_have_text("Lost")

    resumed = step_in_again(page).state
    for field in ("state", "deeds", "reader", "extras"):
        assert resumed[field] == left[field]
    driver.enter(mouse=False)
    page.keyboard.press("n")
    assert driver.state["state"] == left["state"]
    page.keyboard.press("n")
    again = driver.state
    assert (again["state"], again["deeds"], tuple(where(again, 0))) == ("start", [], WOLF)

    driver.take_step("shoo")
    assert page.evaluate("localStorage.length") == 1
    changed = fable[1].model_copy(deep=True)
    changed.adventure.graph.spots["patch"].reach += 1
    page.route("**/book.json", lambda route: route.fulfill(body=changed.model_dump_json()))
    page.reload()
    assert step_in_again(page).state["state"] == "start"


def read(page, what):
    """Splats' centres, opacities and colours, but for those that the frame left out."""
    rows = page.evaluate(f"inkwalk.{what}().map((row) => row.slice(0, 7)).join(';')")
    table = np.array([row.split(",") for row in rows.split(";")], np.float32)
    return table[:, :3], table[:, 3], table[:, 4:]


def test_the_mood_is_pythons_and_only_moves_and_flashes_if_motion_is_welcome(page, driver, fable):
    graph = fable[1].adventure.graph
    driver.enter(mouse=False)
    driver.wait_until(lambda _: driver.scene["strikes"])
    assert driver.scene["flash"] == 0
    driver.draw()
    still, opacities, colours = read(page, "worldSplats")
    seen, plain = opacities > 0, yard_splats()
    assert sheltered(still[seen], [SHED]).sum() > 50
    assert still[seen] == pytest.approx(plain.means[seen], abs=0.002)
    expected = lit(replace(plain, means=still), graph.states["start"].mood, [SHED])
    assert np.abs(colours - expected.colours)[seen].max() < 0.012
    driver.advance(1)
    expect(page.get_by_role("log")).to_contain_text("Thunder rolls")

    page.emulate_media(reduced_motion="no-preference")
    driver.wait_until(lambda _: driver.scene["flash"] > 0.1)
    driver.draw()
    swayed, opacities, _ = read(page, "worldSplats")
    moved = np.linalg.norm(swayed - still, axis=1) * (seen & (opacities > 0))
    from_bush = np.linalg.norm((still - BUSH.position)[:, ::2], axis=1)
    assert moved[from_bush < BUSH.radius].max() > 0.01
    assert moved[(from_bush > 2) | (still[:, 1] < 0.01)].max() < 0.001
    drops, opacities, _ = read(page, "fallSplats")
    # Rings on the ground are drawn nearer to the eye than they lie, so only what is higher counts.
    falling = drops[(opacities > 0.01) & (drops[:, 1] > 0.2)]
    assert len(falling) > 3000
    assert sheltered(falling, [SHED]).max() < 1


def test_every_sound_is_heard_and_ends_and_the_mute_key_is_kept(page, driver):
    def hear(seconds=2, mood=None, **options):
        options |= {"seconds": seconds, "mood": mood and mood.model_dump(mode="json")}
        return page.evaluate("options => inkwalk.hear(options)", options)

    for sound in get_args(Sound):
        seconds = 7 if sound == "thunder" else 2.2
        heard = hear(seconds, sound=sound)
        assert 0.03 < heard["peak"] < 0.5, sound
        assert 0.1 < heard["lasts"] < seconds - 0.05, sound
    on_the_left = hear(1, sound="bark", position=(2, 0, 0))
    assert on_the_left["left"] > 2 * on_the_left["right"]

    rain = Mood(weather=Weather(rain=1))
    assert hear(mood=rain, sheltered=True)["hertz"] < 0.7 * hear(mood=rain)["hertz"]
    fire = Mood(emitters=[Emitter(effect="fire", position=(0, 0, 1))])
    for mood in (rain, fire, Mood(weather=Weather(wind=(6, 0)))):
        assert hear(mood=mood)["left"] > 0.004
    assert hear(mood=Mood())["peak"] == hear(mood=rain, sound="bark", muted=True)["peak"] == 0

    driver.enter(mouse=False)
    page.keyboard.press("m")
    driver.leave()
    step_in_again(page).enter(mouse=False)
    expect(page.get_by_role("button", name="sound on")).to_be_visible()


def test_a_machine_that_cannot_keep_up_moves_in_the_lighter_world(page, fable):
    folder, book = fable[0], fable[1].model_copy(deep=True)
    whole = yard_splats()
    (folder / "lighter.spz").write_bytes(encode_spz(whole[::4]))
    book.adventure.world.lighter = "lighter.spz"
    page.set_viewport_size({"width": 360, "height": 240})
    with serving(folder, book) as url:
        driver = step_in_alone(page, url)
        driver.enter(mouse=False)
        # A clock that runs fast makes every frame seem slow.
        page.evaluate("void (performance.now = () => 1000 * Date.now())")
        for _ in range(30):
            driver.hold("ArrowLeft", 0.1)
            page.evaluate("inkwalk.drawMoving()")
            if driver.scene["splats"] < len(whole):
                break
        assert driver.scene["splats"] == math.ceil(len(whole) / 4)
        driver.draw()
        assert driver.scene["splats"] == len(whole)


def test_there_is_no_cut_where_one_part_of_the_way_in_or_out_meets_the_next(page, driver):
    def picture_once(condition):
        page.evaluate(f"""() => {{
            const holds = ({{ zoomed, leapt, dissolved, opened }}) => {condition};
            for (let ticks = 0; ticks < 1200 && !holds(inkwalk.scene().passage); ticks++) {{
                inkwalk.advance(1 / 60);
            }}
        }}""")
        return np.asarray(driver.picture(hud=False), int)

    def changed_share(before, after):
        return (np.abs(picture_once(before) - picture_once(after)).max(axis=2) > 48).mean()

    page.emulate_media(reduced_motion="no-preference")
    picture_once("leapt === 1")
    driver.advance(0.3)
    assert changed_share("leapt === 1", "dissolved > 0") < 0.003
    assert changed_share("dissolved > 0.99", "opened > 0") < 0.01
    driver.enter(mouse=False)
    page.keyboard.press("b")
    assert changed_share("opened < 0.0005", "dissolved < 1") < 0.01
    assert changed_share("dissolved < 0.02", "zoomed < 1") < 0.01
