"""Sound as samples: from a file, and to and from the PCM that is sent."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import soundfile
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.voice.seams import MAX_SPOKEN_SECONDS, RATE

Sound: TypeAlias = Float[Array, " samples"]
FULL_SCALE = 32767
LEAST_RATE, MOST_RATE, MOST_CHANNELS = 1000, 384_000, 16
LOUDEST = 2.0**31
"""Some programs save floats at the scale of integers."""


def read_sound(path: Path) -> Sound:
    """Mono, at `RATE`."""
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            if not (LEAST_RATE <= file.samplerate <= MOST_RATE and file.channels <= MOST_CHANNELS):
                raise InkwalkError(
                    f"{path.name} has {file.channels} channels at {file.samplerate} Hz. "
                    "Save it as mono or stereo, at 16,000 Hz."
                )
            if file.frames > MAX_SPOKEN_SECONDS * file.samplerate:
                raise InkwalkError(
                    f"{path.name} is past the limit of {MAX_SPOKEN_SECONDS} seconds for an order. "
                    "Cut it shorter."
                )
            sound = np.nan_to_num(file.read(dtype="float32", always_2d=True))
            samples = len(sound) * RATE // file.samplerate
    except soundfile.LibsndfileError as error:
        raise InkwalkError(
            f"{path.name} is not sound that Inkwalk can read. Save it as WAV, FLAC, Ogg or MP3."
        ) from error
    except OSError as error:
        raise InkwalkError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not samples:
        return np.empty(0, np.float32)
    # Resampled through its spectrum. SciPy's signal package would take half a second to import.
    spectrum = np.fft.rfft(sound.clip(-LOUDEST, LOUDEST).mean(axis=1), norm="forward")
    return np.fft.irfft(spectrum, samples, norm="forward").astype(np.float32)


def to_pcm(sound: Sound) -> bytes:
    return bytes((np.clip(sound, -1, 1) * FULL_SCALE).round().astype("<i2"))


def from_pcm(pcm: bytes) -> Sound:
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / FULL_SCALE
