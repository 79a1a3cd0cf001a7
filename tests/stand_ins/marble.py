"""World Labs' API as it is documented. Its worlds are real SPZ and GLB files, in its own frame."""

import base64
import gzip
import io
import re

import numpy as np
import trimesh
from PIL import Image

from inkwalk.splats import Camera, concatenate, discs
from inkwalk.splats.gaussians import even_directions
from inkwalk.splats.spz import encode_spz
from stand_ins.serving import Reply, StandIn

KEY = "wlt-made-up-3f9a1c77e2b04d58"
METRES_PER_UNIT, EYE, HORIZON = 2.5, 1.6, 0.45
RAW_FROM_METRES = np.diag([1, -1, -1, METRES_PER_UNIT]) / METRES_PER_UNIT
RAW_FROM_METRES[1, 3] = EYE / METRES_PER_UNIT
CRATE = [(2, 0, 2), (3, 1, 3)]


def world_of(picture):
    """A floor under a dome, which shows the picture from (0, EYE, 0), and a crate behind that."""
    height, width, _ = picture.shape
    stand = np.eye(4)
    stand[1, 3] = EYE
    camera = Camera((width, height), width, (width / 2, HORIZON * height), stand)
    x, z = np.mgrid[-12:12:0.15, -12:12:0.15].reshape(2, -1)
    floor, rays = np.column_stack([x, 0 * x, z]), even_directions(16_000)
    rays = rays[rays[:, 1] > -0.02]

    def colours(points):
        ahead = np.maximum(np.abs(points[:, 2]), 0.1)[:, None]
        pixels = camera.principal + width * (points[:, :2] - [0, EYE]) * [1, -1] / ahead
        columns, rows = pixels.clip(0, [width - 1, height - 1]).astype(int).T
        return picture[rows, np.where(points[:, 2] < 0, columns, 0)] / 255

    crate = trimesh.creation.box(bounds=CRATE)
    points, faces = trimesh.sample.sample_surface(crate, 600, seed=0)
    splats = concatenate(
        [
            discs(floor, np.array([0, 1.0, 0]), 0.1, colours(floor)),
            discs(12 * rays, rays, 0.25, colours(12 * rays)),
            discs(points, crate.face_normals[faces], 0.08, np.array([[0.5, 0.3, 0.1]])),
        ]
    )
    ground = trimesh.creation.box(bounds=[(-12, -0.05, -12), (12, 0, 12)])
    collider = (ground + crate).apply_transform(RAW_FROM_METRES)
    spz = encode_spz(splats.transformed(RAW_FROM_METRES))
    # Compressed anew, so that it does not bear Inkwalk's mark.
    return gzip.compress(gzip.decompress(spz), 1), collider.export(file_type="glb")


class Marble(StandIn):
    def __init__(self):
        super().__init__()
        self.pictures, self.files = [], {}
        self.polls_until_done, self.failure, self.files_at = 0, None, None

    def answer(self, request):
        path = request.path.removeprefix("/marble/v1")
        if path in self.files:
            return Reply(self.files[path])
        if (key := request.headers.get("wlt-api-key")) != KEY:
            return Reply({"detail": f"Invalid API key: {key}"}, 401)
        if path == "/credits":
            return Reply({"remaining_credits": 6250})
        if (request.method, path) == ("POST", "/worlds:generate"):
            return self._start(request.json())
        found = re.fullmatch(r"/(operations/op|worlds/world)-(\d+)", path)
        if not found or int(found[2]) >= len(self.pictures):
            return Reply({"detail": "Not found"}, 404)
        if found[1] == "worlds/world":
            return Reply({"world": self._world(found[2])})
        self.polls_until_done -= 1
        done = self.polls_until_done < 0
        operation = {"operation_id": f"op-{found[2]}", "done": done, "error": self.failure}
        return Reply(operation | {"response": {"id": f"world-{found[2]}"} if done else None})

    def _start(self, body):
        prompt = body["world_prompt"]
        content = prompt["image_prompt"]
        if (prompt["type"], content["source"]) != ("image", "data_base64") or not body["model"]:
            return Reply({"detail": [{"loc": ["body"], "msg": "Invalid", "type": "value"}]}, 422)
        picture = Image.open(io.BytesIO(base64.b64decode(content["data_base64"])))
        number = len(self.pictures)
        self.pictures.append(np.array(picture.convert("RGB")))
        splats, collider = world_of(self.pictures[-1])
        self.files |= {f"/cdn/{number}.spz": splats, f"/cdn/{number}.glb": collider}
        return Reply({"operation_id": f"op-{number}", "done": False})

    def _world(self, number):
        url = f"{self.files_at or self.address}/cdn/{number}"
        frame = {"metric_scale_factor": METRES_PER_UNIT, "ground_plane_offset": EYE}
        splats = {"spz_urls": {"100k": None, "500k": f"{url}.spz"}, "semantics_metadata": frame}
        assets = {
            "splats": splats,
            "mesh": {"collider_mesh_url": f"{url}.glb"},
            "caption": "A yard",
        }
        return {"world_id": f"world-{number}", "assets": assets}
