"""World Labs Marble: a picture to a splat world and its collider.

Its maker's Python client is not a published package and rejects the present models' names, so the
three requests are made here.
"""

import base64
import io
import json
import time
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import AliasChoices, BaseModel, Field
from trimesh import Trimesh

from inkwalk.rig.asset import load_asset
from inkwalk.services.failures import Cause, ServiceError
from inkwalk.services.link import Bill, Inputs, Link
from inkwalk.services.received import read_received
from inkwalk.services.web import ask_json, download
from inkwalk.splats import Gaussians, load_splats
from inkwalk.splats.axes import HALF_TURN_ABOUT_X

API = "/marble/v1"
USUAL_MODEL = "marble-1.1"
CREDITS = {"marble-1.1": 1580, "marble-1.0": 1580, "marble-1.0-draft": 230, "marble-1.1-plus": 3080}
"""For one ordinary picture. A model that is not here is counted as the dearest."""
CREDITS_PER_DOLLAR = 1250
SIZES = ("500k", "full_res", "100k")
"""In order of preference: a book holds no more than 800,000 splats."""
MOST_MEGABYTES = 200
POLL_SECONDS = 5.0
LONGEST_WAIT = 3600
MOST_HICCUPS = 3
HICCUPS: set[Cause] = {"rate_limit", "timeout", "dropped", "fault", "unreachable"}
"""Looking at a job costs nothing, so it is tried again after these."""
SPLATS, COLLIDER, SCALE = "world.spz", "collider.glb", "scale.json"

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]


class _Semantics(BaseModel):
    metric_scale_factor: Annotated[float, Field(gt=1e-4, lt=1e4)] | None = None


class _Splats(BaseModel):
    spz_urls: dict[str, str | None] | None = None
    semantics_metadata: _Semantics | None = None


class _Mesh(BaseModel):
    collider_mesh_url: str | None = None


class _Assets(BaseModel):
    splats: _Splats | None = None
    mesh: _Mesh | None = None


class _World(BaseModel):
    id: Annotated[Id, Field(validation_alias=AliasChoices("world_id", "id"))]
    assets: _Assets | None = None


class _Failure(BaseModel):
    code: int | str | None = None
    message: str | None = None


class _Started(BaseModel):
    operation_id: Id


class _Operation(BaseModel):
    done: bool
    error: _Failure | None = None
    response: _World | None = None


@dataclass(frozen=True)
class MarbleWorld:
    """In our axes and in metres, with the picture's camera at the origin."""

    splats: Gaussians
    collider: Trimesh | None


def generate_world(link: Link, inputs: Inputs, png: bytes, sends: Sequence[str]) -> MarbleWorld:
    model = link.model(USUAL_MODEL)
    dollars = CREDITS.get(model, max(CREDITS.values())) / CREDITS_PER_DOLLAR

    def start() -> str:
        data = base64.b64encode(png).decode()
        picture = {"source": "data_base64", "data_base64": data, "extension": "png"}
        request = {
            "model": model,
            "display_name": "Inkwalk panel",
            "permission": {"public": False},
            "world_prompt": {"type": "image", "image_prompt": picture, "is_pano": False},
        }
        return _Started.model_validate(_ask(link, "/worlds:generate", request)).operation_id

    def finish(operation: str) -> bytes:
        bundle = _fetched(link, _awaited(link, operation))
        _opened(bundle)
        return bundle

    bundle = link.job([model, *inputs], Bill(sends, dollars, [png]), start, finish)
    with link.guarded():
        return _opened(bundle)


def check(link: Link) -> str:
    class Balance(BaseModel):
        remaining_credits: float

    left = Balance.model_validate(_ask(link, "/credits")).remaining_credits
    return f"The key works, and has {left:,.0f} credits (${left / CREDITS_PER_DOLLAR:.2f})."


def _ask(link: Link, path: str, body: object = None) -> object:
    return ask_json(link, API + path, {"WLT-Api-Key": link.key or ""}, body)


def _patiently(link: Link, look: Callable[[], object]) -> object:
    for tries in range(1, MOST_HICCUPS):
        try:
            with link.guarded():
                return look()
        except ServiceError as error:
            if error.cause not in HICCUPS:
                raise
        link.pause(tries * POLL_SECONDS)
    return look()


def _awaited(link: Link, operation_id: str) -> _World:
    deadline = time.monotonic() + LONGEST_WAIT
    while True:
        reply = _patiently(link, lambda: _ask(link, f"/operations/{operation_id}"))
        operation = _Operation.model_validate(reply)
        if (failure := operation.error) and (failure.code or failure.message):
            raise link.error("failed", failure.message or f"code {failure.code}")
        if operation.done:
            break
        if time.monotonic() > deadline:
            raise link.error("timeout", "the world is still being made")
        link.pause(POLL_SECONDS)
    if operation.response is None:
        raise link.error("empty", "the job is done, and has no world")
    # The job's own copy of the world may be older, and its links may have lapsed.
    world_id = operation.response.id
    reply = _patiently(link, lambda: _ask(link, f"/worlds/{world_id}"))
    return _World.model_validate(reply.get("world", reply) if isinstance(reply, dict) else reply)


def _fetched(link: Link, world: _World) -> bytes:
    assets = world.assets or _Assets()
    splats, mesh = assets.splats or _Splats(), assets.mesh or _Mesh()
    url = next(filter(None, map((splats.spz_urls or {}).get, SIZES)), None)
    if url is None:
        raise link.error("invalid", "the world has no splats")
    scale = (splats.semantics_metadata or _Semantics()).metric_scale_factor or 1.0
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        bundle.writestr(SCALE, json.dumps(scale))
        bundle.writestr(SPLATS, download(link, url, MOST_MEGABYTES))
        if mesh.collider_mesh_url:
            bundle.writestr(COLLIDER, download(link, mesh.collider_mesh_url, MOST_MEGABYTES))
    return file.getvalue()


def _opened(content: bytes) -> MarbleWorld:
    """Both files have y down and z forward, which is not their formats' custom."""
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        placing = np.eye(4)
        placing[:3, :3] = json.loads(bundle.read(SCALE)) * HALF_TURN_ABOUT_X
        splats = read_received(bundle.read(SPLATS), SPLATS, load_splats).transformed(placing)
        if COLLIDER not in bundle.namelist():
            return MarbleWorld(splats, None)
        asset = read_received(bundle.read(COLLIDER), COLLIDER, load_asset)
    return MarbleWorld(
        splats, Trimesh(asset.vertices @ placing[:3, :3].T, asset.faces, process=False)
    )
