"""ElevenLabs' realtime socket. Whatever the sound, it hears `words`, one more to each chunk."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

from websockets.frames import Opcode
from websockets.server import ServerProtocol

from stand_ins.serving import DROP, HANG, Reply, Request, StandIn

KEY = "made-up-eleven-key-0123456789"
SHORTEST_COMMIT = 0.3 * 32_000


def trouble(kind, error="No."):
    return {"message_type": kind, "error": error}


class Scribe(StandIn):
    words = "Biscuit, sit down!"
    mishap = None
    """What a commit gets in place of its transcript: a message, DROP or HANG."""
    sound = b""
    moved_to = None

    def answer(self, request):
        if request.headers.get("xi-api-key") != KEY:
            return Reply({"detail": {"status": "invalid_api_key"}}, 401)
        is_known = request.path == "/v1/single-use-token/realtime_scribe"
        return Reply({"token": "sutkn_1"}) if is_known else super().answer(request)

    def _handle(self, handler):
        address = urlsplit(handler.path)
        if address.path != "/v1/speech-to-text/realtime":
            super()._handle(handler)
            return
        headers = {name.lower(): value for name, value in handler.headers.items()}
        self.requests.append(Request("GET", handler.path, headers, b""))
        if self.moved_to:
            moved = f"HTTP/1.1 307 Moved\r\nLocation: {self.moved_to}{handler.path}\r\n"
            handler.wfile.write(f"{moved}Content-Length: 0\r\n\r\n".encode())
            return
        self.query, self.sound, self._chunks = parse_qs(address.query), b"", 0
        socket = ServerProtocol()
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        socket.receive_data(f"{handler.requestline}\r\n{lines}\r\n".encode())
        socket.send_response(socket.accept(socket.events_received()[0]))
        started = {"message_type": "session_started", "session_id": "1", "config": {}}
        due = [started if headers.get("xi-api-key") == KEY else trouble("auth_error")]
        while DROP not in due:
            for message in (one for one in due if one != HANG):
                socket.send_text(json.dumps(message).encode())
                if "error" in message:
                    socket.send_close(1008)
            handler.wfile.write(b"".join(socket.data_to_send()))
            if socket.close_rcvd or not (data := handler.rfile.read1()):
                return
            socket.receive_data(data)
            texts = [one.data for one in socket.events_received() if one.opcode is Opcode.TEXT]
            due = [] if socket.close_sent else [self._reply(json.loads(text)) for text in texts]

    def _reply(self, message):
        if (message["message_type"], message["sample_rate"]) != ("input_audio_chunk", 16_000):
            return trouble("input_error")
        self.sound += base64.b64decode(message["audio_base_64"])
        self._chunks += 1
        if not message["commit"]:
            so_far = " ".join(self.words.split()[: self._chunks])
            return {"message_type": "partial_transcript", "text": so_far}
        if len(self.sound) < SHORTEST_COMMIT:
            return trouble("commit_throttled")
        return self.mishap or {"message_type": "committed_transcript", "text": self.words}
