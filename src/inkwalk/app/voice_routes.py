"""The HTTP API of spoken and typed orders. Sound is held in memory, until it has been heard."""

import secrets
import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from fastapi import APIRouter, Depends

from inkwalk.app.routes import TheJobs
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hosted_orders import chosen_ear, chosen_interpreter
from inkwalk.schema.orders import Listening, Stretch, Surroundings, TypedLine, Understanding
from inkwalk.services import Services
from inkwalk.voice.seams import MAX_SPOKEN_SECONDS, RATE, Ear, EarMaker, Interpreter

router = APIRouter(prefix="/api/voice")

MAX_UTTERANCES = 8
FORGOTTEN_SECONDS = 2 * MAX_SPOKEN_SECONDS
"""An utterance that is never ended, as when its tab is closed, is dropped after this long."""


@dataclass
class _Utterance:
    ear: Ear
    timer: threading.Timer
    received: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def feed(self, pcm: bytes) -> str:
        self.received += len(pcm)
        if self.received > 2 * RATE * MAX_SPOKEN_SECONDS:
            raise InkwalkError(f"That is past the limit of {MAX_SPOKEN_SECONDS} seconds. Say less.")
        return self.ear.feed(pcm) if pcm else ""


@dataclass
class Helpers:
    """The chosen services. What the reader has agreed to lasts as long as this does."""

    services: Services

    @cached_property
    def ear(self) -> EarMaker | None:
        return chosen_ear(self.services)

    @cached_property
    def interpreter(self) -> Interpreter | None:
        return chosen_interpreter(self.services)


_utterances: dict[str, _Utterance] = {}
_helpers: dict[str, Helpers] = {}
"""One entry, under the settings that it was made from."""


def helpers(jobs: TheJobs) -> Helpers:
    services = jobs.switchboard.services("voice")
    settings = repr((services.use, services.addresses, services.models, services.cap))
    kept = _helpers.get(settings) or Helpers(services)
    _helpers.clear()
    return _helpers.setdefault(settings, kept)


TheHelpers = Annotated[Helpers, Depends(helpers)]


@router.post("/warm-up")
def warm_up(helpers: TheHelpers) -> bool:
    """Loads the models that are on this computer. Answers whether speech needs no download."""
    from inkwalk.voice import hearing, paraphrase

    can_hear = helpers.ear is not None or hearing.warm_up()
    paraphrase.warm_up()
    return can_hear


@router.post("/lines")
def read_line(line: TypedLine, helpers: TheHelpers) -> Understanding:
    return _understand(line.text, line.surroundings, helpers, is_spoken=False)


@router.post("/utterances")
def begin(surroundings: Surroundings, helpers: TheHelpers) -> Listening:
    from inkwalk.voice.hearing import WhisperEar, expected_words

    for oldest in list(_utterances)[: 1 - MAX_UTTERANCES]:
        forget(oldest)
    key = secrets.token_urlsafe(12)
    timer = threading.Timer(FORGOTTEN_SECONDS, forget, [key])
    timer.daemon = True
    ear = (helpers.ear or WhisperEar)(expected_words(surroundings))
    _utterances[key] = _Utterance(ear, timer)
    timer.start()
    return Listening(id=key)


@router.post("/utterances/{key}")
def go_on(key: str, stretch: Stretch) -> Listening:
    utterance = _under_way(key)
    try:
        with utterance.lock:
            return Listening(id=key, partial=utterance.feed(stretch.pcm))
    except InkwalkError:
        forget(key)
        raise


@router.post("/utterances/{key}/end")
def end(
    key: str, stretch: Stretch, surroundings: Surroundings, helpers: TheHelpers
) -> Understanding:
    utterance = _under_way(key)
    try:
        with utterance.lock:
            utterance.feed(stretch.pcm)
            text = utterance.ear.finish()
    finally:
        forget(key)
    return _understand(text, surroundings, helpers, is_spoken=True)


@router.delete("/utterances/{key}", status_code=204)
def forget(key: str) -> None:
    if utterance := _utterances.pop(key, None):
        utterance.timer.cancel()
        with utterance.lock:
            utterance.ear.close()


def _under_way(key: str) -> _Utterance:
    if utterance := _utterances.get(key):
        return utterance
    raise InkwalkError("Inkwalk has stopped listening to that. Say it again.")


def _understand(
    text: str, surroundings: Surroundings, helpers: Helpers, is_spoken: bool
) -> Understanding:
    from inkwalk.voice.understand import Means, understand

    return understand(
        text, surroundings, Means(is_spoken, downloads=False, interpreter=helpers.interpreter)
    )
