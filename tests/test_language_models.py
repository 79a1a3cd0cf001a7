"""Stories and orders from Gemini and an OpenAI-compatible server, through their real SDKs."""

import json

import pytest
from stand_ins.author import story_from
from stand_ins.chat import Chat, completion
from stand_ins.gemini import KEY, Gemini, candidate, failure, said, texts_in
from stand_ins.serving import DROP, HANG, Reply

from inkwalk.book.store import load_book
from inkwalk.pipeline.hosted_orders import chosen_interpreter
from inkwalk.pipeline.hosted_story import TRIES, commission_story
from inkwalk.pipeline.orders import order
from inkwalk.pipeline.story_files import Troupe
from inkwalk.schema import Premise
from inkwalk.services import ServiceError, Services, gemini, openai_compatible
from inkwalk.showcase import shipped_books
from inkwalk.story.commission import INSTRUCTIONS, facts_for
from inkwalk.story.manuscript import read_manuscript
from inkwalk.story.premise import Shown
from inkwalk.story.script import StoryError
from inkwalk.voice.seams import Menu

WISH = Premise(wish="a surprise party")
MENU = Menu("Biscuit", {"sit": "sit down", "dig": "dig"}, {"tree": "the tree"})


@pytest.fixture(scope="module")
def stage():
    folder = next(iter(shipped_books()))
    book = load_book(folder)
    troupe = Troupe.of(book, folder)
    return Shown(book.pages[0].reading, book.adventure.panel, troupe.place), troupe


@pytest.fixture
def draft(stage):
    shown, troupe = stage
    return story_from(facts_for(shown, WISH, troupe.hero.body, troupe.hero.clips, []))


@pytest.fixture
def chat():
    with Chat() as server:
        yield server


def using(server, step="story", **terms):
    name, path = ("gemini", "") if isinstance(server, Gemini) else ("openai-compatible", "/v1")
    terms = {"agree": lambda quote: True, **terms}
    return Services({step: name}, addresses={name: server.address + path}, **terms)


def write(server, stage, asked=WISH, **terms):
    return commission_story(using(server, **terms).chosen("story"), stage[0], asked, stage[1])


def test_both_services_are_told_the_same_and_their_stories_compile(google, chat, stage):
    asked = Premise(wish="a surprise party", names={"hero": "Rex"})
    story, premise = write(google, stage, asked)
    assert write(chat, stage, asked, agree=None)[0] == story
    assert set(stage[1].compiled(story).endings) == {"party", "games", "alone"}
    assert (story.hero, premise.writer, premise.wish) == ("Rex", "gemini", "a surprise party")

    [to_google], [to_chat] = google.requests, chat.asked("completions")
    system, user = (message["content"] for message in to_chat.json()["messages"])
    assert system == to_google.json()["systemInstruction"]["parts"][0]["text"] == INSTRUCTIONS
    assert [user] == texts_in(to_google)
    facts = json.loads(user)
    assert facts["wish"] == "a surprise party"
    assert set(facts["hero"]["clips"]) == stage[1].hero.clips.keys() - {"as_drawn"}
    assert facts["things"]
    for thing in facts["things"]:
        assert stage[1].place.things[thing["thing"]].label in thing["name"]


def test_the_example_in_the_instructions_compiles(stage):
    shown, troupe = stage
    example = json.loads(INSTRUCTIONS[INSTRUCTIONS.index('{"title"') :])
    near = facts_for(shown, WISH, "quadruped", [], [])["things"][0]
    example["spots"]["owl"]["thing"] = near["thing"]
    assert troupe.compiled(read_manuscript(json.dumps(example), troupe.place)).endings["found"].best


def test_the_compilers_message_goes_back_and_all_tries_are_agreed_to_once(google, stage, draft):
    draft["steps"]["give"]["needs"] = ["serch"]
    google.fail("generate", candidate({"text": "Once upon a time"}))
    google.fail("generate", said(draft))
    quotes = []
    story, _ = write(google, stage, agree=lambda quote: not quotes.append(quote))
    assert story.steps["give"].needs == ["search"]
    _, _, first, _, second = texts_in(google.requests[-1])
    assert "not JSON" in first
    assert "steps.give.needs names the unknown step 'serch'; did you mean 'search'?" in second
    assert len(quotes) == 1
    assert write(google, stage, agree=None)[0] == story
    assert len(google.requests) == TRIES


def test_the_tries_are_bounded_and_another_run_repeats_only_the_last(chat, stage, draft):
    del draft["endings"]["games"]
    for _ in range(TRIES):
        chat.fail("completions", completion(draft))
    with pytest.raises(ServiceError, match=f"after {TRIES} tries"):
        write(chat, stage)
    assert len(chat.asked("completions")) == TRIES
    assert "games" in write(chat, stage)[0].endings
    assert len(chat.asked("completions")) == TRIES + 1


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("props.hat", {"file": "hat.spz"}, "props.hat.file is not allowed"),
        ("props.hat.model", "../hat", "unknown stock prop"),
        ("props.hat.starts", [1e30, 0], "too large"),
        ("props.hat.starts", [1e5, 0], "not a position"),
        ("props", {"../hat": {"model": "hat"}}, "lower-case words"),
        ("page", [{"size": "wide"}], "page is not allowed"),
        ("spots.nook.position", [500, 0], "far from any open ground"),
        ("spots.friend.thing", 9999, "no thing 9999"),
        ("steps.search.action", "fly", "unknown action"),
        ("steps.search.hints", ["Look."] * 100, "use fewer"),
        ("steps.give.says", "la " * 100, "one line"),
        ("title", "\x1b[2J", "one line"),
        ("hero", "Rex" * 20, "up to 32"),
        ("endings", {}, "no endings"),
    ],
)
def test_a_story_names_no_file_and_stays_in_bounds(stage, draft, key, value, complaint):
    *path, last = key.split(".")
    part = draft
    for name in path:
        part = part[name]
    part[last] = value
    with pytest.raises(StoryError, match=complaint):
        stage[1].compiled(read_manuscript(json.dumps(draft), stage[1].place))


@pytest.mark.parametrize(
    ("server", "mishap", "cause"),
    [
        ("google", Reply({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "blocked"),
        ("google", candidate({"text": "{"}, reason="SAFETY"), "blocked"),
        ("google", candidate({"text": "{"}, reason="MAX_TOKENS"), "failed"),
        ("google", candidate(), "empty"),
        ("google", Reply({}), "empty"),
        ("google", candidate({"text": "x" * 200_000}), "invalid"),
        ("google", failure(429, "RESOURCE_EXHAUSTED", f"Quota of {KEY}"), "rate_limit"),
        ("google", failure(503, "UNAVAILABLE", "Overloaded"), "fault"),
        ("google", Reply(b"", 307, {"Location": "/elsewhere"}), "refused"),
        ("google", DROP, "dropped"),
        ("google", HANG, "timeout"),
        ("chat", completion(None, refusal="I cannot."), "blocked"),
        ("chat", completion("{", "length"), "failed"),
        ("chat", completion(""), "empty"),
        ("chat", Reply(b"<html>", headers={"Content-Type": "text/html"}), "invalid"),
        ("chat", Reply({"error": {"message": "Busy"}}, 429), "rate_limit"),
        ("chat", Reply(b"", 307, {"Location": "/elsewhere"}), "refused"),
        ("chat", DROP, "dropped"),
        ("chat", HANG, "timeout"),
    ],
)
def test_a_failure_names_its_cause_and_is_not_repeated(request, stage, server, mishap, cause):
    server = request.getfixturevalue(server)
    server.fail("", mishap)
    with pytest.raises(ServiceError, match=r"^(Gemini|The OpenAI).* on this machine") as caught:
        write(server, stage, timeout=0.5 if mishap == HANG else 60, models={"story": "tiny"})
    assert caught.value.cause == cause
    assert KEY not in str(caught.value)
    assert len(server.requests) == 1


def test_keys_are_tested_for_nothing_and_a_wrong_one_is_named(google, chat, stage, monkeypatch):
    assert "1" in gemini.check(using(google).chosen("story"))
    assert "1" in openai_compatible.check(using(chat).chosen("story"))
    assert {request.method for request in (*google.requests, *chat.requests)} == {"GET"}
    monkeypatch.setenv("GEMINI_API_KEY", "another-made-up-key")
    with pytest.raises(ServiceError, match="Check GEMINI_API_KEY"):
        write(google, stage)
    with pytest.raises(ServiceError, match="did not accept the key"):
        gemini.check(using(google).chosen("story"))


def test_a_server_gets_nothing_of_openais_and_its_model_is_not_guessed(chat, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "made-up-secret")
    chat.models = ("tiny", "huge")
    with pytest.raises(ServiceError, match=r"tiny, huge.*--model orders=NAME"):
        chosen_interpreter(using(chat, "orders"))("park it", MENU)
    chosen_interpreter(using(chat, "orders", models={"orders": "huge"}))("park it", MENU)
    assert chat.requests[-1].json()["model"] == "huge"
    assert "made-up-secret" not in str([request.headers for request in chat.requests])


def test_an_order_is_made_only_of_known_actions_and_things(chat):
    interpret = chosen_interpreter(using(chat, "orders", agree=None))
    chat.orders = [{"action": "dig", "target": "tree", "times": 2}, {"action": "sit"}]
    assert [one.model_dump(exclude_defaults=True) for one in interpret("a", MENU)] == chat.orders
    schema = chat.requests[-1].json()["response_format"]["json_schema"]["schema"]
    assert schema["$defs"]["Order"]["properties"]["action"]["enum"] == ["sit", "dig"]
    for line, stray in enumerate(({"action": "fly"}, {"action": "dig", "target": "moon"})):
        chat.orders = [{"action": "sit"}, stray]
        assert interpret(str(line), MENU) == []
    chat.orders = [{"action": "sit", "times": 10**9}]
    with pytest.raises(ServiceError, match="cannot be used"):
        interpret("b", MENU)


def test_only_what_the_parser_cannot_read_is_sent(chat):
    services, chat.orders = using(chat, "orders"), [{"action": "spin"}]
    assert [one.action for one in order("sit", services=services).orders] == ["sit"]
    assert not chat.requests
    understood = order("imitate a gyroscope", services=services)
    assert [one.action for one in understood.orders] == ["spin"]
    assert len(chat.asked("completions")) == 1
