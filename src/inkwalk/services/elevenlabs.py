"""ElevenLabs' realtime speech-to-text. The socket is the server's, so no key reaches the page."""

import asyncio
import base64
from collections.abc import Awaitable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from elevenlabs import AsyncElevenLabs, AudioFormat, CommitStrategy, ElevenLabs, RealtimeEvents
from elevenlabs.realtime import RealtimeConnection
from websockets.asyncio import client as socket_client
from websockets.exceptions import ConnectionClosed

from inkwalk.schema.orders import MAX_CHARACTERS
from inkwalk.services.failures import Cause, ServiceError
from inkwalk.services.keys import without_keys
from inkwalk.services.link import Bill, Link
from inkwalk.story.naming import CONTROL

MODEL = "scribe_v2_realtime"
RATE = 16_000
BYTES_A_SECOND = 2 * RATE
DOLLARS_A_SECOND = 0.6 / 3600
"""The service states no price on the wire. This is a guess that is meant to be high."""
AGREED_SECONDS, CHARGED_SECONDS = 30 * 60, 5
SENDS = ["Your voice while you hold the key, for up to half an hour", "The names in this world"]
SHORTEST_COMMIT = round(0.4 * BYTES_A_SECOND)
"""Committing under 0.3 s of sound is refused, and can close the socket."""
MOST_KEYTERMS, LONGEST_KEYTERM = 50, 20
PATIENCE = 15.0
"""Seconds. Someone is waiting with the key in their hand."""
GLANCE = 0.03
"""Seconds for which the socket is read after each stretch of sound."""
PARTING = 1.0
CAUSES: dict[str | None, Cause] = {
    "auth_error": "key",
    "quota_exceeded": "credit",
    "rate_limited": "rate_limit",
    "commit_throttled": "rate_limit",
    "queue_overflow": "rate_limit",
    "resource_exhausted": "rate_limit",
    "session_time_limit_exceeded": "timeout",
    "error": "fault",
    "transcriber_error": "fault",
    None: "dropped",  # The SDK's own report of a broken socket.
}

# One attempt, so no redirect: the SDK would send the key on to wherever that pointed.
socket_client.MAX_REDIRECTS = 1


def check(link: Link) -> str:
    """Asks for a token, which is free, and does not use it."""
    client = ElevenLabs(
        base_url=link.address, api_key=link.key, timeout=link.timeout, follow_redirects=False
    )
    client.tokens.single_use.create("realtime_scribe", request_options={"max_retries": 0})
    return "the key may transcribe"


class StreamedEar:
    """Hears one utterance. The SDK is asynchronous, and runs only during these calls."""

    def __init__(self, link: Link, expected: Sequence[str]) -> None:
        link.allow(Bill(SENDS, AGREED_SECONDS * DOLLARS_A_SECOND))
        terms = [term for term in expected if 0 < len(term) <= LONGEST_KEYTERM]
        self._link, self._keyterms = link, terms[:MOST_KEYTERMS]
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        # The caller's thread may have a loop running already, as a notebook's has.
        self._thread = ThreadPoolExecutor(1)
        self._connection: RealtimeConnection | None = None
        self._sent = self._paid = 0
        self._committed: list[str] = []
        self._partial = ""
        self._failure: ServiceError | None = None
        self._answered = asyncio.Event()
        self._is_finishing = self._is_over = False

    def feed(self, pcm: bytes) -> str:
        while self._paid < self._sent + len(pcm):
            self._link.charge(Bill(SENDS, CHARGED_SECONDS * DOLLARS_A_SECOND))
            self._paid += CHARGED_SECONDS * BYTES_A_SECOND
        if pcm and not self._is_over:
            self._run(self._stream(pcm))
        return self._words(*self._committed, self._partial)

    def finish(self) -> str:
        if self._sent:
            self.feed(bytes(max(SHORTEST_COMMIT - self._sent, 0)))
        if self._sent and not self._is_over:
            self._run(self._commit())
        return self._words(*self._committed)

    def close(self) -> None:
        connection, self._connection, self._is_over = self._connection, None, True
        if connection:
            with suppress(TimeoutError):
                self._wait_for(asyncio.wait_for(connection.close(), PARTING))
            connection.websocket.transport.abort()
        self._thread.submit(self._runner.close).result()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        self._thread.submit(self._runner.run, work).result()

    def _run(self, work: Awaitable[None]) -> None:
        async def patiently() -> None:
            async with asyncio.timeout(min(PATIENCE, self._link.timeout)):
                try:
                    await work
                except ConnectionClosed:
                    await self._answered.wait()  # The reason may be among the unread messages.

        with self._link.guarded():
            self._wait_for(patiently())

    async def _stream(self, pcm: bytes) -> None:
        connection = self._connection = self._connection or await self._connect()
        for start in range(0, len(pcm), BYTES_A_SECOND):
            sound = base64.b64encode(pcm[start : start + BYTES_A_SECOND]).decode()
            await connection.send({"audio_base_64": sound})
        self._sent += len(pcm)
        await asyncio.sleep(GLANCE)

    async def _commit(self) -> None:
        if self._connection:
            self._is_finishing = True
            await self._connection.commit()
            await self._answered.wait()

    async def _connect(self) -> RealtimeConnection:
        client = AsyncElevenLabs(base_url=self._link.address, api_key=self._link.key)
        connection: RealtimeConnection = await client.speech_to_text.realtime.connect(
            {
                "model_id": self._link.model(MODEL),
                "audio_format": AudioFormat.PCM_16000,
                "sample_rate": RATE,
                "commit_strategy": CommitStrategy.MANUAL,
                "keyterms": self._keyterms,
            }
        )
        connection.on(RealtimeEvents.PARTIAL_TRANSCRIPT, self._on_partial)
        connection.on(RealtimeEvents.COMMITTED_TRANSCRIPT, self._on_committed)
        connection.on(RealtimeEvents.ERROR, self._on_error)
        connection.on(RealtimeEvents.CLOSE, self._on_close)
        return connection

    def _on_partial(self, message: dict[str, Any]) -> None:
        self._partial = str(message.get("text") or "")

    def _on_committed(self, message: dict[str, Any]) -> None:
        self._committed.append(str(message.get("text") or ""))
        self._partial = ""
        if self._is_finishing:
            self._end()

    def _on_error(self, message: dict[str, Any]) -> None:
        kind = message.get("message_type")
        is_silence = kind == "insufficient_audio_activity"
        if not (self._is_over or is_silence):
            detail = str(message.get("error") or "")
            self._failure = self._link.error(CAUSES.get(kind, "refused"), detail)
        self._end()

    def _on_close(self, *_: object) -> None:
        self._on_error({})

    def _end(self) -> None:
        self._is_over = True
        self._answered.set()

    def _words(self, *texts: str) -> str:
        if self._failure:
            raise self._failure
        said = without_keys(" ".join(texts)[: 2 * MAX_CHARACTERS])
        return " ".join(CONTROL.sub(" ", said).split())[:MAX_CHARACTERS]
