"""Measures heroes in the running player: their feet, their changes of action, fetch, and frames.

python -m benchmarks.player HERO.glb... [--book FOLDER] [--every N] [--throws N] [--no-frames]
"""

import argparse
import io
import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from inkwalk.rig.gltf import load_hero
from inkwalk.splats import Gaussians, concatenate, discs
from inkwalk.splats.spz import encode_spz

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from browser.alone import browsing, serving, step_in_alone  # noqa: E402
from browser.conftest import CLAIM_A_GPU  # noqa: E402
from browser.driver import Driver  # noqa: E402
from browser.yard import HALF_WIDTH, make_yard  # noqa: E402
from running_server import running_server  # noqa: E402

HILL = {"x": 2.5, "z": -4.6, "radius": 3.6}
WORLD_SPLATS = 500_000
WINDOW = {"width": 1440, "height": 960}
SMALL_WINDOW = {"width": 720, "height": 480}
AT_ONCE = 2
FRAMES = 3
QUICK_FRAMES = 30
PACED_FRAME_COUNT = 120
WARMING_THROWS = (15, 15, 1.5)
"""Seconds after each throw. JavaScript is compiled as it runs; the last throw is measured."""

# The milliseconds until a frame's pixels can be read.
TIMER = """
window.timed = async (frame) => {
    const gl = document.querySelector("canvas").getContext("webgl2");
    const wait = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    wait();
    const start = performance.now();
    void frame();
    await new Promise((wake) => setTimeout(wake));
    wait();
    return performance.now() - start;
};
"""
OUR_FRAME = "timed(() => (inkwalk.advance(1 / 60), inkwalk.drawMoving()))"
# The main thread does all its usual work, but the slow software GPU is spared the splats.
UNDRAWN_FRAMES = f"""async (count) => {{
    WebGL2RenderingContext.prototype.drawElementsInstanced = () => {{}};
    for (let i = 0; i < count; i++) await {OUR_FRAME};
}}"""
# With no drawing at all, frames come at the display's rate, as on a GPU that keeps up.
PACED_FRAMES = """async (count) => {
    for (const call of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"]) {
        WebGL2RenderingContext.prototype[call] = () => {};
    }
    for (let i = 0; i < count; i++) {
        await new Promise(requestAnimationFrame);
        inkwalk.advance(1 / 60);
        await inkwalk.drawMoving();
    }
}"""
BARE_PAGE = """<script type="importmap">{"imports": {"three": "./three/build/three.module.js",
"three/addons/": "./three/examples/jsm/"}}</script><script type="module">
import * as THREE from "three";
import { SparkRenderer, SplatMesh } from "./@sparkjsdev/spark/dist/spark.module.js";
const renderer = new THREE.WebGLRenderer({ antialias: false });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(56, innerWidth / innerHeight, 0.06, 5000);
const [spark, mesh] = [new SparkRenderer({ renderer }), new SplatMesh({ url: "all.spz" })];
const scene = new THREE.Scene().add(spark, await mesh.initialized);
window.frame = ({ eye, pitch }) => {
    camera.position.set(...eye);
    camera.rotation.x = pitch;
    renderer.render(scene, camera);
};
window.isSorted = () => spark.activeSplats > 0 && !spark.sorting;
</script>"""


@contextmanager
def opened(thing: Path, script: str = "") -> Iterator[Page]:
    with (
        browsing() as browser,
        tempfile.TemporaryDirectory() as shelf,
        running_server(shelf, thing) as url,
        browser.new_context(viewport=WINDOW, reduced_motion="reduce") as context,
    ):
        context.set_default_timeout(900_000)
        context.add_init_script(TIMER + script)
        page = context.new_page()
        page.goto(url.replace("#", "?stepped#"))
        yield page


def step_in(page: Page) -> Driver:
    page.get_by_role("button", name="Step in").click()
    driver = Driver(page)
    driver.wait_until_loaded()
    driver.wait_until(lambda state: state["phase"] == "playing")
    return driver


def worst(name: str, figure: dict[str, Any]) -> str:
    return f"  {name}: {figure['value']:.2%} of body length ({figure['during']})"


def report_body(got: dict[str, Any]) -> None:
    print(worst("drift", got["drift"]), worst("depth", got["depth"]), sep="\n")
    print(f"  stretch: {got['stretch']['value']:.1%} of a leg ({got['stretch']['during']})")


def report_throws(page: Page, probe: str, count: int, start: dict[str, float]) -> None:
    got = page.evaluate(f"options => {probe}.throws(options)", {"from": start, "count": count})
    print(
        f"  {count} throws: {got['fetched']} fetched, {got['caught']} caught in the air, "
        f"{got['lost']} out of reach, {got['lostInReach']} left in reach, {got['stuck']} stuck, "
        f"{got['throughWalls']} steps through walls; the longest took {got['seconds']:.0f} s\n"
        f"  toy to grip: {100 * got['heldGap']:.2f} cm while held, "
        f"{100 * got['touchGap']:.1f} cm as the mouth begins to close"
    )
    report_body(got)
    print(*got["failures"], sep="\n", end="\n" if got["failures"] else "")


def report_motion(page: Page, every: int) -> None:
    run = "options => playground.interruptions(options)"
    got = page.evaluate(run, {"around": HILL, "every": every})
    cut = page.evaluate(run, {"around": HILL, "actions": ["walk", "sit"], "hardCut": True})
    print(
        f"  {got['pairs']} pairs of actions: {got['jumps']} with a jump "
        f"({cut['jumps']} of {cut['pairs']} with hard cuts); "
        f"the longest way to an action took {got['longestWait']:.1f} s"
    )
    jumps = [f"  {each['value']:.2f} lengths a second: {each['during']}" for each in got["jolts"]]
    report_body(got)
    print(*jumps[: got["jumps"]], sep="\n", end="\n" if got["jumps"] else "")


def meadow() -> Gaussians:
    random = np.random.default_rng(0)
    x, z = random.uniform(-HALF_WIDTH, HALF_WIDTH, (2, WORLD_SPLATS))
    greens = random.uniform((0.3, 0.5, 0.2), (0.5, 0.8, 0.4), (WORLD_SPLATS, 3))
    return discs(np.c_[x, 0 * x, z], np.array([0, 1.0, 0]), 0.02, greens)


def report_frames(path: Path) -> None:
    """Both are drawn as on a GPU: instanced, with every splat, and sorted behind the frames."""
    hero, world = load_hero(path), meadow()
    with tempfile.TemporaryDirectory() as folder:
        make_yard(Path(folder) / "book", hero, world)
        with opened(Path(folder) / "book", CLAIM_A_GPU) as page:
            driver = step_in(page)
            driver.draw()
            whole = statistics.median(page.evaluate(OUR_FRAME) for _ in range(FRAMES))
            state = driver.state
            for seconds in WARMING_THROWS:
                page.keyboard.press("q")
                driver.advance(seconds)
            main = main_thread_milliseconds(page)
            placed = replace(hero.splats, means=hero.splats.means + state["hero"]["position"])
            bare = bare_frames(page, concatenate([world, placed]), state)
    size = f"{WINDOW['width']}x{WINDOW['height']}"
    print(
        f"{len(hero.splats):,} splats in a world of {len(world):,}, at {size}\n"
        f"  main thread, during fetch: {main:.1f} ms a frame\n"
        f"  whole frame: {whole:.0f} ms, {whole / bare:.2f} times bare Spark's {bare:.0f} ms"
    )


def report_book_frames(folder: Path) -> None:
    """The main thread in a book's own world, with its weather and extras, and a hand in view."""
    with browsing() as browser, serving(folder) as url:
        page = browser.new_page(viewport=SMALL_WINDOW)
        page.add_init_script(TIMER + CLAIM_A_GPU)
        driver = step_in_alone(page, url)
        driver.enter(mouse=False)
        for seconds in WARMING_THROWS:
            page.keyboard.press("q")
            driver.advance(seconds)
        page.keyboard.press("q")
        waiting = main_thread_milliseconds(page)
        paced = main_thread_milliseconds(page, PACED_FRAMES, PACED_FRAME_COUNT)
    print(f"{folder}: main thread, during fetch: {waiting:.1f} ms; at 60 Hz, {paced:.1f} ms")


def main_thread_milliseconds(
    page: Page, frames: str = UNDRAWN_FRAMES, count: int = QUICK_FRAMES
) -> float:
    """The thread's own CPU time for all its tasks, the sort's included, over many frames."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    totals = []
    for _ in ("to warm up", "to measure"):
        page.evaluate(frames, count)
        metrics = session.send("Performance.getMetrics")["metrics"]
        totals += [each["value"] for each in metrics if each["name"] == "TaskDuration"]
    return float(1000 * (totals[1] - totals[0]) / count)


def bare_frames(page: Page, splats: Gaussians, view: dict[str, Any]) -> float:
    """Spark as it comes, on a page that the browser is handed from here."""
    base = page.url.partition("?")[0] + "bare/"
    modules = ROOT / "player" / "node_modules"
    page.route(f"{base}**", lambda r: r.fulfill(path=modules / r.request.url.removeprefix(base)))
    page.route(f"{base}all.spz", lambda route: route.fulfill(body=encode_spz(splats)))
    page.route(base, lambda route: route.fulfill(body=BARE_PAGE, content_type="text/html"))
    page.goto(base)
    page.wait_for_function("'frame' in window", polling=100)
    page.evaluate("view => frame(view)", view)
    page.wait_for_function("isSorted()", polling=100)
    run = "view => timed(() => frame(view))"
    return float(statistics.median(page.evaluate(run, view) for _ in range(FRAMES)))


def measure(thing: Path, every: int, throws: int) -> str:
    """A hero is tried in the playground, and a book's hero in its world."""
    with redirect_stdout(io.StringIO()) as text, opened(thing) as page:
        print(thing.name)
        if thing.is_dir():
            step_in(page)
            report_throws(page, "inkwalk", throws, {"x": 0, "z": 0})
        else:
            page.get_by_role("button", name="Reset view").wait_for()
            report_throws(page, "playground", throws, {"x": 0.5, "z": 2})
            report_motion(page, every)
    return text.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heroes", type=Path, nargs="+")
    parser.add_argument("--book", type=Path, action="append", default=[], help="also throw there")
    parser.add_argument("--every", type=int, default=1, help="try one pair of actions in this many")
    parser.add_argument("--throws", type=int, default=200)
    parser.add_argument("--no-frames", action="store_true")
    options = parser.parse_args()
    report = partial(measure, every=options.every, throws=options.throws)
    with ProcessPoolExecutor(AT_ONCE) as pool:
        for text in pool.map(report, [*options.heroes, *options.book]):
            print(text, end="", flush=True)
    if not options.no_frames:
        report_frames(options.heroes[0])
        for folder in options.book:
            report_book_frames(folder)


if __name__ == "__main__":
    main()
