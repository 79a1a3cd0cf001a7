"""Spoken orders. biscuit-sit.wav was made with Piper's voice from the public-domain LJ Speech."""

import base64
from pathlib import Path

import numpy as np
import pytest
import soundfile
from fastapi import FastAPI
from fastapi.testclient import TestClient
from scipy.signal import resample_poly

import inkwalk
from benchmarks.orders import notation
from benchmarks.sounds import PAUSE, in_rain, no_speech
from inkwalk.app import voice_routes
from inkwalk.services import LOCAL
from inkwalk.voice.audio import read_sound, to_pcm
from inkwalk.voice.gate import speech_in
from inkwalk.voice.seams import MAX_SPOKEN_SECONDS, RATE

CLIP = Path(__file__).with_name("biscuit-sit.wav")


@pytest.fixture
def client():
    app = FastAPI()
    app.include_router(voice_routes.router)
    app.dependency_overrides[voice_routes.helpers] = lambda: voice_routes.Helpers(LOCAL)
    return TestClient(app)


def stretch(pcm):
    return {"pcm": base64.b64encode(pcm).decode()}


def test_a_stereo_file_with_rain_and_long_pauses_is_understood(tmp_path):
    random = np.random.default_rng(1)
    sound = in_rain(np.concatenate([PAUSE, read_sound(CLIP), PAUSE]), 10, random)
    sound = resample_poly(np.pad(sound, 5 * RATE), 3, 1) / 2
    soundfile.write(tmp_path / "order.flac", np.stack([sound, sound], 1), 3 * RATE)
    assert notation(inkwalk.order(audio=tmp_path / "order.flac", hero="Biscuit")) == "sit"


def test_the_gate_drops_silence_and_weather_and_keeps_a_faint_voice():
    assert all(speech_in(sound) is None for sound in no_speech(20, np.random.default_rng(5)))
    assert speech_in(np.zeros(0, np.float32)) is None
    assert speech_in(read_sound(CLIP) / 50) is not None


def test_files_that_cannot_be_used_are_explained(tmp_path):
    file = tmp_path / "order.wav"
    file.write_text("sit")
    with pytest.raises(inkwalk.InkwalkError, match="WAV, FLAC"):
        inkwalk.order(audio=file)
    soundfile.write(file, np.zeros((MAX_SPOKEN_SECONDS + 1) * RATE), RATE)
    with pytest.raises(inkwalk.InkwalkError, match="30 seconds"):
        inkwalk.order(audio=file)
    soundfile.write(file, np.zeros(0), RATE)
    assert inkwalk.order(audio=file).orders == []


def test_an_utterance_is_heard_in_stretches_and_then_forgotten(client):
    world, pcm = {"hero": "Biscuit"}, to_pcm(read_sound(CLIP))
    url = "/api/voice/utterances/" + client.post("/api/voice/utterances", json=world).json()["id"]
    client.post(url, json=stretch(pcm[:9001]))
    answer = client.post(f"{url}/end", json={"stretch": stretch(pcm[9001:]), "surroundings": world})
    assert [order["action"] for order in answer.json()["orders"]] == ["sit"]
    with pytest.raises(inkwalk.InkwalkError, match="stopped listening"):
        client.post(url, json=stretch(pcm))


def test_an_utterance_has_a_limit(client):
    url = "/api/voice/utterances/" + client.post("/api/voice/utterances", json={}).json()["id"]
    client.post(url, json=stretch(bytes(2 * RATE * MAX_SPOKEN_SECONDS)))
    with pytest.raises(inkwalk.InkwalkError, match="30 seconds"):
        client.post(url, json=stretch(bytes(2)))
