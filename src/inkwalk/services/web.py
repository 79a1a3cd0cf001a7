"""Plain HTTP, with bounded replies. Call these inside `Link.once`, `job` or `guarded`."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import httpx

from inkwalk.services.addresses import may_fetch
from inkwalk.services.failures import cause_of_status
from inkwalk.services.link import Link

MEGABYTE = 1_000_000
MOST_REDIRECTS = 5
LONGEST_TRANSFER = 30
"""In time-outs: a reply that trickles in never trips the one for a single read."""
PLAIN = {"Accept-Encoding": "identity"}
"""A compressed reply could swell past its limit within one chunk."""


def ask_json(link: Link, path: str, headers: Mapping[str, str], body: object = None) -> Any:
    """One GET, or one POST of `body`, at the service's own address. It is never repeated."""
    with httpx.stream(
        "GET" if body is None else "POST",
        link.address + path,
        headers={**PLAIN, **headers},
        json=body,
        timeout=link.timeout,
    ) as reply:
        content = _content(link, reply, megabytes=8)
    return json.loads(content)


def download(link: Link, url: str, megabytes: int, own: Mapping[str, str] | None = None) -> bytes:
    """A file that a reply points to. The headers `own` go only with the first request."""
    for _ in range(MOST_REDIRECTS):
        if not may_fetch(url, link.address):
            raise link.error("invalid", "it points to an address that is private or not HTTPS")
        headers = {**PLAIN, **(own or {})}
        with httpx.stream("GET", url, headers=headers, timeout=link.timeout) as reply:
            if not reply.has_redirect_location:
                return _content(link, reply, megabytes)
        url, own = urljoin(url, reply.headers["location"]), None
    raise link.error("invalid", "its file is redirected without end")


def _content(link: Link, reply: httpx.Response, megabytes: int) -> bytes:
    content, deadline = bytearray(), time.monotonic() + LONGEST_TRANSFER * link.timeout
    for chunk in reply.iter_bytes():
        content += chunk
        if len(content) > megabytes * MEGABYTE:
            raise link.error("invalid", f"it is larger than {megabytes} MB")
        if time.monotonic() > deadline:
            raise link.error("timeout")
    if not reply.is_success:
        status, wait = reply.status_code, reply.headers.get("retry-after", "")
        cure = f"Try again in {wait} seconds" if wait.isdecimal() and len(wait) < 7 else ""
        raise link.error(cause_of_status(status), f"{status}: {_complaint(content)}", cure)
    if not content:
        raise link.error("empty")
    return bytes(content)


def _complaint(content: bytearray) -> str:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return str(json.loads(content)["detail"])
    return content.decode(errors="replace")
