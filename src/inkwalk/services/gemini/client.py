"""One request to Gemini, and what it means when nothing comes back.

`generate_content` is used because it makes one attempt. `interactions.create` retries unasked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from google.genai import Client, errors, types

from inkwalk.services.link import Link
from inkwalk.services.questions import Question

LANGUAGE_MODEL = "gemini-3.8-flash"
REFUSALS = ("SAFETY", "PROHIBITED", "BLOCKLIST", "RECITATION", "SPII", "ARMOR")
"""Words in a finish reason that mean a block, whatever was written before it."""


def check(link: Link) -> str:
    with _client(link) as client:
        names = [model.name for model in client.models.list(config={"page_size": 1000}).page]
    return f"the key opens {len(names)} models"


def language_model(link: Link) -> str:
    return link.model(LANGUAGE_MODEL)


def answer(link: Link, model: str, question: Question) -> str:
    turns = [[types.Part(text=text)] for text in question.turns]
    turns[0][:0] = map(picture_part, question.pictures)
    contents = [
        types.Content(role=role, parts=parts)
        for role, parts in zip(cycle(("user", "model")), turns)
    ]
    config = types.GenerateContentConfig(
        system_instruction=question.instructions,
        response_mime_type="application/json",
        response_json_schema=question.schema,
        max_output_tokens=question.most_tokens,
    )
    return "".join(part.text or "" for part in generate(link, model, contents, config))


def picture_part(jpeg: bytes) -> types.Part:
    return types.Part.from_bytes(data=jpeg, mime_type="image/jpeg")


def generate(
    link: Link, model: str, contents: list[types.Content], config: types.GenerateContentConfig
) -> list[types.Part]:
    """The parts of the answer, without the model's thoughts. The SDK raises nothing at a block."""
    config.automatic_function_calling = types.AutomaticFunctionCallingConfig(disable=True)
    with _client(link) as client:
        reply = client.models.generate_content(model=model, contents=[*contents], config=config)
    if reply.prompt_feedback and reply.prompt_feedback.block_reason:
        raise link.error("blocked", reply.prompt_feedback.block_reason.value)
    if not reply.candidates:
        raise link.error("empty")
    candidate = reply.candidates[0]
    reason = candidate.finish_reason.value if candidate.finish_reason else "STOP"
    if any(word in reason for word in REFUSALS):
        raise link.error("blocked", reason)
    if reason == "MAX_TOKENS":
        raise link.error("failed", "its answer was cut off")
    if not (candidate.content and candidate.content.parts):
        raise link.error("empty", "" if reason == "STOP" else reason)
    return [part for part in candidate.content.parts if not part.thought]


@contextmanager
def _client(link: Link) -> Iterator[Client]:
    options = types.HttpOptions(
        base_url=link.address,
        timeout=round(1000 * link.timeout),
        # The key's header would follow a redirect to any host.
        client_args={"follow_redirects": False},
    )
    try:
        with Client(vertexai=False, api_key=link.key, http_options=options) as client:
            yield client
    except errors.ClientError as error:
        if "API_KEY_INVALID" in str(error.details):  # It comes as a 400.
            raise link.error("key") from None
        raise
