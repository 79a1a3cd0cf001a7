"""Any server that speaks OpenAI's chat completions, such as Ollama or llama.cpp."""

from itertools import cycle
from typing import Any

from openai import DefaultHttpxClient, OpenAI, omit

from inkwalk.services.link import Link
from inkwalk.services.questions import Question

MOST_MODELS_NAMED = 8


def check(link: Link) -> str:
    names = _served(link)
    return f"serves {len(names)} model{'' if len(names) == 1 else 's'}"


def language_model(link: Link) -> str:
    """The one that was chosen, or else the server's only one: no name is common to all servers."""
    if chosen := link.model(""):
        return chosen
    names = _served(link)
    if len(names) != 1:
        served = ", ".join(names[:MOST_MODELS_NAMED]) or "no model"
        cure = f"Choose a model with --model {link.step}=NAME"
        raise link.error("unready", f"it serves {served}", cure)
    return names[0]


def answer(link: Link, model: str, question: Question) -> str:
    turns = zip(cycle(("user", "assistant")), question.turns)
    messages: list[Any] = [{"role": "system", "content": question.instructions}]
    messages += [{"role": role, "content": text} for role, text in turns]
    with _client(link) as client:
        reply = client.chat.completions.create(
            model=model,
            messages=messages,
            response_format={
                "type": "json_schema",
                "json_schema": {"name": link.step, "schema": question.schema},
            },
            # Local servers know the older name, which OpenAI's own newer models refuse.
            max_tokens=question.most_tokens if link.is_nearby else omit,
            max_completion_tokens=omit if link.is_nearby else question.most_tokens,
        )
    if isinstance(reply, str):
        raise link.error("invalid", "it is not JSON; such an address usually ends in /v1")
    if not reply.choices:
        raise link.error("empty")
    choice = reply.choices[0]
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise link.error("blocked", choice.message.refusal or "content filter")
    if choice.finish_reason == "length":
        raise link.error("failed", "its answer was cut off", "Give the model a longer context")
    return choice.message.content or ""


def _served(link: Link) -> list[str]:
    with _client(link) as client:
        return [model.id for model in client.models.list().data or []]


def _client(link: Link) -> OpenAI:
    """The SDK would take a missing key, organisation or project from OpenAI's own variables."""
    unsent: dict[str, Any] = {"OpenAI-Organization": omit, "OpenAI-Project": omit}
    return OpenAI(
        base_url=link.address,
        api_key=link.key or "none",
        default_headers=unsent,
        timeout=link.timeout,
        max_retries=0,
        http_client=DefaultHttpxClient(follow_redirects=False, trust_env=not link.is_nearby),
    )
