"""Times `inkwalk fit` beside OpenSplat's CPU build, in one run.

    python benchmarks/fit.py VIEWS OUT [--opensplat BINARY] [--seconds 300]

VIEWS needs test frames. Every score is the mean PSNR of those frames over black, drawn by Inkwalk.
OUT keeps what was trained.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from inkwalk.fit.bindings import Free
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.load import load_views
from inkwalk.fit.recipe import LAST_RATES
from inkwalk.fit.scores import mean_psnr
from inkwalk.fit.seeds import seed_splats, viewing_distance
from inkwalk.fit.stepper import Stepper
from inkwalk.fit.views import View, Views
from inkwalk.splats import Gaussians, load_splats
from inkwalk.splats.files import load_capture

SPLATS = 40_000
PEER_STEPS = 1000
RACE_SECONDS = (2, 3, 5, 8, 15, 30)
PEER_BACKGROUND = (0.613, 0.0101, 0.3984)
"""OpenSplat draws over this colour, so its pictures are laid over it too."""


def run(*command: object) -> tuple[float, float, list[tuple[float, str]]]:
    """Seconds, peak GB, and each line of output with the time when it came."""
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        lines = [(time.perf_counter() - began, line) for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("".join(line for _, line in lines))
    return time.perf_counter() - began, usage.ru_maxrss / 1e6, lines


def write_for_peer(views: Views, start: Gaussians, folder: Path) -> None:
    folder.mkdir(parents=True)
    frames = []
    for index, view in enumerate(views.train):
        rgba, camera = view.picture / 255, view.camera
        laid = rgba[..., :3] * rgba[..., 3:] + np.multiply(PEER_BACKGROUND, 1 - rgba[..., 3:])
        Image.fromarray(np.rint(laid * 255).astype(np.uint8)).save(folder / f"{index}.png")
        lens = (*camera.size, camera.focal, camera.focal, *camera.principal)
        frame = dict(zip(("w", "h", "fl_x", "fl_y", "cx", "cy"), lens, strict=True))
        pose = camera.world_from_camera.tolist()
        frames.append(frame | {"file_path": f"{index}.png", "transform_matrix": pose})
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(start)}"]
    header += [f"property float {name}" for name in "xyz"]
    header += [f"property uchar {name}" for name in ("red", "green", "blue")]
    rows = np.hstack([start.means.view(np.uint8), np.rint(start.colours * 255).astype(np.uint8)])
    (folder / "points.ply").write_bytes(
        "\n".join([*header, "end_header\n"]).encode() + rows.tobytes()
    )
    description = {"camera_model": "OPENCV", "ply_file_path": "points.ply", "frames": frames}
    (folder / "transforms.json").write_text(json.dumps(description))


def time_peer(
    binary: Path, views: Views, start: Gaussians, folder: Path
) -> tuple[float, float, float]:
    """Its median step and its whole run in seconds, and its score."""
    write_for_peer(views, start, folder)
    options = ["--cpu", "--keep-crs", "--num-downscales", 0, "-n", PEER_STEPS]
    seconds, memory, lines = run(binary, folder, *options, "-o", folder / "splats.ply")
    step = float(np.median(np.diff([moment for moment, line in lines if line.startswith("Step")])))
    psnr = mean_psnr(load_capture(folder / "splats.ply", "y").splats, views.test)
    print(
        f"OpenSplat: {step * 1000:.0f} ms a step; {psnr:.2f} dB in {seconds:.0f} s; {memory:.2f} GB"
    )
    return step, seconds, psnr


def time_step(splats: Gaussians, views: list[View]) -> float:
    """The median seconds of a whole training step."""
    cloud, step, times = (
        Cloud.fresh(splats[np.arange(len(splats))]),
        Stepper(np.random.default_rng(0)),
        [],
    )
    for view in views:
        began = time.perf_counter()
        step(cloud, Free(), view, view.camera.focal, LAST_RATES)
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def enlarged(view: View, factor: float) -> View:
    camera = view.camera.scaled(factor)
    return replace(
        view,
        camera=camera,
        picture=np.array(Image.fromarray(view.picture).resize(camera.size)),
        ignored=None,
    )


def time_fit(source: Path, views: Views, output: Path, *options: object) -> tuple[float, float]:
    """The whole command's seconds, and its score."""
    seconds, memory, lines = run(
        sys.executable, "-m", "inkwalk", "fit", source, "-o", output, *options
    )
    psnr = mean_psnr(load_splats(output), views.test)
    print("fit", *options, f": {psnr:.2f} dB; {seconds:.1f} s in all; {memory:.2f} GB")
    print(f"    {lines[-1][1]}", end="")
    return seconds, psnr


def report_growth(splats: Gaussians, views: list[View], usual: float) -> None:
    tenfold = splats[np.arange(len(splats)).repeat(10)]
    scatter = np.random.default_rng(0).normal(size=(len(tenfold), 3, 1))
    tenfold = replace(tenfold, means=tenfold.means + (tenfold.axes @ scatter)[..., 0])
    larger = [enlarged(view, 10**0.5) for view in views]
    for name, step in ("splats", time_step(tenfold, views)), ("pixels", time_step(splats, larger)):
        print(f"Ten times the {name}: {step * 1000:.1f} ms a step, {step / usual:.1f}x")


def main(source: Path, out: Path, opensplat: Path | None, seconds: float) -> None:
    views = load_views(source)
    out.mkdir(parents=True)
    # A child's peak memory starts from its parent's, so the commands run before this one grows.
    time_fit(source, views, out / "warm.glb", "--steps", 100, "--binding", "shell")
    time_fit(source, views, out / "free.ply", "--seconds", seconds)
    time_fit(source, views, out / "shell.glb", "--seconds", seconds, "--binding", "shell")
    time_fit(source, views, out / "step.ply", "--steps", PEER_STEPS, "--max-splats", SPLATS)
    races = {s: time_fit(source, views, out / f"{s}.ply", "--seconds", s) for s in RACE_SECONDS}

    distance, random = viewing_distance(views.train), np.random.default_rng(0)
    start = seed_splats(views.train, views.points, views.point_colours, SPLATS, distance, random)
    trained = load_splats(out / "step.ply")
    steps = {"first": time_step(start, views.train), "trained": time_step(trained, views.train)}
    for name, step in steps.items():
        print(f"A step on the {name} splats: {step * 1000:.1f} ms")
    if opensplat:
        peer_step, peer_seconds, peer_psnr = time_peer(opensplat, views, start, out / "peer")
        print(f"A step is {peer_step / max(steps.values()):.0f}x faster, by our slower figure")
        matched = min((wall for wall, psnr in races.values() if psnr >= peer_psnr), default=np.inf)
        print(f"Its score is reached {peer_seconds / matched:.0f}x faster, command against command")
    report_growth(trained, views.train, steps["trained"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="VIEWS")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--opensplat", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    main(**vars(parser.parse_args()))
