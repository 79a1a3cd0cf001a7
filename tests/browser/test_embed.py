"""The hero module and its example page, as `inkwalk embed` writes them."""

import base64
import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import inkwalk
from inkwalk.app.cli import app
from inkwalk.rig.gltf import load_hero
from inkwalk.showcase import shipped_books

# The page's own loop is run a frame at a time, as software GL cannot keep up with it.
HOLD_FRAMES = """
    let [next, now] = [undefined, 0];
    window.requestAnimationFrame = (callback) => { next = callback; };
    window.pass = (seconds, heroes = [hero]) => {
        for (let i = 0; i < 10 * seconds; i++) for (const one of heroes) one.update(0.1);
    };
    window.picture = async (view) => {
        const spark = scene.children.find((child) => "activeSplats" in child);
        const sorted = async () => {
            while (spark.sorting) await new Promise((wake) => setTimeout(wake, 10));
        };
        await sorted();
        await spark.update({ scene, camera: view ?? camera });
        await sorted();
        if (view) renderer.render(scene, view);
        else next(now = performance.now());
        return renderer.domElement.toDataURL();
    };
"""
TWO_MORE = """async () => {
    const THREE = await import("three");
    const { Hero } = await import("inkwalk-hero");
    const bytes = await (await fetch("hero.glb")).arrayBuffer();
    window.others = [await Hero.load(bytes), await Hero.load(bytes)];
    const [carried, walker] = others;
    const cart = new THREE.Group().add(carried);
    cart.position.x = -1.2;
    cart.rotation.y = Math.PI / 2;
    cart.scale.setScalar(0.5);
    walker.position.set(1.2, 0, -1);
    walker.rootMotion = true;
    scene.add(cart, walker);
    const jumps = [carried.play("jump"), carried.play("jump")];
    walker.play("walk");
    pass(4, others);
    const actions = [hero, ...others].map(({ action }) => action);
    const done = await Promise.all(jumps);
    carried.play("run");
    pass(2, [carried]);
    window.plan = new THREE.OrthographicCamera(-1.8, 1.8, 1.2, -1.2, 0.1, 30);
    plan.position.set(0, 0.5, 20);
    plan.updateMatrixWorld();
    const ray = new THREE.Raycaster(new THREE.Vector3(-1.2, 5, 0), new THREE.Vector3(0, -1, 0));
    scene.updateMatrixWorld();
    return {
        actions, done, speed: carried.speed, carried: carried.position.toArray(),
        walker: walker.position.toArray(), isHit: ray.intersectObject(cart).length > 0,
    };
}"""
HEAD_TURN = """async (x) => {
    const THREE = await import("three");
    hero.rotation.y = Math.PI;
    hero.gazeAt(new THREE.Vector3(x, 0.5, -2));
    pass(2);
    const { skeleton } = hero.children.find((child) => child.isSkinnedMesh);
    const facing = skeleton.getBoneByName("head").getWorldDirection(new THREE.Vector3());
    hero.rotation.y = 0;
    return facing.x;
}"""


@pytest.fixture
def url(tmp_path):
    [book] = shipped_books()
    assert CliRunner().invoke(app, ["embed", str(book), "-o", str(tmp_path / "kit")]).exit_code == 0
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/kit/"
        server.shutdown()


def picture(page, view="undefined"):
    encoded = page.evaluate(f"picture({view})").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"), int)


def fur(pixels):
    """The sky is blue and the grass green, in sun or shadow."""
    return pixels[..., 0] >= pixels[..., 1]


def test_the_example_shows_heroes_that_act_look_and_leave(page, url, tmp_path):
    complaints = []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.add_init_script(HOLD_FRAMES)
    page.set_viewport_size({"width": 360, "height": 240})
    page.goto(url)
    page.wait_for_function("window.hero", polling=50)
    page.evaluate("pass(3)")
    sitting = fur(picture(page))
    page.get_by_label("Action").select_option("lie_down")
    page.evaluate("pass(4)")
    lying = fur(picture(page))
    assert min(sitting.mean(), lying.mean()) > 0.03
    assert lying.any(axis=1).argmax() > sitting.any(axis=1).argmax() + 15
    assert page.evaluate(HEAD_TURN, 2) < -0.4 < 0.4 < page.evaluate(HEAD_TURN, -2)

    textures = page.evaluate("renderer.info.memory.textures")
    state = page.evaluate(TWO_MORE)
    assert state["actions"] == ["lie_down", "idle", "walk"]
    assert state["done"] == [False, True]
    assert state["carried"] == [0, 0, 0]
    assert state["speed"] > 1
    assert state["walker"][2] > -0.5
    assert state["isHit"]
    three = picture(page, "plan")
    Image.fromarray(three.astype(np.uint8)).save(tmp_path / "three.png")
    assert all(third.sum() > 100 for third in np.split(fur(three), 3, axis=1))

    page.evaluate("others.forEach((other) => other.dispose())")
    left, middle, right = np.split(fur(picture(page, "plan")), 3, axis=1)
    assert (left.any(), middle.any(), right.any()) == (False, True, False)
    assert page.evaluate("renderer.info.memory.textures") <= textures + 2
    with pytest.raises(Exception, match=r'cannot "fly". It can: .*sit'):
        page.evaluate("hero.play('fly')")
    assert not complaints


def test_an_edited_page_is_kept_and_what_is_no_hero_is_refused(tmp_path):
    [book] = shipped_books()
    page = inkwalk.embed(book, tmp_path)
    page.write_text("mine")
    assert inkwalk.embed(tmp_path / "hero.glb", tmp_path).read_text() == "mine"
    assert "class Hero" in (tmp_path / "inkwalk-hero/inkwalk-hero.d.ts").read_text()
    with pytest.raises(inkwalk.InkwalkError):
        inkwalk.embed(page, tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_no_picture_goes_with_the_hero_and_no_other_hero_is_replaced(sample_book, tmp_path):
    [packed] = inkwalk.export(sample_book, tmp_path / "book.inkwalk")
    copy = inkwalk.embed(packed, tmp_path / "page").with_name("hero.glb")
    assert load_hero(next(sample_book.glob("hero-*.glb"))).cutout is not None
    assert load_hero(copy).cutout is None
    before = copy.read_bytes()
    inkwalk.embed(sample_book, copy.parent)
    with pytest.raises(inkwalk.InkwalkError, match="another hero"):
        inkwalk.embed("Storm Night", copy.parent)
    assert copy.read_bytes() == before
