"""Keeps other websites, open in the same browser, away from the server."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from inkwalk.comic.files.contents import MAX_UNPACKED_GB
from inkwalk.schema.api import Refusal

HOST = "127.0.0.1"
MAX_MEGABYTES = 256  # Room for a PNG at the limit of 100 megapixels.
MAX_COMIC_BYTES = MAX_UNPACKED_GB * 2**30
STREAMED = "/api/books"  # A comic that is sent here goes straight to disk.

HEADERS = {
    "Cache-Control": "no-cache",
    # Pictures and frames are asked for without an Origin, so the browser has to withhold them.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
}
# Whatever a stranger's book names, the page asks no other host for it.
ONLY_HERE = "; ".join(
    f"{kind}-src 'self' blob: data:" for kind in ("connect", "img", "media", "font", "frame")
)


def refusal(status: int, detail: str) -> Response:
    return JSONResponse(Refusal(detail=detail).model_dump(), status)


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _objection(request) or await answer(request)
    response.headers.update(HEADERS)
    response.headers.setdefault("Content-Security-Policy", ONLY_HERE)
    return response


def _objection(request: Request) -> Response | None:
    headers, port = request.headers, request.scope["server"][1]
    own = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    host = headers.get("host")
    if host not in own or headers.get("origin") not in (None, f"http://{host}"):
        return refusal(403, f"Inkwalk answers only its own page. Open http://{HOST}:{port}/.")
    # The HTTP parser holds a body to its stated length, so these two bound every body.
    if "transfer-encoding" in headers:
        return refusal(411, "The request does not state its size. Send a Content-Length.")
    length = int(headers.get("content-length", 0))
    if length > MAX_COMIC_BYTES:
        return refusal(413, f"That file is past the limit of {MAX_UNPACKED_GB} GB. Split it up.")
    if length > MAX_MEGABYTES * 1_000_000 and request.url.path != STREAMED:
        return refusal(413, f"That file is past the limit of {MAX_MEGABYTES} MB. Save it smaller.")
    return None
