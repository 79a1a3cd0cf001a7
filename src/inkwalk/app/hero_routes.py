"""The HTTP API for the shelf's own heroes."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool

from inkwalk.app.hero_edits import add_picture, edit_hero
from inkwalk.app.jobs import HERO
from inkwalk.app.routes import INERT, TheJobs, TheShelf, inert_file, state_of_fault
from inkwalk.app.uploads import uploaded
from inkwalk.comic.load import load_picture
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import encode_hero
from inkwalk.schema.api import HeroCover, Studio
from inkwalk.schema.studio import Edit, Naming, Quality

router = APIRouter(prefix="/api/heroes")


@router.get("")
def list_heroes(shelf: TheShelf, jobs: TheJobs) -> list[HeroCover]:
    return [_cover(hero_id, shelf, jobs) for hero_id in shelf.heroes.ids()]


@router.post("")
async def begin_hero(name: str, request: Request, shelf: TheShelf, jobs: TheJobs) -> Studio:
    """Starts a hero from the picture in the request's body."""
    async with uploaded(request, name) as path:
        hero_id = await run_in_threadpool(lambda: shelf.heroes.add(load_picture(path)))
    return await run_in_threadpool(make_hero, hero_id, shelf, jobs)


@router.get("/{hero_id}")
def get_hero(hero_id: str, shelf: TheShelf, jobs: TheJobs, wait: bool = False) -> Studio:
    # The hero is read after its job, so a job that is done always comes with its result.
    job = jobs.latest(HERO + hero_id, wait)
    return Studio(id=hero_id, project=shelf.heroes.project(hero_id), job=job)


@router.delete("/{hero_id}", status_code=204)
def remove_hero(hero_id: str, shelf: TheShelf, jobs: TheJobs) -> None:
    jobs.cancel(HERO + hero_id)
    shelf.heroes.remove(hero_id)


@router.post("/{hero_id}/make")
def make_hero(hero_id: str, shelf: TheShelf, jobs: TheJobs, quality: Quality = "quick") -> Studio:
    """Finishes the hero, in place of any other work on it."""
    take = shelf.heroes.project(hero_id).take
    if take.file is not None and quality in ("quick", take.quality):
        jobs.cancel(HERO + hero_id)
    else:
        jobs.finish_hero(hero_id, quality)
    return get_hero(hero_id, shelf, jobs)


@router.post("/{hero_id}/pictures")
async def upload_picture(
    hero_id: str, name: str, request: Request, shelf: TheShelf, jobs: TheJobs
) -> Studio:
    async with uploaded(request, name) as path:
        await run_in_threadpool(lambda: add_picture(shelf.heroes, hero_id, load_picture(path)))
    return await run_in_threadpool(make_hero, hero_id, shelf, jobs)


@router.post("/{hero_id}/edits")
def correct_hero(
    hero_id: str, edit: Annotated[Edit, Body(discriminator="kind")], shelf: TheShelf, jobs: TheJobs
) -> Studio:
    edit_hero(shelf.heroes, hero_id, edit)
    return (get_hero if isinstance(edit, Naming) else make_hero)(hero_id, shelf, jobs)


@router.get("/{hero_id}/hero.glb")
def download_hero(hero_id: str, shelf: TheShelf) -> Response:
    glb = encode_hero(shelf.heroes.hero(hero_id))
    return Response(glb, media_type="model/gltf-binary", headers=INERT)


@router.get("/{hero_id}/files/{name}")
def get_file(hero_id: str, name: str, shelf: TheShelf) -> Response:
    return inert_file(shelf.heroes.file(hero_id, name))


def _cover(hero_id: str, shelf: TheShelf, jobs: TheJobs) -> HeroCover:
    job = jobs.latest(HERO + hero_id)
    try:
        project = shelf.heroes.project(hero_id)
    except (InkwalkError, OSError) as fault:
        return HeroCover(id=hero_id, state=state_of_fault(fault))
    first, file = project.take.pictures[0], project.take.file
    return HeroCover(
        id=hero_id,
        state="busy" if job and job.active else "ready" if file else "unmade",
        name=project.name,
        portrait=first.cut.file if first.cut else first.file,
        file=file,
    )
