"""Loads what a person is about to need, in short steps, whenever no job is waiting."""

from functools import partial
from importlib import import_module
from typing import Literal

from fastapi import APIRouter

from inkwalk.app.jobs import Jobs
from inkwalk.app.routes import TheJobs

Need = Literal["models", "redraw"]
MODULES: dict[Need, tuple[str, ...]] = {
    "models": ("pipeline.make", "hero.lift", "world.build", "pipeline.hero_figure"),
    "redraw": ("pipeline.redraw",),
}

router = APIRouter(prefix="/api/warm-up")


@router.post("/{need}", status_code=204)
def warm_up(need: Need, jobs: TheJobs) -> None:
    """No model is downloaded."""
    if need == "models":
        jobs.when_idle(partial(_queue_models, jobs))
    for module in MODULES[need]:
        jobs.when_idle(partial(import_module, f"inkwalk.{module}"))


def _queue_models(jobs: Jobs) -> None:
    from inkwalk.pipeline.warming import WARMING_STEPS

    for step in WARMING_STEPS:
        jobs.when_idle(step)
