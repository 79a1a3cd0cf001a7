"""The services, and the steps that each can take."""

import os
from dataclasses import dataclass
from importlib.util import find_spec

from inkwalk.schema.services import HostedStep, ServiceName


@dataclass(frozen=True)
class Service:
    name: ServiceName
    title: str
    steps: tuple[HostedStep, ...]
    adapter: str
    """A module of this package. Its `check(link) -> str` tests a key without spending."""
    address: str
    key_variable: str
    price: str
    sdk: str | None = None
    extra: str | None = None
    own_address: bool = False
    """Anyone can run such a server, so it may need no key."""

    @property
    def usual_address(self) -> str:
        variable = f"INKWALK_{self.name.upper().replace('-', '_')}_ADDRESS"
        return os.environ.get(variable) or self.address

    def lacks(self) -> str | None:
        """What has to be done before it can be used, as an instruction."""
        if self.sdk and not _is_installed(self.sdk):
            return f"Install its SDK with `pip install 'inkwalk[{self.extra}]'`"
        if not self.own_address and not os.environ.get(self.key_variable, "").strip():
            return f"Set {self.key_variable} to your key"
        return None


def _generator(name: ServiceName, title: str, steps: tuple[HostedStep, ...], space: str) -> Service:
    address, price = f"https://{space}.hf.space", "free, within the host's quota"
    return Service(
        name, title, steps, "gradio_3d", address, "HF_TOKEN", price, "gradio_client", "gradio", True
    )


SERVICES = {
    service.name: service
    for service in (
        Service(
            "marble",
            "World Labs Marble",
            ("world",),
            adapter="marble",
            address="https://api.worldlabs.ai",
            key_variable="WORLDLABS_API_KEY",
            price="about $1.26 a world",
        ),
        Service(
            "gemini",
            "Gemini",
            ("read", "story", "paint", "between", "portrait", "coat"),
            adapter="gemini",
            address="https://generativelanguage.googleapis.com",
            key_variable="GEMINI_API_KEY",
            price="a few cents a picture",
            sdk="google.genai",
            extra="gemini",
        ),
        Service(
            "openai-compatible",
            "The OpenAI-compatible server",
            ("story", "orders"),
            adapter="openai_compatible",
            address="http://localhost:11434/v1",
            key_variable="OPENAI_COMPATIBLE_API_KEY",
            price="free on your own machine",
            sdk="openai",
            extra="openai",
            own_address=True,
        ),
        Service(
            "elevenlabs",
            "ElevenLabs",
            ("speech",),
            adapter="elevenlabs",
            address="https://api.elevenlabs.io",
            key_variable="ELEVENLABS_API_KEY",
            price="paid by the minute of speech",
            sdk="elevenlabs",
            extra="elevenlabs",
        ),
        _generator("anigen", "AniGen", ("rig",), "vast-ai-anigen"),
        _generator("triposplat", "TripoSplat", ("appearance", "reference"), "vast-ai-triposplat"),
        _generator("trellis", "TRELLIS", ("appearance", "reference"), "trellis-community-trellis"),
    )
}

STEPS: dict[HostedStep, str] = {
    "read": "Reading the page",
    "world": "Building the world",
    "story": "Writing the story",
    "paint": "Painting pages and endings",
    "between": "Painting in-between frames",
    "portrait": "Completing a portrait",
    "rig": "A hero's skeleton",
    "appearance": "A hero's looks",
    "reference": "A full hero's reference",
    "coat": "A full hero's coat",
    "speech": "Hearing your voice",
    "orders": "Puzzling out hard orders",
}
BOOK_STEPS: tuple[HostedStep, ...] = ("read", "world", "story", "paint", "between")
HERO_STEPS: dict[str, tuple[HostedStep, ...]] = {
    "quick": ("portrait", "rig", "appearance"),
    "full": ("portrait", "reference", "coat"),
}
"""By quality."""


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # Of its parent package.
        return False
