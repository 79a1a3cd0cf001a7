"""Times every quick command, whole and through the API, on an input and on ten times as much.

    python -m benchmarks.commands [WORD...]

Only the rows whose names hold one of the words are run. Each stands beside its baseline: bare
Python, reading the same files. The call through the API comes first, and again for the clock, so
that neither figure includes compiling.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh
from PIL import Image

import inkwalk
from inkwalk.rig.attach import attach
from inkwalk.rig.mesh_file import encode_obj
from inkwalk.rig.model import Model
from inkwalk.rig.model_file import save_model
from inkwalk.showcase import shipped_books
from inkwalk.splats import Camera, Gaussians, discs, render, save_splats
from inkwalk.splats.gaussians import even_directions
from tests.sample_model import sample_proxy
from tests.sample_page import draw_sample_page
from tests.sample_rig import RigFile

SPLATS, PAGES, VIEWS = 30_000, 20, 20
BASELINE = "import pathlib, sys; [pathlib.Path(name).read_bytes() for name in sys.argv[1:]]"
LAUNCHER = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
sys.exit(bool(status))
"""
"""A child's peak memory starts from its parent's, so each command gets a small parent."""


class Row(NamedTuple):
    name: str
    words: str
    """The command. IN/ begins a file that `prepare` makes, and OUT/ one that it writes."""
    call: Callable[..., object] | None = None
    """Takes the command's files, in order."""


def rows() -> Iterator[Row]:
    panels = partial(inkwalk.read, page=0, panels_only=True)
    yield Row("help", "--help")
    yield Row("doctor", "doctor")
    yield Row("order", "order sit", partial(inkwalk.order, "sit"))
    yield Row("read a page", "read IN/1.jpg --panels-only", panels)
    yield Row("render a hero", "render IN/1.hero.glb -o OUT/a", inkwalk.render)
    yield Row("convert a hero", "convert IN/1.hero.glb OUT/a.spz", inkwalk.convert)
    yield Row("animate a hero", "animate IN/1.hero.glb -o OUT/a.glb", inkwalk.animate)
    yield Row("animate a rig", "animate IN/1.rig.glb -o OUT/a.glb", inkwalk.animate)
    for row in [
        Row("read a CBZ's page", "read IN/#.cbz --page 1 --panels-only", panels),
        Row("read a PDF's page", "read IN/#.pdf --page 1 --panels-only", panels),
        Row("convert PLY to SPZ", "convert IN/#.ply OUT/a.spz", inkwalk.convert),
        Row("convert SPZ to GLB", "convert IN/#.spz OUT/a.glb", inkwalk.convert),
        Row("render splats", "render IN/#.ply -o OUT/a", inkwalk.render),
        Row("render a model", "render IN/#.model.glb -o OUT/a", inkwalk.render),
        Row("animate splats", "animate IN/#.ply -o OUT/a.glb", inkwalk.animate),
        Row("animate a model", "animate IN/#.model.glb -o OUT/a.glb", inkwalk.animate),
        Row("bind", "bind IN/#.dog.ply IN/1.rig.glb -o OUT/a.glb", inkwalk.bind),
        Row(
            "paint",
            "paint IN/#.model.glb IN/1.jpg -o OUT/a.glb --side front",
            partial(inkwalk.paint, side="front"),
        ),
        Row("unpack", "unpack IN/#.model.glb -o OUT/a", inkwalk.unpack),
        Row("swap", "swap IN/#.model.glb IN/#.obj -o OUT/a.glb", inkwalk.swap),
        Row("fit", "fit IN/#.views -o OUT/a.ply --steps 50", partial(inkwalk.fit_splats, steps=50)),
    ]:
        for times in ("1", "10"):
            yield Row(f"{row.name}, x{times}", row.words.replace("#", times), row.call)


def coat(vertices: np.ndarray, faces: np.ndarray, count: int) -> Gaussians:
    """Striped splats all over a mesh."""
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    means, homes = trimesh.sample.sample_surface(mesh, count, seed=0)
    colours = 0.5 + 0.3 * np.sin(means * [14, 9, 9])
    flat = discs(means, mesh.face_normals[homes], np.sqrt(mesh.area / count), colours, 0.9)
    shine = np.random.default_rng(0).normal(0, 0.02, (count, 15, 3))
    return Gaussians(flat.means, flat.axes, flat.colours, flat.opacities, shine)


@cache
def prepare(path: Path) -> Path:
    """Makes the input that the name describes: how many times the small size, and its kind."""
    size, kind = path.name.split(".", 1)
    times, dog = int(size), RigFile()
    proxy = sample_proxy(round(20 * times**0.5))
    sausage = partial(coat, proxy.vertices, proxy.faces)
    match kind:
        case "jpg":
            draw_sample_page().save(path)
        case "cbz":
            with zipfile.ZipFile(path, "w") as archive:
                for page in range(PAGES * times):
                    archive.write(prepare(path.with_name("1.jpg")), f"{page}.jpg")
        case "pdf":
            page = draw_sample_page()
            page.save(path, save_all=True, append_images=[page] * (PAGES * times - 1))
        case "ply" | "spz":
            save_splats(sausage(SPLATS * times), path)
        case "dog.ply":
            save_splats(coat(dog.mesh.vertices, dog.mesh.faces, SPLATS * times), path)
        case "model.glb":
            save_model(Model(attach(sausage(SPLATS * times), proxy)), path)
        case "obj":
            path.write_bytes(encode_obj(proxy))
        case "rig.glb":
            dog.save(path)
        case "hero.glb":
            shutil.copy(next(shipped_books()[0].glob("hero-*.glb")), path)
        case "views":
            photograph(sausage(SPLATS // 10), VIEWS * times, path)
    return path


def photograph(splats: Gaussians, count: int, folder: Path) -> None:
    folder.mkdir()
    frames = []
    for index, eye in enumerate(3 * even_directions(count)):
        camera = Camera.looking_at(eye, (0, 0, 0), (400, 400))
        Image.fromarray(render(splats, camera).rgba()).save(folder / f"{index}.png")
        pose = camera.world_from_camera.tolist()
        frames.append({"file_path": f"{index}.png", "transform_matrix": pose})
    (folder / "transforms.json").write_text(json.dumps({"fl_x": camera.focal, "frames": frames}))


def run(*arguments: str | Path) -> list[float]:
    """Seconds, processor seconds and the peak in MB."""
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return [float(figure) for figure in done.stdout.split()]


def measure(row: Row, scratch: Path) -> list[str]:
    words: list[str | Path] = [
        scratch / word if "/" in word else word for word in row.words.split()
    ]
    files = [word for word in words if isinstance(word, Path)]
    inputs = [prepare(file) for file in files if file.parent.name == "IN"]
    read = [each for file in inputs for each in (file.iterdir() if file.is_dir() else [file])]
    through_api = ""
    for call in [row.call] * 2 if row.call else []:
        began, spent = time.perf_counter(), time.process_time()
        call(*files)
        through_api = f"{time.perf_counter() - began:.2f} ({time.process_time() - spent:.2f})"
        shutil.rmtree(scratch / "OUT", ignore_errors=True)
    seconds, processor, peak = run("-m", "inkwalk", *words)
    shutil.rmtree(scratch / "OUT", ignore_errors=True)
    return [
        row.name,
        f"{sum(map(os.path.getsize, read)) / 1e6:.1f}",
        f"{run('-c', BASELINE, *read)[0]:.2f}",
        f"{seconds:.2f} ({processor:.2f})",
        f"{peak:.0f}",
        through_api,
    ]


def main() -> None:
    print("Seconds, with processor seconds in brackets.\n")
    print("| | input, MB | baseline | command | peak, MB | API |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "IN").mkdir()
        for row in rows():
            if any(word in row.name for word in sys.argv[1:] or [""]):
                print("|", " | ".join(measure(row, Path(scratch))), "|", flush=True)


if __name__ == "__main__":
    main()
