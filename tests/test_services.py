"""What every hosted model is held to: choice, consent, the cap, keys, and paying only once."""

import io
import logging
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from stand_ins.marble import CRATE, EYE, KEY, Marble
from stand_ins.serving import DROP, HANG, Reply, StandIn
from typer.testing import CliRunner

from inkwalk import InkwalkError, ServiceError, Services
from inkwalk.app.cli import app
from inkwalk.app.commands import hosted
from inkwalk.pipeline.opened import encode_png
from inkwalk.services import Bill, addresses, catalogue, marble
from inkwalk.services.ledger import Ledger

PRICE = 1580 / 1250
PNG = encode_png(np.full((30, 40, 3), 200, np.uint8))
IN_ANOTHER_PROCESS = """
import os, sys
from inkwalk.services import Bill, Services, ServiceError
link = Services({"world": "marble"}, lambda quote: True, 1.0).chosen("world")
"""


@pytest.fixture
def server(monkeypatch):
    with Marble() as server:
        monkeypatch.setenv("WORLDLABS_API_KEY", KEY)
        monkeypatch.setenv("INKWALK_MARBLE_ADDRESS", server.address)
        monkeypatch.setattr(marble, "POLL_SECONDS", 0.01)
        yield server


def link_to_marble(**terms):
    return Services({"world": "marble"}, **{"agree": lambda quote: True, **terms}).chosen("world")


def world(name="a", **terms):
    return marble.generate_world(link_to_marble(**terms), [name], PNG, ["A grey square"])


def failure(**terms):
    with pytest.raises(ServiceError) as caught:
        world(**terms)
    return caught.value


def test_a_key_is_not_a_choice_and_a_choice_is_checked(server):
    assert Services().chosen("world") is None
    assert Services({"world": "local"}).chosen("world") is None
    for terms, message in [
        ({"use": {"world": "gemini"}}, "choose marble"),
        ({"use": {"wrld": "marble"}}, "No step is called"),
        ({"use": {"world": "granite"}}, "No service is called"),
        ({"cap": float("nan")}, "0 or more"),
        ({"addresses": {"marble": f"http://me:{KEY}@127.0.0.1"}}, "no password"),
        ({"addresses": {"trellis": "localhost:7860"}}, "plain address"),
    ]:
        with pytest.raises(InkwalkError, match=message) as caught:
            Services(**terms)
        assert KEY not in str(caught.value)


def test_a_missing_key_or_sdk_says_what_to_do(monkeypatch):
    with pytest.raises(ServiceError, match="Set WORLDLABS_API_KEY"):
        link_to_marble()
    monkeypatch.setattr(catalogue, "find_spec", lambda _: None)
    with pytest.raises(ServiceError, match=r"pip install 'inkwalk\[gradio\]'"):
        Services({"rig": "anigen"}).chosen("rig")


def test_nothing_is_sent_until_the_quote_is_agreed_and_a_result_is_paid_for_once(
    server, services_folder
):
    quotes = []
    assert failure(agree=None).cause == failure(agree=quotes.append).cause == "declined"
    assert not server.requests
    assert (quotes[0].sends, quotes[0].dollars, quotes[0].spent) == (["A grey square"], PRICE, 0)
    assert quotes[0].pictures[0].startswith("data:image/webp")

    server.polls_until_done = 2
    made = world()
    assert np.allclose(made.collider.bounds[1], (12, CRATE[1][1] - EYE, 12), atol=1e-4)
    assert np.median(made.splats.means[:, 1]) == pytest.approx(-EYE, abs=0.01)
    assert not any("wlt-api-key" in request.headers for request in server.asked("/cdn/"))
    assert server.asked("generate")[0].json()["permission"] == {"public": False}
    server.requests.clear()
    assert len(world(agree=None, cap=0).splats) == len(made.splats)
    assert not server.requests
    assert Ledger(services_folder).spent() == PRICE
    assert failure(name="b", cap=2).cause == "cap"
    assert not server.requests


def test_a_batch_is_asked_about_once_and_again_when_it_overruns(server):
    quotes = []
    link = link_to_marble(agree=lambda quote: not quotes.append(quote.dollars))
    with link.batch(Bill(["Three pictures"], 0.3)):
        for name in "abc":
            link.once([name], Bill(["One"], 0.1), lambda: b"picture")
        assert quotes == [0.3]
        link.once(["d"], Bill(["One"], 0.1), lambda: b"picture")
    link.once(["e"], Bill(["One"], 0.1), lambda: b"picture")
    assert quotes == [0.3, 0.3, 0.1]


def test_two_at_once_start_one_job(server):
    server.polls_until_done = 5
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(world, "aa")
    assert len(first.splats) == len(second.splats)
    assert len(server.asked("generate")) == 1


def test_the_cap_holds_across_processes_and_a_killed_job_resumes(server, services_folder):
    script = IN_ANOTHER_PROCESS + (
        "try:\n"
        "    while True: link.charge(Bill([], 0.01)); print(flush=True)\n"
        "except ServiceError: pass\n"
    )
    both = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in "ab"]
    assert sum(len(process.communicate()[0].splitlines()) for process in both) == 100

    script = IN_ANOTHER_PROCESS.replace("1.0", "5.0") + (
        "link.job(['a'], Bill([], 1), lambda: 'job-7', lambda _: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert link_to_marble(agree=None).job(["a"], Bill([], 1), pytest.fail, str.encode) == b"job-7"
    assert Ledger(services_folder).spent() == pytest.approx(2)


@pytest.mark.parametrize(
    ("mishap", "cause", "words"),
    [
        (Reply({"request_id": "r1"}, 400), "refused", "refused the request (400"),
        (Reply({"detail": f"Bad key {KEY[:14]}…"}, 401), "key", "Check WORLDLABS_API_KEY"),
        (Reply({}, 402), "credit", "out of credit"),
        (Reply({}, 429, {"Retry-After": 20}), "rate_limit", "Try again in 20 seconds"),
    ],
)
def test_a_start_that_is_turned_down_costs_nothing(server, services_folder, mishap, cause, words):
    server.fail("generate", mishap)
    error = failure()
    assert error.cause == cause
    assert str(error).startswith("World Labs Marble ")
    assert words in str(error)
    assert str(error).endswith("leave out --use world=marble to do this step on this machine.")
    assert KEY[:10] not in "".join(traceback.format_exception(error))
    assert (len(server.requests), Ledger(services_folder).spent()) == (1, 0)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (DROP, "dropped"),
        (HANG, "timeout"),
        (Reply(b"<h1>Oops\n\x1b[2J", 500), "fault"),
        (Reply({"operation_id": "../../credits"}), "invalid"),
    ],
)
def test_a_start_in_doubt_is_not_repeated_unasked(server, services_folder, mishap, cause):
    server.fail("generate", mishap)
    error = failure(timeout=0.2)
    assert (error.cause, str(error).isprintable()) == (cause, True)
    assert failure().cause == "doubt"
    assert (len(server.requests), Ledger(services_folder).spent()) == (1, PRICE)
    quotes = []
    failure(pay_again=True, agree=quotes.append)
    assert quotes[0].again


def test_a_job_that_is_lost_sight_of_is_taken_up_again(server):
    server.polls_until_done = 1
    assert failure(wanted=lambda: False).cause == "stopped"
    for _ in range(3):
        server.fail("operations", DROP)
    assert "the same job at no more cost" in str(failure(agree=None))
    server.fail(".spz", Reply(b"not splats"))
    assert "Cannot read its world.spz" in str(failure(agree=None))
    server.fail("operations", Reply({}, 429))
    assert len(world(agree=None).splats) > 1000
    assert len(server.asked("generate")) == 1


def test_a_failed_job_is_told_and_can_be_bought_anew(server):
    server.failure = {"code": 400, "message": f"Content policy. Your key is {KEY}."}
    assert "could not finish the job (Content policy. Your key is [key])" in str(failure())
    server.failure = None
    assert failure(agree=None).cause == "declined"


def test_a_reply_cannot_send_us_to_another_server_or_past_a_size(server, monkeypatch):
    with StandIn() as neighbour:
        server.files_at = neighbour.address
        assert "private or not HTTPS" in str(failure())
        server.files_at = neighbour.address.replace("http:", "https:")
        assert "private or not HTTPS" in str(failure())
        server.files_at = None
        server.fail(".spz", Reply(status=302, headers={"Location": f"{neighbour.address}/a"}))
        assert "private or not HTTPS" in str(failure())
        assert not neighbour.requests
    server.fail(".spz", Reply(bytes(1_000_001)))
    monkeypatch.setattr(marble, "MOST_MEGABYTES", 1)
    assert "larger than 1 MB" in str(failure())


def test_a_public_name_is_refused_if_it_leads_to_this_machine(monkeypatch):
    monkeypatch.setattr(addresses.socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", ("127.0.0.1",))])
    assert not addresses.may_fetch("https://files.example/a", "https://api.example")
    assert not addresses.may_fetch("file:///a.spz", "https://api.example")


def test_a_key_is_kept_out_of_results_exceptions_and_logs(server, services_folder, caplog):
    link = link_to_marble()

    def careless():
        logging.getLogger("sdk").warning("Sending %s", {"key": link.key})
        raise RuntimeError(f"Headers were {link.key}")

    for name, call in {"a": careless, "b": lambda: f"The end. {link.key}".encode()}.items():
        with pytest.raises(ServiceError) as caught:
            link.once([name], Bill([], 0), call)
        assert KEY not in "".join(traceback.format_exception(caught.value))
        assert caught.value.__context__ is None
    assert "Sending {'key': '[key]'}" in caplog.text
    files = [path for path in services_folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("typed", "is_terminal", "yes", "agreed"),
    [
        ("y\n", True, False, 1),
        ("\n", True, False, 0),
        ("y\n", False, False, 0),
        ("", False, True, 1),
    ],
)
def test_the_terminal_shows_the_quote_and_takes_only_a_yes(
    server, monkeypatch, capsys, typed, is_terminal, yes, agreed
):
    keyboard = io.StringIO(typed)
    keyboard.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stdin", keyboard)
    services = hosted.chosen_services(["world"], ["world=marble"], [], [], 5, yes, False)
    server.fail("generate", Reply({}, 402))
    assert failure(agree=services.agree).cause == ("credit" if agreed else "declined")
    assert "  A grey square\nThat costs about $1.26." in capsys.readouterr().err


def test_doctor_contacts_only_the_service_that_is_named(server, services_folder, monkeypatch):
    report = CliRunner().invoke(app, ["doctor"]).stdout
    assert "facebook/dinov2-small" in report
    assert f"ready  marble (world): at {server.address}" in report
    assert not server.requests
    tested = CliRunner().invoke(app, ["doctor", "--test", "marble"])
    assert "6,250 credits ($5.00)" in tested.stdout
    assert [(one.method, one.path) for one in server.requests] == [("GET", "/marble/v1/credits")]
    monkeypatch.setenv("WORLDLABS_API_KEY", "another-made-up-key")
    refused = CliRunner().invoke(app, ["doctor", "--test", "marble"])
    assert (refused.exit_code, "made-up" in refused.output) == (1, False)
    assert "did not accept the key" in refused.stderr
