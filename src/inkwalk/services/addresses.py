"""Where a request may go: to the address that the user gave, or else to a public one."""

import ipaddress
import socket
from urllib.parse import urlsplit

from inkwalk.errors import InkwalkError

USUAL_PORTS = {"http": 80, "https": 443}


def checked_address(title: str, address: str) -> str:
    """It is not quoted in the message, as it may hold a password."""
    try:
        parts = urlsplit(address.strip())
        _, host, _ = origin(address.strip())
    except (ValueError, KeyError):
        host = None
    if not host or "@" in parts.netloc or parts.query or parts.fragment:
        raise InkwalkError(
            f"{title} needs a plain address such as http://localhost:7860,"
            " with no password or ?query in it."
        )
    return address.strip().rstrip("/")


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or USUAL_PORTS[parts.scheme]


def is_nearby(address: str) -> bool:
    """Whether it names this machine or a private network. Nothing is looked up."""
    host = urlsplit(address).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal"))


def may_fetch(url: str, given: str) -> bool:
    """Whether a reply from the `given` address may send us to `url`.

    Elsewhere it must be HTTPS, so a name that changes its number after this fails its certificate.
    """
    try:
        scheme, host, port = origin(url)
    except (ValueError, KeyError):
        return False
    if "@" in urlsplit(url).netloc:
        return False
    if (scheme, host, port) == origin(given):
        return True
    if scheme != "https" or is_nearby(url):
        return False
    return all(ipaddress.ip_address(one[4][0]).is_global for one in socket.getaddrinfo(host, port))
