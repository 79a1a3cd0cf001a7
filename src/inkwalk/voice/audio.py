"""Sound as samples: from a file, and to and from the PCM that is sent."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile
from jaxtyping import Float
from scipy.signal import resample

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.voice.seams import MAX_SPOKEN_SECONDS, RATE

Sound: TypeAlias = Float[Array, " samples"]
FULL_SCALE = 32767


def read_sound(path: Path) -> Sound:
    """Mono, at `RATE`."""
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            if file.frames > MAX_SPOKEN_SECONDS * file.samplerate:
                raise InkwalkError(
                    f"{path.name} is past the limit of {MAX_SPOKEN_SECONDS} seconds for an order. "
                    "Cut it shorter."
                )
            sound = np.nan_to_num(file.read(dtype="float32", always_2d=True)).mean(axis=1)
            samples = len(sound) * RATE // file.samplerate
    except soundfile.LibsndfileError as error:
        raise InkwalkError(
            f"{path.name} is not sound that Inkwalk can read. Save it as WAV, FLAC, Ogg or MP3."
        ) from error
    return np.asarray(resample(sound, samples) if samples else [], np.float32)


def to_pcm(sound: Sound) -> bytes:
    return bytes((np.clip(sound, -1, 1) * FULL_SCALE).round().astype("<i2"))


def from_pcm(pcm: bytes) -> Sound:
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / FULL_SCALE
