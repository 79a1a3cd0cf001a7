"""Binds splats sampled from each rig, then turned, scaled and shifted at random, to that rig.

    python -m benchmarks.bind RIGS_FOLDER [--trials N] [--splats N] [--unlike SHARE] [--keep DIR]

Prints how far the posed splats are from the true posed surface, as a share of the body's length.
The truth is `plain_gltf`'s skinning of the original file. A rig without clips is given one.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pygltflib as gl
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import inkwalk
from benchmarks.plain_gltf import PlainGltf
from inkwalk.hero.bind.standing import stand_up
from inkwalk.rig.asset import Asset, load_asset
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.skinning import pose_body
from inkwalk.splats import Gaussians, concatenate, discs, save_splats
from inkwalk.splats.accessors import Packer

FORMATS = (".ply", ".spz", ".splat", ".glb")
FLOATERS = 0.01
POSES, MEASURED = 6, 4000
BEND = np.radians(15)
"""The standard deviation of each joint's turn about each axis, in a made-up clip."""


def with_a_clip(path: Path, folder: Path, random: np.random.Generator) -> Path:
    document = PlainGltf(path).document
    if document.animations:
        return path
    packer, clip = Packer(document), gl.Animation(name="contort")
    packer.blob = document.binary_blob()
    document.destroy_binary_blob()
    times = packer.accessor(np.arange(4.0), bounds=True)
    for index, joint in enumerate(document.skins[0].joints[2:]):
        bends = Rotation.from_rotvec(BEND * random.normal(size=(4, 3)) * [[0], [1], [1], [1]])
        turns = Rotation.from_quat(document.nodes[joint].rotation or [0, 0, 0, 1]) * bends
        target = gl.AnimationChannelTarget(node=joint, path="rotation")
        clip.samplers.append(
            gl.AnimationSampler(input=times, output=packer.accessor(turns.as_quat()))
        )
        clip.channels.append(gl.AnimationChannel(sampler=index, target=target))
    document.animations = [clip]
    (folder / path.name).write_bytes(packer.finish())
    return folder / path.name


def sampled(asset: Asset, vertices: np.ndarray, count: int, random) -> Gaussians:
    mesh = trimesh.Trimesh(vertices, asset.faces, process=False)
    faces = random.choice(len(asset.faces), count, p=mesh.area_faces / mesh.area)
    shares = random.dirichlet(np.ones(3), count)
    points = np.einsum("pk,pki->pi", shares, mesh.triangles[faces])
    sigma = 0.9 * np.sqrt(mesh.area / count)
    return discs(points, mesh.face_normals[faces], sigma, asset.colours_at(faces, shares), 0.95)


def scrambled(splats: Gaussians, random: np.random.Generator) -> Gaussians:
    """With floaters, and anywhere."""
    size, middle = np.ptp(splats.means, axis=0).max(), splats.means.mean(axis=0)
    count = int(FLOATERS * len(splats))
    specks = middle + size * random.normal(size=(count, 3))
    floaters = discs(specks, specks, 0.005 * size, random.random((count, 3)), 0.7)
    placing, scale = np.eye(4), np.exp(random.uniform(-1.5, 2.5))
    placing[:3, :3] = scale / size * Rotation.random(rng=random).as_matrix()
    placing[:3, 3] = scale * random.normal(size=3)
    return concatenate([splats, floaters]).transformed(placing)


def unlike(vertices: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """A smooth change of shape that moves a vertex by about `share` of the length."""
    size = np.ptp(vertices, axis=0).max()
    waves = np.sin(vertices @ random.normal(size=(3, 6)) * 4 / size + random.uniform(0, 7, 6))
    moves = waves @ random.normal(size=(6, 3))
    moves -= moves.mean(axis=0)
    return moves * share * size / np.linalg.norm(moves, axis=1).mean()


def distances(points: np.ndarray, vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    spots, of_spots = trimesh.sample.sample_surface(mesh, 60_000, seed=0)
    near = of_spots[KDTree(spots).query(points, 4)[1]]
    repeated = points.repeat(4, axis=0)
    closest = trimesh.triangles.closest_point(mesh.triangles[near.ravel()], repeated)
    return np.nanmin(np.linalg.norm(closest - repeated, axis=1).reshape(-1, 4), axis=1)


def trial(path: Path, number: int, options: argparse.Namespace, folder: Path) -> np.ndarray:
    random = np.random.default_rng([number, *path.name.encode()])
    path = with_a_clip(path, folder, random)
    asset, truth = load_asset(path), PlainGltf(path)
    shown = truth.vertices()
    length, moves = np.ptp(shown, axis=0).max(), unlike(shown, options.unlike, random)
    cloud = folder / f"cloud{random.choice(FORMATS)}"
    save_splats(scrambled(sampled(asset, shown + moves, options.splats, random), random), cloud)
    output = (options.keep or folder) / f"{path.stem}.hero.glb"
    began = time.process_time()
    try:
        bound = inkwalk.bind(cloud, path, output)
    except inkwalk.InkwalkError as error:
        print(f"{path.name:30} {error}")
        return np.array([np.inf])
    seconds, hero = time.process_time() - began, load_hero(output)

    ours = np.pad(stand_up(path).asset.vertices, ((0, 0), (0, 1)), constant_values=1)
    file_from_hero = np.linalg.lstsq(ours, asset.vertices)[0]
    clips, errors = list(asset.rig.clips.items()), []
    for index in random.integers(len(clips), size=POSES):
        name, clip = clips[index]
        moment = random.uniform(0, (len(clip.root_positions) - 1) / clip.fps)
        points = random.choice(pose_body(hero, name, moment).means, MEASURED)
        points = points @ file_from_hero[:3] + file_from_hero[3]
        errors.append(distances(points, truth.vertices(index, moment), asset.faces) / length)
    errors = 100 * np.concatenate(errors)
    print(
        f"{path.name:30} {cloud.suffix:6} mean {errors.mean():.3f}%"
        f"  99th {np.quantile(errors, 0.99):.2f}%"
        f"  worst {errors.max():.2f}%  {seconds:4.1f} s  {output.stat().st_size / 1e6:.2f} MB"
        f"  {len(hero.clips)} clips  {len(bound.accessories)} accessories"
    )
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="A folder of rigged GLBs, or one")
    parser.add_argument("--trials", type=int, default=2)
    parser.add_argument("--splats", type=int, default=100_000)
    parser.add_argument("--unlike", type=float, default=0.0, help="Such as 0.015")
    parser.add_argument("--keep", type=Path, help="A folder for the heroes")
    options = parser.parse_args()
    paths = sorted(options.rigs.glob("*.glb")) if options.rigs.is_dir() else [options.rigs]
    with tempfile.TemporaryDirectory() as folder:
        runs = [trial(p, n, options, Path(folder)) for p in paths for n in range(options.trials)]
    errors = np.concatenate(runs)
    print(
        f"All: mean {errors.mean():.3f}%, worst run's mean {max(map(np.mean, runs)):.3f}%,"
        f" worst splat {errors.max():.2f}%, {np.mean(errors <= 1):.2%} of splats within 1%"
    )


if __name__ == "__main__":
    main()
