"""Makes a hero of every photo, drawing and labelled comic hero, and scores its `source.png`.

    python -m benchmarks.heroes DATA OUT [NAME...] [--quality full]

DATA holds `photos` and `comics`. Each hero is made by the real command in a fresh process; a comic
gets one click, at the middle of the hero's box in its best panel. OUT keeps each GLB and its sheet.

- IoU: alpha over one half, against the published mask. A trimap's border counts for neither side.
- Joints: those within 0.15 of the root of the mask's area of a published keypoint, sides ignored.
- PSNR: of 8-bit sRGB, over every pixel of the published mask (a trimap's inside), or where none is
  published, of the hero's own cut-out. `source.png` is laid over mid-grey, so a pixel of the mask
  that the hero misses counts against it. The face is the pixels of that mask that mostly show
  splats of the joints `head` and `jaw`; the body is the rest. "Covered" leaves out the pixels
  where `source.png` is not opaque.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

import inkwalk
from benchmarks.keypoints import hero_joints, keypoint_errors
from benchmarks.make import ONE_PASS
from inkwalk.comic.load import load_page
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.rig.source_picture import draw_source

BACKDROP = 128
OPAQUE = 250
TRIMAP_INSIDE, TRIMAP_BORDER = 1, 3
COLUMNS = ("IoU", "joints", "dB", "face", "body", "covered", "passes", "MB")


@dataclass(frozen=True)
class Subject:
    name: str
    picture: Path
    mask: Path | None = None
    options: tuple[str, ...] = ()


def subjects(data: Path) -> Iterator[Subject]:
    for photo in sorted(data.glob("photos/*.jpg")):
        masks = (photo.with_suffix(kind) for kind in (".mask.png", ".trimap.png"))
        yield Subject(photo.stem, photo, next((mask for mask in masks if mask.exists()), None))
    for folder in sorted(data.glob("photos/drawings/*")):
        yield Subject(folder.name, folder / "texture.png", folder / "mask.png")
    for page in json.loads((data / "comics" / "labels.json").read_text())["pages"]:
        if hero := page["hero"]:
            x, y, w, h = next(b["box"] for b in hero["boxes"] if b["panel"] == hero["best_panel"])
            picture = data / "comics" / page["file"]
            yield Subject(picture.stem, picture, options=("--at", f"{x + w // 2},{y + h // 2}"))


def published_mask(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The figure, and the pixels that are judged at all."""
    if path.name.endswith(".trimap.png"):
        trimap = np.array(Image.open(path))
        return trimap == TRIMAP_INSIDE, trimap != TRIMAP_BORDER
    mask = np.array(Image.open(path).convert("L")) > 127
    return mask, np.ones_like(mask)


def own_mask(hero: Hero) -> np.ndarray:
    left, top, *size = hero.source.box_xywh
    whole = Image.new("L", hero.source.picture_size)
    whole.paste(Image.fromarray(hero.cutout[..., 3]).resize(size), (left, top))
    return np.array(whole) > 127


def face_pixels(hero: Hero) -> np.ndarray:
    joints = [index for index, name in enumerate(hero.skeleton.names) if name in ("head", "jaw")]
    share = (hero.skin.shares * np.isin(hero.skin.joints, joints)).sum(axis=1, keepdims=True)
    marked = replace(hero.splats, colours=np.repeat(share, 3, axis=1).astype(np.float32))
    drawn = draw_source(replace(hero, splats=marked), hero.source.unlit())
    return (drawn[..., 0] > 127) & (drawn[..., 3] > 0)


def score(subject: Subject, hero: Hero, source: np.ndarray) -> dict[str, float]:
    scores, shown = {}, source[..., 3] > 127
    if subject.mask:
        mask, judged = published_mask(subject.mask)
        scores["IoU"] = (shown & mask & judged).sum() / ((shown | mask) & judged).sum()
    else:
        mask = own_mask(hero)
    if errors := keypoint_errors(subject.picture, hero_joints(hero)):
        scores["joints"] = np.mean([error <= 1 for _, error in errors])
        scores["points"] = len(errors)
    alpha = source[..., 3:] / 255
    laid = source[..., :3] * alpha + BACKDROP * (1 - alpha)
    squares = np.square(laid - load_page(subject.picture)).mean(axis=2)
    face = face_pixels(hero)
    parts = {"dB": True, "face": face, "body": ~face, "covered": source[..., 3] >= OPAQUE}
    for name, part in parts.items():
        if (mask & part).any():
            scores[name] = 10 * np.log10(255**2 / squares[mask & part].mean())
    return scores


def print_row(name: str, body: str, scores: dict[str, float]) -> None:
    digits = {"IoU": 3, "joints": 2, "MB": 2}
    cells = [f"{scores[c]:.{digits.get(c, 1)}f}" if c in scores else "" for c in COLUMNS]
    print("| " + " | ".join([name, body, *cells]) + " |", flush=True)


def print_summary(rows: list[dict[str, float]]) -> None:
    columns = {c: values for c in COLUMNS if (values := [row[c] for row in rows if c in row])}
    for name, reduce in (("mean", np.mean), ("least", np.min), ("most", np.max)):
        print_row(f"**{name}**", "", {c: reduce(values) for c, values in columns.items()})
    if points := sum(row.get("points", 0) for row in rows):
        hits = sum(row["joints"] * row["points"] for row in rows if "joints" in row)
        print(f"\nJoints: {hits:.0f} of {points} published points ({hits / points:.1%}).")


def main(data: Path, out: Path, names: list[str], quality: str) -> None:
    known = {subject.name: subject for subject in subjects(data)}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No {', '.join(unknown)}; choose from {', '.join(known)}.")
    one_pass = float(
        subprocess.check_output([sys.executable, "-c", ONE_PASS], stderr=subprocess.DEVNULL)
    )
    print(f"One pass: {one_pass:.2f} s.\n")
    print("| " + " | ".join(["picture", "kind", *COLUMNS]) + " |\n" + "|---" * 10 + "|")
    rows, failures = [], []
    for subject in (known[name] for name in names or known):
        folder = out / subject.name
        glb = folder / f"{subject.name}.glb"
        command = [sys.executable, "-m", "inkwalk", "hero", subject.picture, "-o", glb]
        began = time.perf_counter()
        run = subprocess.run(
            [*command, "--quality", quality, *subject.options], capture_output=True, text=True
        )
        seconds = time.perf_counter() - began
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "log.txt").write_text(run.stderr + run.stdout)
        if run.returncode:
            failures.append(f"{subject.name}: {run.stderr.splitlines()[-1]}")
            continue
        inkwalk.render(glb, folder)
        hero = load_hero(glb)
        scores = score(subject, hero, np.array(Image.open(folder / "source.png")))
        rows.append(scores | {"passes": seconds / one_pass, "MB": glb.stat().st_size / 1e6})
        print_row(subject.name, hero.body, rows[-1])
    print_summary(rows)
    if failures:
        raise SystemExit("\n".join(["These failed, and are in no figure above:", *failures]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--quality", choices=("quick", "full"), default="quick")
    main(**vars(parser.parse_args()))
