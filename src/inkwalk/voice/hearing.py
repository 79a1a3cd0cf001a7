"""The local ear: a gate, then Whisper, told which words to expect."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import chain

from inkwalk.schema.orders import Nameable, Surroundings
from inkwalk.voice.lexicon import ACTION_ROLES, Lexicon
from inkwalk.voice.phrases import VOCABULARY
from inkwalk.voice.seams import RATE
from inkwalk.voice.understand import is_plain_order

MOST_EXPECTED = 50
FAVOURED = (*ACTION_ROLES, "target", "speed")
NO_SPEECH, UNSURE = 0.6, -1.0
"""Whisper's own rule: it heard nothing if it thinks so, and is also unsure of its words."""
GUESSING = -1.8

_in_use = threading.Lock()
"""An utterance waits for the warming up, and does not load a second copy."""


def warm_up() -> bool:
    """Loads and runs Whisper, if it need not be downloaded. Returns whether that was so."""
    import numpy as np

    from inkwalk.vision import models, whisper
    from inkwalk.voice.gate import speech_in

    if not models.is_cached(whisper.MODEL, whisper.TOKENIZER):
        return False
    moment = np.zeros(RATE // 2, np.float32)
    speech_in(moment)
    with _in_use:
        next(whisper.transcripts(moment, phrases=_stock_phrases()))
    return True


def expected_words(surroundings: Surroundings) -> list[str]:
    """The hero's name, or else "Buddy"; then the likeliest things."""
    names = [thing.names[0] for thing in Lexicon(surroundings).things if thing.names]
    things = dict.fromkeys(name.removeprefix("the ") for name in names)
    return [surroundings.hero.removeprefix("the ") or "Buddy", *things][:MOST_EXPECTED]


@cache
def _stock_phrases() -> tuple[str, ...]:
    known = Lexicon(Surroundings(things=[])).phrases
    return tuple(" ".join(words) for words, roles in known.items() if roles.keys() & FAVOURED)


class WhisperEar:
    """The sound is only ever in memory."""

    def __init__(self, expected: Sequence[str]) -> None:
        hero, *things = expected
        # Whisper goes on in the manner of its prompt, so a bare list of words makes it list words.
        self._prompt = VOCABULARY["prompt"].replace("{hero}", hero)
        self._phrases = (hero, *(f"the {thing}" for thing in things))
        nameables = [Nameable(key=thing, names=[thing]) for thing in things]
        self._lexicon = Lexicon(Surroundings(hero=hero, things=nameables))
        self._pcm = bytearray()

    def feed(self, pcm: bytes) -> str:
        self._pcm += pcm
        return ""

    def finish(self) -> str:
        from inkwalk.voice.audio import from_pcm
        from inkwalk.voice.gate import speech_in

        speech = speech_in(from_pcm(bytes(self._pcm)))
        if speech is None:
            return ""
        from inkwalk.vision.whisper import transcripts

        with _in_use:
            hearings = transcripts(speech, self._prompt, self._phrases + _stock_phrases())
            best = next(hearings)
            if best.confidence < (UNSURE if best.no_speech > NO_SPEECH else GUESSING):
                return ""
            # Of what it might have been, an order is the likeliest thing to be said to a hero.
            texts = (one.text for one in chain([best], hearings))
            return next((text for text in texts if is_plain_order(text, self._lexicon)), best.text)

    def close(self) -> None:
        self._pcm.clear()
