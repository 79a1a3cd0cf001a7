"""Which models, GPU and services are ready, as lines for `inkwalk doctor`."""

from importlib import import_module
from importlib.util import find_spec

from inkwalk.services import ServiceError, Services
from inkwalk.services.catalogue import SERVICES, Service
from inkwalk.services.keys import without_keys
from inkwalk.services.ledger import Ledger, services_folder
from inkwalk.services.link import money

MODELS = {
    "dino": "layout and anatomy",
    "sam": "cutting out",
    "detr": "finding figures",
    "siglip": "naming things",
    "sentences": "wishes and orders",
    "whisper": "speech",
}
"""By their modules in `vision`."""


def report(services: Services) -> dict[str, list[str]]:
    return {"Models": _models(), "GPU": [_gpu()], "Services": _services(services)}


def contact(services: Services, service: Service) -> str:
    """Tries a service's key. Raises `ServiceError` if it does not work."""
    link = services.link(service.name)
    with link.guarded():
        found = import_module(f"inkwalk.services.{service.adapter}").check(link)
    return f"{service.title}: {without_keys(found)}"


def _line(is_ready: bool, text: str) -> str:
    return f"{'ready' if is_ready else '-':<6} {text}"


def _models() -> list[str]:
    from inkwalk.vision.models import is_cached

    lines = []
    for module, job in MODELS.items():
        name = import_module(f"inkwalk.vision.{module}").MODEL
        is_here = is_cached(name)
        lines.append(
            _line(is_here, f"{name} ({job})" + ("" if is_here else ": fetched on first use"))
        )
    return lines


def _gpu() -> str:
    import torch

    if not torch.cuda.is_available():
        return _line(False, "PyTorch sees no NVIDIA GPU. Everything runs on the CPU.")
    name = torch.cuda.get_device_name()
    if find_spec("gsplat"):
        return _line(True, f"{name}, which draws for the trainer")
    return _line(False, f"{name}. For training on it, run `pip install 'inkwalk[cuda]'`.")


def _services(services: Services) -> list[str]:
    lines = []
    for name, service in SERVICES.items():
        try:
            state, is_ready = f"at {services.link(name).address}", True
        except ServiceError:
            state, is_ready = f"{service.lacks()}.", False
        lines.append(_line(is_ready, f"{name} ({', '.join(service.steps)}): {state}"))
    spent = money(Ledger(services_folder()).spent())
    return [
        *lines,
        f"None was contacted; `--test SERVICE` does that. Spent this month: about {spent}.",
    ]
