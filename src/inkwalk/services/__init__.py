"""Hosted models. Each replaces one local step, and only when it is chosen by name."""

from inkwalk.services.choices import LOCAL, Services
from inkwalk.services.failures import ServiceError
from inkwalk.services.link import Bill, Link

__all__ = ["LOCAL", "Bill", "Link", "ServiceError", "Services"]
