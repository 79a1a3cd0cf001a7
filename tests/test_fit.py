import json
import signal
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import inkwalk
from inkwalk.fit import clock, stepper
from inkwalk.fit.load import load_views
from inkwalk.fit.recipe import Recipe
from inkwalk.fit.scores import mean_psnr
from inkwalk.fit.settings import Settings
from inkwalk.fit.trainer import Trainer
from inkwalk.pipeline.fit import checkpoint_of
from inkwalk.rig.model_file import load_model
from inkwalk.splats import Camera, concatenate, discs, load_splats, render, unit
from inkwalk.splats.drawing import Drawing

Z_UP_FROM_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])


def ball(centre, radius, count):
    normals = unit(np.random.default_rng(0).normal(size=(count, 3)))
    colours = 0.5 + 0.45 * np.sin(normals * 5 + centre)
    return discs(normals * radius + centre, normals, 4 * radius / count**0.5, colours)


def write_views(folder, room=False, metre=1.0, backdrop=None, offset=0.0):
    """A small ball on a large one, in NeRF's layout. In a room, no pixel is transparent."""
    scene = concatenate(
        [
            ball((0, 0, 0), 0.7, 4000),
            ball((0, 0.9, 0), 0.35, 2000),
            *[ball((0, 0, 0), 7, 8000)] * room,
        ]
    )
    rng = np.random.default_rng(1)
    for split, count in (("train", 24), ("test", 3)):
        (folder / split).mkdir(parents=True)
        frames = []
        for index in range(count):
            around = rng.uniform(-0.7, 0.7) if room else rng.uniform(-np.pi, np.pi)
            eye = 4 * unit(np.array([np.sin(around), rng.uniform(-0.3, 0.7), np.cos(around)]))
            camera = Camera.looking_at(eye, (0, 0.2, 0), (64, 64), 40)
            frame = render(scene, camera)
            picture = frame.over(backdrop or 0) if room or backdrop else frame.rgba()
            Image.fromarray(picture).save(folder / split / f"r_{index}.png")
            pose = Z_UP_FROM_Y_UP @ camera.world_from_camera
            pose[:3, 3] = pose[:3, 3] * metre + offset
            frames.append({"file_path": f"./{split}/r_{index}", "transform_matrix": pose.tolist()})
        description = {"camera_angle_x": np.radians(40), "frames": frames}
        (folder / f"transforms_{split}.json").write_text(json.dumps(description))
    return folder


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    return write_views(tmp_path_factory.mktemp("views"))


def test_a_fit_is_upright_keeps_its_budget_and_lines_up_with_its_cameras(views, tmp_path):
    reports = []
    fitted = inkwalk.fit_splats(
        views, tmp_path / "a.ply", steps=600, max_splats=3000, progress=reports.append
    )
    splats = load_splats(tmp_path / "a.ply")
    assert [report.steps for report in reports] == list(range(1, 601))
    assert reports[0].splats < len(splats) <= max(report.splats for report in reports) <= 3000
    assert fitted.test_psnr > 32
    assert splats.harmonics.shape[1] == 15
    assert np.quantile(splats.means, 0.99, axis=0).argmax() == 1
    assert not checkpoint_of(tmp_path / "a.ply").exists()

    inkwalk.render(tmp_path / "a.ply", tmp_path / "drawn", cameras=views / "transforms_test.json")
    drawn, wanted = (
        np.array(Image.open(f / "r_1.png"), float) for f in (tmp_path / "drawn", views / "test")
    )
    assert np.abs(drawn - wanted)[wanted[..., 3] > 250].mean() < 5
    assert np.abs(drawn - wanted)[..., 3].mean() < 3


@pytest.mark.parametrize(("room", "metre"), [(True, 1.0), (False, 1e-3), (False, 1e3)])
def test_the_defaults_serve_unmasked_scenes_and_any_unit(tmp_path, room, metre):
    fitted = inkwalk.fit_splats(
        write_views(tmp_path, room, metre),
        tmp_path / "a.spz" if room else tmp_path / "a.ply",
        steps=500,
        max_splats=3000,
    )
    assert fitted.test_psnr > 28


@pytest.mark.parametrize(
    ("binding", "least_psnr", "most_outside"), [("shell", 30, 1.0), ("faces", 25, 1e-3)]
)
def test_bound_splats_stay_at_home(views, tmp_path, binding, least_psnr, most_outside):
    inkwalk.fit_splats(views, tmp_path / "a.glb", steps=1000, max_splats=4000, binding=binding)
    shell = load_model(tmp_path / "a.glb").shell
    assert mean_psnr(shell.in_world(), load_views(views).test) > least_psnr
    corners = np.pad(
        shell.proxy.uvs[shell.proxy.faces[shell.homes]], ((0, 0), (0, 0), (0, 1)), constant_values=1
    )
    places = np.column_stack([shell.splats.means[:, :2], np.ones(len(corners))])
    shares = np.linalg.solve(corners.mT.astype(float), places[..., None])[..., 0]
    assert np.quantile(-shares.min(axis=1), 0.99) < most_outside
    assert (
        np.quantile(np.abs(shell.splats.means[:, 2]), 0.9) * shell.proxy.height < 0.2 * most_outside
    )


@pytest.mark.parametrize("backdrop", [(255, 255, 255), (0, 0, 0)])
def test_a_plain_backdrop_is_kept_far_from_the_object(tmp_path, backdrop):
    folder = write_views(tmp_path, backdrop=backdrop)
    inkwalk.fit_splats(folder, tmp_path / "a.ply", steps=500, max_splats=3000)
    splats, tests = load_splats(tmp_path / "a.ply"), load_views(folder).test
    assert len(splats) <= 3000
    assert mean_psnr(splats, tests) > 31
    assert render(splats, tests[0].camera).alpha.min() > 0.99
    distances = np.linalg.norm(splats.means, axis=1)
    assert ((distances < 1.6) | (distances > 30)).mean() > 0.99


@pytest.mark.parametrize(
    ("name", "metre", "binding"), [("a.glb", 1.0, "shell"), ("a.spz", 300.0, "free")]
)
def test_a_file_that_cannot_hold_the_backdrop_says_so(tmp_path, name, metre, binding):
    folder = write_views(tmp_path, metre=metre, backdrop=(255, 255, 255))
    fitted = inkwalk.fit_splats(
        folder, tmp_path / name, steps=400, max_splats=2000, binding=binding
    )
    assert any("backdrop is left out" in note for note in fitted.notes)
    assert fitted.test_psnr > 26


def test_a_scene_has_no_hole_just_beyond_its_pictures(tmp_path):
    folder = write_views(tmp_path, room=True)
    inkwalk.fit_splats(folder, tmp_path / "a.ply", steps=100, max_splats=1000)
    camera = load_views(folder).test[0].camera
    wider = replace(camera, focal=camera.focal / 2)
    assert render(load_splats(tmp_path / "a.ply"), wider).alpha.min() > 0.9


def test_a_scene_far_from_the_origin_trains_unless_no_file_could_hold_it(tmp_path):
    job = {"output": tmp_path / "a.ply", "steps": 500, "max_splats": 3000}
    assert inkwalk.fit_splats(write_views(tmp_path / "far", offset=5e4), **job).test_psnr > 31
    with pytest.raises(inkwalk.InkwalkError, match="from the origin"):
        inkwalk.fit_splats(write_views(tmp_path / "surveyed", offset=4e6), **job)


def test_the_smallest_budget_still_gets_a_proxy(views, tmp_path):
    inkwalk.fit_splats(views, tmp_path / "a.glb", steps=60, max_splats=100, binding="shell")
    assert 0 < len(load_model(tmp_path / "a.glb").shell.splats) <= 100


def test_test_frames_have_no_part_in_the_result(views, tmp_path):
    spoiled = write_views(tmp_path / "spoiled")
    for path in (spoiled / "test").iterdir():
        Image.new("RGBA", (64, 64), "red").save(path)
    for name, folder in (("a.ply", views), ("b.ply", spoiled)):
        inkwalk.fit_splats(folder, tmp_path / name, steps=80, max_splats=500)
    assert (tmp_path / "a.ply").read_bytes() == (tmp_path / "b.ply").read_bytes()


def stop_at(step):
    def listen(report):
        if report.steps == step:
            raise KeyboardInterrupt

    return listen


@pytest.mark.parametrize(("binding", "step"), [("free", 300), ("shell", 10), ("shell", 300)])
def test_an_interrupted_fit_keeps_its_best_and_goes_on(views, tmp_path, binding, step):
    output, job = tmp_path / "a.glb", {"steps": 600, "max_splats": 2000, "binding": binding}
    with pytest.raises(KeyboardInterrupt):
        inkwalk.fit_splats(views, output, **job, progress=stop_at(step))
    so_far = mean_psnr(load_splats(output), load_views(views).test)
    reports = []
    fitted = inkwalk.fit_splats(views, output, **job, progress=reports.append)
    assert (reports[0].steps, fitted.steps) == (step + 1, 600)
    assert 14 < so_far < fitted.test_psnr


def test_ctrl_c_in_the_command_leaves_both_files(views, tmp_path):
    command = [
        sys.executable,
        "-m",
        "inkwalk",
        "fit",
        views,
        "-o",
        tmp_path / "a.ply",
        "--seconds",
        "600",
        "--max-splats",
        "500",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert "PSNR" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert "best so far" in run.stderr.read()
    assert run.returncode == 130
    assert len(load_splats(tmp_path / "a.ply"))
    assert checkpoint_of(tmp_path / "a.ply").exists()


def test_seconds_end_the_run_before_the_steps_do(views, tmp_path):
    assert inkwalk.fit_splats(views, tmp_path / "a.ply", seconds=0.5, steps=10**9).steps < 10**9


@pytest.mark.parametrize(("seconds", "last_side"), [(1.0, 22), (None, 64)])
def test_large_pictures_stay_coarse_when_time_is_short(views, monkeypatch, seconds, last_side):
    sides = []

    def drawing(splats, camera):
        sides.append(camera.size[0])
        return Drawing(splats, camera)

    monkeypatch.setattr(stepper, "Drawing", drawing)
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: 0.01 * len(sides)))
    recipe = Recipe(coarsest_pixels=256, large_pixels=1000)
    list(Trainer(load_views(views), Settings(seconds, 100, 500), recipe=recipe).run())
    assert (sides[0], sides[-1]) == (16, last_side)


def test_a_foreign_or_broken_checkpoint_is_refused_and_kept(views, tmp_path):
    output = tmp_path / "a.glb"
    with pytest.raises(KeyboardInterrupt):
        inkwalk.fit_splats(views, output, steps=50, max_splats=200, progress=stop_at(5))
    with pytest.raises(inkwalk.InkwalkError, match="another binding"):
        inkwalk.fit_splats(views, output, steps=50, binding="shell")
    whole = checkpoint_of(output).read_bytes()
    checkpoint_of(output).write_bytes(whole[:2000])
    with pytest.raises(inkwalk.InkwalkError, match="not a whole checkpoint"):
        inkwalk.fit_splats(views, output, steps=50)
    assert checkpoint_of(output).read_bytes() == whole[:2000]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.ply", {"seconds": 0}, "seconds"),
        ("a.ply", {"seconds": float("nan")}, "seconds"),
        ("a.ply", {"steps": -1}, "steps"),
        ("a.ply", {"max_splats": 10**9}, "most splats"),
        ("a.ply", {"binding": "glue"}, "binding"),
        ("a.png", {}, r"\.ply"),
        ("mine.ply", {}, "exists already"),
    ],
)
def test_bad_requests_are_refused_before_training(views, tmp_path, name, options, message):
    (tmp_path / "mine.ply").write_text("someone's work")
    with pytest.raises(inkwalk.InkwalkError, match=message):
        inkwalk.fit_splats(views, tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["someone's work"]
