"""One session with a Gradio app, through its SDK, held to the address that the user gave."""

import os
import time
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from urllib.parse import quote, urlsplit

import httpx
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from inkwalk.services.addresses import origin
from inkwalk.services.failures import ServiceError, cause_of_status, diagnose
from inkwalk.services.link import HEED_EVERY, Link
from inkwalk.services.web import MEGABYTE, PLAIN, download

MOST_MEGABYTES = 200
MOST_TALK = 32 * MEGABYTE
LONGEST_CALL = 1800
"""Seconds, a wait in a public queue included."""
STREAMS = ("/queue/data", "/heartbeat/")
"""The SDK reads these on threads of its own, and prints whatever is raised there."""


class Session:
    def __init__(self, link: Link, fence: "_Fence", client: Client, folder: Path) -> None:
        self._link, self._fence, self._client, self._folder = link, fence, client, folder
        described = client.view_api(print_info=False, return_format="dict")
        self.endpoints: dict[str, Any] = described["named_endpoints"]

    def call(self, endpoint: str, picture: bytes, given: Mapping[str, object]) -> list[str]:
        """Returns the names on the server of the files that it made."""
        (path := self._folder / "figure.png").write_bytes(picture)
        arguments = [
            handle_file(path) if one.get("component") == "Image" else _value(one, given)
            for one in self.endpoints[endpoint]["parameters"]
        ]
        job = self._client.submit(*arguments, api_name=endpoint)
        deadline = time.monotonic() + LONGEST_CALL
        while not wait([job.future], HEED_EVERY).done:
            self._link.pause(0)
            if time.monotonic() > deadline:
                raise self._link.error("timeout", "the job is still not done")
        try:
            return list(_files(job.result()))
        except AppError as error:
            said = str(error)
            raise self._link.error("rate_limit" if "quota" in said else "failed", said) from None
        except Exception as error:
            raise self._fence.trouble or error from None

    def fetch(self, file: str) -> bytes:
        client = self._client
        cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
        headers = client.headers | ({"Cookie": cookies} if cookies else {})
        url = f"{client.src_prefixed}file={quote(file)}"
        return download(self._link, url, MOST_MEGABYTES, headers)


@contextmanager
def opened(link: Link) -> Iterator[Session]:
    # Left alone, the SDK reports each address to its maker, and sends it a saved login.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    is_space = (urlsplit(link.address).hostname or "").endswith(".hf.space")
    fence = _Fence(link)
    client = Client(
        link.address,
        token=(link.key if is_space else None) or False,
        max_workers=1,
        verbose=False,
        httpx_kwargs={"auth": fence, "timeout": link.timeout},
        headers=PLAIN,
        download_files=False,
        analytics_enabled=False,
    )
    try:
        with TemporaryDirectory() as folder:
            yield Session(link, fence, client, Path(folder))
    finally:
        fence.is_shut = True
        client.close()


class _Fence(httpx.Auth):
    """Sees each of the SDK's requests, whose addresses an app's description can set."""

    def __init__(self, link: Link) -> None:
        self.link, self.is_shut = link, False
        self.trouble: ServiceError | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response]:
        if origin(str(request.url)) != origin(self.link.address):
            raise self.link.error("invalid", "it points to another address")
        reply = yield request
        is_stream = any(part in request.url.path for part in STREAMS)
        if reply.is_success:
            reply.stream = _Bounded(self, cast(httpx.SyncByteStream, reply.stream), is_stream)
        elif not is_stream:
            status = reply.status_code
            raise self.link.error(cause_of_status(status), f"{status}: {reply.reason_phrase}")


class _Bounded(httpx.SyncByteStream):
    def __init__(self, fence: _Fence, stream: httpx.SyncByteStream, ends_quietly: bool) -> None:
        self._fence, self._stream, self._ends_quietly = fence, stream, ends_quietly

    def __iter__(self) -> Iterator[bytes]:
        fence, size = self._fence, 0
        try:
            for chunk in self._stream:
                if (size := size + len(chunk)) > MOST_TALK:
                    raise fence.link.error("invalid", "it is far too long")
                if fence.is_shut:
                    return
                yield chunk
        except (ServiceError, httpx.TransportError) as error:
            if not self._ends_quietly:
                raise
            fence.trouble = (
                error if isinstance(error, ServiceError) else fence.link.error(*diagnose(error))
            )

    def close(self) -> None:
        self._stream.close()


def _value(parameter: Mapping[str, Any], given: Mapping[str, object]) -> object:
    """The app's default, if that is a plain value: the SDK would upload one that names a file."""
    usual, name = parameter.get("parameter_default"), parameter.get("parameter_name", "")
    return given.get(name, usual if isinstance(usual, str | int | float) else None)


def _files(result: object) -> Iterator[str]:
    if isinstance(result, list | tuple):
        for part in result:
            yield from _files(part)
    elif isinstance(result, dict):
        if isinstance(path := result.get("path"), str):
            yield path
        else:
            yield from _files(result.get("value"))
