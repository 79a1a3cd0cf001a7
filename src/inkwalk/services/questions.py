"""A question for a language model, whoever serves it. The answer is JSON of a stated shape."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from inkwalk.services.link import Bill, Inputs, Link

Value = TypeVar("Value")
Schema = dict[str, Any]

DOLLARS_A_TOKEN_READ, DOLLARS_A_TOKEN_WRITTEN = 2e-6, 10e-6
"""No service states its prices on the wire. These are a guess, meant to be above a fast model's."""
CHARACTERS_A_TOKEN = 3
TOKENS_A_PICTURE = 4000
LONGEST_TOKEN = 12
"""Characters, on average. A server that writes more has ignored the limit on its answer."""
PLAIN_KEYWORDS = {
    "type", "description", "enum", "required", "minItems", "minimum", "maximum", "$ref",
}  # fmt: skip
LONGEST_COUNTED_LIST = 4
"""A longer limit multiplies the states of a server's grammar, and is checked here instead."""


@dataclass(frozen=True)
class Question:
    instructions: str
    """Ours alone. What a comic, a reader or a model has written goes in `turns`."""
    turns: Sequence[str]
    """The user's and the model's by turns, from the user's first to the user's last."""
    schema: Schema
    most_tokens: int
    sends: Sequence[str]
    pictures: Sequence[bytes] = ()
    """JPEG files, which go with the first turn."""

    def bill(self, link: Link, times: int = 1) -> Bill:
        words = len(self.instructions) + sum(map(len, self.turns)) + len(json.dumps(self.schema))
        read = words / CHARACTERS_A_TOKEN + TOKENS_A_PICTURE * len(self.pictures)
        dollars = read * DOLLARS_A_TOKEN_READ + self.most_tokens * DOLLARS_A_TOKEN_WRITTEN
        is_free = link.service.own_address and link.is_nearby
        return Bill(self.sends, 0.0 if is_free else times * dollars, self.pictures)


def ask(link: Link, question: Question, accept: Callable[[str], Value]) -> Value:
    """The answer, as `accept` reads it. One at which `accept` raises is not kept."""
    adapter = import_module(f"inkwalk.services.{link.service.adapter}")
    with link.guarded():
        model = adapter.language_model(link)

    def send() -> bytes:
        text: str = adapter.answer(link, model, question)
        if not text.strip():
            raise link.error("empty")
        if len(text) > LONGEST_TOKEN * question.most_tokens:
            raise link.error("invalid", "it is longer than was allowed")
        return text.encode()

    texts = [model, question.instructions, json.dumps(question.schema), *question.turns]
    inputs = [*texts, *question.pictures]
    return accepted(link, inputs, question.bill(link), send, lambda reply: accept(reply.decode()))


def accepted(
    link: Link,
    inputs: Inputs,
    bill: Bill,
    send: Callable[[], bytes],
    accept: Callable[[bytes], Value],
) -> Value:
    """`Link.once`, for a reply that is kept only if `accept` can make something of it."""
    accept = cache(accept)

    def call() -> bytes:
        accept(reply := send())
        return reply

    reply = link.once(inputs, bill, call)
    with link.guarded():
        return accept(reply)


def plain_schema(schema: Schema) -> Schema:
    """With only the keywords that Gemini and the grammars of local servers all know."""
    plain = {key: value for key, value in schema.items() if key in PLAIN_KEYWORDS}
    if "$ref" in plain:
        return {"$ref": plain["$ref"]}
    if schema.get("maxItems", LONGEST_COUNTED_LIST + 1) <= LONGEST_COUNTED_LIST:
        plain["maxItems"] = schema["maxItems"]
    for key in schema.keys() & {"items", "additionalProperties"}:
        plain[key] = plain_schema(schema[key]) if isinstance(schema[key], dict) else schema[key]
    for key in schema.keys() & {"properties", "$defs"}:
        plain[key] = {name: plain_schema(part) for name, part in schema[key].items()}
    if "anyOf" in schema:
        plain["anyOf"] = list(map(plain_schema, schema["anyOf"]))
    return dict(sorted(plain.items()))
