"""Speech from Piper, which runs as a program of its own, and synthetic weather."""

import hashlib
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from huggingface_hub import hf_hub_download
from scipy.signal import butter, sosfilt

from inkwalk.voice.audio import Sound, read_sound
from inkwalk.voice.seams import RATE

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
PAUSE = np.zeros(RATE // 4, np.float32)  # A key goes down before the words and up after them.


def spoken(lines: Sequence[str], voice: str, piper: str, cache: Path) -> list[Sound]:
    folder = cache / voice
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        line: folder / f"{hashlib.sha256(line.encode()).hexdigest()[:16]}.wav" for line in lines
    }
    if new := [line for line, file in files.items() if not file.exists()]:
        hf_hub_download("rhasspy/piper-voices", f"{VOICES[voice]}.json")
        model = hf_hub_download("rhasspy/piper-voices", VOICES[voice])
        with TemporaryDirectory(dir=folder) as made:
            command = [piper, "--model", model, "--output-dir", made]
            subprocess.run(
                command, input="\n".join(new), text=True, check=True, capture_output=True
            )
            in_order = sorted(Path(made).iterdir(), key=lambda file: int(file.stem))
            for line, file in zip(new, in_order, strict=True):
                file.rename(files[line])
    return [np.concatenate([PAUSE, 0.5 * read_sound(files[line]), PAUSE]) for line in lines]


def _band(sound: Sound, low: float, high: float) -> Sound:
    passed = sosfilt(butter(1, (low, high), "bandpass", fs=RATE, output="sos"), sound)
    return (passed / passed.std()).astype(np.float32)


def rain(samples: int, random: np.random.Generator) -> Sound:
    """A hiss that reaches down through the band of speech, and single drops. Its power is 1."""
    hiss = _band(random.normal(size=samples), random.uniform(200, 600), random.uniform(2500, 6000))
    time = np.arange(RATE // 50) / RATE
    for at in random.integers(samples - len(time), size=40 * samples // RATE):
        drop = np.sin(2 * np.pi * random.uniform(900, 4500) * time) * np.exp(-time / 0.003)
        hiss[at : at + len(time)] += random.exponential(2.0) * drop
    return hiss / hiss.std()


def thunder(samples: int, random: np.random.Generator) -> Sound:
    """A crack, and a rumble that swells and dies away. Its power is 1."""
    since = np.arange(samples) / RATE - random.uniform(0.1, 0.8)
    swells = np.interp(np.linspace(0, 15, samples), np.arange(16), random.uniform(0.2, 1, 16))
    rumble = _band(_band(random.normal(size=samples), 30, 300), 30, random.uniform(120, 500))
    crack = _band(random.normal(size=samples), 200, 3000) * np.exp(-np.abs(since) / 0.12)
    clap = (since > 0) * (rumble * swells * np.exp(-np.abs(since) / 1.2) + crack)
    return (clap / clap.std()).astype(np.float32)


def in_rain(speech: Sound, decibels: float, random: np.random.Generator) -> Sound:
    """The ratio is to the power of the words, without the pauses around them."""
    level = speech[len(PAUSE) : -len(PAUSE)].std() * 10 ** (-decibels / 20)
    return speech + level * rain(len(speech), random)


def no_speech(count: int, random: np.random.Generator) -> list[Sound]:
    """In turn: a dead microphone or a quiet room, rain, thunder, both, and a room's mains hum."""
    clips = []
    for index in range(count):
        samples = int(random.uniform(1, 5) * RATE)
        level, room = 10 ** random.uniform(-2.3, -0.8), 1e-3 * random.normal(size=samples)
        hum = sum(np.sin(2 * np.pi * 100 * k * np.arange(samples) / RATE) / k for k in range(1, 9))
        kinds = [
            room * (index % 2),
            level * rain(samples, random),
            level * thunder(samples, random) + room,
            level * (thunder(samples, random) + 0.3 * rain(samples, random)),
            0.005 * hum + room,
        ]
        clips.append(np.clip(kinds[index % len(kinds)], -1, 1).astype(np.float32))
    return clips
