"""Speech through the real SDK, against a stand-in."""

import asyncio
import base64
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urljoin

import httpx
import numpy as np
import pytest
import soundfile
from running_server import running_server
from stand_ins.scribe import KEY, Scribe, trouble
from stand_ins.serving import DROP, HANG

from inkwalk.pipeline.hosted_orders import chosen_ear
from inkwalk.pipeline.orders import order
from inkwalk.services import ServiceError, Services
from inkwalk.services.elevenlabs import check

QUARTER = np.random.default_rng(0).bytes(8000)


@pytest.fixture
def scribe(monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    with Scribe() as scribe:
        yield scribe


def using(scribe, **terms):
    terms = {"agree": lambda quote: True, **terms}
    return Services({"speech": "elevenlabs"}, addresses={"elevenlabs": scribe.address}, **terms)


def hear(services, *stretches):
    with closing(chosen_ear(services)([])) as ear:
        for pcm in stretches:
            ear.feed(pcm)
        return ear.finish()


def test_words_come_as_they_are_said_and_are_agreed_to_once(scribe, services_folder):
    quotes = []
    make_ear = chosen_ear(using(scribe, agree=lambda quote: not quotes.append(quote)))
    for _ in range(2):
        with closing(make_ear(["Biscuit", "x" * 21, *map(str, range(80))])) as ear:
            partials = []
            while len(partials) < 40 and not any(partials):
                partials.append(ear.feed(QUARTER))
                time.sleep(0.05)
            assert partials[-1].startswith("Biscuit,")
            ear.feed(QUARTER)
            assert ear.finish() == "Biscuit, sit down!"
        assert scribe.sound == QUARTER * (len(partials) + 1)
    assert scribe.query["keyterms"] == ["Biscuit", *map(str, range(49))]
    assert scribe.query["commit_strategy"] == ["manual"]
    assert len(quotes) == 1
    kept = b"".join(path.read_bytes() for path in services_folder.rglob("*") if path.is_file())
    assert QUARTER[:64] not in kept
    assert b"sit down" not in kept


def test_a_sound_file_becomes_an_order(scribe, tmp_path):
    soundfile.write(tmp_path / "sit.wav", np.sin(np.arange(16_000) / 8) / 2, 16_000)
    understood = order(audio=tmp_path / "sit.wav", hero="Biscuit", services=using(scribe))
    assert [one.action for one in understood.orders] == ["sit"]


def test_a_tap_is_padded_and_silence_is_no_failure(scribe):
    assert hear(using(scribe)) == ""
    assert not scribe.requests
    assert hear(using(scribe), QUARTER[:1000]) == "Biscuit, sit down!"
    scribe.mishap = trouble("insufficient_audio_activity")
    assert hear(using(scribe), QUARTER) == ""


def test_what_is_heard_is_one_bounded_line_without_the_key(scribe):
    scribe.words = f"sit\0\n{KEY} " + "down " * 1000
    heard = hear(using(scribe), QUARTER)
    assert heard.startswith("sit [key] down")
    assert len(heard) <= 500


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (trouble("quota_exceeded"), "credit"),
        (trouble("rate_limited", f"Slow down, {KEY}"), "rate_limit"),
        (trouble("unaccepted_terms"), "refused"),
        (trouble("transcriber_error"), "fault"),
        (DROP, "dropped"),
        (HANG, "timeout"),
    ],
)
def test_a_failure_names_the_service_and_the_cause(scribe, mishap, cause):
    scribe.mishap = mishap
    with pytest.raises(ServiceError, match=r"^ElevenLabs .* on this machine") as caught:
        hear(using(scribe, timeout=2 if mishap == HANG else 60), QUARTER, QUARTER)
    assert caught.value.cause == cause
    assert KEY not in str(caught.value)
    assert len(scribe.requests) == 1


def test_it_hears_from_inside_a_running_event_loop(scribe):
    async def notebook():
        return hear(using(scribe), QUARTER, QUARTER)

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, notebook()).result() == scribe.words


def test_the_key_does_not_follow_a_redirect(scribe):
    with Scribe() as elsewhere:
        scribe.moved_to = elsewhere.address.replace("http", "ws")
        with pytest.raises(ServiceError, match=r"^ElevenLabs"):
            hear(using(scribe), QUARTER)
        assert (len(scribe.requests), elsewhere.requests) == (1, [])


def test_a_key_is_tested_for_nothing_and_a_wrong_one_is_named(scribe, monkeypatch):
    assert check(using(scribe).link("elevenlabs"))
    assert not scribe.asked("speech-to-text")
    monkeypatch.setenv("ELEVENLABS_API_KEY", "another-made-up-key")
    with pytest.raises(ServiceError, match="Check ELEVENLABS_API_KEY"):
        hear(using(scribe), QUARTER, QUARTER)


@pytest.mark.parametrize(("terms", "cause"), [({"agree": None}, "declined"), ({"cap": 0}, "cap")])
def test_no_sound_leaves_unless_it_is_chosen_and_agreed_to(scribe, terms, cause):
    assert chosen_ear(Services(addresses={"elevenlabs": scribe.address})) is None
    with pytest.raises(ServiceError) as caught:
        hear(using(scribe, **terms), QUARTER)
    assert caught.value.cause == cause
    assert not scribe.requests


def test_the_page_streams_through_our_server_and_never_sees_the_key(scribe, tmp_path, monkeypatch):
    monkeypatch.setenv("INKWALK_ELEVENLABS_ADDRESS", scribe.address)
    stretch, replies = {"pcm": base64.b64encode(QUARTER).decode()}, []
    hooks = {"response": [lambda reply: replies.append(reply.read())]}
    with (
        running_server(tmp_path) as url,
        httpx.Client(base_url=urljoin(url, "/api/"), timeout=300, event_hooks=hooks) as page,
        ThreadPoolExecutor() as background,
    ):
        page.post("services", json={"use": {"speech": "elevenlabs"}}).raise_for_status()
        path = "voice/utterances/" + page.post("voice/utterances", json={}).json()["id"]
        first = background.submit(page.post, path, json=stretch)
        while not (questions := page.get("services/questions").json()):
            assert not first.done()
            time.sleep(0.05)
        assert not scribe.requests
        page.post(f"services/questions/{questions[0]['id']}", json="yes").raise_for_status()
        first.result().raise_for_status()
        assert any(page.post(path, json=stretch).json()["partial"] for _ in range(40))
        last = {"stretch": stretch, "surroundings": {"hero": "Biscuit"}}
        assert page.post(f"{path}/end", json=last).json()["orders"][0]["action"] == "sit"
    assert KEY.encode() not in b"".join(replies)
