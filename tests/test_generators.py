"""Heroes from AniGen, TripoSplat and TRELLIS, through Gradio's own client."""

import io
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from api_client import client_of
from PIL import Image
from stand_ins.gradio import APPS, SPOTS, Gradio, dog_files
from stand_ins.serving import DROP, Reply, StandIn
from typer.testing import CliRunner

import inkwalk
from inkwalk import ServiceError, Services
from inkwalk.app.cli import app
from inkwalk.hero import full
from inkwalk.hero.full.reference import load_reference
from inkwalk.pipeline.hero_steps import HeroSteps
from inkwalk.pipeline.hosted_hero import generated_from
from inkwalk.rig.gltf import load_hero
from inkwalk.splats.ply import encode_ply

CUTOUT = np.full((50, 50, 4), 200, np.uint8)
CUTOUT[:10] = (1, 2, 3, 0)


def generated(server, name="triposplat", **terms):
    return generated_from(Services(addresses={name: server.address}, **terms).link(name), CUTOUT)


def failure(server, **terms):
    with pytest.raises(ServiceError) as caught:
        generated(server, **terms)
    return caught.value


@pytest.mark.parametrize("kind", APPS)
def test_each_app_is_called_in_one_session_with_the_figure_alone(kind, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up_0123456789")
    with Gradio(kind) as server:
        made = generated(server, kind.split()[0])
        assert made.content == dog_files()["mesh.glb" if "anigen" in kind else "sample.ply"]
        assert {name for name, _, _ in server.calls} == set(APPS[kind])
        assert len({session for _, _, session in server.calls}) == 1
        sent = np.array(Image.open(io.BytesIO(server.files["prepared.png"])))
        assert set(np.unique(sent)) == {0, 200}
        assert not any("hf_made_up" in str(request.headers) for request in server.requests)
        server.requests.clear()
        assert generated(server, kind.split()[0]) == made
        assert not server.requests


@pytest.mark.parametrize(
    ("path", "mishap", "cause"),
    [
        ("config", Reply({}, 429), "rate_limit"),
        ("queue/join", Reply({}, 503), "fault"),
        ("queue/data", DROP, "dropped"),
        ("queue/data", Reply(b"data: {", headers={"Content-Length": 99}), "dropped"),
        ("file=", Reply(b""), "empty"),
        ("file=", Reply(b"ply\nrubbish"), "invalid"),
    ],
)
def test_a_mishap_is_one_message_and_the_next_try_works(path, mishap, cause, capfd):
    with Gradio("triposplat") as server:
        server.fail(path, mishap)
        error = failure(server)
        assert (error.cause, str(error).split()[0]) == (cause, "TripoSplat")
        assert generated(server).name == "splats.ply"
    assert capfd.readouterr() == ("", "")


def test_the_apps_own_errors_and_another_app_are_told():
    with Gradio("triposplat") as server:
        assert "runs another app" in str(failure(server, name="trellis"))
        server.error = "You have exceeded your GPU quota"
        assert "rate limit (You have exceeded your GPU quota)" in str(failure(server))
        server.error, server.endpoints["generate"] = None, ({"image": None}, ["prepared.png"])
        assert failure(server).cause == "empty"
    with Gradio("anigen") as server:
        server.files["mesh.glb"] = server.files["skeleton.glb"]
        assert "no skeleton" in str(failure(server, name="anigen"))


def test_an_app_cannot_choose_a_file_to_upload_or_another_address(tmp_path):
    (diary := tmp_path / "diary.txt").write_text("Dear diary")
    with Gradio("triposplat") as server, StandIn() as neighbour:
        server.prefix = neighbour.address
        assert "another address" in str(failure(server))
        assert not neighbour.requests
        usual = {"path": str(diary), "url": "diary", "meta": {"_type": "gradio.FileData"}}
        server.prefix = "/gradio_api"
        server.endpoints["generate"] = ({"image": None, "mask": usual}, ["sample.ply"])
        generated(server)
        assert not any(b"Dear diary" in request.body for request in server.requests)


def test_a_generated_hero_takes_the_actions_and_stars_in_a_book(sample_book, tmp_path):
    drawn = load_hero(sample_book / inkwalk.load_book(sample_book).adventure.hero.file)
    Image.fromarray(drawn.cutout).save(tmp_path / "dog.png")
    with Gradio("anigen") as rigger, Gradio("trellis") as dresser:
        command = ["hero", str(tmp_path / "dog.png"), "-o", str(tmp_path / "dog.glb")]
        command += ["--use", "rig=anigen", "--address", f"anigen={rigger.address}"]
        command += ["--use", "appearance=trellis", "--address", f"trellis={dresser.address}"]
        refused = CliRunner().invoke(app, [*command, "--quality", "full"])
        assert "no step rig" in str(refused.exception)
        result = CliRunner().invoke(app, command)
    assert result.exit_code == 0, result.exception
    hero = load_hero(tmp_path / "dog.glb")
    assert hero.body == "quadruped"
    assert {"idle", "walk", "sit"} <= set(hero.clips)
    assert np.allclose(np.median(hero.splats.colours, axis=0), SPOTS, atol=0.02)
    book = shutil.copytree(sample_book, tmp_path / "book")
    assert inkwalk.make(None, book, hero=tmp_path / "dog.glb").adventure.hero.guest


def test_generated_looks_dress_our_own_rig_and_the_page_offers_the_local_step(
    sample_book, tmp_path
):
    drawn = load_hero(sample_book / inkwalk.load_book(sample_book).adventure.hero.file)
    client = client_of(tmp_path)
    with Gradio("triposplat") as server:
        looks = replace(drawn.splats, colours=0 * drawn.splats.colours + np.float32(SPOTS))[::5]
        server.files["sample.ply"] = encode_ply(looks, None)
        settings = {
            "use": {"appearance": "triposplat"},
            "addresses": {"triposplat": server.address},
        }
        assert client.post("/api/services", json=settings).status_code == 200
        moved = client.post("/api/services", json={"addresses": {"marble": server.address}})
        assert "cannot move marble" in moved.json()["detail"]

        def made(key, answer=None):
            heroes = []

            def work(services):
                heroes.append(HeroSteps(None, services).generate(CUTOUT, lambda: drawn))

            with ThreadPoolExecutor() as pool:
                job = pool.submit(client.app.state.jobs.switchboard.run, key, work, lambda: True)
                while not job.done():
                    for question in client.get("/api/services/questions").json():
                        assert question["problem"].startswith("TripoSplat is over its rate limit")
                        client.post(f"/api/services/questions/{question['id']}", json=answer)
                    time.sleep(0.1)
            return heroes

        server.fail("config", Reply({}, 429))
        assert made("a", "stop") == []
        server.fail("config", Reply({}, 429))
        assert made("b", "local")[0] is drawn
        [hero] = made("c")
    assert hero.skeleton.names == drawn.skeleton.names
    assert np.allclose(np.median(hero.splats.colours, axis=0), SPOTS, atol=0.02)


def test_a_full_hero_learns_from_the_generated_reference(monkeypatch):
    # Training from a reference takes minutes, and has tests of its own.
    monkeypatch.setattr(full, "refine", lambda hero, path, *_: (hero, load_reference(path)))
    with Gradio("triposplat") as server:
        services = Services({"reference": "triposplat"}, addresses={"triposplat": server.address})
        steps = HeroSteps(services=services)
        _, reference = steps.refine(None, steps.reference(CUTOUT))
    assert np.allclose(reference.splats.colours, SPOTS, atol=0.01)
    assert replace(steps, services=Services()).reference(CUTOUT) is None
