"""Heroes made from one render of each textured rig, against true views of that rig.

python -m benchmarks.all_sides RIGS OUT [--only NAME...] [--runs quick full reference]

`full` is trained on the quick hero alone. `reference` is given the rig's mesh too.

A hero is posed as in its picture, since a rig may stand with its arms out. It is then laid on the
rig by one turn, one scale and one shift, those that bring the two surfaces closest, starting from
the picture's camera. Nothing is fitted for a single view. "Standing" scores the rest pose instead,
upright and facing +Z as it is saved, with only the scale and shift that match the bounding boxes.

IoU is of silhouettes from the front, the back and above. Colour error is the mean absolute
difference, out of 255, where both cover a pixel. OUT keeps the heroes, and pictures of the views.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import KDTree
from trimesh.registration import procrustes

import inkwalk
from benchmarks.rigs import PITCH, YAW, camera_at, load_rig, photograph
from inkwalk.hero.full import refine
from inkwalk.hero.full.reference import SplatReference, scan
from inkwalk.hero.full.targets import bare, on_white
from inkwalk.rig.clip import composed, move_points
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.rig.skinning import bones_at, skin_hero, skin_mesh
from inkwalk.rig.source import AS_DRAWN
from inkwalk.splats import render

TEXTURED = {
    "m2m_dog": "quadruped",
    "ai4animation_dog": "quadruped",
    "Fox": "quadruped",
    "m2m_fox_animations": "quadruped",
    "CesiumMan": "biped",
    "RedPandaAstronaut.draco": "biped",
}
"""`Fox.meshopt.glb` is `Fox.glb` again."""
VIEWS = {"front": (0, 0), "back": (180, 0), "above": (0, 89.9)}
SIDE, POINTS, STEPS = 768, 5000, 25


def boxed(points, onto):
    """The scale and shift that give `points` the middle and diagonal of the other's box."""
    ours, theirs = (np.quantile(each, [0, 1], axis=0) for each in (points, onto))
    scale = np.linalg.norm(theirs[1] - theirs[0]) / np.linalg.norm(ours[1] - ours[0])
    return np.column_stack([scale * np.eye(3), theirs.mean(axis=0) - scale * ours.mean(axis=0)])


def registered(hero, body, truth):
    """The bones of the hero in its picture's pose, laid on the points of the true surface."""
    theirs = camera_at(YAW[body], PITCH).world_from_camera[:3, :3]
    bones = theirs @ hero.source.camera.world_from_camera[:3, :3].T @ bones_at(hero, AS_DRAWN, 0)
    bones = composed(boxed(skin_mesh(hero.mesh, bones), truth), bones)
    points, tree = scan(SplatReference(bare(hero, bones))).points[:POINTS], KDTree(truth)
    placing = np.eye(4)
    for _ in range(STEPS):
        moved = move_points(placing[:3], points)
        there, back = tree.query(moved)[1], KDTree(moved).query(truth)[1]
        pairs = np.vstack([points, points[back]]), np.vstack([truth[there], truth])
        placing = procrustes(*pairs, reflection=False)[0]
    return composed(placing[:3], bones)


def compared(hero, bones, rig):
    """Each view's IoU and colour error, and a strip of the hero's views over the rig's."""
    scores, strip = [], []
    for angles in VIEWS.values():
        camera = camera_at(*angles, SIDE)
        ours, true = render(skin_hero(hero, bones, camera.eye), camera).rgba(), rig.picture(camera)
        a, b = ours[..., 3] > 127, true[..., 3] > 127
        error = np.abs(ours[a & b, :3].astype(float) - true[a & b, :3]).mean()
        scores.append(((a & b).sum() / (a | b).sum(), error))
        shaded = [on_white(each) - 0.2 * (1 - each[..., 3:] / 255) for each in (ours, true)]
        strip.append(np.vstack(shaded))
    return np.array(scores), np.uint8(255 * np.hstack(strip)[::2, ::2])


def measure(hero, body, rig, picture):
    truth = scan(rig).points[:POINTS]
    scores, strip = compared(hero, registered(hero, body, truth), rig)
    Image.fromarray(strip).save(picture)
    upright = np.tile(boxed(hero.mesh.vertices, truth), (len(hero.skeleton.names), 1, 1))
    standing = compared(hero, upright, rig)[0]
    return [*scores[:, 0], *scores.mean(axis=0), *standing.mean(axis=0)]


def line(name, run, row):
    cells = [f"{value:.3f}" if value <= 1 else f"{value:.1f}" for value in row]
    print("|", " | ".join([name, run, *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", default=list(TEXTURED), choices=TEXTURED)
    runs = ["quick", "full", "reference"]
    parser.add_argument("--runs", nargs="+", default=runs[:2], choices=runs)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    print("| Rig | Run | Front | Back | Above | IoU | Colour | Standing IoU | Standing colour |")
    rows = {run: [] for run in options.runs}
    for name in options.only:
        path, body, stem = options.rigs / f"{name}.glb", TEXTURED[name], options.out / name
        rig = load_rig(path)
        inkwalk.make_hero(photograph(rig, body, Path(f"{stem}.png")), f"{stem}.quick.glb")
        for run in options.runs:
            file = Path(f"{stem}.{run}.glb")
            if run != "quick":
                quick = load_hero(Path(f"{stem}.quick.glb"))
                save_hero(refine(quick, path if run == "reference" else None)[0], file)
            rows[run].append(measure(load_hero(file), body, rig, file.with_suffix(".png")))
            line(name, run, rows[run][-1])
    for run, table in rows.items():
        line("Mean", run, np.mean(table, axis=0))


if __name__ == "__main__":
    main()
