"""Finds the speech in a recording. A voice has a pitch that comes and goes; weather has none."""

import numpy as np
from jaxtyping import Float
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from inkwalk.arrays import Array
from inkwalk.voice.audio import Sound
from inkwalk.voice.seams import RATE

WINDOW, HOP, FFT = 640, 160, 1024
BAND_HERTZ = (100, 1600)
"""Where a voice's harmonics stand out of noise."""
PITCH_HERTZ = (65, 500)
SMOOTHING_BINS = 33
"""Wider than the gap between harmonics, so that only the spectrum's outline is divided out."""
PERIODIC = 0.33
"""Noise reaches this for a frame or two, and a vowel stays above it."""
VOWEL_FRAMES = 5
ABOVE_FLOOR = 3.0
"""A steady hum has a pitch too, but never this many times its own least power."""
FAINTEST = 3e-4
MARGIN_SECONDS = 1.5
"""Kept on each side of the clear vowels, for the words that noise hides from this test."""


def speech_in(sound: Sound) -> Sound | None:
    """The stretch that has a voice in it, if any has."""
    if len(sound) < WINDOW + VOWEL_FRAMES * HOP:
        return None
    frames = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(WINDOW), FFT)) ** 2
    hertz = np.fft.rfftfreq(FFT, 1 / RATE)
    in_band = (hertz > BAND_HERTZ[0]) & (hertz < BAND_HERTZ[1])
    loudness = power[:, in_band].sum(axis=1)
    stands_out = loudness > ABOVE_FLOOR * np.percentile(loudness, 5)
    voiced = (
        stands_out & (frames.std(axis=1) > FAINTEST) & (_periodicity(power, in_band) > PERIODIC)
    )
    vowels = np.flatnonzero(minimum_filter1d(voiced, VOWEL_FRAMES, mode="constant"))
    if not len(vowels):
        return None
    margin = int(MARGIN_SECONDS * RATE)
    return sound[max(0, vowels[0] * HOP - margin) : vowels[-1] * HOP + WINDOW + margin]


def _periodicity(power: Float[Array, "frames bins"], in_band: Array) -> Float[Array, " frames"]:
    """Each frame's likeness to itself one period on, once its spectrum is flattened."""
    outline = uniform_filter1d(np.sqrt(power), SMOOTHING_BINS, axis=1) ** 2
    likeness = np.fft.irfft(in_band * power / (outline + 1e-12), FFT)
    lags = slice(RATE // PITCH_HERTZ[1], RATE // PITCH_HERTZ[0])
    best: Array = likeness[:, lags].max(axis=1) / (likeness[:, 0] + 1e-12)
    return best
