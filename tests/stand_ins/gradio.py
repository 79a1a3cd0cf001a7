"""Gradio's queue protocol, with the endpoints of the three generators. They make a real dog."""

import json
import queue
from collections import defaultdict
from functools import cache
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np
import trimesh
from sample_rig import RigFile, matrix

from inkwalk.splats import discs
from inkwalk.splats.ply import encode_ply
from stand_ins.serving import Reply, StandIn

API = "/gradio_api"
SPOTS = (0.1, 0.3, 0.9)
SAMPLING = {"seed": 0, "ss_guidance_strength": 7.5, "ss_sampling_steps": 12}
IMAGE = {"image": None}
SESSION = {"start_session": ({}, [])}
TRELLIS = {
    **SESSION,
    "preprocess_image": (IMAGE, ["prepared.png"]),
    "extract_gaussian": ({}, ["sample.ply", "sample.ply"]),
}
APPS = {
    "anigen": {
        **SESSION,
        "image_to_3d": (IMAGE | SAMPLING, ["mesh.glb", "skeleton.glb", "prepared.png"]),
    },
    "anigen space": {
        "prepare_input_for_generation": (IMAGE, ["prepared.png"]),
        "generate_preview": (SAMPLING, ["preview.mp4"]),
        "extract_glb": ({"texture_size": 1024}, ["mesh.glb", "skeleton.glb"]),
    },
    "triposplat": {
        "generate": (IMAGE | {"seed": 42, "count": "262144"}, ["prepared.png", "sample.ply"])
    },
    "trellis": TRELLIS | {"image_to_3d": (IMAGE | {"multiimages": None} | SAMPLING, ["turn.mp4"])},
    "trellis space": TRELLIS | {"generate_and_extract_glb": (IMAGE | SAMPLING, ["mesh.glb"])},
}
"""By endpoint: its parameters with their defaults, and the files that it returns."""


@cache
def dog_files():
    """A rig with nameless joints that faces -Z, and blue splats of it, y down in a unit cube."""
    rig = RigFile(placing=matrix((0, np.pi, 0), 0.9))
    for index, node in enumerate(rig.document.nodes[: len(rig.names)]):
        node.name = f"joint_{index}"
    points, faces = trimesh.sample.sample_surface(rig.mesh, 4000, seed=1)
    size = np.sqrt(rig.mesh.area / len(points))
    splats = discs(
        points - points.mean(axis=0), rig.mesh.face_normals[faces], size, np.array(SPOTS)
    )
    return {
        "mesh.glb": rig.packer.finish(),
        "skeleton.glb": trimesh.creation.box().export(file_type="glb"),
        "sample.ply": encode_ply(splats.transformed(matrix((np.pi, 0, 0), 0.8)), None),
    }


class Gradio(StandIn):
    def __init__(self, app):
        super().__init__()
        self.endpoints, self.files, self.calls = dict(APPS[app]), dict(dog_files()), []
        self.error, self.prefix = None, API
        self._messages = defaultdict(queue.SimpleQueue)

    def answer(self, request):
        url = urlsplit(request.path)
        path = url.path.removeprefix(API)
        if path == "/config":
            return Reply(self._config())
        if path == "/info":
            named = {f"/{name}": _described(*one) for name, one in self.endpoints.items()}
            return Reply({"named_endpoints": named, "unnamed_endpoints": {}})
        if path == "/upload":
            upload = request.body.split(b"\r\n\r\n", 1)[1].rsplit(b"\r\n--", 1)[0]
            self.files["prepared.png"] = upload
            return Reply(["/srv/uploads/figure.png"])
        if path == "/queue/join":
            return self._join(request.json())
        if path == "/queue/data":
            events = self._messages[parse_qs(url.query)["session_hash"][0]].get()
            stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
            return Reply(stream.encode(), headers={"Content-Type": "text/event-stream"})
        name = unquote(path).removeprefix("/file=/srv/made/")
        return Reply(self.files[name]) if name in self.files else super().answer(request)

    def _config(self):
        dependencies = [
            {"id": id, "api_name": name, "inputs": [0] * len(takes), "outputs": [0] * len(gives)}
            for id, (name, (takes, gives)) in enumerate(self.endpoints.items())
        ]
        return {
            "version": "6.0.0",
            # The kind whose stream ends with its last job, since replies here are sent whole.
            "protocol": "sse_v2",
            "api_prefix": self.prefix,
            "connect_heartbeat": False,
            "components": [{"id": 0, "type": "file", "props": {}}],
            "dependencies": dependencies,
        }

    def _join(self, body):
        name = list(self.endpoints)[body["fn_index"]]
        self.calls.append((name, body["data"], body["session_hash"]))
        event = {"event_id": f"event-{len(self.calls)}"}
        files = [_file(one) for one in self.endpoints[name][1]]
        output = {"error": self.error} if self.error else {"data": files}
        done = {"msg": "process_completed", "output": output, "success": not self.error}
        events = [{"msg": "estimation", "rank": 0}, {"msg": "process_starts"}, done]
        self._messages[body["session_hash"]].put([one | event for one in events])
        return Reply(event)


def _file(name):
    return {"path": f"/srv/made/{name}", "orig_name": name, "meta": {"_type": "gradio.FileData"}}


def _described(takes, gives):
    kind = {"python_type": {"type": "Any"}}
    parameters = [
        {
            "label": name,
            "parameter_name": name,
            "parameter_has_default": usual is not None,
            "parameter_default": usual,
            "component": "Image" if name == "image" else "Slider",
            **kind,
        }
        for name, usual in takes.items()
    ]
    returns = [{"label": name, "component": "File", **kind} for name in gives]
    return {"parameters": parameters, "returns": returns}
