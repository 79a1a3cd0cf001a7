"""Score and time spoken orders: half of the typed lines in three voices, clean and in rain.

Usage: python -m benchmarks.voice --piper PROGRAM [--cache DIR] [--only clean rain noise time]

Piper is under the GPL, so it is no dependency. Install `piper-tts` in an environment of its own.
"""

import argparse
import base64
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import torch
from fastapi import FastAPI
from fastapi.testclient import TestClient
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from benchmarks.orders import YARD, load_cases, report
from benchmarks.sounds import VOICES, in_rain, no_speech, spoken
from inkwalk.app import voice_routes
from inkwalk.schema.orders import Understanding
from inkwalk.services import LOCAL
from inkwalk.vision.whisper import MODEL
from inkwalk.voice.audio import Sound, to_pcm
from inkwalk.voice.seams import RATE

PARTS = ("time", "noise", "rain", "clean")
RAIN_DECIBELS = 10
NOISE_CLIPS = 50
TIMED_LINE, TIMED_SECONDS, TIMINGS = "Spin twice, then lie down.", 2, 3


def press(client: TestClient, sound: Sound) -> Callable[[], Understanding]:
    """Sends the sound as the page does. Returns what lets go of the key."""
    surroundings = YARD.model_dump()
    begun = client.post("/api/voice/utterances", json=surroundings).json()
    url = f"/api/voice/utterances/{begun['id']}"
    client.post(url, json={"pcm": base64.b64encode(to_pcm(sound)).decode()})
    last = {"stretch": {"pcm": ""}, "surroundings": surroundings}
    return lambda: Understanding(**client.post(f"{url}/end", json=last).json())


def compare_times(client: TestClient, sound: Sound) -> None:
    processor = WhisperProcessor.from_pretrained(MODEL)
    model = WhisperForConditionalGeneration.from_pretrained(MODEL)

    def stock() -> str:
        features = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            tokens = model.generate(features, language="en", task="transcribe")
        return processor.batch_decode(tokens, skip_special_tokens=True)[0]

    times: dict[str, list[tuple[float, float]]] = {"Inkwalk": [], "Stock": []}
    for _ in range(TIMINGS):
        for name, work in (("Inkwalk", press(client, sound)), ("Stock", stock)):
            wall, cpu = time.perf_counter(), time.process_time()
            result = work()
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
            print(f"  {name}: {getattr(result, 'heard', result)!r}")
    for index, clock in enumerate(("wall", "CPU")):
        ours, theirs = (statistics.median(one[index] for one in each) for each in times.values())
        print(
            f"Key release to orders, {clock}: {ours:.2f} s against stock Whisper-base's"
            f" {theirs:.2f} s, {theirs / ours:.1f} times faster",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--piper", default="piper")
    parser.add_argument("--cache", type=Path, default=Path(gettempdir()) / "inkwalk-speech")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    app = FastAPI()
    app.include_router(voice_routes.router)
    app.dependency_overrides[voice_routes.helpers] = lambda: voice_routes.Helpers(LOCAL)
    cases = load_cases()[::2]
    with TestClient(app) as client:
        client.post("/api/voice/warm-up")
        for part in arguments.only:
            random = np.random.default_rng(0)
            if part == "time":
                [sound] = spoken([TIMED_LINE], "ljspeech", arguments.piper, arguments.cache)
                excess = max(0, len(sound) - TIMED_SECONDS * RATE)
                compare_times(client, sound[excess // 2 :][: TIMED_SECONDS * RATE])
            elif part == "noise":
                heard = [press(client, sound)() for sound in no_speech(NOISE_CLIPS, random)]
                acted = sum(bool(one.heard) for one in heard)
                print(f"Silence and weather: {acted} of {NOISE_CLIPS} taken for words", flush=True)
            else:
                results = []
                for voice in VOICES:
                    lines = [line for line, _ in cases]
                    sounds = spoken(lines, voice, arguments.piper, arguments.cache)
                    if part == "rain":
                        sounds = [in_rain(sound, RAIN_DECIBELS, random) for sound in sounds]
                    results += [press(client, sound)() for sound in sounds]
                    report(f"{voice}, {part}", cases, results[-len(cases) :])
                report(f"All voices, {part}", cases * len(VOICES), results, is_brief=True)


if __name__ == "__main__":
    main()
