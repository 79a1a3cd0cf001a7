"""Which hosted models a person has chosen, and what they are asked before paying for one."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat

from inkwalk.options import USUAL_CAP as USUAL_CAP
from inkwalk.schema.base import Model

ServiceName = Literal[
    "marble", "gemini", "openai-compatible", "elevenlabs", "anigen", "triposplat", "trellis"
]
HostedStep = Literal[
    "read",
    "world",
    "story",
    "paint",
    "between",
    "portrait",
    "rig",
    "appearance",
    "reference",
    "coat",
    "speech",
    "orders",
]
Short = Annotated[str, Field(max_length=300)]
Answer = Literal["yes", "local", "stop"]


class Settings(Model):
    """The page's choices. They are kept apart from every book, and hold no key."""

    use: dict[HostedStep, ServiceName] = {}
    addresses: dict[ServiceName, Short] = {}
    models: dict[HostedStep, Short] = {}
    cap: NonNegativeFloat = USUAL_CAP
    """US dollars in a calendar month, over all services."""


class Quote(Model):
    """What a paid step would send and cost."""

    service: ServiceName
    title: str
    step: HostedStep
    host: str
    sends: list[str]
    pictures: list[str] = []
    """Small copies of the pictures that would be sent, as data URLs."""
    dollars: float
    """An estimate."""
    spent: float
    """This month, before this step."""
    cap: float
    again: bool = False
    """Whether the same job may have been paid for already."""


class Question(Model):
    """What a job waits for the reader to settle: a quote, or a service's failure."""

    id: str
    quote: Quote | None = None
    problem: str | None = None


class ServiceState(Model):
    name: ServiceName
    title: str
    steps: list[HostedStep]
    lacks: str | None
    """What has to be done before it can be used."""
    own_address: bool
    """Whether it can be run anywhere, so that the page may say where."""
    has_models: bool
    address: str
    """Where it is unless the settings say otherwise."""
    price: str


class StepState(Model):
    step: HostedStep
    label: str


class SettingsSheet(Model):
    """All that the settings sheet shows."""

    settings: Settings
    steps: list[StepState]
    services: list[ServiceState]
    spent: float
