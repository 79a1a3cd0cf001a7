"""A small, sound file of every kind that Inkwalk reads. `SOUND[name](path)` writes one."""

import io
import json
from dataclasses import replace
from functools import cache

import numpy as np
import soundfile
from bead_figure import bead_figure
from foreign_files import (
    compressed_ply,
    edited_glb,
    parts_of_glb,
    ply_columns,
    ply_file,
    sog_files,
    spz_4,
    zipped,
)
from PIL import Image
from random_splats import random_splats
from sample_comics import EPUB, encoded, picture, write_folder, write_pdf, write_tar, write_zip
from sample_model import sample_proxy, sample_splats
from sample_rig import RigFile, snake_bones
from sample_scenes import write_colmap, write_transforms
from scipy import sparse
from small_dsmal import PARENTS, write_dsmal

from inkwalk.fit.checkpoint import State, save_checkpoint
from inkwalk.fit.cloud import Cloud
from inkwalk.motion.waves import Waves, bake_waves
from inkwalk.rig.attach import attach
from inkwalk.rig.chain import Chain, weigh_chain
from inkwalk.rig.gltf import encode_hero
from inkwalk.rig.mesh_file import encode_obj
from inkwalk.rig.model import Model, Rig
from inkwalk.rig.model_file import encode_model
from inkwalk.rig.source import AS_DRAWN, EVEN_LIGHT, Source
from inkwalk.rig.tether import TIES
from inkwalk.showcase import shipped_books
from inkwalk.splats import Camera
from inkwalk.splats.dot_splat import encode_dot_splat
from inkwalk.splats.glb import encode_glb
from inkwalk.splats.spz import encode_spz

JOB = 7
SPLATS = random_splats(0, 40, 3)
PAGES = {"1.png": encoded(1), "2.jpg": encoded(2, "JPEG")}
PAGES["ComicInfo.xml"] = b"<ComicInfo>\n<Title>Gold</Title>\n<Number>1</Number>\n</ComicInfo>"
DEPTHS = np.random.default_rng(0).random((20, 30), np.float32)
BVH = """HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT spine
  {
    OFFSET 0 10.5 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 5.25 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.0333
0 90 0 0 0 0 0 0 0
0 90.5 1 5 0 0 10.5 0 0
0 91 2 10 0 0 20 5 0
"""


def swaying(skeleton):
    ones = np.ones(len(skeleton.names))
    return bake_waves(skeleton, Waves(4 * ones, 0 * ones, 10 * ones, np.outer(ones, [0, 1, 0])))


def hero():
    figure = bead_figure("quadruped", points=5)
    camera, clip = Camera.looking_at((3, 1, 0), (0, 0.5, 0), (12, 9)), swaying(figure.skeleton)
    return replace(
        figure,
        clips={"sway": clip, AS_DRAWN: clip},
        cutout=np.full((9, 12, 4), 200, np.uint8),
        source=Source(camera, (30, 20), (2, 3, 12, 9), EVEN_LIGHT),
        tether=np.tile(np.arange(TIES, dtype=np.uint16), (len(figure.splats), 1)),
    )


@cache
def model():
    shell = attach(sample_splats()[::100], sample_proxy(4))
    chain = Chain(np.array([[-1.0, 0, 0], [0, 0, 0], [1, 0, 0]]))
    skin, clip = weigh_chain(chain, shell.proxy.vertices), swaying(chain.skeleton)
    return Model(shell, Rig(chain.skeleton, skin, {"sway": clip}), np.eye(3))


def rig():
    file = RigFile(snake_bones())
    file.animate("Wriggle", file.wriggles())
    file.animate("Hop", {(0, "translation"): np.eye(3)}, "CUBICSPLINE")
    return file.packer.finish()


def loose_gltf(path):
    text, binary = parts_of_glb(edited_glb(rig(), lambda d: d["buffers"][0].update(uri="a.bin")))
    document = json.loads(text) | {"images": [{"uri": "a.png"}]}
    files = {"a.gltf": json.dumps(document).encode(), "a.bin": binary, "a.png": encoded(0)}
    write_folder(path, files)


def scene(path):
    write_transforms(path, k1=0.01, cx=32, test_filenames=["images/0.png"], ply_file_path="a.ply")
    columns = {name: np.ones(5, np.float32) for name in "xyz"}
    columns |= {name: np.ones(5, np.uint8) for name in ("red", "green", "blue")}
    (path / "a.ply").write_bytes(ply_file({"vertex": columns}))


def checkpoint(path):
    shell = model().shell
    save_checkpoint(State(Cloud.fresh(shell.splats, shell.homes), shell.proxy, 0.5, 9), JOB, path)


def dsmal(path):
    random, joints = np.random.default_rng(0), len(PARENTS)
    fields = {
        "v_template": random.random((4, 3)),
        "f": np.array([[0, 1, 2], [1, 2, 3]]),
        "shapedirs": random.random((4, 3, 2)),
        "J_regressor": sparse.csc_matrix(np.eye(joints, 4)),
        "weights": np.eye(4, joints),
        "kintree_table": np.array([PARENTS, range(joints)]),
    }
    write_dsmal(fields, path)


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def sound(kind):
    wave = np.sin(np.arange(4000) / 9)
    return saved(lambda file: soundfile.write(file, wave, 22_050, format=kind))


def of_bytes(make, *arguments):
    return lambda path: path.write_bytes(make(*arguments))


SOUND = {
    "plain.ply": of_bytes(lambda: ply_file({"vertex": ply_columns(SPLATS)})),
    "text.ply": of_bytes(lambda: ply_file({"vertex": ply_columns(SPLATS)}, "ascii")),
    "compressed.ply": of_bytes(compressed_ply, SPLATS),
    "a.splat": of_bytes(encode_dot_splat, SPLATS),
    "3.spz": of_bytes(encode_spz, SPLATS, np.eye(3)),
    "4.spz": of_bytes(lambda: spz_4(encode_spz(SPLATS), 3)),
    "a.sog": of_bytes(lambda: zipped(sog_files(SPLATS))),
    "sog": lambda path: write_folder(path, sog_files(SPLATS)),
    "splats.glb": of_bytes(encode_glb, SPLATS, np.eye(3)),
    "hero.glb": of_bytes(lambda: encode_hero(hero())),
    "model.glb": of_bytes(lambda: encode_model(model())),
    "rig.glb": of_bytes(rig),
    "gltf": loose_gltf,
    "a.obj": of_bytes(lambda: encode_obj(sample_proxy(3))),
    "a.bvh": of_bytes(BVH.encode),
    "transforms": scene,
    "colmap_text": lambda path: write_colmap(path, "txt", camera=(2, 60, 32, 24, 0.01)),
    "colmap_binary": lambda path: write_colmap(path, "bin", camera=(2, 60, 32, 24, 0.01)),
    "a.checkpoint": checkpoint,
    "dsmal.pkl": dsmal,
    "depth.npy": lambda path: np.save(path, DEPTHS),
    "depth.png": lambda path: Image.fromarray((DEPTHS * 65535).astype(np.uint16)).save(path),
    "depth.tiff": lambda path: Image.fromarray(DEPTHS).save(path),
    "depth.pfm": lambda path: Image.fromarray(DEPTHS).save(path),
    "story.toml": of_bytes(lambda: next(shipped_books()[0].glob("story-*.toml")).read_bytes()),
    **{f"a.{kind}": of_bytes(sound, kind) for kind in ("wav", "flac", "ogg", "mp3")},
    **{
        f"a.{kind}": of_bytes(encoded, 0, kind)
        for kind in ("png", "jpeg", "webp", "avif", "gif", "bmp", "jpeg2000")
    },
    "a.tiff": lambda path: picture(1).save(
        path, save_all=True, append_images=[picture(2)], compression="tiff_lzw"
    ),
    "a.cbz": lambda path: write_zip(path, PAGES),
    "a.cbt": lambda path: write_tar(path, PAGES),
    "a.epub": lambda path: write_zip(path, EPUB),
    "a.pdf": lambda path: write_pdf(path, [1, 2]),
}
