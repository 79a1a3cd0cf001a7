"""Posed pictures, as nerfstudio and COLMAP write them."""

import json
import struct

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from inkwalk.fit.colmap import CAMERA_MODELS
from inkwalk.splats import Camera

SIZE = (64, 48)
Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
TILTED = np.eye(4)
TILTED[:3, :3] = Rotation.from_rotvec([1.1, -0.4, 2.0]).as_matrix()
POINTS = np.array([[0.1, 0.2, 0.3], [-0.4, 0.5, 0.0]])


def ring(count=6):
    eyes = [(4 * np.sin(a), 1 + a / 4, 4 * np.cos(a)) for a in np.linspace(0, 5, count)]
    return [Camera.looking_at(eye, (0, 0, 0), SIZE).world_from_camera for eye in eyes]


def noise(seed, size=SIZE):
    return np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 4), np.uint8)


def save(path, picture, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(
        path, **options
    )


def write_transforms(folder, name="transforms.json", pictures="images", turn=Z_UP, **keys):
    frames = []
    for i, pose in enumerate(ring()):
        save(folder / pictures / f"{i}.png", noise(i))
        frames.append(
            {"file_path": f"{pictures}/{i}.png", "transform_matrix": (turn @ pose).tolist()}
        )
    content = {"fl_x": 60, "w": SIZE[0], "h": SIZE[1], "frames": frames} | keys
    (folder / name).write_text(json.dumps({k: v for k, v in content.items() if v is not None}))
    return folder / name


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def write_colmap(folder, suffix, model="sparse/0", camera=(1, 60, 60, 32, 24), size=SIZE):
    """With the scene tilted, and ids out of order."""
    (folder / model).mkdir(parents=True, exist_ok=True)
    kind, *values = camera
    images = []
    for i, pose in enumerate(ring()):
        save(folder / "images" / f"shot {i}.png", noise(i))
        view = np.linalg.inv(TILTED @ pose @ np.diag([1, -1, -1, 1]))
        quat = Rotation.from_matrix(view[:3, :3]).as_quat(scalar_first=True)
        images.insert(0, (50 - 3 * i, *quat, *view[:3, 3], 7, f"shot {i}.png"))
    points = [(i, *point, 255, 0, 51, 0.5) for i, point in enumerate(POINTS @ TILTED[:3, :3].T)]
    if suffix == "txt":
        line = " ".join(map(str, (7, CAMERA_MODELS[kind][0], *size, *values)))
        parts = {
            "cameras": [line + "\n"],
            "images": [
                " ".join(map(str, v)) + "\n" + "1.5 2 -1" * (v[0] % 2) + "\n" for v in images
            ],
            "points3D": [" ".join(map(str, point)) + " 50 0\n" for point in points],
        }
        for name, lines in parts.items():
            head = f"# Number of {name}: {len(lines)}\n"
            (folder / model / f"{name}.txt").write_text(head + "".join(lines))
        return
    keypoint = b"\0" + struct.pack("<Q2dq", 1, 1.5, 2, -1)
    parts = {
        "cameras": [struct.pack(f"<IiQQ{len(values)}d", 7, kind, *size, *values)],
        "images": [struct.pack("<I7dI", *v[:-1]) + v[-1].encode() + keypoint for v in images],
        "points3D": [struct.pack("<Q3d3BdQ2I", *point, 1, 50, 0) for point in points],
    }
    for name, records in parts.items():
        content = struct.pack("<Q", len(records)) + b"".join(records)
        (folder / model / f"{name}.bin").write_bytes(content)
