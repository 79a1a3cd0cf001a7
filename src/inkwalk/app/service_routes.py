"""The HTTP API for the settings sheet and the consent dialog. No key passes through it."""

from typing import Annotated

from fastapi import APIRouter, Body

from inkwalk.app.routes import TheJobs
from inkwalk.schema.services import (
    Answer,
    Question,
    ServiceState,
    Settings,
    SettingsSheet,
    StepState,
)
from inkwalk.services.addresses import checked_address
from inkwalk.services.catalogue import SERVICES, STEPS, Service
from inkwalk.services.ledger import Ledger, services_folder

router = APIRouter(prefix="/api/services")


@router.get("")
def get_sheet(jobs: TheJobs) -> SettingsSheet:
    return SettingsSheet(
        settings=jobs.switchboard.settings,
        steps=[StepState(step=step, label=label) for step, label in STEPS.items()],
        services=[_state(service) for service in SERVICES.values()],
        spent=Ledger(services_folder()).spent(),
    )


@router.post("")
def save_settings(settings: Settings, jobs: TheJobs) -> SettingsSheet:
    jobs.switchboard.save(settings)
    return get_sheet(jobs)


@router.get("/questions")
def list_questions(jobs: TheJobs) -> list[Question]:
    return jobs.switchboard.questions()


@router.post("/questions/{question_id}")
def answer_question(
    question_id: str, answer: Annotated[Answer, Body()], jobs: TheJobs
) -> list[Question]:
    jobs.switchboard.answer(question_id, answer)
    return list_questions(jobs)


def _state(service: Service) -> ServiceState:
    return ServiceState(
        name=service.name,
        title=service.title,
        steps=list(service.steps),
        lacks=service.lacks(),
        own_address=service.own_address,
        has_models=service.adapter != "gradio_3d",
        address=checked_address(service.title, service.usual_address),
        price=service.price,
    )
