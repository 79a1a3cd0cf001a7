"""What every stand-in shares: a free port on 127.0.0.1, a record of requests, and mishaps."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is bytes, or anything that JSON can hold."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


DROP, HANG = "drop", "hang"


class StandIn:
    """Subclasses write `answer(request)`. Use it in a `with` block."""

    def __init__(self):
        self.requests, self._mishaps, self._closing = [], [], threading.Event()

    def answer(self, request):
        return Reply({"detail": "Not found"}, 404)

    def fail(self, path_part, mishap):
        """The next request with this in its path gets `mishap`: a `Reply`, DROP or HANG."""
        self._mishaps.append((path_part, mishap))

    def asked(self, path_part):
        return [request for request in self.requests if path_part in request.path]

    def __enter__(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                stand_in._handle(self)

            def do_POST(self):
                stand_in._handle(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # Clients hang up on purpose.
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, handler):
        headers = {name.lower(): value for name, value in handler.headers.items()}
        body = handler.rfile.read(int(headers.get("content-length", 0)))
        self.requests.append(request := Request(handler.command, handler.path, headers, body))
        due = next((one for one in self._mishaps if one[0] in request.path), None)
        if due:
            self._mishaps.remove(due)
        reply = due[1] if due else self.answer(request)
        if reply == HANG:
            self._closing.wait()
        if reply in (DROP, HANG):
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        handler.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (usual | reply.headers).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(content)
