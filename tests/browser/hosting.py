"""A web host as plain as they come, which keeps a list of what it has sent."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

SUB_PATH = "/people/~me/my%20comic/"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


@dataclass
class Host:
    url: str = ""
    sent: list[tuple[str, int]] = field(default_factory=list)
    """Each file's name and size."""
    withheld: dict[str, threading.Event] = field(default_factory=dict)
    """A file with one of these words in its name waits for the event."""
    missing: set[str] = field(default_factory=set)
    """One with any of these is not found."""

    @property
    def bytes_sent(self):
        return sum(size for _, size in self.sent)

    def has_sent(self, word):
        return any(word in name for name, _ in self.sent)

    def withhold(self, word):
        """Returns the function that lets such files go."""
        return self.withheld.setdefault(word, threading.Event()).set


@contextmanager
def hosting(site, calls_gzip_an_encoding=False):
    """Serves a folder under a sub-path, with no compression, caching, ranges or unusual types."""
    host = Host()

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            name = path.removeprefix(SUB_PATH) or "index.html"
            file = Path(site, name)
            is_missing = any(word in name for word in host.missing)
            if not path.startswith(SUB_PATH) or is_missing or not file.is_file():
                host.sent.append((f"missing {path}", 0))
                self.send_error(404)
                return
            for word, event in list(host.withheld.items()):
                if word in name:
                    event.wait()
            content = file.read_bytes()
            host.sent.append((name, len(content)))
            self.send_response(200)
            self.send_header("Content-Type", TYPES.get(file.suffix, "application/octet-stream"))
            self.send_header("Content-Length", len(content))
            if calls_gzip_an_encoding and file.suffix == ".gz":
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            with suppress(ConnectionError):  # The tab may have gone while the file was withheld.
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        host.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        try:
            yield host
        finally:
            for event in host.withheld.values():
                event.set()
            server.shutdown()
